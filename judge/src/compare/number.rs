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
    // A number too small for a double reads as zero, and is not.
    if allowed == 0.0 && a == 0.0 && b == 0.0 {
        return exactly_within(rules, expected, got).unwrap_or(false);
    }
    if rules.icpc || (error - allowed).abs() > rounding {
        return error <= allowed;
    }
    exactly_within(rules, expected, got).unwrap_or(error <= allowed)
}

/// Whether `got` is `expected` with digits left off.
pub fn is_rounding(expected: &[u8], got: &[u8]) -> bool {
    let decimal = |text| finite(text).and(str::from_utf8(text).ok()?.parse::<BigDecimal>().ok());
    let (Some(expected), Some(got)) = (decimal(expected), decimal(got)) else {
        return false;
    };
    let (all, kept) = (
        expected.fractional_digit_count(),
        got.fractional_digit_count(),
    );
    kept < all
        && all <= MAX_SCALE
        && kept >= -MAX_SCALE
        && (expected - got).abs() <= BigDecimal::new(5.into(), kept + 1)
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
