//! What the engine tells reports while it works.

use super::{Error, ProblemResult, SolutionResult};

/// Problems and solutions arrive in their final order, whatever order they finished in.
#[derive(Debug)]
pub enum Event<'a> {
    /// Something could not be loaded or done.
    Error(&'a Error),
    Warning(&'a str),
    /// Cases settled so far, of all that are planned.
    Progress {
        done: u64,
        total: u64,
    },
    /// A problem begins. `solutions` is not filled in yet; `solution_ids` names those to come.
    ProblemStarted {
        problem: &'a ProblemResult,
        solution_ids: Vec<&'a str>,
    },
    Solution {
        problem: &'a ProblemResult,
        solution: &'a SolutionResult,
    },
    ProblemFinished(&'a ProblemResult),
}
