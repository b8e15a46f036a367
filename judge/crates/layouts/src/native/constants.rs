//! Evaluates a problem's `[constants]`, and fills them into commands.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use judge_base::model::Constants;
use judge_base::model::text::words;
use judge_input::constant_value;

/// The one placeholder in a command that is not a constant.
const SEED: &str = "{seed}";

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}\s]+)\}").expect("the pattern is fixed"));

/// Starts as an expression does, and has a function, an exponent, or an operator after a number.
static ARITHMETIC: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[\s(-]*(m(in|ax)\(|\d[\d.]*(e-?\d|[\s)]*[-+*/%^]))")
        .expect("the pattern is fixed")
});
/// A leading zero, a decimal without an exponent, or two items with only a space between them.
static NOT_INTEGERS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(^|[^\w.])0\d|\.\d+\b|\w\s+\w|\d\s+-\d").expect("the pattern is fixed")
});

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The text for a TOML decimal whose spelling is `written`. It keeps its digits, and stays a decimal.
/// Only an exponent is written out, since `1e5` is the usual way to write an integer bound.
pub fn decimal(written: &str, value: f64) -> String {
    /// A longer number may have digits that an `f64` does not keep.
    const EXACT_DIGITS: usize = 15;
    let written = written.trim_start_matches('+').replace('_', "");
    let Some((digits, _)) = written.split_once(['e', 'E']) else {
        return written;
    };
    // A number such as `1e100` is no integer in a format or in C++, and `1e-400` is not zero.
    if !(1e-36..=1e36).contains(&value.abs()) && digits.parse() != Ok(0.0) {
        return written;
    }
    if digits.matches(char::is_numeric).count() <= EXACT_DIGITS {
        return value.to_string();
    }
    integer_value(&written, &Constants::new()).map_or(written, |value| value.to_string())
}

/// The value of a constant that is written as the string `text`: that of an integer expression of
/// `earlier` constants, or else the text itself. `is_declared` knows the later constants too.
pub fn evaluate(
    text: &str,
    earlier: &Constants,
    is_declared: impl Fn(&str) -> bool,
) -> Result<String, String> {
    if !words(text).any(&is_declared) && !is_arithmetic(text) {
        return Ok(text.to_owned());
    }
    if let Some(value) = integer_value(text, earlier) {
        return Ok(value.to_string());
    }
    if text.parse().is_ok_and(f64::is_finite) {
        return Ok(text.to_owned());
    }
    match words(text).find(|word| is_declared(word) && !earlier.contains_key(*word)) {
        Some(later) => Err(format!("`{later}` must be defined before this")),
        None => Err(format!(
            "`{text}` is no number, and no integer expression of earlier constants"
        )),
    }
}

/// Whether a text without constants is meant to be worked out, as `2*10^5` and `1e9` are.
fn is_arithmetic(text: &str) -> bool {
    // People write `1-100`, `1/3` and `2024-12-25` for a range, a fraction and a date.
    let numbers = |separator| -> Option<Vec<u128>> {
        text.split(separator)
            .map(|part| part.parse().ok())
            .collect()
    };
    let is_other_notation = match (numbers('-').as_deref(), numbers('/').as_deref()) {
        (Some([first, second]), _) => first <= second,
        (_, Some([first, second])) => first < second,
        (Some(_), _) | (_, Some(_)) => true,
        (None, None) => false,
    };
    ARITHMETIC.is_match(text) && !NOT_INTEGERS.is_match(text) && !is_other_notation
}

/// The value of an integer expression. It has none if working it out would change the meaning of a
/// part: of the decimal `2.0`, of the text `0101`, or of two numbers with a space between them.
fn integer_value(text: &str, constants: &Constants) -> Option<i128> {
    let is_integer = |value: &String| value.parse::<i128>().is_ok();
    if NOT_INTEGERS.is_match(text) || !words(text).flat_map(|it| constants.get(it)).all(is_integer)
    {
        return None;
    }
    constant_value(&text.split_whitespace().collect::<String>(), constants).ok()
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
            if uses_constant && let Some(value) = integer_value(inner, constants) {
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
        let all = [("N", "10"), ("HALF", "2.0"), ("BITS", "0101")];
        Constants::from(all.map(|(name, value)| (name.to_owned(), value.to_owned())))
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
            ("1e9+7", Some("1000000007")),
            ("1.05e3", Some("1050")),
            ("-2^3", Some("-8")),
            ("(1-100)", Some("-99")),
            ("1000000-1", Some("999999")),
            ("100/3", Some("33")),
            ("min(3, 4)", Some("3")),
            ("N -1", Some("9")),
            ("HALF/4", None),
            ("BITS+1", None),
            ("N+1 2", None),
            ("N*2.0", None),
        ] {
            let found = evaluate(text, &n_is_ten(), |name| {
                name.starts_with(char::is_uppercase)
            });
            assert_eq!(found.ok().as_deref(), value, "{text}");
        }
    }

    #[test]
    fn a_string_that_is_no_arithmetic_stays_as_written() {
        let texts = "0101|00|-0|+5| 5|1 100|1 -1|-5 -3|2.0|0.50|1e-9|1.0/2|1-100|0-9|1/3|2024-12-25|\
            12/25/2024|2024-01|1,000|1.2.3|3rd|10:30|(1, 2)|()|-|--x|0x1F|1_000|inf|";
        for text in texts.split('|') {
            assert_eq!(evaluate(text, &n_is_ten(), |_| false).unwrap(), text);
        }
    }

    #[test]
    fn a_decimal_keeps_its_digits() {
        for (written, wanted) in [
            ("2.0", "2.0"),
            ("0.50", "0.50"),
            ("+1_000.0", "1000.0"),
            ("3.14159265358979323846", "3.14159265358979323846"),
            ("2e5", "200000"),
            ("1e-6", "0.000001"),
            ("0e0", "0"),
            ("-1e100", "-1e100"),
            ("1e-400", "1e-400"),
            ("1.000000000000000003e18", "1000000000000000003"),
            ("1.000000000000000003e-3", "1.000000000000000003e-3"),
        ] {
            let value = written.replace('_', "").parse().unwrap();
            assert_eq!(decimal(written, value), wanted);
        }
    }

    #[test]
    fn only_placeholders_of_constants_are_filled() {
        let mut args = ["-n={N}", "{N-1}", "{seed}", "{1,2}", "{M}"].map(String::from);
        assert_eq!(fill(&mut args, &n_is_ten()), ["{M}"]);
        assert_eq!(args, ["-n=10", "9", "{seed}", "{1,2}", "{M}"]);
    }
}
