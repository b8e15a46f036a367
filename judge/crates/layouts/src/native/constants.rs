//! Evaluates a problem's `[constants]`, and fills them into commands.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use judge_base::model::Constants;
use judge_base::model::text::words;
use judge_input::constant_value;

/// The one placeholder in a command that is not a constant.
pub const SEED: &str = "{seed}";

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}\s]+)\}").expect("the pattern is fixed"));

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The value of a constant that is written as `text`: an integer expression of `earlier` constants,
/// a decimal, or plain text. `is_declared` knows the names of the later constants too.
pub fn evaluate(
    text: &str,
    earlier: &Constants,
    is_declared: impl Fn(&str) -> bool,
) -> Result<String, String> {
    let unspaced: String = text.split_whitespace().collect();
    if let Ok(value) = constant_value(&unspaced, earlier) {
        return Ok(value.to_string());
    }
    let is_meant_as_number = unspaced.starts_with(|c: char| c.is_ascii_digit() || "-(".contains(c))
        || words(text).any(&is_declared);
    if !is_meant_as_number {
        return Ok(text.to_owned());
    }
    if unspaced.parse().is_ok_and(f64::is_finite) {
        return Ok(unspaced);
    }
    match words(text).find(|word| is_declared(word) && !earlier.contains_key(*word)) {
        Some(later) => Err(format!("`{later}` must be defined before this")),
        None => Err(format!(
            "`{text}` is no number, and no integer expression of earlier constants"
        )),
    }
}

/// Replaces each `{N}` and `{N-1}`. Returns the placeholders that look like constants but are not.
pub fn fill(args: &mut [String], constants: &Constants) -> Vec<String> {
    let mut unknown = Vec::new();
    for arg in args {
        let filled = PLACEHOLDER.replace_all(arg, |found: &Captures| {
            let (placeholder, inner) = (&found[0], &found[1]);
            if let Some(value) = constants.get(inner) {
                return value.clone();
            }
            let uses_constant = words(inner).any(|word| constants.contains_key(word));
            if uses_constant && let Ok(value) = constant_value(inner, constants) {
                return value.to_string();
            }
            if placeholder != SEED && (uses_constant || is_identifier(inner)) {
                unknown.push(placeholder.to_owned());
            }
            placeholder.to_owned()
        });
        *arg = filled.into_owned();
    }
    unknown
}

#[cfg(test)]
mod tests {
    use super::*;

    fn n_is_ten() -> Constants {
        Constants::from([("N".to_owned(), "10".to_owned())])
    }

    #[test]
    fn a_constant_is_an_integer_a_decimal_or_text() {
        for (text, value) in [
            ("2 * 10^5", Some("200000")),
            ("N - 1", Some("9")),
            ("0.001", Some("0.001")),
            ("two words", Some("two words")),
            ("LATER + 1", None),
            ("1 +", None),
        ] {
            let found = evaluate(text, &n_is_ten(), |name| ["N", "LATER"].contains(&name));
            assert_eq!(found.ok().as_deref(), value, "{text}");
        }
    }

    #[test]
    fn only_placeholders_of_constants_are_filled() {
        let mut args = ["-n={N}", "{N-1}", "{seed}", "{1,2}", "{M}"].map(String::from);
        assert_eq!(fill(&mut args, &n_is_ten()), ["{M}"]);
        assert_eq!(args, ["-n=10", "9", "{seed}", "{1,2}", "{M}"]);
    }
}
