//! A constant's value within a formula.

use std::sync::LazyLock;

use regex_lite::Regex;

use judge_input::number_in_tex;

/// A number that loses nothing when it is set as maths, unlike `0101`, `+5` or `inf`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^-?(0|[1-9]\d*)(\.\d+)?(e-?[1-9]\d*)?$").expect("the pattern is fixed")
});

/// A number as one TeX group, or `None` if the value is a text. `before` and `after` are the
/// tokens on either side of it.
pub fn number_between(before: &str, value: &str, after: &str) -> Option<String> {
    if !NUMBER.is_match(value) {
        return None;
    }
    // Without brackets, `2{{N}}` would read as one number, and `{{M}}^2` as a negative square.
    let is_operand = ["^", "!"].contains(&after) && !["^", "_"].contains(&before);
    if before.starts_with(|c: char| c.is_ascii_digit()) || (is_operand && value.starts_with('-')) {
        return Some(format!("{{({})}}", number_between("", value, "")?));
    }
    // As a product, the number would be misread in `1/{{N}}` or in `{{N}}^2`.
    let must_be_whole = ["/", r"\div", r"\bmod"].contains(&before) || ["^", "!"].contains(&after);
    let tex = match (value.split_once('e'), value.parse::<i128>()) {
        (Some(_), _) if must_be_whole => return None,
        (Some(("1", exponent)), _) => format!("10^{{{exponent}}}"),
        (Some((factor, exponent)), _) => format!("{factor} \\cdot 10^{{{exponent}}}"),
        (None, Ok(integer)) if integer != 0 && !must_be_whole => number_in_tex(integer),
        (None, _) => value.to_owned(),
    };
    // As a sum, it would be misread beside nearly anything.
    let is_sum = tex.contains(" + ") || tex.contains(" - ");
    Some(format!("{{{}}}", if is_sum { value } else { &tex }))
}
