//! A solution, what is expected of it, and whether this command judges it.

use super::expectation::Expectation;
use super::id::Id;
use super::program::Program;

#[derive(Clone, Debug)]
pub struct Solution {
    pub id: Id,
    pub program: Program,
    pub expectation: Expectation,
    /// The `[expect]` patterns that give the expectation. There are none if a folder or a tag gives
    /// it.
    pub patterns: Vec<String>,
    /// If the solution is to be skipped, the reason.
    pub skip: Option<String>,
    pub choice: Choice,
}

/// Whether the command line selects a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// The solution is not reported, but it may still run so that the time limit can be inferred.
    LeftOut,
    Included,
    /// The user named the solution's file, so failing to judge it is an error.
    Named,
}

impl Solution {
    pub fn new(id: Id, program: Program, expectation: Expectation) -> Self {
        Self {
            id,
            program,
            expectation,
            patterns: Vec::new(),
            skip: None,
            choice: Choice::Included,
        }
    }

    pub fn is_chosen(&self) -> bool {
        self.choice != Choice::LeftOut
    }
}
