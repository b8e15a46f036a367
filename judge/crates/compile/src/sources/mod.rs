//! A snapshot, in memory, of all that a program is made from.

mod cargo;
mod choices;
mod grader;
mod neighbours;
mod portable;
mod references;
mod working_files;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

pub use portable::Portable;
pub use references::{python_modules, resolve};

use super::boundaries::Boundaries;
use super::error::BuildError;
use super::language::HEADER_EXTENSIONS;
use super::layout::Layout;
use super::template::BINARY;
use super::withheld::Withheld;
use super::{dialect, flags};
use judge_base::cache::Key;
use judge_base::compare::clean_bytes;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::units::MIB;
use judge_base::model::{
    Constants, Context, Error, Id, Language, Languages, Program, Reach, Result,
};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::listing::walk_error;
use neighbours::Gathering;

const MAX_FILES: usize = 5000;
const MAX_BYTES: u64 = 256 * MIB;

/// Files are known by the absolute paths that they have, or would have, beside the program.
pub struct Sources {
    /// For a folder with its own scripts, one made up to call them.
    pub language: Language,
    pub reach: Reach,
    pub has_scripts: bool,
    /// The program's folder, and the one above all that is copied.
    base: PathBuf,
    root: PathBuf,
    /// What is copied for the build.
    files: BTreeMap<PathBuf, Vec<u8>>,
    /// What the compiler or interpreter finds by itself.
    outside: BTreeMap<PathBuf, Vec<u8>>,
    /// What it is given, the main file first.
    compiled: Vec<PathBuf>,
    module_folders: Vec<PathBuf>,
    /// These are complete: what they name must not be found beside the solution, where another solution may lie.
    grader_files: Vec<PathBuf>,
    /// The file name under which they look for the solution.
    solution_name: Option<String>,
    constants: Arc<Constants>,
    /// What the program finds in its working folder.
    working_files: BTreeSet<PathBuf>,
    pub class: String,
    pub entry: Option<String>,
    /// It is only a class, and got an entry point that calls it.
    pub has_driver: bool,
    /// Where everything was read from; first, so many that the sources name outright.
    pub origins: Vec<PathBuf>,
    pub named_origins: usize,
    pub withheld: Withheld,
    bytes: u64,
}

/// Every file that a change to the program could be made in, as far as its sources show.
pub fn files_of(program: &Program, languages: &Languages) -> Vec<PathBuf> {
    Sources::read(program, languages, &Boundaries::default())
        .map_or(vec![program.path.clone()], |read| read.origins)
}

/// Only those that its sources name outright.
pub fn named_files_of(program: &Program, languages: &Languages) -> Vec<PathBuf> {
    match Sources::read(program, languages, &Boundaries::default()) {
        Ok(read) => read.origins[..read.named_origins].to_vec(),
        Err(_) => vec![program.path.clone()],
    }
}

/// The name of the program's language, or nothing.
pub fn language_of(program: &Program, languages: &Languages) -> String {
    Sources::read(program, languages, &Boundaries::default())
        .map(|read| read.language.name)
        .unwrap_or_default()
}

