//! Tries the program that gives the answers on stored cases, before a search relies on it.

use std::ops::ControlFlow::{Break, Continue};

use judge_base::model::{Case, Error, Problem, Program, Result, SAMPLES, TestSet, Verdict};
use judge_engine::format_violation;
use judge_input::{Coverage, Format};

use crate::search::Search;
use crate::setter::input_size;

/// A brute force need not cope with larger cases than this, unless they are samples.
const MAX_CASE_BYTES: u64 = 16 << 10;
const MAX_CASES: usize = 20;

/// A stored case on which the reference is tried.
struct CaseToTry<'a> {
    case: &'a Case,
    is_sample: bool,
    size: u64,
    /// A brute force often has room for small inputs only, and crashes on others.
    may_crash: bool,
}

/// Fails if the reference answers a sample or a small case wrongly, or crashes on a sample that is
/// like the inputs of the search. Returns a note if it answers none of them. `format` is the user's
/// own, which may leave out some stored cases, as may the user's own generator.
pub fn try_reference(
    search: &Search,
    reference: &Program,
    cases: &[Case],
    format: Option<&Format>,
    has_generator: bool,
) -> Result<Option<String>> {
    let trials = cases_to_try(search.oracle.jury.problem, cases, format, has_generator);
    // Any other failure ends the trials, since the larger cases would only fail slowly too.
    let failures = search.pool.map_until(trials.len(), |worker, index| {
        let trial = &trials[index];
        match search.oracle.judge_reference(worker, trial.case) {
            Some(result) if is_crash(result.verdict) && trial.may_crash => Continue(Some(result)),
            Some(result) if result.verdict.is_failure() => Break(Some(result)),
            _ => Continue(None),
        }
    });
    let Some(Some(failed)) = failures.last() else {
        return Ok(None);
    };
    let (id, verdict, trial) = (&failed.id, failed.verdict, &trials[failures.len() - 1]);
    if verdict == Verdict::WrongAnswer || (is_crash(verdict) && !trial.may_crash) {
        let cause = format!("it gets {verdict} on {id}, so its answers cannot be trusted");
        let error = Error::at(&reference.path, format!("{cause}\n{}", failed.message));
        return Err(error.remedy(if is_crash(verdict) {
            "if it is only meant for smaller inputs, describe those with --format"
        } else {
            "`judge run` on that file shows the failure"
        }));
    }
    let note = format!("the answers were not checked on a stored case: {verdict} on {id}");
    Ok(failures.iter().all(Option::is_some).then_some(note))
}

/// The samples and then the small cases, each from the smallest up.
fn cases_to_try<'a>(
    problem: &Problem,
    cases: &'a [Case],
    format: Option<&Format>,
    has_generator: bool,
) -> Vec<CaseToTry<'a>> {
    // Loose cases are in no folder that would tell a sample from the rest.
    let is_loose = problem.description().test_set != TestSet::Own;
    let mut trials = Vec::new();
    for case in cases.iter().filter(|case| case.answer.is_some()) {
        let size = input_size(case);
        let is_small = size <= MAX_CASE_BYTES;
        let is_sample = case.id.is_within(SAMPLES) || (is_loose && is_small);
        if !is_sample && !is_small {
            continue;
        }
        let is_ruled_out = format.is_some_and(|format| {
            format_violation(format, case, problem.is_raw(), &mut Coverage::default())
                .is_ok_and(|violation| violation.is_some())
        });
        if is_sample || !is_ruled_out {
            let may_crash = !is_sample || is_ruled_out || has_generator;
            trials.push(CaseToTry {
                case,
                is_sample,
                size,
                may_crash,
            });
        }
    }
    trials.sort_by_key(|trial| (!trial.is_sample, trial.size));
    trials.truncate(MAX_CASES);
    trials
}

fn is_crash(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::RuntimeError | Verdict::OutputLimit)
}
