//! From the verdicts of cases to the result of a solution. This folder is pure.
//!
//! A [`SolutionTally`] gathers the results, [`combine`] scores a group, and [`assess`] compares
//! the whole with what was expected.

mod assess;
mod expectation;
mod groups;
mod points;
mod tally;

pub use assess::{JudgedOn, assess, shown_score};
pub use expectation::describe;
pub use groups::{Grade, combine, grader_input, parse_grader_output, score_outside_range};
pub use tally::{RuleProgress, SolutionTally};
