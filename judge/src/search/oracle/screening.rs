//! A quick first look at inputs, which may show that a suspect passes and never that it fails.
//!
//! Runs are cut short, so that the input need not be validated first. A Python program is also
//! started only once for many inputs. Whatever does not pass here is judged properly.

use judge_base::model::{Case, Result};
use judge_compile::Built;
use judge_engine::{Answered, Fork, ForkedRuns, Output, Worker};

use super::Oracle;
use super::candidate::{Candidate, CandidateKind, Solved};
use crate::search::ShouldStop;

pub struct Screening<'a> {
    oracle: &'a Oracle<'a>,
    forked: ForkedRuns<'a>,
}

impl<'a> Screening<'a> {
    /// `inputs_to_fork` are those for which forked runs may be used, in the order of their use.
    pub fn new(
        oracle: &'a Oracle<'a>,
        inputs_to_fork: Vec<&[u8]>,
        should_stop: ShouldStop<'a>,
    ) -> Self {
        let inputs = inputs_to_fork.into_iter();
        let forked = ForkedRuns::new(&oracle.jury, inputs, oracle.time_limit, should_stop);
        Self { oracle, forked }
    }

    pub fn forks_for(&self, input: &[u8]) -> bool {
        self.forked.has(input)
    }

    /// Returns `None` if the reference fails or is slow. `input` is the text of the case's input.
    pub fn solve(
        &mut self,
        worker: &mut Worker,
        case: &Case,
        input: &[u8],
    ) -> Result<Option<Solved>> {
        let jury = &self.oracle.jury;
        let mut candidate = Candidate::of_case(case, CandidateKind::Screening);
        let can_fork = |built| self.forked.covers(built, &case.rules, input);
        let reference = match &self.oracle.reference {
            Some(reference) if jury.problem.takes_answers() && can_fork(&reference.built) => {
                &reference.built
            }
            _ => return Ok(self.oracle.solve(worker, candidate)?.ok()),
        };
        let Some(output) = self.forked.output(worker, reference, Fork::Shared, input)? else {
            return Ok(None);
        };
        let scratch = &jury.session.scratch;
        let file = scratch.write_cleaned(output.as_slice(), jury.problem.is_raw())?;
        candidate.case.answer = Some(file.path.clone());
        // As in a proper run, the reference's own output must satisfy the checker.
        let result = jury.judge_output(worker, &candidate.case, &Output::of_bytes(output));
        if result.verdict.is_failure() {
            return Ok(None);
        }
        Ok(Some(Solved {
            candidate,
            answered: Some(Answered { file, result }),
        }))
    }

    pub fn passes(
        &mut self,
        worker: &mut Worker,
        suspect: &Built,
        solved: &Solved,
        input: &[u8],
    ) -> Result<bool> {
        let (oracle, case) = (self.oracle, &solved.candidate.case);
        if !self.forked.covers(suspect, &case.rules, input) {
            return Ok(oracle.judge(worker, suspect, solved)?.is_none());
        }
        let Some(output) = self.forked.output(worker, suspect, Fork::Fresh, input)? else {
            return Ok(false);
        };
        let output = Output::of_bytes(output);
        Ok(oracle.is_flawless(case, &oracle.jury.judge_output(worker, case, &output)))
    }
}
