//! The `{placeholders}` of the language table.

use std::ffi::OsString;

use crate::sys::process;

const PLACEHOLDERS: [&str; 10] = [
    "source", "sources", "binary", "dir", "class", "memory", "stack", "include", "home", "tmp",
];

/// The first `{name}` in a word: what precedes it, the name, and what follows.
fn split(word: &str) -> Option<(&str, &str, &str)> {
    word.match_indices('{').find_map(|(open, _)| {
        let (name, rest) = word[open + 1..].split_once('}')?;
        // `${name}` belongs to a shell that the command starts.
        let is_name = !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        (is_name && !word[..open].ends_with('$')).then_some((&word[..open], name, rest))
    })
}

/// Says what is wrong with a word's placeholders, if anything.
pub fn unknown_placeholder(mut word: &str) -> Option<String> {
    while let Some((_, name, rest)) = split(word) {
        if !PLACEHOLDERS.contains(&name) {
            let known = PLACEHOLDERS.map(|name| format!("{{{name}}}")).join(", ");
            return Some(format!("unknown placeholder `{{{name}}}`: use {known}"));
        }
        word = rest;
    }
    None
}

pub struct Values {
    /// The main file first.
    pub sources: Vec<OsString>,
    pub binary: OsString,
    pub dir: OsString,
    pub class: String,
    pub memory: u64,
    pub include: OsString,
    pub tmp: OsString,
}

impl Values {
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
            "home" => std::env::home_dir().unwrap_or_default().into(),
            _ => self.tmp.clone(),
        }
    }

    /// A runtime that checks its own depth must stop short of the real stack's end.
    fn stack(&self) -> u64 {
        let ceiling = process::stack_ceiling().unwrap_or(u64::MAX);
        self.memory.min(ceiling).min(1 << 30) / 8 * 7
    }
}