impl Sources {
    pub fn read(
        program: &Program,
        languages: &Languages,
        boundaries: &Boundaries,
    ) -> Result<Self, BuildError> {
        let is_folder = program.path.is_dir();
        let folder = if is_folder {
            &program.path
        } else {
            program.path.parent().unwrap_or(&program.path)
        };
        let mut this = Self::empty(program, folder.join(".").real().at(&program.path)?);
        let mut own = match &program.text {
            Some(text) => {
                let path = this.base.join(program.path.file_name().unwrap_or_default());
                this.files.insert(path.clone(), text.to_vec());
                vec![path]
            }
            None => this.add(&program.path, boundaries)?,
        };
        let has = |name: &&str| this.files.contains_key(&this.base.join(name));
        this.has_scripts = is_folder && program.scripts && ["build", "run"].iter().any(has);
        let mut language = this.choose_language(program, languages)?;
        dialect::apply(program.dialect, &mut language, languages, |text| {
            this.mentions(text)
        });
        let mut own_flags = program.own_flags.clone();
        if this.reach == Reach::Alone {
            language
                .flags
                .extend_from_slice(&std::mem::take(&mut own_flags).words);
            flags::drop_defines(&mut language);
            flags::drop_libraries(&mut language);
        }
        this.language = language;
        if let Some(grader) = &program.grader {
            this.add_grader(grader, &mut own)?;
        }
        let mut overlaid = Vec::new();
        for path in program
            .resources
            .iter()
            .cloned()
            .chain(this.overlay(program))
        {
            overlaid.extend(this.add(&path, boundaries)?);
        }
        for (name, text) in &mut this.files {
            if is_source(name, &this.language) || this.has_scripts && text.starts_with(b"#!") {
                *text = clean_bytes(text);
            }
            substitute(text, &program.constants);
        }
        this.choose_working_files();
        this.choose_main(program, &own, &overlaid);
        this.add_given(program);
        if let (Some(grader), Some(solution)) = (&program.grader, own.first()) {
            this.link_grader(grader, solution)?;
        }
        // A folder that a flag names is searched too, and cargo's command takes the flags in the end.
        let plain = this.language.clone();
        flags::apply(&own_flags, &mut this.language);
        Gathering::new(&mut this, boundaries).gather_all(&program.data_files);
        if let Some(mut cargo) = this.with_cargo(plain)? {
            flags::apply(&own_flags, &mut cargo);
            this.language = cargo;
        }
        this.adapt(program);
        // Scripts are run at the top of the copy.
        if let Some(folder) = program.seen_from.as_ref().filter(|_| !this.has_scripts) {
            this.show_place_below(&folder.real().at(folder)?);
        }
        Ok(this)
    }

    fn empty(program: &Program, base: PathBuf) -> Self {
        Self {
            language: Language::default(),
            reach: program.reach.clone(),
            has_scripts: false,
            root: base.clone(),
            base,
            files: BTreeMap::new(),
            outside: BTreeMap::new(),
            compiled: Vec::new(),
            module_folders: Vec::new(),
            grader_files: Vec::new(),
            solution_name: None,
            constants: program.constants.clone(),
            working_files: BTreeSet::new(),
            class: String::new(),
            entry: program.entry.clone(),
            has_driver: false,
            origins: Vec::new(),
            named_origins: 0,
            withheld: Withheld::default(),
            bytes: 0,
        }
    }

    /// Takes in those of the named files that the program may have. Says whether any is new.
    pub fn take_missed(&mut self, names: &[&str], boundaries: &Boundaries) -> bool {
        Gathering::new(self, boundaries).gather_missed(names)
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    fn add_given(&mut self, program: &Program) {
        for (path, text) in program.given_files.iter().cloned() {
            self.raise_root_to(path.parent().unwrap_or(&path));
            if !HEADER_EXTENSIONS.contains(&extension_of(&path).as_str()) {
                self.working_files.insert(path.clone());
            }
            self.files.insert(path, text);
        }
    }

    /// A binary lies at the top of the copy, so its path takes a detour through the program's folder.
    fn show_place_below(&mut self, folder: &Path) {
        self.raise_root_to(folder);
        let place = Id::of(&self.base, &self.root);
        let detour = format!(
            "{{dir}}/{place}/{}{BINARY}",
            "../".repeat(self.relative(&self.base).iter().count())
        );
        self.language
            .run
            .iter_mut()
            .filter(|word| *word == "{binary}")
            .for_each(|word| word.clone_from(&detour));
    }

    fn raise_root_to(&mut self, folder: &Path) {
        while !folder.starts_with(&self.root) && self.root.pop() {}
    }

    pub fn key(&self) -> Key {
        self.key_with(|key, text| key.with(text))
    }

    /// The same whether or not git has given its headers and its data CRLF.
    pub fn key_of_any_checkout(&self) -> Key {
        self.key_with(|key, bytes| match str::from_utf8(bytes) {
            Ok(text) => key.with(text.replace("\r\n", "\n")),
            Err(_) => key.with(bytes),
        })
    }

    /// It does not depend on where the program lies, nor on the system's separator.
    fn key_with(&self, with_content: impl Fn(Key, &[u8]) -> Key) -> Key {
        let language = &self.language;
        let name = |path: &PathBuf| Id::of(path, &self.root);
        let mut key = Key::of("sources").with_value((
            &language.build,
            &language.run,
            &language.env,
            language.time_factor,
        ));
        for paths in [
            &self.compiled,
            &self.module_folders,
            &Vec::from_iter(self.working_files.iter().cloned()),
        ] {
            key = key.with_value(Vec::from_iter(paths.iter().map(name)));
        }
        key = key.with_value((&self.class, &self.entry));
        for (path, text) in &self.files {
            key = with_content(key.with(name(path).as_bytes()), text);
        }
        self.outside.iter().fold(key, |key, (path, text)| {
            with_content(key.with(name_of(path)), text)
        })
    }

    pub fn layout(&self) -> Layout {
        let relative = |path: &PathBuf| self.relative(path).into();
        let working = self
            .working_files
            .iter()
            .filter_map(|path| Some((path.strip_prefix(&self.base).ok()?.into(), relative(path))));
        Layout {
            compiled: self.compiled.iter().map(relative).collect(),
            module_folders: self.module_folders.iter().map(relative).collect(),
            working_files: working.collect(),
            class: self.class.clone(),
            warnings: Vec::new(),
        }
    }

    /// The text of the one file that is compiled, unless there are several.
    pub fn only_text(&self) -> Option<&[u8]> {
        match &self.compiled[..] {
            [only] => self.files.get(only).map(Vec::as_slice),
            _ => None,
        }
    }

    /// The folders in which a Python import looks.
    pub fn module_roots(&self) -> Vec<PathBuf> {
        [
            std::slice::from_ref(&self.base),
            &self.module_folders,
            &self.language.include,
        ]
        .concat()
    }

    pub fn has_file_named(&self, name: &str) -> bool {
        self.files
            .keys()
            .chain(self.outside.keys())
            .any(|file| file.ends_with(name))
    }

    pub fn outside_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.outside.keys()
    }

