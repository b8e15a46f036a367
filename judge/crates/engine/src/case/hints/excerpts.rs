//! The parts of a case's input and output that a report shows.

use std::io::Read;

use crate::output::Output;
use judge_base::compare::{self, MAX_GRID};
use judge_base::model::{Case, Evidence, Excerpt, Verdict};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::files;

const LINES: usize = 30;
const COLUMNS: usize = 240;

/// The start of an input or an answer.
pub fn excerpt_of(text: impl Read) -> Option<Excerpt> {
    let text = Cleaned::new(text, Cleaning::Stored).ok()?;
    compare::head(text, LINES, COLUMNS).ok()
}

/// Adds the start of the input, and of the output unless a diff already shows it.
pub fn add_excerpts(
    evidence: &mut Evidence,
    verdict: Verdict,
    case: &Case,
    output: Option<&Output>,
) {
    evidence.input = files::open(&case.input).ok().and_then(excerpt_of);
    let (Some(output), None) = (output, &evidence.diff) else {
        return;
    };
    // The user must read an output that nothing checked, or in which the checker marked places.
    let is_to_be_read = verdict == Verdict::Ran || !evidence.highlights.is_empty();
    let (lines, columns) = if is_to_be_read {
        (MAX_GRID, MAX_GRID)
    } else {
        (LINES, COLUMNS)
    };
    let text = Cleaned::new(output.reader(), Cleaning::Output);
    let excerpt = text.and_then(|text| compare::head(text, lines, columns));
    // An empty output explains a wrong answer, unless the solution's words are in a dialogue.
    let is_wrong_output = verdict == Verdict::WrongAnswer && evidence.dialogue.is_empty();
    let is_shown_if_empty = is_to_be_read || is_wrong_output;
    let is_shown = |excerpt: &Excerpt| is_shown_if_empty || excerpt.total_lines > 0;
    evidence.output = excerpt.ok().filter(is_shown);
}

/// The solution's output, whether the evidence has it alone or in a diff.
pub fn shown_output(evidence: &Evidence) -> impl Iterator<Item = &Excerpt> {
    let in_diff = evidence.diff.iter().map(|diff| &diff.got);
    evidence.output.iter().chain(in_diff)
}
