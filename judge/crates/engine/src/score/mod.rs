//! From the verdicts of cases to the result of a solution. Pure.

mod assess;
pub mod groups;
mod tally;

pub use assess::{Basis, assess, describe};
pub use tally::Tally;
