//! When a solution has been run on enough cases. Pure.

use judge_base::model::Verdict;

const TOLERATED_TIMEOUTS: usize = 3;

#[derive(Clone, Default)]
pub struct StoppingRule {
    pub extent: Extent,
    /// This also drops all solutions after the one that surprised.
    pub at_first_surprise: bool,
    pub at_first_timeout: bool,
    /// This case goes first, and ends the solution if it still fails.
    pub suspect: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Extent {
    /// Until more cases could not change whether it is as expected.
    #[default]
    UntilSettled,
    /// The same, but a solution that should fail goes on until a second case catches it.
    UntilSecondFailure,
    /// Through every failure, but only a few timeouts.
    WhileCheap,
    AllCases,
}

/// Where a solution stands after a case that it failed.
pub struct Setback {
    pub verdict: Verdict,
    pub is_surprise: bool,
    pub has_surprised: bool,
    pub timeouts: usize,
    pub failures: usize,
    /// Some verdict is required of it.
    pub must_fail: bool,
    /// It has shown all that is required, and every rule has seen its cases.
    pub has_shown_all: bool,
}

impl StoppingRule {
    pub fn stops_at(&self, setback: &Setback) -> bool {
        if self.at_first_surprise && setback.is_surprise
            || self.at_first_timeout && setback.timeouts > 0
        {
            true
        } else if self.extent == Extent::AllCases {
            false
        } else if setback.verdict == Verdict::JudgeError {
            true
        } else if setback.must_fail && self.extent != Extent::WhileCheap {
            let wants_more = self.extent == Extent::UntilSecondFailure && setback.failures < 2;
            setback.is_surprise || setback.has_shown_all && !wants_more
        } else {
            // Its other failures are worth seeing, unless each costs the whole time limit.
            setback.timeouts >= TOLERATED_TIMEOUTS
                && (setback.has_surprised || setback.has_shown_all)
        }
    }
}
