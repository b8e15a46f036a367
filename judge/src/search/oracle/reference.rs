//! Choosing the program that gives the answers.
//!
//! A search runs its reference thousands of times, so one that is slow to start is replaced if the
//! problem has a much quicker right solution.

use judge_base::model::{Case, CaseSpec, Problem, Program};
use judge_engine::generate::Reference;
use judge_engine::{Jury, Session, Worker};

use crate::setter::input_size;

/// A reference that takes this much CPU time on the smallest case is worth replacing.
const SLOW_START_MS: f64 = 8.0;
/// A substitute must be this many times quicker, so that noise does not decide.
const MIN_SPEEDUP: f64 = 4.0;
const RUNS_TIMED: usize = 3;

/// The problem's reference, or a right solution other than `suspect` that is much quicker.
pub fn quickest_reference<'a>(
    session: &Session,
    problem: &'a Problem,
    suspect: Option<&Program>,
) -> Option<&'a Program> {
    let reference = problem.authoring().reference.as_ref()?;
    let mut others = Vec::from_iter(&problem.authoring().alternative_references);
    others.retain(|other| suspect.is_none_or(|suspect| suspect.path != other.path));
    if others.is_empty() {
        return Some(reference);
    }
    Some(substitute(session, problem, reference, others).unwrap_or(reference))
}

/// The first of `others` that is much quicker than a slow reference.
///
/// Errors are ignored here, since the search reports them when it meets them again.
fn substitute<'a>(
    session: &Session,
    problem: &Problem,
    reference: &Program,
    others: Vec<&'a Program>,
) -> Option<&'a Program> {
    let stored = problem.cases().iter().filter_map(CaseSpec::stored);
    let smallest = stored.min_by_key(input_size)?;
    let jury = Jury::new(session, problem).ok()?;
    let worker = &mut session.worker();
    let usual_ms = best_time_ms(&jury, worker, reference, &smallest)?;
    if usual_ms < SLOW_START_MS {
        return None;
    }
    others.into_iter().find(|other| {
        best_time_ms(&jury, worker, other, &smallest).is_some_and(|ms| ms * MIN_SPEEDUP <= usual_ms)
    })
}

/// The least CPU time of a few runs, or `None` if any of them fails.
fn best_time_ms(jury: &Jury, worker: &mut Worker, program: &Program, case: &Case) -> Option<f64> {
    let reference = Reference::new(jury.session, jury.problem, program).ok()?;
    let mut best = f64::INFINITY;
    for _ in 0..RUNS_TIMED {
        let result = jury.judge(worker, &reference.as_solution(jury.problem), case);
        if result.verdict.is_failure() {
            return None;
        }
        best = best.min(result.cpu_ms?);
    }
    Some(best)
}
