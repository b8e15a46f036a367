//! A problem's constants: their values, and their places in commands.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use judge_base::model::Constants;
use judge_base::model::text::words;
use judge_input::constant_value;

pub const SEED: &str = "{seed}";

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}\s]+)\}").expect("the pattern is fixed"));

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// What programs and commands get for a constant that is written so. `is_constant` knows the later ones too.
pub fn value_of(
    text: &str,
    earlier: &Constants,
    is_constant: impl Fn(&str) -> bool,
) -> Result<String, String> {
    let squeezed: String = text.split_whitespace().collect();
    let is_arithmetic = squeezed.starts_with(|c: char| c.is_ascii_digit() || "-(".contains(c))
        || words(text).any(&is_constant);
    match constant_value(&squeezed, earlier) {
        Ok(value) => Ok(value.to_string()),
        Err(_) if !is_arithmetic => Ok(text.to_owned()),
        Err(_) if squeezed.parse().is_ok_and(f64::is_finite) => Ok(squeezed),
        Err(_) => Err(
            match words(text).find(|word| is_constant(word) && !earlier.contains_key(*word)) {
                Some(later) => format!("`{later}` must be defined before this"),
                None => {
                    format!("`{text}` is no number, and no integer expression of earlier constants")
                }
            },
        ),
    }
}

/// Replaces each `{N}` and `{N-1}`. Gives the placeholders that seem meant for constants, and are none.
pub fn fill(args: &mut [String], constants: &Constants) -> Vec<String> {
    let mut unknown = Vec::new();
    for word in args {
        let filled = PLACEHOLDER.replace_all(word, |found: &Captures| {
            let (whole, inner) = (&found[0], &found[1]);
            let names_constant = words(inner).any(|word| constants.contains_key(word));
            let computed = || {
                constant_value(inner, constants)
                    .ok()
                    .filter(|_| names_constant)
                    .map(|value| value.to_string())
            };
            constants
                .get(inner)
                .cloned()
                .or_else(computed)
                .unwrap_or_else(|| {
                    unknown.extend(
                        (whole != SEED && (names_constant || is_name(inner)))
                            .then(|| whole.to_owned()),
                    );
                    whole.to_owned()
                })
        });
        *word = filled.into_owned();
    }
    unknown
}
