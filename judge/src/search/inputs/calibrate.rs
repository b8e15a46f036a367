//! Widening a guessed format as far as the problem's validators allow.
//!
//! A few cases show only small values, and regularities that hold by chance. Many bugs lie beyond
//! both. So each bound and rule of the guess is an `Assumption`, which is put to the validators by
//! showing them inputs that break it. If they accept one, the assumption is *overruled*: a rule is
//! dropped, and a bound is moved. A *size* is a field that counts others, as `n` does in `a[n]`.

use judge_base::model::GuessedFormat;
use judge_engine::{Pool, Validation, Worker};
use judge_input::Assumption::{LowerBound, Rule, UpperBound};
use judge_input::{Assumption, Dictionary, Guess, round_numbers};

use crate::search::ShouldStop;

/// With slow validators, each stage waits for this many times the usual number of inputs.
const SLOW_VALIDATOR_DELAY: u64 = 3;
const MAX_VALUE: i128 = 1_000_000_000_000_000_000;
/// An input that breaks a rule may be refused for another reason, so a few are tried.
const INPUTS_PER_RULE: usize = 3;
/// `Guess::overrule` takes a value with each assumption, and ignores it for a rule.
const NO_VALUE: i128 = 0;

/// Calibration takes time, so it waits until the search has found no easy bug.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Drops rules, widens all values, and raises sizes to a few hundred.
    First,
    /// Raises the sizes further. It comes later, since long inputs are slow to validate.
    LargeSizes,
}

/// A guessed format, and how far its calibration has come.
pub struct Calibration {
    pub guess: Guess,
    pub summary: GuessedFormat,
    next_stage: Option<Stage>,
}

impl Calibration {
    pub fn new(guess: Guess, summary: GuessedFormat) -> Self {
        Self {
            guess,
            summary,
            next_stage: Some(Stage::First),
        }
    }

    /// The next stage, if a search that has made this many inputs has waited long enough for it.
    pub fn due_stage(&self, inputs_made: u64, validation: &Validation) -> Option<Stage> {
        let stage = self.next_stage?;
        let mut due_at = match stage {
            Stage::First => 16,
            Stage::LargeSizes => 48,
        };
        if validation.has_slow_programs() {
            due_at *= SLOW_VALIDATOR_DELAY;
        }
        (validation.has_programs() && inputs_made >= due_at).then_some(stage)
    }

    /// `stored` are valid inputs to start from, and `is_valid` runs the validators on an input.
    pub fn run(
        &mut self,
        stage: Stage,
        pool: &Pool,
        stored: &[Vec<u8>],
        is_valid: impl Fn(&mut Worker, &[u8]) -> bool + Sync,
        should_stop: ShouldStop,
    ) {
        // Rules go first, since a rule that holds by chance may put a bound out of reach.
        let questions: &[_] = match stage {
            Stage::First => &[Question::Rules, Question::Bounds(stage)],
            Stage::LargeSizes => &[Question::Bounds(stage)],
        };
        for &question in questions {
            let guess = &self.guess;
            let rulings = pool.map(
                &guess.written.assumptions,
                |worker, (assumption, current)| {
                    let mut test = AssumptionTest {
                        guess,
                        assumption,
                        stored,
                        is_valid: &mut |input| is_valid(worker, input),
                        should_stop,
                    };
                    Some((assumption.clone(), test.ruling(question, *current)?))
                },
            );
            self.guess.overrule(rulings.into_iter().flatten().collect());
            self.summary.widened |= self.summary.text != self.guess.written.text;
            self.summary.text.clone_from(&self.guess.written.text);
            if let Some(statement) = &mut self.summary.statement {
                statement.guessed = self.guess.guessed_parts();
            }
        }
        self.next_stage = match stage {
            Stage::First => Some(Stage::LargeSizes),
            Stage::LargeSizes => None,
        };
    }
}

#[derive(Clone, Copy)]
enum Question {
    /// May a guessed rule, such as `sorted`, be broken?
    Rules,
    /// How far may a guessed bound be moved?
    Bounds(Stage),
}

/// Puts one assumption to the validators.
struct AssumptionTest<'a> {
    guess: &'a Guess,
    assumption: &'a Assumption,
    stored: &'a [Vec<u8>],
    is_valid: &'a mut dyn FnMut(&[u8]) -> bool,
    should_stop: ShouldStop<'a>,
}

