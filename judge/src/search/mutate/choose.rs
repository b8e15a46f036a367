//! Choosing which of a problem's solutions to mutate.

use judge_base::model::text::listed;
use judge_base::model::{Choice, Error, Pattern, Problem, Result, Solution, Subtask, Verdicts};
use judge_engine::Session;
use judge_source::Syntax;

use crate::search::oracle::quickest_reference;

const WHAT_IS_MUTABLE: &str = "it takes a single file in C, C++, Python, Java or Rust";

/// The solutions that the user named as files, or else the right ones that match a pattern. With
/// neither, it is one right solution: the reference, if that can be mutated.
pub fn solutions_to_mutate<'a>(
    session: &Session,
    problem: &'a Problem,
    patterns: &[Pattern],
    subtask: Option<&Subtask>,
    warnings: &mut Vec<String>,
) -> Result<Vec<&'a Solution>> {
    let mut named = Vec::from_iter(problem.chosen_solutions());
    named.retain(|solution| solution.choice == Choice::Named);
    if let Some(solution) = named.iter().find(|solution| !can_mutate(solution)) {
        let error = Error::at(&solution.program.path, "this cannot be mutated");
        return Err(error.remedy(WHAT_IS_MUTABLE));
    }
    if !named.is_empty() {
        return Ok(named);
    }

    let matches = |solution: &Solution| {
        patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(&solution.id))
    };
    let (mutable, others): (Vec<_>, Vec<_>) = problem
        .chosen_solutions()
        .filter(|solution| is_right(solution, subtask) && matches(solution))
        .partition(|solution| can_mutate(solution));
    if mutable.is_empty() {
        let mut message = "there is no right solution to mutate".to_owned();
        if !patterns.is_empty() {
            message += " that matches --solution";
        }
        return Err(Error::at(&problem.origin().path, message).remedy(WHAT_IS_MUTABLE));
    }
    if patterns.is_empty() {
        let reference = quickest_reference(session, problem, None).map(|program| &program.path);
        let is_reference = |solution: &&Solution| Some(&solution.program.path) == reference;
        let position = mutable.iter().position(is_reference).unwrap_or(0);
        return Ok(vec![mutable[position]]);
    }
    if !others.is_empty() {
        let ids: Vec<_> = others.iter().map(|solution| &solution.id).collect();
        let (id, ids) = (problem.id(), listed(&ids));
        warnings.push(format!("{id}: {ids} cannot be mutated: {WHAT_IS_MUTABLE}"));
    }
    Ok(mutable)
}

fn can_mutate(solution: &Solution) -> bool {
    let path = &solution.program.path;
    solution.skip.is_none() && path.is_file() && Syntax::of(path).is_some()
}

/// Whether the solution is expected to solve the whole problem, or at least the subtask.
fn is_right(solution: &Solution, subtask: Option<&Subtask>) -> bool {
    let solves = |subtask: &Subtask| {
        solution.expectation.groups.iter().any(|expected| {
            expected.group == subtask.name.value && expected.rule.permitted == Verdicts::ACCEPTED
        })
    };
    solution.expectation.is_right() || subtask.is_some_and(solves)
}
