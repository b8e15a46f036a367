mod contests;
mod docs;
mod generation;
mod golden;
mod guessing;
mod limits;
mod mistakes;
mod promises;
mod properties;
mod shrinking;
mod validation;

use super::{Coverage, Format, Shape};

fn format(text: &str) -> Format {
    Format::parse(text).unwrap_or_else(|error| panic!("{error} at {:?} in\n{text}", error.span))
}

/// Why `input` is invalid, if it is.
fn complaint(format: &Format, input: impl AsRef<[u8]>) -> Option<String> {
    let outcome = format.validate(input.as_ref(), &mut Coverage::default());
    outcome.err().map(|invalid| invalid.to_string())
}

/// A generated input, which has passed validation.
fn generated(text: &str, seed: u64, shape: Shape) -> String {
    let format = format(text);
    let context = format!("{shape:?}, seed {seed} of\n{text}");
    let input = format
        .generate(seed, shape)
        .unwrap_or_else(|error| panic!("{error}: {context}"));
    assert_eq!(complaint(&format, &input), None, "{context}");
    String::from_utf8(input).unwrap()
}

fn numbers(input: &str) -> Vec<i128> {
    input
        .split_whitespace()
        .filter_map(|token| token.parse().ok())
        .collect()
}
