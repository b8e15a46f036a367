//! Decides whether two numbers are within a tolerance of each other.
//!
//! There are three levels, from quick to exact. [`clearly_agreeing`] skips runs of short decimals,
//! [`within_tolerance`] compares doubles, and a case too close to call is decided in decimal.

use bigdecimal::BigDecimal;

use super::is_space;
use crate::model::TokenRules;

/// Exact arithmetic on an exponent beyond this would take too long.
const MAX_SCALE: i64 = 5000;
/// A number with this many digits fits in an `i64`.
const MOST_PLAIN_DIGITS: usize = 18;
const POWERS_OF_TEN: [f64; MOST_PLAIN_DIGITS] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17,
];

/// Parses a token. `inf`, `nan` and whatever overflows a double do not count as numbers.
fn finite(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

struct Distance {
    error: f64,
    allowed: f64,
    /// An upper bound on how far binary rounding can have moved `error` and `allowed`.
    rounding: f64,
}

impl Distance {
    #[inline]
    fn between(rules: TokenRules, expected: f64, got: f64) -> Self {
        let relative = rules.relative.unwrap_or(0.0) * expected.abs();
        let allowed = rules.absolute.unwrap_or(0.0).max(relative);
        Self {
            error: (expected - got).abs(),
            allowed,
            rounding: 8.0 * f64::EPSILON * (expected.abs() + got.abs() + allowed)
                + f64::MIN_POSITIVE,
        }
    }
}

/// Parses a short decimal such as `-1.25` at the start of the text. Returns its value, to within an
/// epsilon, and the index of the whitespace that must follow it.
#[inline]
fn plain_decimal(text: &[u8]) -> Option<(f64, usize)> {
    let text: &[u8; MOST_PLAIN_DIGITS + 3] = text.first_chunk()?;
    let (mut at, mut value) = (usize::from(text[0] == b'-'), 0_u64);
    let mut digits = |at: &mut usize| {
        let start = *at;
        while let Some(digit @ b'0'..=b'9') = text.get(*at) {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            *at += 1;
        }
        *at - start
    };
    let (whole, mut fraction) = (digits(&mut at), 0);
    if text.get(at) == Some(&b'.') {
        at += 1;
        fraction = digits(&mut at);
    }
    if whole == 0 || whole + fraction > MOST_PLAIN_DIGITS || !is_space(text[at]) {
        return None;
    }
    let size = value as i64 as f64 / POWERS_OF_TEN[fraction];
    Some((if text[0] == b'-' { -size } else { size }, at))
}

/// How many bytes of the answer and of the output can be skipped: plain decimals that are clearly
/// within the tolerance, each followed by the same whitespace in both texts. This is only a short
/// cut, so the numbers at which it stops may still agree.
pub fn clearly_agreeing(rules: TokenRules, answer: &[u8], output: &[u8]) -> (usize, usize) {
    let (mut expected, mut got) = (answer, output);
    while let (Some((a, end_of_a)), Some((b, end_of_b))) =
        (plain_decimal(expected), plain_decimal(got))
    {
        let distance = Distance::between(rules, a, b);
        if distance.error + distance.rounding >= distance.allowed
            || expected[end_of_a] != got[end_of_b]
        {
            break;
        }
        (expected, got) = (&expected[end_of_a + 1..], &got[end_of_b + 1..]);
    }
    (answer.len() - expected.len(), output.len() - got.len())
}

/// Whether both tokens are numbers, and near enough. ICPC's rules compare in binary even at the
/// boundary, as its default validator does.
#[inline]
pub fn within_tolerance(rules: TokenRules, expected: &[u8], got: &[u8]) -> bool {
    if rules.absolute.is_none() && rules.relative.is_none() {
        return false;
    }
    let (Some(a), Some(b)) = (finite(expected), finite(got)) else {
        return false;
    };
    let distance = Distance::between(rules, a, b);
    let (error, allowed) = (distance.error, distance.allowed);
    // A number too small for a double parses as zero, but must not match a true zero.
    if allowed == 0.0 && a == 0.0 && b == 0.0 {
        return exactly_within(rules, expected, got).unwrap_or(false);
    }
    if rules.icpc || (error - allowed).abs() > distance.rounding {
        return error <= allowed;
    }
    exactly_within(rules, expected, got).unwrap_or(error <= allowed)
}

/// Parses a token exactly, unless its exponent is too large to compute with.
fn decimal(token: &[u8]) -> Option<BigDecimal> {
    let value: BigDecimal = str::from_utf8(token).ok()?.parse().ok()?;
    let scale = value.fractional_digit_count();
    (-MAX_SCALE..=MAX_SCALE).contains(&scale).then_some(value)
}

/// Whether `got` is `expected` with digits left off.
pub fn is_rounding(expected: &[u8], got: &[u8]) -> bool {
    let decimal = |text| finite(text).and(decimal(text));
    let (Some(expected), Some(got)) = (decimal(expected), decimal(got)) else {
        return false;
    };
    let kept = got.fractional_digit_count();
    kept < expected.fractional_digit_count()
        && (expected - got).abs() <= BigDecimal::new(5.into(), kept + 1)
}

/// Decides in decimal what is too close to call in binary.
#[cold]
fn exactly_within(rules: TokenRules, expected: &[u8], got: &[u8]) -> Option<bool> {
    // The shortest text that gives the same double is what the setter wrote.
    let tolerance = |value: Option<f64>| decimal(format!("{:e}", value.unwrap_or(0.0)).as_bytes());
    let (expected, got) = (decimal(expected)?, decimal(got)?);
    let allowed = tolerance(rules.absolute)?.max(tolerance(rules.relative)? * expected.abs());
    Some((expected - got).abs() <= allowed)
}