impl AssumptionTest<'_> {
    /// The value with which to overrule the assumption, or `None` if the guess stands.
    fn ruling(&mut self, question: Question, current: i128) -> Option<i128> {
        if (self.should_stop)() {
            return None;
        }
        match question {
            Question::Rules => {
                let is_rule = matches!(self.assumption, Rule(..));
                (is_rule && self.can_break_rule()).then_some(NO_VALUE)
            }
            Question::Bounds(stage) => self.furthest_bound(stage, current),
        }
    }

    fn can_break_rule(&mut self) -> bool {
        const VARIATIONS: u64 = 200;
        const SIZE_LIMIT: i128 = 20;
        let Some(looser) = self.guess.overruled(&[(self.assumption.clone(), NO_VALUE)]) else {
            return false;
        };
        let no_words = Dictionary::default();
        (0..VARIATIONS)
            .zip(self.stored.iter().cycle())
            .filter_map(|(seed, input)| looser.format.vary(input, seed, &no_words, SIZE_LIMIT))
            .filter(|input| !self.guess.format.accepts(input))
            .take(INPUTS_PER_RULE)
            .any(|input| (self.is_valid)(&input))
    }

    fn furthest_bound(&mut self, stage: Stage, current: i128) -> Option<i128> {
        let bounds = self.wider_bounds(stage, current);
        let found = last_accepted(&bounds, |bound| self.can_reach(bound));
        // Round numbers are even, and some problems allow only odd ones: 999 may pass for 1000.
        let is_upper = matches!(self.assumption, UpperBound(_));
        if found.is_none() && stage == Stage::First && is_upper && current > 2 {
            return last_accepted(&bounds, |bound| self.can_reach(bound - 1));
        }
        found
    }

    /// The bounds to try in place of the current one, nearest first.
    fn wider_bounds(&self, stage: Stage, current: i128) -> Vec<i128> {
        let is_size = |name| self.guess.format.is_size(name);
        match (stage, self.assumption) {
            (Stage::First, UpperBound(name)) => {
                let ceiling = if is_size(name) { 300 } else { MAX_VALUE };
                round_numbers_between(current, ceiling)
            }
            (Stage::First, LowerBound(_)) => {
                let magnitudes = round_numbers_between(0, MAX_VALUE);
                let negatives = magnitudes.into_iter().map(|number| -number);
                let bounds = [1, 0].into_iter().chain(negatives);
                bounds.filter(|bound| *bound < current).collect()
            }
            // A size that stopped below 200 in the first stage has already met its limit.
            (Stage::LargeSizes, UpperBound(name)) if is_size(name) && current >= 200 => {
                round_numbers_between(current, 1_000_000)
            }
            _ => Vec::new(),
        }
    }

    /// Whether the validators accept an input in which the assumption's field has this value.
    fn can_reach(&mut self, value: i128) -> bool {
        let mut inputs =
            self.guess
                .inputs_with(self.assumption, value, self.stored, self.should_stop);
        !(self.should_stop)() && inputs.any(|input| (self.is_valid)(&input))
    }
}

/// The round numbers from above `floor` up to `ceiling`.
fn round_numbers_between(floor: i128, ceiling: i128) -> Vec<i128> {
    round_numbers()
        .filter(|number| floor < *number && *number <= ceiling)
        .collect()
}

/// Finds the last accepted value by bisection, given that the accepted ones come first. The first
/// value is tried alone, since it is often refused already.
fn last_accepted(values: &[i128], mut is_accepted: impl FnMut(i128) -> bool) -> Option<i128> {
    let (&first, rest) = values.split_first()?;
    if !is_accepted(first) {
        return None;
    }
    // `partition_point` would try other values, and a validator need not be monotonic.
    let (mut low, mut high) = (0, rest.len());
    while low < high {
        let middle = (low + high) / 2;
        if is_accepted(rest[middle]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Some(values[low])
}

#[cfg(test)]
mod tests {
    use super::*;

    type Validator = fn(&[i128]) -> bool;

    /// The format that is guessed from the sample, after both stages.
    fn calibrated(sample: &str, validator: Validator) -> String {
        let stored = [sample.as_bytes().to_vec()];
        let mut guess = judge_input::infer(&stored, None, &|| false).unwrap();
        let [first, later] = [Stage::First, Stage::LargeSizes].map(Question::Bounds);
        for question in [Question::Rules, first, later] {
            let assumptions = guess.written.assumptions.iter();
            let rulings = assumptions.filter_map(|(assumption, current)| {
                let mut test = AssumptionTest {
                    guess: &guess,
                    assumption,
                    stored: &stored,
                    is_valid: &mut |input| {
                        let words = str::from_utf8(input).unwrap().split_whitespace();
                        validator(&Vec::from_iter(words.map(|word| word.parse().unwrap())))
                    },
                    should_stop: &|| false,
                };
                Some((assumption.clone(), test.ruling(question, *current)?))
            });
            guess.overrule(rulings.collect());
        }
        guess.written.text
    }

    #[test]
    fn a_guess_is_widened_as_far_as_the_validator_allows() {
        const RISING: &str = "9\n1 2 2 4 7 11 12 15 17\n";
        fn is_array(numbers: &[i128]) -> bool {
            numbers[0] <= 10 && numbers.iter().all(|number| (1..=20).contains(number))
        }
        let rows: [(&str, Validator, &str); 7] = [
            ("7\n", |_| false, "x:1..10"),
            ("7\n", |n| (0..=5000).contains(&n[0]), "x:0..5000"),
            ("7\n", |n| n[0].abs() <= 100, "x:-100..100"),
            ("7\n", |n| n[0] % 2 == 1 && n[0] < 1000, "x:1..1000"),
            (
                "3\n5 17 2\n",
                |n| n[0] <= 2000 && n[0] > 0 && n[1..].iter().all(|a| (1..=20).contains(a)),
                "n:1..2000\na[n]:1..20",
            ),
            (RISING, is_array, "n:1..10\na[n]:1..20"),
            (
                RISING,
                |n| is_array(n) && n[1..].is_sorted(),
                "n:1..10\na[n]:1..20 sorted",
            ),
        ];
        let found = rows.map(|(sample, validator, _)| calibrated(sample, validator));
        assert_eq!(found, rows.map(|(_, _, format)| format));
    }
}
