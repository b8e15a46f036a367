//! The one test case that failed, of an input that holds many.

use super::{Room, excerpt};
use crate::report::line::{Line, Tone};
use judge_base::model::TestCase;

pub fn draw(test_case: &TestCase, room: Room) -> Vec<Line> {
    let TestCase { number, count, .. } = test_case;
    let title = format!("test case {number} of {count} fails");
    let (tone, alone) = match test_case.passes_alone {
        _ if test_case.lacks_line_end => (
            Tone::Caution,
            ": its output has no line end, and runs into the next",
        ),
        Some(true) => (
            Tone::Caution,
            ", but passes alone: look for state left over from an earlier test case",
        ),
        Some(false) => (Tone::Plain, ", also when run alone"),
        None => (Tone::Plain, ", unless the one before it printed too little"),
    };
    let expected = if test_case.is_expected_whole {
        "expected"
    } else {
        "the answers from there"
    };
    let mut lines = Line::new(Tone::Strong, title)
        .with(tone, alone)
        .wrap(room.width, 2);
    for (title, text) in [
        ("its input", Some(&test_case.input)),
        (expected, test_case.expected.as_ref()),
        ("got", test_case.got.as_ref()),
    ] {
        lines.extend(
            text.into_iter()
                .flat_map(|text| excerpt::numbered(title, text, room)),
        );
    }
    lines
}
