//! The parts of a case's input and output that a report shows.

use std::io::Read;

use crate::output::Output;
use judge_base::compare::{self, Cleaned, Cleaning, MAX_GRID};
use judge_base::model::{Case, Evidence, Excerpt, Verdict};
use judge_base::sys::files;

const INPUT_LINES: usize = 30;
const OUTPUT_LINES: usize = 30;
const COLUMNS: usize = 240;

/// The start of a stored text.
pub fn excerpt_of(text: impl Read) -> Option<Excerpt> {
    compare::head(
        Cleaned::new(text, Cleaning::Stored).ok()?,
        INPUT_LINES,
        COLUMNS,
    )
    .ok()
}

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
    let is_the_point = verdict == Verdict::Ran || !evidence.highlights.is_empty();
    let (lines, columns) = if is_the_point {
        (MAX_GRID, MAX_GRID)
    } else {
        (OUTPUT_LINES, COLUMNS)
    };
    let text = Cleaned::new(output.reader(), Cleaning::Output);
    let excerpt = text
        .and_then(|text| compare::head(text, lines, columns))
        .ok();
    let matters = is_the_point || verdict == Verdict::WrongAnswer && evidence.dialogue.is_empty();
    evidence.output = excerpt.filter(|excerpt| matters || excerpt.total_lines > 0);
}
