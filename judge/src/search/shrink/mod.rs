//! Making a failing input small, through valid inputs on which the suspect fails in the same way.
//!
//! The format proposes the smaller inputs, or `words` does if no format fits. This file tests them.

mod words;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use judge_base::model::Verdict;
use judge_base::model::text::count;
use judge_compile::Built;
use judge_engine::Worker;
use judge_input::{Effort, Tester, tidied};

use super::Search;
use super::oracle::{CandidateKind, Counterexample};

/// A timeout on a longer input than this is shrunk only if it gets this many times shorter. Each
/// input that times out takes the whole time limit, and half of a huge input is no easier to read.
const LONG_INPUT_BYTES: usize = 16 << 10;
const WORTHWHILE_FACTOR: usize = 16;

pub enum ShrinkOutcome {
    Finished,
    Stopped,
    /// The input does not fit the format, and there is no validator.
    UnfitForFormat,
    /// There is neither a format nor a validator.
    WithoutFormat,
}

impl ShrinkOutcome {
    /// A note for the report.
    pub fn summary(&self, original: &[u8], shrunk: &[u8]) -> String {
        let change = if shrunk.len() == original.len() {
            "its values were made simpler".to_owned()
        } else {
            let bytes = count(shrunk.len(), "byte");
            format!("shrunk from {} to {bytes}", original.len())
        };
        match (self, shrunk == original) {
            (Self::UnfitForFormat, _) => {
                "it does not fit the format, and so cannot be shrunk".into()
            }
            (Self::WithoutFormat, _) => {
                "it is the smallest found; with --format or a validator it could be shrunk".into()
            }
            (Self::Stopped, true) => "it was stopped before it could be shrunk".into(),
            (Self::Stopped, false) => change + " before it was stopped",
            (Self::Finished, true) if shrunk.len() > LONG_INPUT_BYTES => {
                "no much shorter input was found to fail".into()
            }
            (Self::Finished, true) => "no simpler input was found to fail".into(),
            (Self::Finished, false) => change,
        }
    }
}

/// Replaces `found` with the smallest counterexample reached.
pub fn shrink(
    search: &Search,
    suspect: &Built,
    found: &mut Counterexample,
    deadline: Instant,
) -> ShrinkOutcome {
    let original = found.input.clone();
    // Each run that times out is slow, so a timeout is shrunk in coarse steps.
    let effort = match found.result.verdict {
        Verdict::TimeLimit => Effort::Halves,
        _ => Effort::Thorough,
    };
    let mut shrinker = Shrinker {
        search,
        suspect,
        best: found,
        deadline,
        was_stopped: false,
    };
    let format = search.inputs.format();
    // A stored case may fit the format only once its stray spaces are gone, or not at all.
    let versions = [original.clone(), tidied(&original)];
    if let Some(format) = format
        && let Some(input) = versions.iter().find(|input| format.accepts(input))
    {
        format.shrink_with(input, effort, &mut shrinker);
    } else if search.inputs.validation.has_programs() {
        words::shrink(&original, &mut shrinker);
    } else if format.is_some() {
        return ShrinkOutcome::UnfitForFormat;
    } else {
        return ShrinkOutcome::WithoutFormat;
    }
    if shrinker.was_stopped {
        ShrinkOutcome::Stopped
    } else {
        ShrinkOutcome::Finished
    }
}

/// The suspect's failure on a valid input, if it has the same verdict as the `known` one.
pub fn failure_like(
    search: &Search,
    worker: &mut Worker,
    suspect: &Built,
    known: &Counterexample,
    input: &[u8],
) -> Option<Counterexample> {
    let Search { inputs, oracle, .. } = search;
    // A failure that was found without the reference may well stay beyond it.
    let is_beyond_reference = known.answer.is_none() && oracle.jury.problem.takes_answers();
    let kind = if is_beyond_reference {
        CandidateKind::Unanswered
    } else {
        CandidateKind::Optional
    };
    let candidate = inputs.candidate(input, kind).ok()?;
    let complaint = inputs.validators_complaint(worker, &candidate.case).ok()?;
    if complaint.is_some() {
        return None;
    }
    let found = oracle.test(worker, suspect, candidate).ok()??;
    (found.blames_suspect() && found.result.verdict == known.result.verdict).then_some(found)
}

/// Tests the proposed inputs on all workers, and keeps the last one that failed.
struct Shrinker<'a> {
    search: &'a Search<'a>,
    suspect: &'a Built,
    best: &'a mut Counterexample,
    deadline: Instant,
    was_stopped: bool,
}

impl Tester for Shrinker<'_> {
    fn width(&self) -> usize {
        self.search.pool.size()
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> ControlFlow<(), Option<usize>> {
        let session = self.search.oracle.jury.session;
        self.was_stopped = Instant::now() > self.deadline || session.is_cancelled();
        if self.was_stopped {
            return Break(());
        }
        let bytes = count(self.best.input.len(), "byte");
        (self.search.progress)(&format!("shrinking: {bytes}"));
        let length = self.best.input.len();
        let is_costly = self.best.result.verdict == Verdict::TimeLimit && length > LONG_INPUT_BYTES;
        let failing = self.search.pool.find(inputs, |worker, input| {
            if is_costly && input.len() > length / WORTHWHILE_FACTOR {
                return None;
            }
            failure_like(self.search, worker, self.suspect, self.best, input)
        });
        let Some((position, found)) = failing else {
            return Continue(None);
        };
        *self.best = found;
        Continue(Some(position))
    }
}
