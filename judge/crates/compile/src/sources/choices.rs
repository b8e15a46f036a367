//! What a snapshot is: its language, its main file, and what it finds in its working folder.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::{Sources, is_source};
use crate::driver;
use crate::error::BuildError;
use crate::language::HEADER_EXTENSIONS;
use judge_base::compare::clean_bytes;
use judge_base::model::paths::{extension_of, stem_of};
use judge_base::model::{Language, Languages, Program};

impl Sources {
    pub(super) fn choose_language(
        &self,
        program: &Program,
        languages: &Languages,
    ) -> Result<Language, BuildError> {
        if self.has_scripts {
            let build = self
                .files
                .contains_key(&self.base.join("build"))
                .then(|| "{dir}/build".to_owned());
            let used = self
                .files
                .keys()
                .filter_map(|name| languages.of(name, ""))
                .chain(languages.named("python"));
            return Ok(Language {
                name: "scripts".to_owned(),
                build: build.into_iter().collect(),
                run: vec!["{dir}/run".to_owned()],
                read: used
                    .flat_map(|language| language.read.clone())
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect(),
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

    pub(super) fn overlay(&self, program: &Program) -> Option<PathBuf> {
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

    /// A program of several files finds them in its working folder, apart from what is compiled in.
    pub(super) fn choose_working_files(&mut self) {
        let is_compiled_in = |path: &PathBuf| {
            HEADER_EXTENSIONS.contains(&extension_of(path).as_str())
                || is_source(path, &self.language) && !self.language.is_interpreted()
        };
        if self.files.len() > 1 {
            self.working_files = self
                .files
                .keys()
                .filter(|path| !is_compiled_in(path))
                .cloned()
                .collect();
        }
    }

    pub(super) fn choose_main(&mut self, program: &Program, own: &[PathBuf], overlaid: &[PathBuf]) {
        let mut compiled: Vec<_> = self
            .files
            .keys()
            .filter(|name| is_source(name, &self.language))
            .cloned()
            .collect();
        if compiled.is_empty() {
            compiled = own.to_vec();
        }
        compiled.sort_by_key(|path| {
            let stem = stem_of(path);
            let is_entry = program
                .entry
                .as_ref()
                .is_some_and(|entry| *path == self.base.join(entry) || *entry == stem);
            let is_main = stem.eq_ignore_ascii_case("main") || stem == "__main__";
            let is_overlaid = overlaid.contains(path);
            (!(is_main && is_overlaid), !is_entry, !is_main, is_overlaid)
        });
        self.compiled = compiled;
    }

    /// Adds a driver where one is wanted, and gives Java files the names that it insists on.
    pub(super) fn adapt(&mut self, program: &Program) {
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
