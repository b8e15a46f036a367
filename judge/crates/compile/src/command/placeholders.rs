//! Filling in the `{placeholders}` of a language's commands and variables.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use judge_base::model::Language;
use judge_base::model::paths::with_slashes;
use judge_base::model::placeholders::split;
use judge_base::sys::env::{FIXED, PATH_SEPARATOR};
use judge_base::sys::{SYSTEM, System, process};
use serde::{Deserialize, Serialize};

/// The file name of what a build makes.
pub const BINARY: &str = "judge-program";

/// What the commands need to know of a program. Paths are relative to the copy of its snapshot.
/// The cache stores this with the build.
#[derive(Clone, Serialize, Deserialize)]
pub struct ProgramLayout {
    /// The files that the compiler is given, the main file first.
    pub compiled: Vec<OsString>,
    pub module_folders: Vec<OsString>,
    pub working_files: Vec<WorkingFile>,
    pub class: String,
    pub warnings: Vec<String>,
}

/// A file that a program finds in its working folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct WorkingFile {
    /// The path within the working folder.
    pub name: OsString,
    /// The path within the copy of the snapshot.
    pub place: OsString,
}

/// The value of each placeholder. docs/reference/languages.md describes them.
pub struct Placeholders {
    /// The main file comes first.
    pub sources: Vec<OsString>,
    pub binary: OsString,
    pub dir: OsString,
    pub class: String,
    pub memory: u64,
    pub include: OsString,
    pub tmp: OsString,
    pub cache: OsString,
    stack_ceiling: Option<u64>,
}

impl Placeholders {
    /// The values for a program whose copy lies in `root`.
    pub fn new(
        language: &Language,
        layout: &ProgramLayout,
        root: &Path,
        memory: u64,
        tmp: &Path,
    ) -> Self {
        let place = |name: &OsString| match name.as_encoded_bytes().first() {
            // A leading `./` keeps a name from being taken for an option, or from being empty.
            Some(b'-' | b'@' | b'+') | None => root.join(".").join(name),
            _ => root.join(name),
        };
        let mut include = language.include.clone();
        include.extend(layout.module_folders.iter().map(place));
        let sources = layout.compiled.iter().map(|name| place(name).into());
        Self {
            sources: sources.collect(),
            binary: root.join(BINARY).into(),
            dir: root.into(),
            class: layout.class.clone(),
            memory,
            include: std::env::join_paths(include).unwrap_or_default(),
            tmp: tmp.into(),
            cache: OsString::new(),
            stack_ceiling: process::stack_ceiling(),
        }
    }

    /// The values for a build that runs at the top of the copy. Relative names keep the compiler's
    /// messages short, and give the same binary wherever it is built.
    pub fn for_build(language: &Language, layout: &ProgramLayout, memory: u64, tmp: &Path) -> Self {
        Self {
            binary: Path::new(".").join(BINARY).into(),
            dir: ".".into(),
            ..Self::new(language, layout, Path::new(""), memory, tmp)
        }
    }

    /// Spells the values for a Linux script, whichever system writes it.
    pub fn for_linux(mut self) -> Self {
        let folders = std::env::split_paths(&self.include).map(|folder| with_slashes(&folder));
        self.include = Vec::from_iter(folders).join(":").into();
        for path in self.sources.iter_mut().chain([&mut self.binary]) {
            *path = with_slashes(Path::new(path)).into();
        }
        self.stack_ceiling = None;
        self
    }

    pub fn fill(&self, mut word: &str) -> OsString {
        let mut expanded = OsString::new();
        while let Some((before, name, rest)) = split(word) {
            expanded.push(before);
            expanded.push(self.value(name));
            word = rest;
        }
        expanded.push(word);
        expanded
    }

    pub fn fill_command(&self, words: &[String]) -> Vec<OsString> {
        let expanded = words.iter().flat_map(|word| match word.as_str() {
            "{sources}" => self.sources.clone(),
            word => vec![self.fill(word)],
        });
        expanded.collect()
    }

    fn value(&self, name: &str) -> OsString {
        match name {
            "source" | "sources" => self.sources.first().cloned().unwrap_or_default(),
            "binary" => self.binary.clone(),
            "dir" => self.dir.clone(),
            "class" => self.class.as_str().into(),
            // `{memory}` is in MiB, and `{stack}` in KiB.
            "memory" => (self.memory >> 20).max(16).to_string().into(),
            "stack" => (self.stack() >> 10).to_string().into(),
            "include" => self.include.clone(),
            "cache" => self.cache.clone(),
            "home" => std::env::home_dir().unwrap_or_default().into(),
            // Only `{tmp}` is left, since the language table refuses unknown names.
            _ => self.tmp.clone(),
        }
    }

    /// The usable stack in bytes. A runtime that checks its own depth must stop short of the real
    /// end.
    fn stack(&self) -> u64 {
        let ceiling = self.stack_ceiling.unwrap_or(u64::MAX);
        self.memory.min(ceiling).min(1 << 30) / 8 * 7
    }
}

/// The built-in table sets these for the Linux sandbox. On other systems they name the wrong place.
const LINUX_ONLY_VARIABLES: [(&str, &str); 2] = [
    ("PYTHONUSERBASE", "{home}/.local"),
    ("MONO_LOG_DEST", "/dev/null"),
];

/// A program's whole environment: `base`, the judge's fixed variables, and the language's `own`.
pub fn environment(
    mut base: BTreeMap<OsString, OsString>,
    own: &BTreeMap<String, String>,
    placeholders: &Placeholders,
) -> Vec<(OsString, OsString)> {
    for (name, value) in FIXED {
        base.insert(name.into(), value.into());
    }
    if !own.contains_key("ONLINE_JUDGE") {
        base.insert("ONLINE_JUDGE".into(), "1".into());
    }
    for (name, template) in own {
        let mut value = placeholders.fill(template);
        let is_misplaced =
            SYSTEM != System::Linux && LINUX_ONLY_VARIABLES.contains(&(name, template));
        if value.is_empty() || is_misplaced {
            continue;
        }
        // A search path goes before the one that is inherited, and does not replace it.
        if template == "{include}"
            && let Some(existing) = base.get(&OsString::from(name))
        {
            value.extend([PATH_SEPARATOR.as_ref(), existing.as_os_str()]);
        }
        base.insert(name.into(), value);
    }
    base.into_iter().collect()
}
