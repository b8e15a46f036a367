//! What a solution has got so far.

use super::groups::Grade;
use judge_base::model::{CaseResult, GroupResult, Rule};

#[derive(Default)]
pub struct Tally {
    /// By the case's index.
    pub results: Vec<Option<CaseResult>>,
    /// The first case with a verdict that is not permitted.
    pub surprise: Option<usize>,
    pub failures: usize,
    pub overall: Option<Grade>,
    /// Those that were reached, at every depth.
    pub groups: Vec<GroupResult>,
    /// Why a grader failed.
    pub judge_error: Option<String>,
    pub is_finished: bool,
}

impl Tally {
    /// Whether the results show what a rule requires.
    pub fn meets(&self, rule: &Rule) -> bool {
        let covered = || {
            self.results
                .iter()
                .flatten()
                .filter(|result| rule.covers(&result.id))
        };
        let has_verdict = rule.required.is_empty()
            || covered().any(|result| rule.required.contains(result.verdict));
        let has_message = |text: &String| covered().any(|result| result.message.contains(text));
        has_verdict && rule.message.as_ref().is_none_or(has_message)
    }

    pub fn surprising_result(&self) -> Option<&CaseResult> {
        self.results[self.surprise?].as_ref()
    }
}
