//! The files that show a sample to contestants: its dialogue, and those with which an ICPC package
//! replaces the judged input and answer in the statement and in downloads.

use std::collections::BTreeMap;
use std::path::PathBuf;

use judge_base::model::{Case, Problem, SAMPLES};
use judge_engine::generate::dialogues;

/// The extensions that can replace a sample's `.in` in the statement, and then its `.ans`.
const IN_STATEMENT: [&str; 3] = ["in.statement", "ans.statement", "out"];
const IN_DOWNLOADS: [&str; 2] = ["in.download", "ans.download"];

pub fn is_declared(problem: &Problem, case: &Case) -> bool {
    case.id.is_within(SAMPLES) || problem.authoring().samples.contains(&case.id)
}

/// The files that show the sample, by their extensions in an ICPC package.
pub fn shown_files(problem: &Problem, case: &Case) -> BTreeMap<&'static str, PathBuf> {
    let mut files = BTreeMap::from([("interaction", dialogues::file_of(problem, case))]);
    if problem.authoring().package_data.is_some() {
        for extension in IN_STATEMENT.into_iter().chain(IN_DOWNLOADS) {
            files.insert(extension, case.input.with_extension(extension));
        }
    }
    files.retain(|_, file| file.is_file());
    files
}

/// Whether the statement shows other files in place of the sample's input or answer.
pub fn hides_judged_files(problem: &Problem, case: &Case) -> bool {
    let files = shown_files(problem, case);
    IN_STATEMENT
        .iter()
        .any(|extension| files.contains_key(extension))
}

/// The input and the output that the statement shows, each with its usual extension.
pub fn as_in_statement(problem: &Problem, case: &Case) -> Vec<(&'static str, PathBuf)> {
    let mut files = shown_files(problem, case);
    let [input, answer, output] = IN_STATEMENT.map(|extension| files.remove(extension));
    let mut shown = vec![("in", input.unwrap_or(case.input.clone()))];
    if let Some(answer) = answer.or(output).or(case.answer.clone()) {
        shown.push(("ans", answer));
    }
    shown
}
