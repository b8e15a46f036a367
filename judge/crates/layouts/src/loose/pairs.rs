//! Pairing inputs with answers, however people name them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::text::natural_order;
use judge_base::model::{Case, Faults, Id, unless};
use judge_base::sys::files::is_compiled;
use judge_base::sys::listing;

const INPUT_WORDS: [&str; 2] = ["in", "input"];
/// What may replace `in` or `input` in a name, the likeliest to be an answer first.
const ANSWER_WORDS: [&str; 8] = [
    "ans", "answer", "expected", "exp", "out", "output", "ok", "sol",
];

const INPUT_PARTS: [&str; 3] = ["i", "in", "inp"];
const ANSWER_PARTS: [&str; 5] = ["ans", "out", "o", "sol", "ok"];

#[derive(Default)]
pub struct Pairs {
    pub cases: Vec<Case>,
    /// What looks like an answer, and belongs to no input.
    pub left_over: Vec<PathBuf>,
}

fn is_text(path: &Path) -> bool {
    let extension = extension_of(path);
    let extension = extension.trim_end_matches(|c: char| c.is_ascii_digit());
    ["", "in", "input", "txt", "dat"].contains(&extension)
}

/// What stands before and after the word `in` or `input` in an input file's name.
fn split_at_input_word(path: &Path) -> Option<(String, String)> {
    let name = name_of(path).to_lowercase();
    if !is_text(path) || ["makefile.in", "manifest.in", "requirements.in"].contains(&name.as_str())
    {
        return None;
    }
    name.rmatch_indices("in").find_map(|(at, _)| {
        let (before, rest) = (&name[..at], &name[at + 2..]);
        let after = rest.strip_prefix("put").unwrap_or(rest);
        let is_word =
            !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic);
        is_word.then(|| (before.to_owned(), after.to_owned()))
    })
}

/// What stands before and after such a part in `I.1`, `x.inp` or `x.in.1a`.
fn split_at_part(path: &Path, wanted: &[&str]) -> Option<(String, String)> {
    let name = name_of(path).to_lowercase();
    let parts: Vec<_> = name.split('.').collect();
    let is_number = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
    let (before, part, after) = match parts[..] {
        [part, number] if part.len() == 1 && is_number(number) => {
            (String::new(), part, format!(".{number}"))
        }
        [ref stem @ .., "inp"] if !stem.is_empty() => (stem.join(".") + ".", "inp", String::new()),
        [ref stem @ .., part, number]
            if !stem.is_empty() && part.len() > 1 && is_number(number) && !is_text(path) =>
        {
            (stem.join(".") + ".", part, format!(".{number}"))
        }
        _ => return None,
    };
    wanted.contains(&part).then_some((before, after))
}

/// The files beside `NAME.in` that would be taken for its answer.
pub fn answers_beside(input: &Path) -> Vec<PathBuf> {
    let mut answers = ANSWER_WORDS.map(|word| input.with_extension(word)).to_vec();
    answers.retain(|answer| answer.is_file() && !is_compiled(answer));
    answers
}

/// In the singular or the plural.
fn is_folder_of(words: &[&str], folder: &Path) -> bool {
    let name = name_of(folder).to_lowercase();
    words.iter().any(|word| {
        name.strip_prefix(word)
            .is_some_and(|rest| ["", "s"].contains(&rest))
    })
}

/// Whether it is named like `in/` or `out/`.
pub fn is_half(folder: &Path) -> bool {
    is_folder_of(&INPUT_WORDS, folder) || is_folder_of(&ANSWER_WORDS, folder)
}

/// Where the answer may be, the likeliest first. Nothing if it is no input.
fn answer_places(root: &Path, input: &Path) -> Option<Vec<PathBuf>> {
    if let Some((before, after)) = split_at_part(input, &INPUT_PARTS) {
        return Some(
            ANSWER_PARTS
                .map(|part| input.with_file_name(format!("{before}{part}{after}")))
                .into(),
        );
    }
    let mut folders = input
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != root);
    let inputs = folders.find(|folder| is_folder_of(&INPUT_WORDS, folder));
    let names: Vec<_> = match split_at_input_word(input) {
        Some((before, after)) => ANSWER_WORDS
            .map(|word| format!("{before}{word}{after}"))
            .into(),
        None if inputs.is_some()
            && is_text(input)
            && !stem_of(input).eq_ignore_ascii_case("readme") =>
        {
            Vec::new()
        }
        // As Polygon names them.
        None if input.extension().is_none() && input.with_extension("a").is_file() => Vec::new(),
        None => return None,
    };
    let mut places: Vec<_> = names
        .iter()
        .map(|name| input.with_file_name(name))
        .collect();
    if stem_of(input).ends_with(|c: char| c.is_ascii_digit()) {
        places.push(input.with_extension("a"));
    }
    if let Some(inputs) = inputs {
        let stem = stem_of(input);
        let mut names = [names, vec![name_of(input), format!("{stem}.txt")]].concat();
        names.extend(ANSWER_WORDS.map(|word| format!("{stem}.{word}")));
        for folder in ANSWER_WORDS
            .iter()
            .flat_map(|word| [(*word).to_owned(), format!("{word}s")])
        {
            let twin = inputs
                .with_file_name(folder)
                .join(input.strip_prefix(inputs).ok()?);
            places.extend(names.iter().map(|name| twin.with_file_name(name)));
        }
    }
    Some(places)
}

fn looks_like_answer(root: &Path, path: &Path) -> bool {
    let name = name_of(path).to_lowercase();
    let has_word = name
        .split(|c: char| !c.is_alphabetic())
        .any(|word| ANSWER_WORDS.contains(&word));
    let is_among_answers = path
        .parent()
        .is_some_and(|folder| folder != root && is_folder_of(&ANSWER_WORDS, folder));
    let is_data = is_text(path) || ANSWER_WORDS.contains(&extension_of(path).as_str());
    (has_word || is_among_answers) && is_data || split_at_part(path, &ANSWER_PARTS).is_some()
}

pub fn pairs_below(folder: &Path) -> Result<Pairs, Faults> {
    let mut faults = Faults::new();
    let paths = listing::below(folder, |_| true, &mut faults);
    unless(faults, pairs(folder, paths))
}

pub fn pairs(root: &Path, paths: Vec<PathBuf>) -> Pairs {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let is_data = |path: &Path| !path.is_dir() && !is_compiled(path);
    let by_name: HashMap<_, _> = paths.iter().map(|path| (folded(path), path)).collect();
    let mut cases = Vec::new();
    let mut claimed = HashSet::new();
    for input in &paths {
        let Some(places) = answer_places(root, input).filter(|_| is_data(input)) else {
            continue;
        };
        let answers: Vec<_> = places
            .iter()
            .filter_map(|place| by_name.get(&folded(place)).copied())
            .collect();
        let name = match extension_of(input).as_str() {
            "in" | "inp" | "txt" => input.with_extension(""),
            _ => input.clone(),
        };
        cases.push(Case {
            id: Id::of(&name, root),
            input: input.clone(),
            answer: answers.iter().copied().find(|path| is_data(path)).cloned(),
            ..Case::default()
        });
        claimed.extend(answers.into_iter().chain([input]));
    }
    cases.sort_by(|a, b| natural_order(&a.id, &b.id));
    let left_over = paths
        .iter()
        .filter(|path| !claimed.contains(path) && looks_like_answer(root, path) && is_data(path));
    Pairs {
        cases,
        left_over: left_over.cloned().collect(),
    }
}
