//! The first step of `judge stress`: trying the suspect on the cases that the problem already has.

use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use judge_base::model::text::{count, listed};
use judge_base::model::{Case, Result};
use judge_compile::Built;

use super::StressResult;
use crate::search::Search;
use crate::search::oracle::{Candidate, CandidateKind, Counterexample};
use crate::setter::input_size;

/// Tries the cases until one fails or the time is up, and counts them in `result`. Returns the
/// failure, if there is one, with a note that names its case.
pub fn try_stored_cases(
    search: &Search,
    suspect: &Built,
    mut cases: Vec<Case>,
    time: Option<Duration>,
    result: &mut StressResult,
) -> Result<Option<(String, Counterexample)>> {
    // The smallest go first, so that a failure is easy to read and most cases fit in the time.
    cases.sort_by_cached_key(input_size);
    let started = Instant::now();
    let tested = search.pool.map_until(cases.len(), |worker, index| {
        (search.progress)(&format!("stored case {} of {}", index + 1, cases.len()));
        let candidate = Candidate::of_case(&cases[index], CandidateKind::Stored);
        let failure = search.oracle.test(worker, suspect, candidate);
        let can_go_on = match &failure {
            Ok(None) => true,
            Ok(Some(found)) => found.is_too_hard_for_reference(),
            Err(_) => false,
        };
        if can_go_on && time.is_none_or(|time| started.elapsed() < time) {
            Continue(failure)
        } else {
            Break(failure)
        }
    });

    let untested = cases.len() - tested.len();
    let mut too_hard = Vec::new();
    let mut failed = None;
    for (case, failure) in cases.iter().zip(tested) {
        match failure? {
            None => {}
            Some(found) if found.is_too_hard_for_reference() => too_hard.push(&case.id),
            Some(found) => failed = Some((&case.id, found)),
        }
    }
    result.stored_cases = cases.len() - untested - too_hard.len();
    if !too_hard.is_empty() {
        let ids = listed(&too_hard);
        let note = format!("it left out {ids}, which the reference cannot answer in time");
        result.notes.push(note);
    }
    if let Some((id, found)) = failed {
        return Ok(Some((format!("found in the stored case {id}"), found)));
    }
    if untested > 0 {
        let larger = count(untested, "larger stored case");
        let note = format!("there was no time for {larger}; `judge run` judges them all");
        result.notes.push(note);
    }
    Ok(None)
}
