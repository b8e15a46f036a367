//! Pairing inputs with answers, however people name them.

use std::path::{Path, PathBuf};

use crate::model::paths::{extension_of, name_of};
use crate::model::text::natural_order;
use crate::model::{Case, Faults, Id, unless};
use crate::sys::files::is_compiled;
use crate::sys::listing;

/// What may replace `in` or `input` in a name, the likeliest to be an answer first.
const ANSWER_WORDS: [&str; 8] = [
    "ans", "answer", "expected", "exp", "out", "output", "ok", "sol",
];

/// What stands before and after the word `in` or `input` in an input file's name.
fn split_at_input_word(path: &Path) -> Option<(String, String)> {
    let (name, extension) = (name_of(path).to_lowercase(), extension_of(path));
    let is_text = ["", "in", "input", "txt", "dat"]
        .contains(&extension.trim_end_matches(|c: char| c.is_ascii_digit()));
    if !is_text || name == "makefile.in" {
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

pub fn pairs_below(folder: &Path) -> Result<Vec<Case>, Faults> {
    let mut faults = Faults::new();
    let paths = listing::below(folder, |_| true, &mut faults);
    unless(faults, pairs(folder, paths))
}

pub fn pairs(root: &Path, paths: Vec<PathBuf>) -> Vec<Case> {
    let folded = |path: &Path| path.with_file_name(name_of(path).to_lowercase());
    let by_name: std::collections::HashMap<_, _> =
        paths.iter().map(|path| (folded(path), path)).collect();
    let mut cases = Vec::new();
    for input in &paths {
        let Some((before, after)) = split_at_input_word(input) else {
            continue;
        };
        if input.is_dir() || is_compiled(input) {
            continue;
        }
        let names = ANSWER_WORDS
            .iter()
            .map(|word| input.with_file_name(format!("{before}{word}{after}")));
        let answer = names
            .filter_map(|name| by_name.get(&name))
            .find(|path| !path.is_dir() && !is_compiled(path));
        let name = match extension_of(input).as_str() {
            "in" | "txt" => input.with_extension(""),
            _ => input.clone(),
        };
        cases.push(Case {
            id: Id::of(&name, root),
            input: input.clone(),
            answer: answer.map(|path| (*path).clone()),
            ..Case::default()
        });
    }
    cases.sort_by(|a, b| natural_order(&a.id, &b.id));
    cases
}
