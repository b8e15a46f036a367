//! What `judge stress` has found and tried, for its report.

use std::time::Duration;

use judge_base::model::{GuessedFormat, Verdict};
use judge_input::Extent;

use super::reach::SearchReach;
use crate::search::large::{Growth, SlowestInput};
use crate::search::oracle::Counterexample;

#[derive(Default)]
pub struct StressResult {
    /// How many of the problem's cases were tried.
    pub stored_cases: usize,
    /// How many distinct valid inputs were made and tried.
    pub inputs: u64,
    /// The range of each field over those inputs, and over those on which the output was checked.
    pub tried: Extent,
    pub checked: Extent,
    /// A reference, a checker or an interactor can tell a wrong output.
    pub checks_outputs: bool,
    /// `--against` was given, but the statement allows several outputs.
    pub is_against_unused: bool,
    pub reach: SearchReach,
    /// The time spent searching, without building and shrinking.
    pub elapsed: Duration,
    pub time_limit: Duration,
    pub was_interrupted: bool,
    pub guessed_format: Option<GuessedFormat>,
    /// Why an input that the search made must not become a case.
    pub doubt: Option<&'static str>,
    pub failure: Option<FoundFailure>,
    /// A failure that did not count, since the search was after another.
    pub other_failure: Option<Verdict>,
    /// The failure was shown before its input was shrunk.
    pub is_failure_shown: bool,
    /// Failures on inputs so far from the samples that the problem may well forbid them.
    pub thresholds: Vec<FoundFailure>,
    /// One of those may come from a broken promise, and all such failures were passed over after it.
    pub passes_over_doubtful: bool,
    /// The hard families that suit the format, and for which the time did not suffice.
    pub untried_shapes: Vec<&'static str>,
    pub slowest: Option<SlowestInput>,
    /// How the time grows beyond the known limits.
    pub growth: Vec<Growth>,
    /// The checker was given empty files for the answers.
    pub has_blank_answers: bool,
    /// If the suspect fails, the compiler's warnings about likely bugs in it.
    pub compiler_warnings: Vec<String>,
    /// How the input was found and shrunk, and what else the user should know.
    pub notes: Vec<String>,
}

pub struct FoundFailure {
    pub counterexample: Counterexample,
    /// How the input departs from what the samples have in common, such as "n can be as small as 1".
    pub conditions: Vec<String>,
}
