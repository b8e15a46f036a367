//! Making a counterexample small.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use super::oracle::Counterexample;
use super::{Search, reduce};
use judge_base::model::text::count;
use judge_base::model::{Result, Verdict};
use judge_compile::Built;
use judge_engine::Worker;
use judge_input::{Effort, Tester, tidied};

/// Keeps the last input that failed in the same way.
struct Shrinking<'a> {
    search: &'a Search<'a>,
    suspect: &'a Built,
    best: &'a mut Counterexample,
    deadline: Instant,
    is_cut_short: bool,
}

impl Shrinking<'_> {
    fn test(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Counterexample>> {
        let Search { inputs, oracle, .. } = self.search;
        let mut candidate = inputs.candidate(input)?;
        candidate.is_dispensable = true;
        match inputs
            .validation
            .by_programs(worker, &candidate.case, true)?
        {
            Some(_) => Ok(None),
            None => oracle.test(worker, self.suspect, candidate),
        }
    }
}

impl Tester for Shrinking<'_> {
    fn width(&self) -> usize {
        self.search.pool.size()
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> ControlFlow<(), Option<usize>> {
        self.is_cut_short =
            Instant::now() > self.deadline || self.search.oracle.jury.session.is_cancelled();
        if self.is_cut_short {
            return Break(());
        }
        (self.search.progress)(&format!(
            "shrinking: {}",
            count(self.best.input.len(), "byte")
        ));
        let is_alike = |found: &Counterexample| {
            found.blames_suspect() && found.result.verdict == self.best.result.verdict
        };
        let failing = self.search.pool.find(inputs, |worker, input| {
            self.test(worker, input).ok()?.filter(is_alike)
        });
        Continue(failing.map(|(position, found)| {
            *self.best = found;
            position
        }))
    }
}

impl Search<'_> {
    /// Says what came of it.
    pub fn shrink(&self, suspect: &Built, best: &mut Counterexample, deadline: Instant) -> String {
        let original = best.input.clone();
        let effort = if best.result.verdict == Verdict::TimeLimit {
            Effort::Halves
        } else {
            Effort::Thorough
        };
        let mut shrinking = Shrinking {
            search: self,
            suspect,
            best,
            deadline,
            is_cut_short: false,
        };
        let validation = &self.inputs.validation;
        // A stored case may have stray spaces, or lie outside the format.
        let text = if validation
            .format
            .as_ref()
            .is_some_and(|format| format.accepts(&original))
        {
            original.clone()
        } else {
            tidied(&original)
        };
        match &validation.format {
            Some(format) if format.accepts(&text) => {
                drop(format.shrink_with(&text, effort, &mut shrinking))
            }
            _ if validation.has_programs() => drop(reduce::reduce(&original, &mut shrinking)),
            Some(_) => return "it does not fit the format, and so cannot be shrunk".to_owned(),
            None => {
                return "it is the smallest found; with --format or a validator it could be shrunk"
                    .to_owned();
            }
        }
        let stopped = if shrinking.is_cut_short {
            " before it was stopped"
        } else {
            ""
        };
        let length = shrinking.best.input.len();
        if shrinking.best.input == original {
            let reason = if shrinking.is_cut_short {
                "it was stopped before it could be shrunk"
            } else {
                "it cannot be shrunk further"
            };
            reason.to_owned()
        } else if length == original.len() {
            format!("its values were made simpler{stopped}")
        } else {
            format!(
                "shrunk from {} to {}{stopped}",
                original.len(),
                count(length, "byte")
            )
        }
    }
}
