//! Making a counterexample small.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::inputs::Inputs;
use super::oracle::{Counterexample, Oracle};
use super::{ShowProgress, reduce};
use crate::compile::Built;
use crate::model::Result;
use crate::model::text::count;

const SHRINK_TIME: Duration = Duration::from_secs(30);

/// Says what came of it.
pub fn shrink(
    inputs: &Inputs,
    oracle: &Oracle,
    suspect: &Built,
    best: &mut Counterexample,
    progress: ShowProgress,
) -> String {
    let session = oracle.jury.session;
    let validation = &inputs.validation;
    let original = best.input.clone();
    let worker = &mut session.worker();
    let mut test = |input: &[u8]| -> Result<Option<Counterexample>> {
        let candidate = inputs.candidate(input.to_vec())?;
        match validation.by_programs(worker, &candidate.case, true)? {
            Some(_) => Ok(None),
            None => oracle.test(worker, suspect, candidate),
        }
    };
    let started = Instant::now();
    let mut is_cut_short = false;
    let mut still_fails = |input: &[u8]| {
        is_cut_short = started.elapsed() > SHRINK_TIME || session.is_cancelled();
        if is_cut_short {
            return ControlFlow::Break(());
        }
        progress(&format!("shrinking: {}", count(best.input.len(), "byte")));
        match test(input) {
            Ok(Some(found))
                if found.blames_suspect()
                    && found.result.verdict == best.result.verdict
                    && !session.is_cancelled() =>
            {
                *best = found;
                ControlFlow::Continue(true)
            }
            _ => ControlFlow::Continue(false),
        }
    };
    if let Some(format) = &validation.format {
        format.shrink(&original, &mut still_fails);
    } else if validation.has_programs() {
        reduce::reduce(&original, &mut still_fails);
    } else {
        return "it is the smallest found; with --format or a validator it could be shrunk"
            .to_owned();
    }
    if best.input == original && !is_cut_short {
        return "it cannot be shrunk further".to_owned();
    }
    let stopped = if is_cut_short {
        " before it was stopped"
    } else {
        ""
    };
    if best.input.len() == original.len() {
        return if best.input == original {
            "it was stopped before it could be shrunk".to_owned()
        } else {
            format!("its values were made simpler{stopped}")
        };
    }
    format!(
        "shrunk from {} to {}{stopped}",
        original.len(),
        count(best.input.len(), "byte")
    )
}
