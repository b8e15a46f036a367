//! The words for what a search has tried, and for what it has not.

use judge_base::model::text::{count, listed};
use judge_input::{Extent, FieldSpan, brief};

use crate::report::terminal::Mark;
use crate::search::{Misfit, SearchReach, StressResult};

/// A longer list of fields would bury the rest of its line.
pub const MOST_FIELDS_SHOWN: usize = 8;

/// What a search that found no failure has covered. The mark is a tick only if that is all that the
/// problem allows.
pub fn last_line(result: &StressResult) -> (Mark, String) {
    let mut tried = count(result.inputs, "distinct valid input");
    if result.stored_cases > 0 {
        tried += &format!(" and {}", count(result.stored_cases, "stored case"));
    }
    if result.was_interrupted {
        let line = format!("interrupted after {tried}, none of them failing");
        return (Mark::Advice, line);
    }
    let sought = if result.checks_outputs {
        "failing input"
    } else {
        "crash, timeout or memory failure"
    };
    let other = if result.thresholds.is_empty() {
        ""
    } else {
        "other "
    };
    let mut line = format!("no {other}{sought} found among {tried}");
    if !result.tried.spans.is_empty() {
        line += &format!(", with {}", show_extent(&result.tried));
    }
    if result.passes_over_doubtful {
        line += "; failures that a broken promise may explain were left out after the first";
    }
    if result.is_against_unused {
        line += "; the outputs were not checked, for want of a checker";
    } else if !result.checks_outputs {
        line += "; the outputs were not checked, as there is no --against";
    } else if let Some(largest) = largest_checked(result) {
        line += &format!("; the outputs were checked only up to {largest}");
    }
    if !result.untried_shapes.is_empty() {
        line += &format!(
            "; the time did not suffice for {} at the full size",
            listed(&result.untried_shapes)
        );
    }
    if let Some(shortfall) = shortfall(result) {
        (Mark::Advice, format!("{line}; {shortfall}"))
    } else if result.is_against_unused || !result.thresholds.is_empty() {
        (Mark::Advice, line)
    } else {
        (Mark::Good, line)
    }
}

/// Why the search may not have gone as far as the problem does.
pub fn shortfall(result: &StressResult) -> Option<String> {
    let text = match &result.reach {
        SearchReach::Whole => return None,
        SearchReach::ShortOfFullSize => {
            "it ended before the largest inputs, so raise --time or --runs"
        }
        SearchReach::ShortOfFamilies => {
            "it ended before it had tried each shape, so raise --time or --runs"
        }
        SearchReach::FewInputs => "that is too few to show much, so raise --time",
        SearchReach::AtSizeCap => {
            "the format allows more than the 64 MiB that an input may have here"
        }
        SearchReach::WrongGuess(Misfit::CrashingReference) => {
            "it stopped, since the reference crashes on other inputs of this format, \
             which probably allows too much, so give --statement or --format"
        }
        SearchReach::WrongGuess(Misfit::Structure) => {
            "it stopped, since the programs read more or fewer lines than the format has, \
             so correct that and give it with --format"
        }
        SearchReach::UnreadLimits => "some of the statement's limits were not understood",
        SearchReach::WithinPattern(pattern) => {
            return Some(format!(
                "it must hold that {pattern}, which only a --generator can keep to in every shape"
            ));
        }
        SearchReach::UnknownLetters(fields) => {
            return Some(format!(
                "the letters of {} are unknown, so give --format",
                listed(fields)
            ));
        }
        SearchReach::SavedDoubts => {
            "the format's comments say what is in doubt, so settle and delete them"
        }
        SearchReach::UnknownLimits(fields) => {
            let has_statement = result
                .guessed_format
                .as_ref()
                .is_some_and(|it| it.statement.is_some());
            let flags = if has_statement {
                "--format"
            } else {
                "--statement or --format"
            };
            return Some(format!(
                "the limits of {} are unknown, so give {flags}",
                listed(fields)
            ));
        }
    };
    Some(text.to_owned())
}

/// How far the outputs were checked, in each field that went at least twice as far without an answer.
fn largest_checked(result: &StressResult) -> Option<String> {
    let mut fields = Vec::new();
    for tried in &result.tried.spans {
        let checked = result.checked.of(&tried.name);
        let most = checked.map_or(0, |it| it.most);
        if tried.most > 0 && most <= tried.most / 2 {
            let [_, shown] = checked.map_or(["0", "0"].map(String::from), show_bounds);
            fields.push(format!("{} = {shown}", tried.label()));
        }
    }
    (!fields.is_empty()).then(|| listed(&fields))
}

fn show_extent(extent: &Extent) -> String {
    let shown = extent.spans.iter().take(MOST_FIELDS_SHOWN);
    let mut text = Vec::from_iter(shown.map(show_span)).join(", ");
    if extent.spans.len() > MOST_FIELDS_SHOWN {
        text += " and more";
    }
    text
}

fn show_bounds(span: &FieldSpan) -> [String; 2] {
    match span.decimal_range {
        Some(range) if range.iter().any(|it| it.fract() != 0.0) => range.map(|it| it.to_string()),
        _ => [span.least, span.most].map(brief),
    }
}

pub fn show_span(span: &FieldSpan) -> String {
    let (name, [least, most]) = (span.label(), show_bounds(span));
    if least == most {
        format!("{name} = {most}")
    } else {
        format!("{name} = {least}..{most}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_input::Format;

    #[test]
    fn a_range_keeps_its_decimals() {
        let format = Format::parse("F:decimal(-1..10000,2)").unwrap();
        for (inputs, shown) in [
            (["0.25\n", "0.25\n"], "F = 0.25"),
            (["0.99\n", "-0.50\n"], "F = -0.5..0.99"),
            (["0.00\n", "10000.00\n"], "F = 0..1e4"),
        ] {
            let [mut extent, more] = inputs.map(|input| format.extent_of(input.as_bytes()));
            extent.merge(&more);
            assert_eq!(show_extent(&extent), shown);
        }
    }
}
