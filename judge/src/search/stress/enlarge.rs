//! Making a failing input large, where it is to be a case. The least input that breaks a limit or
//! overruns an array only just does so, and might pass on another day or machine.

use std::time::{Duration, Instant};

use judge_base::model::Verdict;
use judge_compile::Built;
use judge_input::{Family, Shape};

use crate::search::Search;
use crate::search::oracle::Counterexample;
use crate::search::shrink::failure_like;

/// A crash on a longer input than this probably needs its size.
const LONG_INPUT_BYTES: usize = 16 << 10;
const MAX_TIME: Duration = Duration::from_secs(10);

/// Whether the failure should be enlarged, and not shrunk.
pub fn needs_size(search: &Search, found: &Counterexample) -> bool {
    let depends_on_size = match found.result.verdict {
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => true,
        Verdict::RuntimeError => found.input.len() > LONG_INPUT_BYTES,
        _ => false,
    };
    let is_for_case = search.oracle.aim.is_some_and(|aim| aim.is_for_case);
    depends_on_size && is_for_case && !search.inputs.is_validity_a_guess()
}

/// Replaces `found` with an input of the format's full size, if one fails in the same way. Returns
/// a note for the report.
pub fn enlarge(search: &Search, suspect: &Built, found: &mut Counterexample) -> String {
    let unchanged = "it was not shrunk, so that it fails by a wide margin".to_owned();
    let (Some(format), Some(_)) = (search.inputs.format(), search.inputs.format_source()) else {
        return unchanged;
    };
    let (session, started) = (search.oracle.jury.session, Instant::now());
    let should_stop = &|| session.is_cancelled() || started.elapsed() > MAX_TIME;
    let worker = &mut session.worker();
    for family in Family::all().filter(|family| family.suits(format)) {
        (search.progress)(&format!("trying the full size: {}", family.name()));
        let Ok(input) = format.generate_until(1, Shape::Hard(family), should_stop) else {
            break;
        };
        let has_full_size = family == Family::RANDOM && input.len() < found.input.len() * 3 / 2;
        if has_full_size || should_stop() {
            break;
        }
        if let Some(larger) = failure_like(search, worker, suspect, found, &input) {
            *found = larger;
            return format!("it has the full size, in the shape `{}`", family.name());
        }
    }
    unchanged
}
