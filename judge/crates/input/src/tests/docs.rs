//! The reference's examples are real.

use super::{Shape, complaint, format, generated};

const REFERENCE: &str = include_str!("../../../../../docs/reference/input-format.md");

/// A `format` block parses and generates. An `input` block fits the format before it, and an
/// `invalid` block gets the `message` that follows it.
#[test]
fn examples_in_the_reference_behave_as_shown() {
    let (mut current, mut last_complaint, mut formats) = (None, None, 0);
    for block in REFERENCE.split("```").skip(1).step_by(2) {
        let (label, text) = block.split_once('\n').unwrap();
        match label {
            "format" => {
                generated(text, 1, Shape::Sized(5));
                current = Some(format(text));
                formats += 1;
            }
            "input" => assert_eq!(complaint(current.as_ref().unwrap(), text), None),
            "invalid" => last_complaint = complaint(current.as_ref().unwrap(), text),
            "message" => assert_eq!(last_complaint.take().as_deref(), Some(text.trim_end())),
            _ => {}
        }
    }
    assert!(formats >= 8);
}
