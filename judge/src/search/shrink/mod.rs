//! Making a failing input small, through valid inputs on which the suspect fails in the same way.
//!
//! The format proposes the smaller inputs, or `words` does if no format fits. This file tests them.

mod words;

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use judge_base::model::text::count;
use judge_base::model::{Result, Verdict};
use judge_compile::Built;
use judge_engine::Worker;
use judge_input::{Effort, Tester, tidied};

use super::Search;
use super::inputs::RAW;
use super::oracle::{CandidateKind, Counterexample};

/// Replaces `found` with the smallest counterexample reached. Returns a note on how that went.
pub fn shrink(
    search: &Search,
    suspect: &Built,
    found: &mut Counterexample,
    deadline: Instant,
) -> String {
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
        return "it does not fit the format, and so cannot be shrunk".to_owned();
    } else {
        return "it is the smallest found; with --format or a validator it could be shrunk".into();
    }
    shrinker.summary(&original)
}

/// Tests the proposed inputs on all workers, and keeps the last one that failed.
struct Shrinker<'a> {
    search: &'a Search<'a>,
    suspect: &'a Built,
    best: &'a mut Counterexample,
    deadline: Instant,
    was_stopped: bool,
}

impl Shrinker<'_> {
    /// Returns `None` if the input is invalid, or if nothing fails on it.
    fn test(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Counterexample>> {
        let Search { inputs, oracle, .. } = self.search;
        let candidate = inputs.candidate(input, CandidateKind::Optional)?;
        let validation = &inputs.validation;
        match validation.by_programs(worker, &candidate.case, RAW)? {
            Some(_complaint) => Ok(None),
            None => oracle.test(worker, self.suspect, candidate),
        }
    }

    fn summary(&self, original: &[u8]) -> String {
        let shrunk = &self.best.input;
        if shrunk == original {
            if self.was_stopped {
                return "it was stopped before it could be shrunk".to_owned();
            }
            return "it cannot be shrunk further".to_owned();
        }
        let mut summary = if shrunk.len() == original.len() {
            "its values were made simpler".to_owned()
        } else {
            let bytes = count(shrunk.len(), "byte");
            format!("shrunk from {} to {bytes}", original.len())
        };
        if self.was_stopped {
            summary += " before it was stopped";
        }
        summary
    }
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
        let fails_alike = |found: &Counterexample| {
            found.blames_suspect() && found.result.verdict == self.best.result.verdict
        };
        let failing = self.search.pool.find(inputs, |worker, input| {
            self.test(worker, input).ok()?.filter(fails_alike)
        });
        let Some((position, found)) = failing else {
            return Continue(None);
        };
        *self.best = found;
        Continue(Some(position))
    }
}
