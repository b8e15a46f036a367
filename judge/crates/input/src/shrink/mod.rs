//! Shrinks a failing input to a simpler one that still fails.
//!
//! `thorough` and `halves` are the two strategies, which propose edits. `compensate` adds the edits
//! that remove items and raise others. `shrinker` turns each edit into an input with `rewrite`, and
//! asks the caller's [`Tester`] about those that are valid and simpler than the best so far, until
//! `patience` says that too many runs have gained too little.

mod compensate;
mod halves;
mod patience;
mod shrinker;
mod thorough;

use std::ops::ControlFlow::{self, Continue};

use crate::syntax::Format;
use shrinker::FormatShrinker;

/// Says which inputs still fail.
pub trait Tester {
    /// How many inputs can be tested at once.
    fn width(&self) -> usize;

    /// The position of the first input that fails. `Break` ends the search with the best so far.
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> ControlFlow<(), Option<usize>>;
}

/// A function tests one input at a time.
impl<F: FnMut(&[u8]) -> ControlFlow<(), bool>> Tester for F {
    fn width(&self) -> usize {
        1
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> ControlFlow<(), Option<usize>> {
        Continue(self(&inputs[0])?.then_some(0))
    }
}

/// How far to shrink.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Until no single edit keeps the failure, or the input stays large.
    Thorough,
    /// To within a factor of two, running few inputs that fail.
    Halves,
}

pub fn shrink(format: &Format, input: &[u8], effort: Effort, tester: &mut dyn Tester) -> Vec<u8> {
    let Some(mut shrinker) = FormatShrinker::new(format, input, tester) else {
        return input.to_vec();
    };
    // The best so far is the answer, whether the strategy finished or was stopped.
    let _ = match effort {
        Effort::Thorough => shrinker.thoroughly(),
        Effort::Halves => shrinker.by_halves(),
    };
    shrinker.best
}
