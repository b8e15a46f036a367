//! The `{placeholders}` of the language table.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use super::layout::Layout;
use judge_base::model::Language;
use judge_base::model::paths::with_slashes;
use judge_base::model::placeholders::split;
use judge_base::sys::env::{FIXED, PATH_SEPARATOR};
use judge_base::sys::{SYSTEM, System, process};

pub struct Values {
    /// The main file first.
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

impl Values {
    /// For a program whose copy lies in `root`.
    pub fn new(language: &Language, layout: &Layout, root: &Path, memory: u64, tmp: &Path) -> Self {
        let place = |name: &OsString| match name.as_encoded_bytes().first() {
            // Such a name would be taken for an option; and an empty one is the folder itself.
            Some(b'-' | b'@' | b'+') | None => root.join(".").join(name),
            _ => root.join(name),
        };
        let mut include = language.include.clone();
        include.extend(layout.module_folders.iter().map(place));
        Self {
            sources: layout
                .compiled
                .iter()
                .map(|name| place(name).into())
                .collect(),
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

    /// The same as a script for Linux needs them, whichever system writes it.
    pub fn for_linux(mut self) -> Self {
        let folders = std::env::split_paths(&self.include).map(|folder| with_slashes(&folder));
        self.include = Vec::from_iter(folders).join(":").into();
        for path in self.sources.iter_mut().chain([&mut self.binary]) {
            *path = with_slashes(Path::new(path)).into();
        }
        self.stack_ceiling = None;
        self
    }

    pub fn word(&self, mut word: &str) -> OsString {
        let mut expanded = OsString::new();
        while let Some((before, name, rest)) = split(word) {
            expanded.push(before);
            expanded.push(self.value(name));
            word = rest;
        }
        expanded.push(word);
        expanded
    }

    pub fn words(&self, words: &[String]) -> Vec<OsString> {
        let expanded = words.iter().flat_map(|word| match word.as_str() {
            "{sources}" => self.sources.clone(),
            word => vec![self.word(word)],
        });
        expanded.collect()
    }

    fn value(&self, name: &str) -> OsString {
        match name {
            "source" | "sources" => self.sources.first().cloned().unwrap_or_default(),
            "binary" => self.binary.clone(),
            "dir" => self.dir.clone(),
            "class" => self.class.as_str().into(),
            "memory" => (self.memory >> 20).max(16).to_string().into(),
            "stack" => (self.stack() >> 10).to_string().into(),
            "include" => self.include.clone(),
            "cache" => self.cache.clone(),
            "home" => std::env::home_dir().unwrap_or_default().into(),
            _ => self.tmp.clone(),
        }
    }

    /// A runtime that checks its own depth must stop short of the real stack's end.
    fn stack(&self) -> u64 {
        let ceiling = self.stack_ceiling.unwrap_or(u64::MAX);
        self.memory.min(ceiling).min(1 << 30) / 8 * 7
    }
}

pub const BINARY: &str = "judge-program";

/// The built-in table sets these for the sandbox's sake, and on other systems they name the wrong place.
const FOR_LINUX: [(&str, &str); 2] = [
    ("PYTHONUSERBASE", "{home}/.local"),
    ("MONO_LOG_DEST", "/dev/null"),
];

/// `base` and the language's own variables.
pub fn environment_list(
    mut base: BTreeMap<OsString, OsString>,
    own: &BTreeMap<String, String>,
    values: &Values,
) -> Vec<(OsString, OsString)> {
    base.extend(
        FIXED
            .iter()
            .map(|(name, value)| (name.into(), value.into())),
    );
    base.insert("ONLINE_JUDGE".into(), "1".into());
    for (name, template) in own {
        let mut value = values.word(template);
        if value.is_empty() || SYSTEM != System::Linux && FOR_LINUX.contains(&(name, template)) {
            continue;
        }
        if template == "{include}"
            && let Some(existing) = base.get(&OsString::from(name))
        {
            value.extend([PATH_SEPARATOR.as_ref(), existing.as_os_str()]);
        }
        base.insert(name.into(), value);
    }
    base.into_iter().collect()
}
