//! The language table: how each language is recognised, built and run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A command that is split into words, which may hold `{placeholders}`.
pub type Words = Vec<String>;

/// One entry of the table. docs/reference/languages.md describes the fields that `judge.toml` can
/// set.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// A word which, in a `#` comment on a file's first line, chooses this language over others
    /// with the same extension.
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

    // `judge.toml` cannot set the fields from here on.
    /// Whether a `judge.toml` has replaced the built-in `build` or `run`.
    pub is_customised: bool,
    /// The language that this one is another implementation of, as PyPy is of Python.
    pub variant_of: Option<String>,
    /// The language's code in ICPC packages, if that differs from its name.
    pub icpc_code: Option<String>,
    /// The extension of another language's files, which `--language` may give to this one.
    pub also_compiles: Option<String>,
    /// The flag that links the language's own binding of the GMP library.
    pub gmp_binding: Option<String>,
    /// Whether cargo builds a source that uses the dependencies of a project around it.
    pub has_cargo: bool,
}

impl Language {
    /// The name that the language shares with its variants.
    pub fn family(&self) -> &str {
        self.variant_of.as_ref().unwrap_or(&self.name)
    }

    pub fn icpc_code(&self) -> &str {
        self.icpc_code.as_ref().unwrap_or(&self.name)
    }

    /// Whether a program runs from its sources, so that a build only checks them.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{source"))
    }

    /// The installed programs that the language needs: its compiler, then its interpreter.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let commands = self.build.first().into_iter().chain(self.run.first());
        // A placeholder such as `{binary}` stands for what was built, not for an installed program.
        commands.filter(|name| !name.starts_with('{'))
    }
}

/// The whole table. Where several languages claim an extension, the last one wins.
#[derive(Clone, Debug, Default)]
pub struct Languages(pub Vec<Language>);

impl Languages {
    /// The names, separated by commas, for a message.
    pub fn listed_names(&self) -> String {
        Vec::from_iter(self.0.iter().map(|language| language.name.as_str())).join(", ")
    }

    pub fn named(&self, name: &str) -> Option<&Language> {
        self.0.iter().find(|language| language.name == name)
    }

    /// The language of a file. Among languages that share its extension, a `#` comment on the
    /// file's `first_line` chooses.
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
        let is_named = |language: &Language| {
            let word = language.first_line.as_ref();
            first_line.starts_with('#') && word.is_some_and(|word| first_line.contains(word))
        };
        let named = candidates.iter().find(|language| is_named(language));
        let default = candidates
            .iter()
            .find(|language| language.first_line.is_none());
        named.or(default).or(candidates.first()).copied()
    }

    pub fn knows(&self, path: &Path) -> bool {
        self.of(path, "").is_some()
    }
}
