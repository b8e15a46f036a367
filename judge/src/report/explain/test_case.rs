//! Draws the test case that failed, of an input that holds many.

use super::{DisplaySize, excerpt};
use crate::report::line::{Line, Tone};
use judge_base::model::TestCase;

pub fn draw(test_case: &TestCase, size: DisplaySize) -> Vec<Line> {
    let TestCase { number, count, .. } = test_case;
    let title = format!("test case {number} of {count} fails");
    let (tone, alone) = match (test_case.lacks_line_end, test_case.passes_alone) {
        (true, _) => (
            Tone::Caution,
            ": its output has no line end, and runs into the next",
        ),
        (false, Some(true)) => (
            Tone::Caution,
            ", but passes alone: look for state left over from an earlier test case",
        ),
        (false, Some(false)) => (Tone::Plain, ", also when run alone"),
        (false, None) => (Tone::Plain, ", unless the one before it printed too little"),
    };
    let expected = if test_case.is_expected_whole {
        "expected"
    } else {
        "the answers from there"
    };
    let mut lines = Line::new(Tone::Strong, title)
        .with(tone, alone)
        .wrap(size.width, 2);
    for (title, text) in [
        ("its input", Some(&test_case.input)),
        (expected, test_case.expected.as_ref()),
        ("got", test_case.got.as_ref()),
    ] {
        if let Some(text) = text {
            lines.extend(excerpt::numbered(title, text, size));
        }
    }
    lines
}
