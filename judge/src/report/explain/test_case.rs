//! The one test case that failed, of an input that holds many.

use super::{Room, excerpt};
use crate::model::TestCase;
use crate::report::line::{Line, Tone};

pub fn draw(test_case: &TestCase, room: Room) -> Vec<Line> {
    let TestCase { number, count, .. } = test_case;
    let title = format!("test case {number} of {count} fails");
    let (tone, alone) = if test_case.passes_alone {
        (
            Tone::Caution,
            ", but passes alone: look for state left over from an earlier test case",
        )
    } else {
        (Tone::Plain, ", also when run alone")
    };
    let mut lines = Line::new(Tone::Strong, title)
        .with(tone, alone)
        .wrap(room.width, 2);
    for (title, text) in [
        ("its input", Some(&test_case.input)),
        ("expected", test_case.expected.as_ref()),
        ("got", test_case.got.as_ref()),
    ] {
        lines.extend(
            text.into_iter()
                .flat_map(|text| excerpt::numbered(title, text, room)),
        );
    }
    lines
}
