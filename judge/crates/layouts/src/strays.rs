//! Naming what a reader passes over, where someone may have meant it to count.

use std::path::{Path, PathBuf};

use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::text::listed;
use judge_base::model::{Id, Languages, Warning, WarningKind};
use judge_base::sys::files;

const CASE_WORDS: [&str; 8] = [
    "in", "inp", "input", "ans", "answer", "out", "output", "expected",
];
const NOTES: [&str; 13] = [
    "md",
    "pdf",
    "png",
    "jpg",
    "jpeg",
    "svg",
    "gif",
    "html",
    "desc",
    "hint",
    "interaction",
    "yaml",
    "lock",
];
/// What lies beside solutions without being one.
const COMPANIONS: [&str; 17] = [
    "", "h", "hh", "hpp", "hxx", "inc", "class", "pyc", "o", "in", "ans", "out", "txt", "json",
    "toml", "csv", "mod",
];

/// A warning that lists these files, unless there are none.
pub fn warning(
    kind: WarningKind,
    what: &str,
    mut paths: Vec<PathBuf>,
    root: &Path,
) -> Option<Warning> {
    paths.sort();
    let ids: Vec<_> = paths.iter().map(|path| Id::of(path, root)).collect();
    (!ids.is_empty()).then(|| Warning::new(kind, format!("ignoring {what}: {}", listed(&ids))))
}

/// As `5.in.txt`, `input3` and `7.inp` do.
pub fn looks_like_case(path: &Path, languages: &Languages) -> bool {
    let name = name_of(path).to_lowercase();
    let extension = extension_of(path);
    let mut words = name.split(|c: char| !c.is_alphabetic());
    let is_numbered = name.starts_with(|c: char| c.is_ascii_digit())
        && ["", "a", "txt", "dat"].contains(&extension.as_str());
    (words.any(|word| CASE_WORDS.contains(&word)) || is_numbered)
        && !NOTES.contains(&extension.as_str())
        && !languages.knows(path)
        && !files::is_compiled(path)
}

/// As `a.zip`, `a.cp` and `a.cpp.txt` do.
pub fn looks_like_solution(path: &Path, languages: &Languages) -> bool {
    let extension = extension_of(path);
    let is_harmless =
        NOTES.contains(&extension.as_str()) || COMPANIONS.contains(&extension.as_str());
    let is_renamed_source = extension == "txt" && languages.knows(&path.with_extension(""));
    (!is_harmless || is_renamed_source) && !files::is_compiled(path)
}

/// Or an archive: nothing that a program would take for its data.
pub fn is_note_or_header(path: &Path) -> bool {
    let extension = extension_of(path);
    NOTES.contains(&extension.as_str()) && extension != "yaml"
        || ["h", "hh", "hpp", "hxx", "zip", "tex", "class", "o"].contains(&extension.as_str())
}
