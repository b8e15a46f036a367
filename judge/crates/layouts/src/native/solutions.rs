//! Reads the solutions folder, and finds the reference: the solution that writes answers.

use std::path::Path;

use toml::Spanned;

use super::expect::ExpectTable;
use crate::source_files::sources_below;
use crate::toml_text::TomlText;
use judge_base::model::WarningKind::{IgnoredExpectation, Suspicious};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::{Description, Faults, Program, Result, Solution, Warning};

pub fn add_all(
    problem: &mut Description,
    folder: &Path,
    mut table: ExpectTable,
    faults: &mut Faults,
) {
    for (id, path) in sources_below(folder, &problem.languages, faults, &mut problem.warnings) {
        // A leading `_` marks a module that solutions share.
        if id.split('/').any(|part| part.starts_with('_')) {
            continue;
        }
        let language = problem.languages.of(&path, "").map_or("", |it| &it.name);
        let mut program = problem.solution_at(path);
        if let Some(grader) = &program.grader
            && grader.of(language).is_none()
        {
            program.grader = None;
            let message = format!(
                "{id} is judged as a whole program, since [grader] has nothing for its language"
            );
            problem.warnings.push(Warning::new(Suspicious, message));
        }
        problem.solutions.push(table.solution(id, program));
    }
    for pattern in table.unused_patterns() {
        let message = format!("[expect] \"{pattern}\" matches no solution");
        problem
            .warnings
            .push(Warning::new(IgnoredExpectation, message));
    }
}

/// The solution that the manifest's `reference` key names, relative to `folder`.
pub fn named(
    solutions: &[Solution],
    folder: &Path,
    name: &Spanned<String>,
    file: &TomlText,
) -> Result<Program> {
    let path = folder.join(name.get_ref());
    only(solutions, |solution| solution.program.path == path).ok_or_else(|| {
        let error = file.error(name.span(), format!("there is no solution `{name}`"));
        error.remedy(format!("it is relative to {}", display_path(folder)))
    })
}

pub fn called_reference(solutions: &[Solution]) -> Option<Program> {
    only(solutions, |it| stem_of(&it.program.path) == "reference")
}

pub fn only_right_one(solutions: &[Solution]) -> Option<Program> {
    only(solutions, |solution| solution.expectation.is_right())
}

/// The program of the solution that matches, if exactly one does.
fn only(solutions: &[Solution], matches: impl Fn(&Solution) -> bool) -> Option<Program> {
    let mut found = solutions.iter().filter(|solution| matches(solution));
    match (found.next(), found.next()) {
        (Some(solution), None) => Some(solution.program.clone()),
        _ => None,
    }
}
