//! Decides when a solution has been run on enough cases. This file is pure.

use judge_base::model::Verdict;

/// After this many timeouts, a solution's other failures are not worth the wait.
const MOST_TIMEOUTS: usize = 3;

#[derive(Clone, Default)]
pub struct StoppingRule {
    pub extent: RunExtent,
    /// `--fail-fast`: an unexpected verdict ends the solution, and drops all later solutions.
    pub fail_fast: bool,
    /// A solution ends at its first timeout, whatever the `extent`.
    pub at_first_timeout: bool,
    /// The id of a case that failed last time. It runs first, and ends a solution that still fails.
    pub first_case: Option<String>,
}

/// How long a solution that has failed a case goes on.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum RunExtent {
    /// Until more cases could not change whether it is as expected.
    #[default]
    UntilSettled,
    /// The same, but a solution that should fail goes on until a second case catches it.
    UntilSecondFailure,
    /// Through every failure, but only a few timeouts.
    WhileCheap,
    /// Through every failure, since each case adds to the score. Only a solution that has timed out
    /// on all its first cases ends early.
    WhileScoring,
    AllCases,
}

/// Where a solution stands just after a case that it failed.
pub struct AfterFailure {
    pub verdict: Verdict,
    /// The solution's expectation does not permit this verdict.
    pub is_unexpected: bool,
    /// This verdict or an earlier one was unexpected.
    pub any_unexpected: bool,
    pub timeouts: usize,
    pub failures: usize,
    pub has_passed_any: bool,
    /// The expectation requires some verdict of the solution.
    pub must_fail: bool,
    /// Every required verdict has been seen, and so has every case that a rule names.
    pub has_shown_all: bool,
}

impl StoppingRule {
    pub(super) fn goes_first(&self, case: &str) -> bool {
        self.first_case.as_deref() == Some(case)
    }

    pub(super) fn stops(&self, after: &AfterFailure) -> bool {
        let fails_fast = self.fail_fast && after.is_unexpected;
        if fails_fast || (self.at_first_timeout && after.timeouts > 0) {
            true
        } else if self.extent == RunExtent::AllCases {
            false
        } else if after.verdict == Verdict::JudgeError {
            true
        } else if self.extent == RunExtent::WhileScoring {
            after.timeouts >= MOST_TIMEOUTS && !after.has_passed_any
        } else if after.must_fail && self.extent != RunExtent::WhileCheap {
            let wants_more = self.extent == RunExtent::UntilSecondFailure && after.failures < 2;
            after.is_unexpected || (after.has_shown_all && !wants_more)
        } else {
            // The other failures are worth seeing, unless each costs the whole time limit.
            after.timeouts >= MOST_TIMEOUTS && (after.any_unexpected || after.has_shown_all)
        }
    }
}
