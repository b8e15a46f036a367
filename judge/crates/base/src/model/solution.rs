//! A solution, and its part in the command at hand.

use super::expectation::Expectation;
use super::id::Id;
use super::program::Program;

#[derive(Clone, Debug)]
pub struct Solution {
    pub id: Id,
    pub program: Program,
    pub expectation: Expectation,
    /// The patterns by which the problem states that expectation; none if a folder or a tag does.
    pub patterns: Vec<String>,
    /// Why it is not to be run, if so.
    pub skip: Option<String>,
    pub choice: Choice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    /// It is not reported, but may still run to infer the time limit.
    LeftOut,
    Included,
    /// The user named its file, so failing to judge it is an error.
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
