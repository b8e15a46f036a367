//! Moving one number of an input, by bisection, to where the answer changes.
//!
//! Rounding errors and wrong comparisons show only there, and in a wide range chance never finds
//! such a place.

use judge_input::{Format, Rng};

/// Returns the input with one number just before or just after a change of the answer. The seed
/// chooses the number and the range to look in. `answer_to` is called dozens of times.
pub fn move_to_threshold(
    format: &Format,
    input: &[u8],
    seed: u64,
    mut answer_to: impl FnMut(&[u8]) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let mut rng = Rng::new(seed);
    let adjustable = format.adjustable_number(input, rng.bits())?;
    let mut answer_at = |value| answer_to(&adjustable.at(value)?);

    // `near` always has the first answer, and `far` another.
    let (mut near, mut far) = adjustable.ends;
    let first_answer = answer_at(near)?;
    // An answer that changes with every step has no threshold, and nor has one that never changes.
    let next = near + (far - near).signum();
    if answer_at(next)? != first_answer || answer_at(far)? == first_answer {
        return None;
    }
    while near.abs_diff(far) > 1 {
        let middle = near.midpoint(far);
        if answer_at(middle)? == first_answer {
            near = middle;
        } else {
            far = middle;
        }
    }
    adjustable.at(rng.among(&[near, far]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn thresholds(answer: fn(i64) -> i64) -> Vec<i64> {
        let number = |input: &[u8]| str::from_utf8(input).unwrap().trim().parse().unwrap();
        let answer_to = |input: &[u8]| Some(answer(number(input)).to_string().into_bytes());
        let format = Format::parse("n:1..1e9").unwrap();
        let moved = (0..50).filter_map(|seed| move_to_threshold(&format, b"5\n", seed, answer_to));
        Vec::from_iter(BTreeSet::from_iter(moved.map(|input| number(&input))))
    }

    #[test]
    fn only_a_step_in_the_answer_is_a_threshold() {
        assert_eq!(thresholds(|n| n / 600_000_000), [599_999_999, 600_000_000]);
        assert_eq!(thresholds(|n| n), [0; 0]);
        assert_eq!(thresholds(|_| 7), [0; 0]);
    }
}
