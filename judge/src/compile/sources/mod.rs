//! A snapshot, in memory, of all that a program is made from.

mod includes;
mod references;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{BuildError, Key, driver};
use crate::compare::clean_bytes;
use crate::model::units::MIB;
use crate::model::{Context, Error, Language, Languages, Program, Result};
use crate::sys::files;
use crate::sys::listing::walk_error;

const MAX_FILES: usize = 5000;
const MAX_BYTES: u64 = 256 * MIB;

pub struct Sources {
    /// For a folder with its own scripts, one made up to call them.
    pub language: Language,
    pub has_scripts: bool,
    /// What is copied for the build, by relative path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// What the compiler or interpreter finds by itself, by absolute path.
    pub outside: BTreeMap<PathBuf, Vec<u8>>,
    /// What it is given, the main file first.
    pub compiled: Vec<PathBuf>,
    pub class: String,
    /// It is only a class, and got an entry point that calls it.
    pub has_driver: bool,
    /// Where everything was read from.
    pub origins: Vec<PathBuf>,
    bytes: u64,
}

/// Every file that a change to the program could be made in.
pub fn files_of(program: &Program, languages: &Languages) -> Vec<PathBuf> {
    Sources::read(program, languages, &[]).map_or(vec![program.path.clone()], |read| read.origins)
}

/// The name of the program's language, or nothing.
pub fn language_of(program: &Program, languages: &Languages) -> String {
    Sources::read(program, languages, &[])
        .map(|read| read.language.name)
        .unwrap_or_default()
}

impl Sources {
    /// Files below the `secret` folders cannot be included.
    pub fn read(
        program: &Program,
        languages: &Languages,
        secret: &[PathBuf],
    ) -> Result<Self, BuildError> {
        let mut this = Self {
            language: Language::default(),
            has_scripts: false,
            files: BTreeMap::new(),
            outside: BTreeMap::new(),
            compiled: Vec::new(),
            class: String::new(),
            has_driver: false,
            origins: Vec::new(),
            bytes: 0,
        };
        let is_folder = program.path.is_dir();
        let mut from = match &program.text {
            Some(text) => {
                let name = PathBuf::from(program.path.file_name().unwrap_or_default());
                this.files.insert(name.clone(), text.to_vec());
                BTreeMap::from([(name, program.path.clone())])
            }
            None => this.add(&program.path)?,
        };
        this.has_scripts = is_folder
            && program.scripts
            && ["build", "run"]
                .iter()
                .any(|name| this.files.contains_key(Path::new(name)));
        this.language = this.choose_language(program, languages)?;
        let own: Vec<_> = this.files.keys().cloned().collect();
        let mut added = BTreeMap::new();
        for path in program
            .resources
            .iter()
            .cloned()
            .chain(this.overlay(program))
        {
            added.append(&mut this.add(&path)?);
        }
        let overlaid: Vec<_> = added.keys().cloned().collect();
        from.append(&mut added);
        for (name, text) in &mut this.files {
            if is_source(name, &this.language) || this.has_scripts && text.starts_with(b"#!") {
                *text = clean_bytes(text);
            }
            substitute(text, &program.constants);
        }
        this.choose_main(program, &own, &overlaid);
        this.follow_includes(&from, secret)?;
        this.adapt(program);
        Ok(this)
    }

    pub fn key(&self) -> Key {
        let language = &self.language;
        let mut key = Key::of("sources").with_value((
            &language.build,
            &language.run,
            &language.env,
            language.time_factor,
        ));
        key = key.with_value((&self.compiled, &self.class));
        for (name, text) in &self.files {
            key = key.with_value(name).with(text);
        }
        self.outside.iter().fold(key, |key, (path, text)| {
            key.with_value(path.file_name()).with(text)
        })
    }

