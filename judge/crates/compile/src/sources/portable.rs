//! A snapshot for another machine: its files, and the shell commands that build and start it there.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{Layout, Sources};
use crate::template::{BINARY, Values};
use judge_base::model::text::shell_word;
use judge_base::model::units::MIB;
use judge_base::model::{Id, Language};

/// Stands for `$here` until a word is quoted.
const HERE: &str = "\u{1}";
/// Holds what came from the user's `include` folders.
const LIBRARY: &str = "library";
const MEMORY: u64 = 1024 * MIB;

pub struct Portable {
    /// By their paths in its folder. Constants and a driver are in place.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What the compiler is given, the main file first.
    pub compiled: Vec<String>,
    pub has_scripts: bool,
    /// The file name under which its grader looks for the solution.
    pub solution_name: Option<String>,
    /// Where it must be started, if it expects other files there.
    pub working_folder: Option<String>,
    language: Language,
    layout: Layout,
}

impl From<Sources> for Portable {
    fn from(sources: Sources) -> Self {
        let name = |path: &Path| Id::of(path, &sources.root).to_string();
        let mut files: BTreeMap<_, _> = sources
            .files
            .iter()
            .map(|(path, text)| (name(path), text.clone()))
            .collect();
        let mut layout = sources.layout();
        for (path, text) in &sources.outside {
            if let Some(folder) = sources
                .language
                .include
                .iter()
                .find(|folder| path.starts_with(folder))
            {
                files.insert(format!("{LIBRARY}/{}", Id::of(path, folder)), text.clone());
            }
        }
        layout
            .module_folders
            .extend((files.len() > sources.files.len()).then(|| LIBRARY.into()));
        Self {
            files,
            compiled: sources.compiled.iter().map(|path| name(path)).collect(),
            has_scripts: sources.has_scripts,
            working_folder: (!layout.working_files.is_empty()).then(|| name(&sources.base)),
            layout,
            solution_name: sources.solution_name,
            language: Language {
                include: Vec::new(),
                ..sources.language
            },
        }
    }
}

fn quoted(word: &OsStr) -> String {
    let part = |part: &str| {
        if part.is_empty() {
            String::new()
        } else {
            shell_word(part)
        }
    };
    Vec::from_iter(word.to_string_lossy().split(HERE).map(part)).join("\"$here\"")
}

impl Portable {
    pub fn language(&self) -> &str {
        &self.language.name
    }

    /// The class that holds `main`, where the language has one.
    pub fn class(&self) -> &str {
        &self.layout.class
    }

    pub fn mentions(&self, text: &str) -> bool {
        // The library names all that a checker could do.
        let mut own = self
            .files
            .iter()
            .filter(|(name, _)| !name.ends_with("testlib.h"));
        own.any(|(_, file)| memchr::memmem::find(file, text.as_bytes()).is_some())
    }

    /// To be run in its folder, which `$here` names. An interpreted program has none.
    pub fn build_command(&self, is_static: bool) -> Option<String> {
        let language = &self.language;
        if language.build.is_empty() || language.is_interpreted() {
            return None;
        }
        // Relative names give the same binary wherever it is built.
        let mut values = Values::new(
            language,
            &self.layout,
            Path::new(""),
            MEMORY,
            Path::new("."),
        );
        values.binary = Path::new(".").join(BINARY).into();
        values.dir = ".".into();
        values.cache = format!("{HERE}/../../cache").into();
        let flags = if is_static {
            &language.static_flags[..]
        } else {
            &[]
        };
        Some(self.command(&values.for_linux(), &[&language.build[..], flags].concat()))
    }

    /// `$here` names its folder.
    pub fn run_command(&self) -> String {
        let values = Values::new(
            &self.language,
            &self.layout,
            Path::new(HERE),
            MEMORY,
            Path::new("."),
        );
        self.command(&values.for_linux(), &self.language.run)
    }

    fn command(&self, values: &Values, words: &[String]) -> String {
        let mut line: Vec<OsString> = Vec::new();
        for (name, template) in self
            .language
            .env
            .iter()
            .filter(|(_, template)| !template.contains("{home}"))
        {
            let value = values.word(template);
            line.extend((!value.is_empty()).then(|| [name.into(), value].join(OsStr::new("="))));
        }
        if !line.is_empty() {
            line.insert(0, "env".into());
        }
        line.extend(values.words(words));
        Vec::from_iter(line.iter().map(|word| quoted(word))).join(" ")
    }
}