    pub fn mentions(&self, text: &str) -> bool {
        let mut all = self.files.values().chain(self.outside.values());
        all.any(|file| memchr::memmem::find(file, text.as_bytes()).is_some())
    }

    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        for (name, text) in &self.files {
            let path = folder.join(self.relative(name));
            files::create(&path, text.as_slice())?;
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
            return Err(Error::at(
                path,
                format!(
                    "a program may have {MAX_FILES} files and {} MiB",
                    MAX_BYTES / MIB
                ),
            ));
        }
        Ok(text)
    }

    /// Puts a file, or a folder's files, beside the program, and gives their places there.
    fn add(&mut self, path: &Path, boundaries: &Boundaries) -> Result<Vec<PathBuf>> {
        let mut found = BTreeMap::new();
        if path.is_dir() {
            let walk = WalkDir::new(path)
                .follow_links(true)
                .min_depth(1)
                .into_iter();
            let is_clutter =
                |name: &OsStr| name.as_encoded_bytes().starts_with(b".") || name == "__pycache__";
            for (count, entry) in walk
                .filter_entry(|entry| !is_clutter(entry.file_name()))
                .enumerate()
            {
                if count > MAX_FILES * 2 {
                    return Err(Error::at(
                        path,
                        format!("a program may have {MAX_FILES} files"),
                    ));
                }
                let file = entry.map_err(|cause| walk_error(&cause, path))?.into_path();
                if !file.is_dir()
                    && let Ok(name) = file.strip_prefix(path)
                {
                    found.insert(self.base.join(name), file);
                }
            }
        } else {
            found.insert(
                self.base.join(path.file_name().unwrap_or_default()),
                path.to_owned(),
            );
        }
        for (place, file) in &found {
            // The problem's own programs may hold what they like.
            if self.reach != Reach::Own && boundaries.is_test_data(&file.real().at(file)?) {
                return Err(Error::at(
                    file,
                    "this leads into the test data, which no solution may read",
                ));
            }
            let text = self.read_file(file)?;
            self.files.insert(place.clone(), text);
        }
        Ok(found.into_keys().collect())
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
        *text = judge_base::model::text::substitute(source, constants).into_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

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
        let [stored, edited] = [stored, edited]
            .map(|program| Sources::read(&program, &languages, &Boundaries::default()).unwrap());
        assert_eq!(edited.only_text(), Some(&text[..]));
        assert_eq!(edited.files[&edited.base.join("b.h")], b"header");
        assert_ne!(edited.key(), stored.key());
    }
}
