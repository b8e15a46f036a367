//! Numbers within a tolerance.

use bigdecimal::BigDecimal;

use crate::model::Tokens;

/// Exact arithmetic on an exponent beyond this would take too long.
const MAX_SCALE: i64 = 5000;

/// `inf`, `nan` and what overflows a double are not numbers.
pub fn finite(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

#[inline]
pub fn within_tolerance(rules: Tokens, expected: &[u8], got: &[u8]) -> bool {
    if rules.absolute.is_none() && rules.relative.is_none() {
        return false;
    }
    let (Some(a), Some(b)) = (finite(expected), finite(got)) else {
        return false;
    };
    let error = (a - b).abs();
    let relative = rules.relative.map_or(0.0, |relative| relative * a.abs());
    let allowed = rules.absolute.unwrap_or(0.0).max(relative);
    let rounding = 8.0 * f64::EPSILON * a.abs().max(b.abs()).max(allowed) + f64::MIN_POSITIVE;
    if rules.icpc || (error - allowed).abs() > rounding {
        return error <= allowed;
    }
    exactly_within(rules, expected, got).unwrap_or(error <= allowed)
}

/// Decides in decimal what is too close to call in binary.
#[cold]
fn exactly_within(rules: Tokens, expected: &[u8], got: &[u8]) -> Option<bool> {
    let decimal = |text: &[u8]| {
        let value: BigDecimal = str::from_utf8(text).ok()?.parse().ok()?;
        (-MAX_SCALE..=MAX_SCALE)
            .contains(&value.fractional_digit_count())
            .then_some(value)
    };
    // The shortest text that gives the same double is what the setter wrote.
    let tolerance = |value: Option<f64>| decimal(format!("{:e}", value.unwrap_or(0.0)).as_bytes());
    let (expected, got) = (decimal(expected)?, decimal(got)?);
    let allowed = tolerance(rules.absolute)?.max(tolerance(rules.relative)? * expected.abs());
    Some((expected - got).abs() <= allowed)
}
