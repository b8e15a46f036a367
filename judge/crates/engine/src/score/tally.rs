//! The results that one solution has got so far.

use super::groups::Grade;
use judge_base::model::{CaseResult, ExpectationRule, GroupResult, Verdicts};

#[derive(Default)]
pub struct SolutionTally {
    /// By the case's index. A case that has not been judged has `None`.
    pub results: Vec<Option<CaseResult>>,
    /// The index of the first case whose verdict the solution's expectation does not permit.
    pub first_unexpected: Option<usize>,
    /// How many cases were not accepted.
    pub failures: usize,
    /// Some case has failed. One that only lacks an answer does not count here.
    pub has_failed: bool,
    /// Some case has been accepted.
    pub has_passed: bool,
    /// One for each rule of the solution's expectation.
    pub rules: Vec<RuleProgress>,
    /// The grade of the root group, if the groups were scored.
    pub overall: Option<Grade>,
    /// The groups that were reached, at every depth.
    pub groups: Vec<GroupResult>,
    /// Why a group has no grade: its grader program failed, or its score is out of range.
    pub grader_error: Option<String>,
    /// False if the run was cut short.
    pub is_finished: bool,
}

/// What the results have yet to show of one rule. It is kept up to date case by case, since going
/// through all results after each failure would take quadratic time.
pub struct RuleProgress {
    lacks_verdict: bool,
    lacks_message: bool,
    /// How many of the cases whose verdicts the rule restricts by name have not been judged.
    unseen_cases: usize,
}

impl RuleProgress {
    /// `cases` are the ids of those that are to be judged.
    pub fn new<'a>(rule: &ExpectationRule, cases: impl Iterator<Item = &'a str>) -> Self {
        let mut unseen_cases = 0;
        if rule.scope.is_some() && !rule.permitted.includes(Verdicts::ANY) {
            unseen_cases = cases.filter(|case| rule.covers(case)).count();
        }
        Self {
            lacks_verdict: !rule.required.is_empty(),
            lacks_message: rule.message.is_some(),
            unseen_cases,
        }
    }

    pub fn add(&mut self, rule: &ExpectationRule, result: &CaseResult) {
        if !rule.covers(&result.id) {
            return;
        }
        self.unseen_cases = self.unseen_cases.saturating_sub(1);
        if rule.required.contains(result.verdict) {
            self.lacks_verdict = false;
        }
        if let Some(text) = &rule.message
            && result.message.contains(text)
        {
            self.lacks_message = false;
        }
    }

    /// Whether the results include the verdict and the message that the rule requires.
    pub fn is_met(&self) -> bool {
        !self.lacks_verdict && !self.lacks_message
    }

    pub fn has_unseen_cases(&self) -> bool {
        self.unseen_cases > 0
    }
}

impl SolutionTally {
    pub fn has_unexpected(&self) -> bool {
        self.first_unexpected.is_some()
    }

    pub fn unexpected_result(&self) -> Option<&CaseResult> {
        self.results[self.first_unexpected?].as_ref()
    }
}