    pub fn main_text(&self) -> &[u8] {
        self.compiled
            .first()
            .and_then(|main| self.files.get(main))
            .map_or(&[], Vec::as_slice)
    }

    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        for (name, text) in &self.files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, text)?;
            files::make_executable(&path)?;
        }
        Ok(())
    }

    fn read_file(&mut self, path: &Path) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        files::open(path)?
            .take(MAX_BYTES + 1)
            .read_to_end(&mut text)
            .at(path)?;
        self.bytes += text.len() as u64;
        self.origins.push(path.to_owned());
        if self.bytes > MAX_BYTES || self.origins.len() > MAX_FILES {
            let limit = format!(
                "a program may have {MAX_FILES} files and {} MiB",
                MAX_BYTES / MIB
            );
            return Err(Error::at(path, limit));
        }
        Ok(text)
    }

    /// Takes in a file, or a folder's files, and says where each came from.
    fn add(&mut self, path: &Path) -> Result<BTreeMap<PathBuf, PathBuf>> {
        let mut found = BTreeMap::new();
        if path.is_dir() {
            let walk = walkdir::WalkDir::new(path)
                .follow_links(true)
                .min_depth(1)
                .into_iter();
            let is_clutter = |name: &std::ffi::OsStr| {
                name.as_encoded_bytes().starts_with(b".") || name == "__pycache__"
            };
            for entry in walk
                .filter_entry(|entry| !is_clutter(entry.file_name()))
                .take(MAX_FILES * 2)
            {
                let file = entry.map_err(|cause| walk_error(&cause, path))?.into_path();
                if !file.is_dir()
                    && let Ok(name) = file.strip_prefix(path)
                {
                    found.insert(name.to_owned(), file);
                }
            }
        } else {
            found.insert(path.file_name().unwrap_or_default().into(), path.to_owned());
        }
        for (name, file) in &found {
            let text = self.read_file(file)?;
            self.files.insert(name.clone(), text);
        }
        Ok(found)
    }

    fn choose_language(
        &self,
        program: &Program,
        languages: &Languages,
    ) -> Result<Language, BuildError> {
        if self.has_scripts {
            let build = self
                .files
                .contains_key(Path::new("build"))
                .then(|| "{dir}/build".to_owned());
            return Ok(Language {
                name: "scripts".to_owned(),
                build: build.into_iter().collect(),
                run: vec!["{dir}/run".to_owned()],
                read: languages
                    .named("python")
                    .map(|python| python.read.clone())
                    .unwrap_or_default(),
                ..Language::default()
            });
        }
        let used = self.files.iter().filter_map(|(name, text)| {
            let start = clean_bytes(&text[..text.len().min(256)]);
            languages.of(
                name,
                String::from_utf8_lossy(&start).lines().next().unwrap_or(""),
            )
        });
        let used: Vec<_> = used.collect();
        let uses = |language: &&Language| {
            used.iter()
                .filter(|other| other.name == language.name)
                .count()
        };
        let (language, wanted) = match &program.language {
            Some(name) => (languages.named(name), format!("`{name}`")),
            None => {
                let extension = self.files.keys().find_map(|name| name.extension());
                let files = extension.map_or("this file".to_owned(), |e| {
                    format!("`.{}` files", e.display())
                });
                (used.iter().copied().max_by_key(uses), files)
            }
        };
        let missing = || {
            BuildError::Unavailable(format!(
                "no language is set up for {wanted}; judge.toml can add one"
            ))
        };
        language.cloned().ok_or_else(missing)
    }

    fn overlay(&self, program: &Program) -> Option<PathBuf> {
        let code = match self.language.name.as_str() {
            "python" | "pypy" => "python3",
            "shell" => "bash",
            name => name,
        };
        let root = program.overlay.as_ref()?;
        [root.join(code), root.join("default")]
            .into_iter()
            .find(|folder| folder.is_dir())
    }

    fn choose_main(&mut self, program: &Program, own: &[PathBuf], overlaid: &[PathBuf]) {
        let mut compiled: Vec<_> = self
            .files
            .keys()
            .filter(|name| is_source(name, &self.language))
            .cloned()
            .collect();
        if compiled.is_empty() {
            compiled = own.to_vec();
        }
        compiled.sort_by_key(|name| {
            let stem = name.file_stem().unwrap_or_default().to_string_lossy();
            let is_entry = program
                .entry
                .as_ref()
                .is_some_and(|entry| name == Path::new(entry) || *entry == stem);
            let is_main = stem.eq_ignore_ascii_case("main") || stem == "__main__";
            let is_overlaid = overlaid.contains(name);
            (!(is_main && is_overlaid), !is_entry, !is_main, is_overlaid)
        });
        self.compiled = compiled;
    }

    /// Adds a driver where one is wanted, and gives Java files the names that it insists on.
    fn adapt(&mut self, program: &Program) {
        if let (Some(signature), Some(main)) = (&program.signature, self.compiled.first())
            && let Some(text) = self.files.get_mut(main)
            && let Some(driver) = driver::driver(
                &self.language.name,
                signature,
                &String::from_utf8_lossy(text),
            )
        {
            text.extend(driver.bytes());
            self.has_driver = true;
        }
        let mut main_class = program.entry.clone();
        for name in &mut self.compiled {
            if name
                .extension()
                .is_some_and(|e| e.eq_ignore_ascii_case("java"))
                && let Some(text) = self.files.remove(name)
            {
                let names = driver::java_names(&String::from_utf8_lossy(&text));
                main_class = main_class.or(names.main_class);
                name.set_extension("java");
                if let Some(public) = names.public_type {
                    name.set_file_name(format!("{public}.java"));
                }
                self.files.insert(name.clone(), text);
            }
        }
        let stem = || {
            Some(
                self.compiled
                    .first()?
                    .file_stem()?
                    .to_string_lossy()
                    .into_owned(),
            )
        };
        self.class = main_class.or_else(stem).unwrap_or_default();
    }
}

fn is_source(name: &Path, language: &Language) -> bool {
    let extension = name.extension().unwrap_or_default();
    language
        .extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn substitute(text: &mut Vec<u8>, constants: &BTreeMap<String, String>) {
    if !constants.is_empty()
        && let Ok(source) = str::from_utf8(text)
    {
        *text = crate::model::text::substitute(source, constants).into_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_in_memory_stands_in_for_its_file_and_keeps_its_neighbours() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.c"), "stored").unwrap();
        fs::write(folder.path().join("b.h"), "header").unwrap();
        let languages = Languages(vec![Language {
            extensions: vec!["c".to_owned()],
            ..Language::default()
        }]);
        let stored = Program::at(folder.path().join("a.c"));
        let text = b"#include \"b.h\"\n";
        let edited = Program {
            text: Some(text[..].into()),
            ..stored.clone()
        };
        let [stored, edited] =
            [stored, edited].map(|program| Sources::read(&program, &languages, &[]).unwrap());
        assert_eq!(edited.main_text(), text);
        assert_eq!(edited.files[Path::new("b.h")], b"header");
        assert_ne!(edited.key(), stored.key());
    }
}
