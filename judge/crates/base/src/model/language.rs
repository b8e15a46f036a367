//! The language table.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A command, already split. Words may hold `{placeholders}`.
pub type Words = Vec<String>;

/// The keys are described in docs/languages.md.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub first_line: Option<String>,
    pub build: Words,
    pub run: Words,
    pub version: Words,
    pub flags: Words,
    pub define: Option<String>,
    pub warning_flags: Words,
    pub debug_flags: Words,
    pub static_flags: Words,
    pub precompile: Words,
    pub include: Vec<PathBuf>,
    pub read: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub out_of_memory: Option<String>,
    pub time_factor: Option<f64>,
    /// A `judge.toml` has set its commands.
    pub is_customised: bool,
}

impl Language {
    /// Whether it runs from its sources, so that a build only checks them.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{source"))
    }

    /// The installed programs that it needs: its compiler, then its interpreter.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let commands = self.build.first().into_iter().chain(self.run.first());
        commands.filter(|name| !name.starts_with('{'))
    }
}

/// Where several languages claim an extension, the last one wins.
#[derive(Clone, Debug, Default)]
pub struct Languages(pub Vec<Language>);

impl Languages {
    /// For messages.
    pub fn listed_names(&self) -> String {
        let names: Vec<_> = self
            .0
            .iter()
            .map(|language| language.name.as_str())
            .collect();
        names.join(", ")
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    /// The language of a file. `first_line` tells those that share an extension apart.
    pub fn of(&self, path: &Path, first_line: &str) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let claiming = |extension: &str| {
            let all = self.0.iter().rev();
            all.filter(|language| language.extensions.iter().any(|e| e == extension))
                .collect::<Vec<_>>()
        };
        // `.C` is C++, yet `.CPP` and `.PY` mean what their lower case does.
        let mut candidates = claiming(extension);
        if candidates.is_empty() {
            candidates = claiming(&extension.to_lowercase());
        }
        let first_line = first_line.to_lowercase();
        let is_named = |word: &String| first_line.starts_with('#') && first_line.contains(word);
        let mut each = candidates.iter().copied();
        let named = each
            .clone()
            .find(|l| l.first_line.as_ref().is_some_and(is_named));
        named
            .or_else(|| each.find(|language| language.first_line.is_none()))
            .or(candidates.first().copied())
    }

    pub fn knows(&self, path: &Path) -> bool {
        self.of(path, "").is_some()
    }
}
