//! A quick look at an input, which may clear a suspect and never blames one.

use super::oracle::{Candidate, Oracle, Solved};
use judge_base::model::{CaseRules, Result};
use judge_compile::Built;
use judge_engine::{Answered, ForkedRuns, Output, Worker};

impl Oracle<'_> {
    pub(super) fn rehearses(&self, suspects: &[&Built], rules: &CaseRules) -> bool {
        let reference = self.reference.iter().map(|reference| &reference.built);
        reference
            .chain(suspects.iter().copied())
            .any(|program| self.jury.can_fork(program, rules))
    }

    /// Nothing, if the reference fails or is slow.
    pub(super) fn solve_quickly(
        &self,
        worker: &mut Worker,
        candidate: &Candidate,
        text: &[u8],
        rehearsals: &mut ForkedRuns,
    ) -> Result<Option<Solved>> {
        let mut candidate = candidate.screened();
        let reference = self.reference.as_ref().map(|reference| &reference.built);
        let Some(reference) = reference.filter(|built| {
            self.jury.problem.takes_answers()
                && rehearsals.covers(built, &candidate.case.rules, text)
        }) else {
            return Ok(self.solve(worker, candidate)?.ok());
        };
        let Some(output) = rehearsals.output(worker, reference, text)? else {
            return Ok(None);
        };
        let file = self
            .jury
            .session
            .scratch
            .write_cleaned(output.as_slice(), self.jury.problem.is_raw())?;
        candidate.case.answer = Some(file.path.clone());
        let result = self
            .jury
            .judge_output(worker, &candidate.case, &Output::of_bytes(output));
        Ok((!result.verdict.is_failure()).then_some(Solved {
            candidate,
            answered: Some(Answered { file, result }),
        }))
    }

    pub(super) fn passes_quickly(
        &self,
        worker: &mut Worker,
        suspect: &Built,
        solved: &Solved,
        text: &[u8],
        rehearsals: &mut ForkedRuns,
    ) -> Result<bool> {
        if !rehearsals.covers(suspect, &solved.candidate.case.rules, text) {
            return Ok(self.judge(worker, suspect, solved)?.is_none());
        }
        let case = &solved.candidate.case;
        let output = rehearsals
            .output(worker, suspect, text)?
            .map(Output::of_bytes);
        Ok(output.is_some_and(|output| {
            self.is_flawless(case, &self.jury.judge_output(worker, case, &output))
        }))
    }
}
