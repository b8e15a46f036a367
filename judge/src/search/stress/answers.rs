//! Tries the program that gives the answers on stored cases, before a search relies on it.

use std::ops::ControlFlow::{Break, Continue};

use judge_base::model::{Case, Error, Program, Result, SAMPLES, TestSet, Verdict};
use judge_engine::format_violation;
use judge_input::{Coverage, Format};

use crate::search::Search;

/// A brute force need not cope with larger cases than this, unless they are samples.
const MAX_CASE_BYTES: u64 = 16 << 10;
const MAX_CASES: usize = 20;

/// Fails if the reference fails a sample or answers a small case wrongly. Returns a note if it is
/// too slow to be tried at all. `format` is the user's own, which may leave out some stored cases.
pub fn try_reference(
    search: &Search,
    reference: &Program,
    cases: &[Case],
    format: Option<&Format>,
) -> Result<Option<String>> {
    let problem = search.oracle.jury.problem;
    // Loose cases are in no folder that would tell a sample from the rest.
    let is_loose = problem.description().test_set != TestSet::Own;
    let mut tried = Vec::new();
    for case in cases.iter().filter(|case| case.answer.is_some()) {
        let size = case.input.metadata().map_or(0, |file| file.len());
        let is_small = size <= MAX_CASE_BYTES;
        let is_sample = case.id.is_within(SAMPLES) || (is_loose && is_small);
        let is_ruled_out = |format| {
            format_violation(format, case, problem.is_raw(), &mut Coverage::default())
                .is_ok_and(|violation| violation.is_some())
        };
        if is_sample || (is_small && !format.is_some_and(is_ruled_out)) {
            tried.push((is_sample, size, case));
        }
    }
    tried.sort_by_key(|(is_sample, size, _)| (!is_sample, *size));
    tried.truncate(MAX_CASES);

    let results = search.pool.map_until(tried.len(), |worker, index| {
        match search.oracle.judge_reference(worker, tried[index].2) {
            Some(result) if result.verdict.is_failure() => Break(Some(result)),
            _ => Continue(None),
        }
    });
    let Some(Some(failed)) = results.last() else {
        return Ok(None);
    };
    let (id, verdict, (is_sample, ..)) = (&failed.id, failed.verdict, tried[results.len() - 1]);
    let is_wrong = match verdict {
        Verdict::WrongAnswer => true,
        Verdict::RuntimeError | Verdict::OutputLimit => is_sample,
        _ => false,
    };
    if is_wrong {
        let cause = format!("it gets {verdict} on {id}, so its answers cannot be trusted");
        let error = Error::at(&reference.path, format!("{cause}\n{}", failed.message));
        return Err(error.remedy("`judge run` on that file shows the failure"));
    }
    let note = format!("the answers were not checked on a stored case: {verdict} on {id}");
    Ok((results.len() == 1).then_some(note))
}
