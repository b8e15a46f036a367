//! `judge mutate`: which wrong solutions would the cases accept?
//!
//! `mutants` makes them from a right solution, and `kill` judges them on the stored cases. The search
//! then looks for inputs that tell the survivors from the original, and `close` makes those few and small.

mod clock;
mod close;
mod code;
mod kill;
mod mistakes;
mod mutants;
mod narrower;
mod omissions;
mod reinforce;
mod save;
#[cfg(test)]
mod tests;
mod work;

pub use clock::Clock;
pub use save::{probe as probe_saving, save as save_inputs};
pub use work::mutate;

use super::quick_reference;
use judge_base::model::text::listed;
use judge_base::model::{Choice, Error, Pattern, Problem, Result, Solution, Subtask, Verdicts};
use judge_engine::Session;
use judge_source::Syntax;

const REMEDY: &str = "it takes a single file in C, C++, Python, Java or Rust";

/// The right solutions that match a pattern, or else those that the user named, or else one: the
/// reference, if it can be mutated.
pub fn solutions_to_mutate<'a>(
    session: &Session,
    problem: &'a Problem,
    patterns: &[Pattern],
    subtask: Option<&Subtask>,
    warnings: &mut Vec<String>,
) -> Result<Vec<&'a Solution>> {
    let can_mutate = |solution: &&Solution| {
        solution.skip.is_none()
            && solution.program.path.is_file()
            && Syntax::of(&solution.program.path).is_some()
    };
    let mut wanted: Vec<_> = problem
        .chosen_solutions()
        .filter(|solution| solution.choice == Choice::Named)
        .collect();
    if wanted.is_empty() {
        let matches = |solution: &Solution| {
            patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(&solution.id))
        };
        let must_win = |solution: &Solution| {
            solution.expectation.groups.iter().any(|own| {
                subtask.is_some_and(|subtask| subtask.name.value == own.group)
                    && own.rule.permitted == Verdicts::ACCEPTED
            })
        };
        let right = problem.chosen_solutions().filter(|solution| {
            (solution.expectation.is_right() || must_win(solution)) && matches(solution)
        });
        let others: Vec<_>;
        (wanted, others) = right.partition(can_mutate);
        if patterns.is_empty() {
            let reference = quick_reference(session, problem, None).map(|program| &program.path);
            wanted.sort_by_key(|solution| Some(&solution.program.path) != reference);
            wanted.truncate(1);
        } else if !others.is_empty() && !wanted.is_empty() {
            let names: Vec<_> = others.iter().map(|solution| &solution.id).collect();
            warnings.push(format!(
                "{}: {} cannot be mutated: {REMEDY}",
                problem.id(),
                listed(&names)
            ));
        }
    }

    match wanted.iter().find(|solution| !can_mutate(solution)) {
        Some(solution) => {
            Err(Error::at(&solution.program.path, "this cannot be mutated").remedy(REMEDY))
        }
        None if wanted.is_empty() => {
            let which = if patterns.is_empty() {
                ""
            } else {
                " that matches --solution"
            };
            Err(Error::at(
                &problem.origin().path,
                format!("there is no right solution to mutate{which}"),
            )
            .remedy(REMEDY))
        }
        None => Ok(wanted),
    }
}
