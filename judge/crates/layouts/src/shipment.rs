//! A problem in the terms that contest systems share, and the folder that a writer puts it in.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use judge_base::model::{About, Case, Context, Error, Id, Limits, Result};
use judge_base::read;
use judge_base::sys::{files, publish};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    /// The legacy package format, which Kattis and verifyproblem read
    Kattis,
    /// The 2025-09 package format, which BAPCtools reads
    Icpc,
    /// What DOMjudge imports
    Domjudge,
    /// The italy_yaml layout of CMS
    Cms,
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Kattis => "kattis",
            Self::Icpc => "icpc",
            Self::Domjudge => "domjudge",
            Self::Cms => "cms",
        })
    }
}

/// Contents by path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// How a contest lists a problem.
#[derive(Clone)]
pub struct Label {
    /// Lower-case letters and digits.
    pub name: String,
    pub title: String,
    /// Empty outside a contest.
    pub letter: String,
}

/// Cases that are checked alike and, where there are points, earn the share that the worst of them does.
#[derive(Default)]
pub struct Section {
    /// `sample`, `secret`, or a folder in that.
    pub folder: String,
    pub points: f64,
    /// By index, in order. A case may be in several sections.
    pub cases: Vec<usize>,
    pub checker_args: Vec<String>,
    pub validator_args: Vec<String>,
}

pub struct Shipment {
    pub target: Target,
    pub label: Label,
    pub about: About,
    pub limits: Limits,
    pub tool_time: Duration,
    pub passes: u32,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub is_interactive: bool,
    pub is_scored: bool,
    /// The checker says what each output earns.
    pub gives_scores: bool,
    /// Those of the files that are not stored as programs get them are cleaned on the way.
    pub raw: bool,
    pub cases: Vec<Case>,
    /// By the index of a sample.
    pub dialogues: BTreeMap<usize, PathBuf>,
    pub sections: Vec<Section>,
    /// The format's codes for the only languages that have a grader.
    pub languages: Vec<String>,
    // The paths of these start in the folder that the target has for them.
    pub checker: Files,
    pub validators: Files,
    pub graders: Files,
    pub solutions: Files,
    pub statement: Files,
    pub attachments: Files,
}

/// The ids that the target's cases have, each with the index of the case that it is.
pub type CaseOrigins = BTreeMap<Id, usize>;

/// Only characters that every target allows in a name.
pub fn plain_name(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let parts: Vec<_> = text
        .split(|c| !is_plain(c))
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("-").chars().take(80).collect()
}

/// Keys with nothing for a value are left out. Values are written as JSON, which is YAML too and keeps text text.
pub fn yaml<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> String {
    let line = |(key, value): (&str, Value)| match value {
        Value::Null => String::new(),
        Value::Object(inner) => {
            let lines = yaml(Vec::from_iter(
                inner
                    .iter()
                    .map(|(key, value)| (key.as_str(), value.clone())),
            ));
            lines.lines().fold(format!("{key}:\n"), |text, line| {
                format!("{text}  {line}\n")
            })
        }
        // YAML takes more characters for line ends, or refuses them, than JSON does.
        value => format!(
            "{key}: {}\n",
            value.to_string().replace(
                |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'),
                " "
            )
        ),
    };
    entries.into_iter().map(line).collect()
}

/// A whole number has no point.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        (value as i64).into()
    } else {
        ((value * 1e9).round() / 1e9).into()
    }
}

/// A new folder of the judge's own.
pub struct Output<'a>(pub &'a Path);

impl Output<'_> {
    fn free_path(&self, name: &str) -> Result<PathBuf> {
        let path = Id::new(name).path_in(self.0);
        if files::is_taken(&path) {
            return Err(Error::new(format!("two files would be exported as {name}"))
                .remedy("rename one of them"));
        }
        Ok(path)
    }

    pub fn stream(&self, name: &str, content: impl Read) -> Result<()> {
        let path = self.free_path(name)?;
        files::create(&path, content).at(&path).map(drop)
    }

    pub fn text(&self, name: &str, text: &str) -> Result<()> {
        self.stream(name, text.as_bytes())
    }

    /// No file stands for an empty one.
    pub fn stored(&self, name: &str, file: Option<&Path>, raw: bool) -> Result<()> {
        match file {
            Some(file) => self.stream(name, read::stored_text(file, raw)?),
            None => self.text(name, ""),
        }
    }

    pub fn link(&self, name: &str, target: &str) -> Result<()> {
        let path = self.free_path(name)?;
        std::fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| files::link(Path::new(target), &path))
            .at(&path)
    }

    pub fn files(&self, folder: &str, all: &Files) -> Result<()> {
        for (name, content) in all {
            let name = format!("{folder}/{name}");
            self.stream(&name, content.as_slice())?;
            let path = Id::new(name).path_in(self.0);
            if publish::is_program(&path) {
                files::make_executable(&path).at(&path)?;
            }
        }
        Ok(())
    }
}
