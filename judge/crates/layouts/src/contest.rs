//! `contest.toml`: the title of a contest, the order and letters of its problems, and its own
//! wording for statements.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::toml_text::{MAX_FAULTS, TomlText};
use judge_base::model::paths::name_of;
use judge_base::model::{Error, Faults, Place, Problem, Result, ok_if_no_faults};
use judge_base::wording::{self, ContestPhrases};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ContestKeys {
    version: Option<Spanned<u32>>,
    #[serde(alias = "name")]
    title: String,
    subtitle: Option<String>,
    #[serde(default)]
    problems: Vec<Spanned<EntryKeys>>,
    #[serde(default)]
    wording: WordingKeys,
}

/// Phrases by their language, and then by their key.
type WordingKeys = BTreeMap<Spanned<String>, BTreeMap<Spanned<String>, String>>;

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
    pub phrases: ContestPhrases,
    /// The problems in their order. If the list is empty, all problems are meant.
    pub listed: Vec<ListedProblem>,
}

pub struct ListedProblem {
    pub id: String,
    pub letter: String,
    place: Place,
}

/// The letter of the problem at a position from 0: A to Z, then AA, AB and so on.
pub fn letter(position: usize) -> String {
    let last = char::from(b'A' + (position % 26) as u8);
    match position / 26 {
        0 => last.to_string(),
        rounds => format!("{}{last}", letter(rounds - 1)),
    }
}

fn phrases(keys: WordingKeys, file: &TomlText, faults: &mut Faults) -> ContestPhrases {
    let mut all = ContestPhrases::new();
    for (language, phrases) in keys {
        let code = file.language(language.get_ref(), language.span());
        let code = code.map_err(|fault| faults.push(fault)).unwrap_or_default();
        for (key, phrase) in phrases {
            let (place, key) = (file.place(key.span()), key.into_inner());
            faults.extend(phrase_fault(&key, &phrase, &place));
            all.entry(code.clone()).or_default().insert(key, phrase);
        }
    }
    faults.truncate(MAX_FAULTS);
    all
}

/// A phrase must have a known key, and every placeholder that the English one has.
fn phrase_fault(key: &str, phrase: &str, place: &Place) -> Option<Error> {
    if !wording::keys().any(|known| known == key) {
        let likeness = |known: &&str| strsim::jaro(known, key);
        let nearest = wording::keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let error = place.error(format!("there is no phrase `{key}`"));
        return Some(error.remedy(format!("the nearest is `{}`", nearest.unwrap_or_default())));
    }
    let value = wording::missing_value(key, phrase)?;
    let english = wording::english_phrase(key).unwrap_or_default();
    let error = place.error(format!("this phrase lacks {value}"));
    Some(error.remedy(format!("in English it is \"{english}\"")))
}

impl Contest {
    /// Reads the nearest `contest.toml` above a problem, if there is one.
    pub fn around(problem: &Path) -> Result<Option<Self>, Faults> {
        Self::file_for(problem).map(Self::read).transpose()
    }

    pub fn file_for(problem: &Path) -> Option<PathBuf> {
        let above = problem.ancestors().skip(1);
        let mut paths = above.map(|folder| folder.join("contest.toml"));
        paths.find(|path| path.is_file())
    }

    pub fn read(path: PathBuf) -> Result<Self, Faults> {
        let file = TomlText::read(&path)?;
        let keys: ContestKeys = file.parse()?;
        let mut faults = Faults::from_iter(file.version_fault(keys.version));
        let mut listed: Vec<ListedProblem> = Vec::new();
        // These give the position of an entry by its id, and by its letter.
        let (mut by_id, mut by_letter) = (HashMap::new(), HashMap::new());
        for (position, entry) in keys.problems.into_iter().enumerate() {
            let place = file.place(entry.span());
            let (id, stated_letter) = match entry.into_inner() {
                EntryKeys::Id(id) => (id, None),
                EntryKeys::Table { id, letter } => (id, letter),
            };
            let id = id.trim_end_matches('/').to_owned();
            let letter = stated_letter.unwrap_or(letter(position));
            let same_id = by_id.insert(id.clone(), position);
            if let Some(other) = same_id.or(by_letter.insert(letter.clone(), position))
                && faults.len() < MAX_FAULTS
            {
                let other = &listed[other];
                let message = format!("`{}` is already problem {}", other.id, other.letter);
                let remedy = "list each problem once, with a letter of its own";
                faults.push(place.error(message).remedy(remedy));
            }
            listed.push(ListedProblem { id, letter, place });
        }
        let contest = Self {
            path,
            title: keys.title,
            subtitle: keys.subtitle,
            phrases: phrases(keys.wording, &file, &mut faults),
            listed,
        };
        ok_if_no_faults(faults, contest)
    }

    /// Puts the problems that belong to the contest in its order, each with its letter. `is_whole`
    /// says that they are meant to be the whole contest, so that a missing one is a fault.
    pub fn arrange<'a>(
        &self,
        problems: &'a [Problem],
        is_whole: bool,
    ) -> Result<Vec<(String, &'a Problem)>, Faults> {
        let (mut arranged, mut faults) = (Vec::new(), Faults::new());
        if self.listed.is_empty() {
            // Without a list, letters follow from positions, which only the whole contest has.
            for (position, problem) in problems.iter().enumerate() {
                let letter = if is_whole {
                    letter(position)
                } else {
                    String::new()
                };
                arranged.push((letter, problem));
            }
        }
        // An entry is a problem's id or path, or else the name of its folder.
        let (mut by_id_or_path, mut by_name) = (HashMap::new(), HashMap::new());
        for problem in problems {
            let path = &problem.origin().path;
            for key in [
                self.path.with_file_name(problem.id().as_str()),
                path.clone(),
            ] {
                by_id_or_path.entry(key).or_insert(problem);
            }
            by_name
                .entry(name_of(path))
                .or_insert(Vec::new())
                .push(problem);
        }
        for ListedProblem { id, letter, place } in &self.listed {
            let found = by_id_or_path.get(&self.path.with_file_name(id));
            let namesakes = by_name.get(id).map_or(&[][..], Vec::as_slice);
            match (found, namesakes) {
                (Some(problem), _) | (None, [problem]) => arranged.push((letter.clone(), *problem)),
                (None, []) if !is_whole => {}
                (None, []) => {
                    let error = place.error(format!("there is no problem `{id}`"));
                    faults.push(error.remedy("give its id, or its folder"));
                }
                (None, _) => {
                    let error = place.error(format!("several problems have a folder `{id}`"));
                    faults.push(error.remedy("give the path of the one that you mean"));
                }
            }
        }
        faults.truncate(MAX_FAULTS);
        ok_if_no_faults(faults, arranged)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn letters_go_on_after_z() {
        let letters = [0, 25, 26, 701, 702].map(super::letter);
        assert_eq!(letters, ["A", "Z", "AA", "ZZ", "AAA"]);
    }
}
