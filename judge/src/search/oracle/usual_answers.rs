//! Tells when a reference has probably found no answer, on an input that was promised to have one.
//!
//! A program that finds none prints nothing, a negative number, its idea of infinity or a word of
//! refusal. If the samples' answers have no such thing, the input probably breaks the promise.

use std::collections::BTreeSet;

const INFINITIES: [f64; 10] = [
    1e7,
    1e8,
    1e9,
    2e9,
    i32::MAX as f64,
    0x3f3f_3f3f as f64,
    1e18,
    i64::MAX as f64,
    0x3f3f_3f3f_3f3f_3f3f_i64 as f64,
    f64::INFINITY,
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum FailureSign {
    Empty,
    LoneZero,
    Negative,
    Infinity,
    Word,
}

pub struct UsualAnswers(BTreeSet<FailureSign>);

impl UsualAnswers {
    pub fn of(answers: &[Vec<u8>]) -> Self {
        Self(answers.iter().flat_map(|answer| signs(answer)).collect())
    }

    pub fn includes(&self, answer: &[u8]) -> bool {
        signs(answer).is_subset(&self.0)
    }
}

/// Whether the answer has a program's idea of infinity, which the input's small numbers cannot explain.
pub fn has_infinity(input: &[u8], answer: &[u8]) -> bool {
    let has_long_number = input
        .split(|byte| !byte.is_ascii_digit())
        .any(|it| it.len() > 4);
    let text = String::from_utf8_lossy(answer);
    let mut numbers = text
        .split_whitespace()
        .filter_map(|it| it.parse::<f64>().ok());
    !has_long_number && numbers.any(|it| INFINITIES.contains(&it.abs()))
}

fn signs(answer: &[u8]) -> BTreeSet<FailureSign> {
    let text = String::from_utf8_lossy(answer);
    let sign = |token: &str| match token.parse::<f64>() {
        Ok(number) if !number.is_finite() || number.abs() >= 1e18 => Some(FailureSign::Infinity),
        Ok(number) if INFINITIES.iter().any(|it| (number - it).abs() < 1000.0) => {
            Some(FailureSign::Infinity)
        }
        Ok(number) => (number < 0.0).then_some(FailureSign::Negative),
        Err(_) => Some(FailureSign::Word),
    };
    match text.trim() {
        "" => [FailureSign::Empty].into(),
        "0" => [FailureSign::LoneZero].into(),
        text => text.split_whitespace().filter_map(sign).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_answer_is_infinity_only_if_the_input_is_small() {
        assert!(has_infinity(b"3 2", b"1 2000000000"));
        assert!(!has_infinity(b"1000000000 1000000000", b"2000000000"));
        assert!(!has_infinity(b"3 2", b"1000000006"));
    }

    #[test]
    fn an_answer_is_unusual_if_it_has_a_sign_of_failure_that_no_sample_has() {
        let usual = UsualAnswers::of(&[b"3 0\n".to_vec(), b"-2\n".to_vec()]);
        for answer in ["7", "-1", "0 0", "123456789012"] {
            assert!(usual.includes(answer.as_bytes()), "{answer}");
        }
        for answer in [
            "\n",
            "0\n",
            "1 1000000001",
            "inf",
            "None",
            "9223372036854775807",
        ] {
            assert!(!usual.includes(answer.as_bytes()), "{answer}");
        }
    }
}
