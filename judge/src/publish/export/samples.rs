//! The files that show a sample to contestants: its dialogue, and those with which an ICPC package
//! replaces the judged input and answer in the statement and in downloads.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::names::free_name;
use crate::publish::statement::{only_shown, shown_file};
use judge_base::model::{Case, Id, Problem, SAMPLES};
use judge_engine::generate::dialogues;
use judge_layouts::export::{ExportTarget, plain_name};
use judge_layouts::{SHOWN_EXTENSIONS, STATEMENT_EXTENSIONS};

pub fn is_declared(problem: &Problem, case: &Case) -> bool {
    case.id.is_within(SAMPLES) || problem.authoring().samples.contains(&case.id)
}

/// The files that show the sample, by their extensions in an ICPC package.
pub fn shown_files(problem: &Problem, case: &Case) -> BTreeMap<&'static str, PathBuf> {
    let mut files = BTreeMap::from([("interaction", dialogues::file_of(problem, case))]);
    files.retain(|_, file| file.is_file());
    files.extend(files_of_package(problem, &case.id));
    files
}

fn files_of_package(problem: &Problem, id: &Id) -> BTreeMap<&'static str, PathBuf> {
    SHOWN_EXTENSIONS
        .into_iter()
        .filter_map(|it| Some((it, shown_file(problem, id, it)?)))
        .collect()
}

/// The files of the samples that are only shown and never judged, by their names in the export.
pub fn unjudged_files(problem: &Problem) -> BTreeMap<String, PathBuf> {
    let (mut files, mut stems) = (BTreeMap::new(), BTreeSet::new());
    for id in only_shown(problem) {
        let stem = free_stem(&id, &mut stems);
        for (extension, file) in files_of_package(problem, &id) {
            files.insert(format!("{stem}.{extension}"), file);
        }
    }
    files
}

/// A stem for the sample's files, which is then added to those that are `taken`. Different ids can
/// have the same plain name.
pub fn free_stem(id: &Id, taken: &mut BTreeSet<String>) -> String {
    let stem = free_name(&plain_name(id), "", |stem| taken.contains(stem));
    taken.insert(stem.clone());
    stem
}

/// Whether the target shows a file of [`unjudged_files`] as a sample. Any other is attached.
pub fn is_shown_by(target: &ExportTarget, name: &str) -> bool {
    target.has_shown_files || (target.shows_dialogues && name.ends_with(".interaction"))
}

/// Whether the statement shows other files in place of the sample's input or answer.
pub fn hides_judged_files(problem: &Problem, case: &Case) -> bool {
    let files = shown_files(problem, case);
    STATEMENT_EXTENSIONS
        .iter()
        .any(|extension| files.contains_key(extension))
}

/// The input and the output that the statement shows, each with its usual extension.
pub fn as_in_statement(problem: &Problem, case: &Case) -> Vec<(&'static str, PathBuf)> {
    let mut files = shown_files(problem, case);
    let [input, answer, output] = STATEMENT_EXTENSIONS.map(|extension| files.remove(extension));
    let mut shown = vec![("in", input.unwrap_or(case.input.clone()))];
    if let Some(answer) = answer.or(output).or(case.answer.clone()) {
        shown.push(("ans", answer));
    }
    shown
}
