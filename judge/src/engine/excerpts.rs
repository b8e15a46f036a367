//! The parts of a case's input and output that a report shows.

use std::io::Read;

use super::Output;
use super::protocol::Decision;
use crate::compare::{self, Cleaned, Cleaning, MAX_GRID};
use crate::load::files;
use crate::model::{Case, Excerpt, Verdict};

const INPUT_LINES: usize = 30;
const OUTPUT_LINES: usize = 30;
const COLUMNS: usize = 240;

/// The start of a stored text.
fn excerpt_of(text: impl Read) -> Option<Excerpt> {
    compare::head(
        Cleaned::new(text, Cleaning::Stored).ok()?,
        INPUT_LINES,
        COLUMNS,
    )
    .ok()
}

pub fn add_excerpts(decision: &mut Decision, case: &Case, output: Option<&Output>) {
    let evidence = &mut decision.evidence;
    evidence.input = files::open(&case.input).ok().and_then(excerpt_of);
    let is_the_point = decision.verdict == Verdict::Ran || !evidence.highlights.is_empty();
    let (lines, columns) = if is_the_point {
        (MAX_GRID, MAX_GRID)
    } else {
        (OUTPUT_LINES, COLUMNS)
    };
    let text = output
        .filter(|_| evidence.diff.is_none())
        .and_then(|output| Cleaned::new(output.reader(), Cleaning::Output).ok());
    let excerpt = text.and_then(|text| compare::head(text, lines, columns).ok());
    let matters =
        is_the_point || decision.verdict == Verdict::WrongAnswer && evidence.dialogue.is_empty();
    evidence.output = excerpt.filter(|excerpt| matters || excerpt.total_lines > 0);
}
