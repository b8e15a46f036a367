//! `contest.toml`: the title of a contest, and the order and letters of its problems.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::toml_text::{TomlText, version_fault};
use judge_base::model::paths::name_of;
use judge_base::model::{Faults, Place, Problem, Result, unless};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    version: Option<Spanned<u32>>,
    #[serde(alias = "name")]
    title: String,
    subtitle: Option<String>,
    #[serde(default)]
    problems: Vec<Spanned<EntryKeys>>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "this names no problem: use \"ID\" or { id = \"ID\", letter = \"A\" }"
)]
enum EntryKeys {
    Id(String),
    Table { id: String, letter: Option<String> },
}

pub struct Contest {
    pub path: PathBuf,
    pub title: String,
    pub subtitle: Option<String>,
    /// In their order. None are listed if all are meant.
    entries: Vec<Entry>,
}

struct Entry {
    id: String,
    letter: String,
    place: Place,
}

/// A to Z, then AA.
pub fn letter(position: usize) -> String {
    let last = char::from(b'A' + (position % 26) as u8);
    format!(
        "{}{last}",
        (position / 26)
            .checked_sub(1)
            .map(letter)
            .unwrap_or_default()
    )
}

impl Contest {
    /// That of the nearest folder above the problem that has one.
    pub fn around(problem: &Path) -> Result<Option<Self>, Faults> {
        let Some(path) = problem
            .ancestors()
            .skip(1)
            .map(|folder| folder.join("contest.toml"))
            .find(|path| path.is_file())
        else {
            return Ok(None);
        };
        let file = TomlText::read(&path)?;
        let keys: Keys = file.parse()?;
        let mut faults = Faults::from_iter(version_fault(&file, keys.version));
        let mut entries: Vec<Entry> = Vec::new();
        for (position, entry) in keys.problems.into_iter().enumerate() {
            let place = file.place(entry.span());
            let (id, own) = match entry.into_inner() {
                EntryKeys::Id(id) => (id, None),
                EntryKeys::Table { id, letter } => (id, letter),
            };
            let entry = Entry {
                id: id.trim_end_matches('/').to_owned(),
                letter: own.unwrap_or(letter(position)),
                place,
            };
            if let Some(other) = entries
                .iter()
                .find(|other| other.id == entry.id || other.letter == entry.letter)
            {
                faults.push(
                    entry
                        .place
                        .error(format!(
                            "`{}` is already problem {}",
                            other.id, other.letter
                        ))
                        .remedy("list each problem once, with a letter of its own"),
                );
            }
            entries.push(entry);
        }
        unless(
            faults,
            Some(Self {
                path,
                title: keys.title,
                subtitle: keys.subtitle,
                entries,
            }),
        )
    }

    /// Those of the problems that it has, with their letters and in its order. If `is_whole`, none may be missing.
    pub fn arrange<'a>(
        &self,
        problems: &'a [Problem],
        is_whole: bool,
    ) -> Result<Vec<(String, &'a Problem)>, Faults> {
        if self.entries.is_empty() {
            return Ok(problems
                .iter()
                .enumerate()
                .map(|(position, problem)| {
                    (
                        if is_whole {
                            letter(position)
                        } else {
                            String::new()
                        },
                        problem,
                    )
                })
                .collect());
        }
        let (mut arranged, mut faults) = (Vec::new(), Faults::new());
        for Entry { id, letter, place } in &self.entries {
            let is_named = |problem: &&Problem| {
                problem.id().as_str() == id || problem.origin().path == self.path.with_file_name(id)
            };
            match problems.iter().find(is_named).or_else(|| {
                problems
                    .iter()
                    .find(|problem| name_of(&problem.origin().path) == *id)
            }) {
                Some(problem) => arranged.push((letter.clone(), problem)),
                None => faults.extend(is_whole.then(|| {
                    place
                        .error(format!("there is no problem `{id}`"))
                        .remedy("give its id, or its folder")
                })),
            }
        }
        unless(faults, arranged)
    }
}
