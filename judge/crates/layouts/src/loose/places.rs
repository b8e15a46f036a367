//! The folders around a source file that hold cases, and which of those are its own.

use std::path::{Path, PathBuf};

use super::cph;
use super::pairs::{Pairs, is_half, pairs, pairs_below};
use crate::{reading, rules_file};
use judge_base::model::paths::{name_of, stem_of};
use judge_base::model::{Case, Faults, Id, Languages};
use judge_base::sys::listing;

const CASE_FOLDERS: [&str; 5] = ["test", "tests", "sample", "samples", "testcases"];
const SCRATCH_NAMES: [&str; 2] = ["in", "input"];
/// Words that do not make a case's name that of a problem.
const PLAIN_WORDS: &str = "in input inputs sample test case example txt dat fail failing failed found bad wa hack counter my custom edge big small max";

/// The cases of one folder.
pub struct Site {
    pub folder: PathBuf,
    /// Those that belong to the source.
    pub cases: Vec<Case>,
    /// Those that are named after no source, where that leaves open whose they are.
    pub doubtful: Vec<Case>,
    /// Those that are named after another source.
    pub foreign: Vec<Case>,
    pub left_over: Vec<PathBuf>,
}

/// The source's own folder comes first. `has_others` says that cases were found for it elsewhere.
pub fn around(source: &Path, languages: &Languages, has_others: bool) -> Result<Vec<Site>, Faults> {
    let folder = source.parent().unwrap_or(source);
    let mut beside = listing::entries(folder)?;
    let sources: Vec<_> = beside
        .iter()
        .filter(|path| reading::is_source(path, languages))
        .cloned()
        .collect();
    let described: Vec<_> = beside
        .iter()
        .filter_map(|path| rules_file::stem_in(path))
        .collect();
    let halves: Vec<_> = beside
        .iter()
        .filter(|path| is_half(path) && path.is_dir())
        .cloned()
        .collect();
    // An `out/` alone is more likely a compiler's.
    if halves.len() > 1 {
        for half in halves {
            beside.extend(listing::entries(&half)?);
        }
    }
    let own = stem_of(source).to_lowercase();
    let is_for_cases = |path: &&PathBuf| {
        let name = name_of(path).to_lowercase();
        CASE_FOLDERS.contains(&name.as_str()) && path.is_dir()
    };
    let mut found = Vec::new();
    for tests in beside.iter().filter(is_for_cases) {
        found.push((tests.clone(), pairs_below(tests)?));
    }
    found.sort_by_key(|(tests, _)| {
        CASE_FOLDERS
            .iter()
            .position(|name| name_of(tests).eq_ignore_ascii_case(name))
    });
    // `a/1.in` is named after `a.cpp`.
    beside.extend(listing::entries(&folder.join(stem_of(source))).unwrap_or_default());
    found.insert(0, (folder.to_owned(), pairs(folder, beside)));

    let stems = sources.iter().map(|path| stem_of(path)).chain(described);
    let stems: Vec<_> = stems.map(|stem| stem.to_lowercase()).collect();
    let mut places: Vec<_> = found
        .into_iter()
        .map(|(folder, pairs)| sorted_out(folder, pairs, &own, &stems))
        .collect();
    // Where sources have cases of their own, the folder holds several problems.
    let is_shared = places.iter().any(|place| !place.foreign.is_empty())
        || sources
            .iter()
            .any(|other| stem_of(other).to_lowercase() != own && cph::file_for(other).is_some());
    let mut has_any = has_others || places.iter().any(|place| !place.cases.is_empty());
    for index in (1..places.len()).chain([0]) {
        let place = &mut places[index];
        // Beside the source, a name of its own may be that of a problem whose source is yet to come.
        let belongs = |case: &mut Case| !has_any || !is_shared && (index > 0 || is_plain(&case.id));
        // An editor's scratch files are there whether or not they are in use.
        place
            .doubtful
            .retain(|case| !(has_any && index == 0 && is_unused_scratch(case)));
        place.cases.extend(place.doubtful.extract_if(.., belongs));
        has_any |= !place.cases.is_empty();
    }
    Ok(places)
}

fn sorted_out(
    folder: PathBuf,
    Pairs { cases, left_over }: Pairs,
    own: &str,
    stems: &[String],
) -> Site {
    // Of `a.cpp` and `a1.cpp`, the longer name owns `a1.in`.
    let owner = |id: &str| {
        let id = id.to_lowercase();
        stems
            .iter()
            .filter(|stem| is_named_after(&id, stem))
            .max_by_key(|stem| stem.len())
    };
    let is_relevant = |path: &PathBuf| owner(&Id::of(path, &folder)).is_none_or(|stem| stem == own);
    let left_over = left_over.into_iter().filter(is_relevant).collect();
    let mut place = Site {
        folder,
        cases: Vec::new(),
        doubtful: Vec::new(),
        foreign: Vec::new(),
        left_over,
    };
    for case in cases {
        match owner(&case.id) {
            Some(stem) if stem == own => place.cases.push(case),
            Some(_) => place.foreign.push(case),
            None => place.doubtful.push(case),
        }
    }
    place
}

fn is_unused_scratch(case: &Case) -> bool {
    SCRATCH_NAMES.contains(&case.id.to_lowercase().as_str())
        && case.input.metadata().is_ok_and(|file| file.len() == 0)
}

/// A bare `input.txt` is not: it and its `output.txt` hold whatever was tried last.
fn is_plain(id: &str) -> bool {
    let id = id.to_lowercase();
    let mut words = id
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty());
    !SCRATCH_NAMES.contains(&id.as_str())
        && words.all(|word| PLAIN_WORDS.split(' ').any(|plain| plain == word))
}

/// `a`, `a1`, `a-big` and `a/1` are named after `a`; `ab` is not, nor is `a12` after `a1`.
fn is_named_after(id: &str, stem: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    id.strip_prefix(stem).is_some_and(|rest| {
        !(rest.starts_with(char::is_alphabetic)
            || rest.starts_with(is_digit) && stem.ends_with(is_digit))
    })
}
