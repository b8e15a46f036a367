//! Asks the problem's validators how far a guessed format really goes.
//!
//! Cases show small values and chance regularities, and many bugs lie beyond both.

use super::Search;
use judge_engine::Worker;
use judge_input::{Dictionary, Doubt, Format, Guess, Shape, round_numbers};

/// From which input on the format is widened, and to what sizes. Cheap bugs need no such wait, and
/// long inputs are slow to validate.
const STAGES: [(u64, i128); 2] = [(16, 300), (48, 1_000_000)];
/// Slow validators are asked this many times later.
const SLOW_DELAY: u64 = 3;
const LARGEST_VALUE: i128 = 1_000_000_000_000_000_000;
/// Inputs that break a rule may be refused for another reason, so a few are tried.
const TRIES_PER_RULE: usize = 3;

type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

/// The round numbers from above `floor` up to `ceiling`.
fn limits_between(floor: i128, ceiling: i128) -> Vec<i128> {
    round_numbers()
        .filter(|number| floor < *number && *number <= ceiling)
        .collect()
}

impl Search<'_> {
    /// Does the next stage, if the search has come far enough for it.
    pub(super) fn calibrate(&mut self, index: u64, stop: Stop) {
        let delay = if self.inputs.validation.has_slow_programs() {
            SLOW_DELAY
        } else {
            1
        };
        let Some(&(_, most_items)) = STAGES
            .get(self.inputs.calibrations)
            .filter(|(from, _)| index >= from * delay)
        else {
            return;
        };
        self.inputs.calibrations += 1;
        let is_first = self.inputs.calibrations == 1;
        if self.inputs.guess.is_none() || !self.inputs.validation.has_programs() {
            return;
        }
        (self.progress)("asking the validators how far the format goes");
        if is_first {
            self.overrule(
                |this, worker, guess, doubt, _| {
                    matches!(doubt, Doubt::Rule(..))
                        .then(|| this.is_breakable(worker, guess, doubt))?
                        .then_some(0)
                },
                stop,
            );
        }
        let furthest =
            |this: &Self, worker: &mut Worker, guess: &Guess, doubt: &Doubt, now: i128| {
                let values = match doubt {
                    Doubt::UpperBound(name) if guess.format.is_size(name) => {
                        limits_between(now, most_items)
                            .into_iter()
                            .filter(|_| is_first || now >= 200)
                            .collect()
                    }
                    Doubt::UpperBound(_) if is_first => limits_between(now, LARGEST_VALUE),
                    Doubt::LowerBound(_) if is_first => {
                        let negative = limits_between((-now).max(0), LARGEST_VALUE)
                            .into_iter()
                            .map(|number| -number);
                        [1, 0]
                            .into_iter()
                            .filter(|low| *low < now)
                            .chain(negative)
                            .collect()
                    }
                    _ => Vec::new(),
                };
                let is_reachable = |worker: &mut Worker, value| {
                    !stop() && this.is_reachable(worker, guess, doubt, value, stop)
                };
                let found = last_accepted(&values, |value| is_reachable(worker, value));
                // Round numbers are even, and some problems want odd ones.
                let may_be_odd =
                    found.is_none() && is_first && now > 2 && matches!(doubt, Doubt::UpperBound(_));
                if may_be_odd {
                    last_accepted(&values, |value| is_reachable(worker, value - 1))
                } else {
                    found
                }
            };
        self.overrule(furthest, stop);
    }

    fn overrule(
        &mut self,
        ruling: impl Fn(&Self, &mut Worker, &Guess, &Doubt, i128) -> Option<i128> + Sync,
        stop: Stop,
    ) {
        let Some((guess, _)) = &self.inputs.guess else {
            return;
        };
        let rulings = self.pool.map(&guess.doubts, |worker, (doubt, now)| {
            if stop() {
                None
            } else {
                Some((doubt.clone(), ruling(self, worker, guess, doubt, *now)?))
            }
        });
        if let Some((guess, shown)) = &mut self.inputs.guess {
            guess.overrule(rulings.into_iter().flatten().collect());
            shown.widened |= shown.text != guess.text;
            shown.text.clone_from(&guess.text);
            self.inputs.validation.format = Some(guess.format.clone());
        }
    }

    /// A validator that cannot cope with an input has not accepted it.
    fn is_accepted(&self, worker: &mut Worker, input: &[u8]) -> bool {
        let complaint = self.inputs.candidate(input).and_then(|candidate| {
            self.inputs
                .validation
                .by_programs(worker, &candidate.case, true)
        });
        matches!(complaint, Ok(None))
    }

    fn is_breakable(&self, worker: &mut Worker, guess: &Guess, rule: &Doubt) -> bool {
        let Some(looser) = guess.overruled(&[(rule.clone(), 0)]) else {
            return false;
        };
        let stored = self.inputs.corpus.stored.iter().cycle().zip(0..200);
        let varied =
            stored.filter_map(|(input, seed)| looser.vary(input, seed, &Dictionary::default(), 20));
        varied
            .filter(|input| !guess.format.accepts(input))
            .take(TRIES_PER_RULE)
            .any(|input| self.is_accepted(worker, &input))
    }

    /// Tries a stored case with this value in it, and then a fresh input.
    fn is_reachable(
        &self,
        worker: &mut Worker,
        guess: &Guess,
        bound: &Doubt,
        value: i128,
        stop: Stop,
    ) -> bool {
        let (Doubt::LowerBound(name) | Doubt::UpperBound(name) | Doubt::Rule(name, _)) = bound;
        let Some(wider) = guess.overruled(&[(bound.clone(), value)]) else {
            return false;
        };
        let changed = self
            .inputs
            .corpus
            .stored
            .iter()
            .take(4)
            .find_map(|input| wider.with_value(input, name, value));
        if let Some(input) = &changed {
            let is_accepted = self.is_accepted(worker, input);
            if is_accepted || !guess.format.is_size(name) {
                return is_accepted;
            }
        }
        let fresh = pinned(guess, name, value).and_then(|format| {
            format
                .generate_until(1, Shape::Sized(value.clamp(5, 1 << 20) as u32), stop)
                .ok()
        });
        fresh.is_some_and(|input| self.is_accepted(worker, &input))
    }
}

/// The format in which the name has only this value, and the other sizes have room to follow it.
fn pinned(guess: &Guess, name: &str, value: i128) -> Option<Format> {
    let ruling = |(doubt, now): &(Doubt, i128)| match doubt {
        Doubt::LowerBound(own) | Doubt::UpperBound(own) if own == name => {
            Some((doubt.clone(), value))
        }
        Doubt::UpperBound(other)
            if guess.format.counts_edges()
                && guess.format.is_size(other)
                && guess.format.is_size(name) =>
        {
            Some((doubt.clone(), value.max(*now)))
        }
        _ => None,
    };
    guess.overruled(&Vec::from_iter(guess.doubts.iter().filter_map(ruling)))
}

/// The last value of those that are accepted, which come first. The first is often refused already.
fn last_accepted(values: &[i128], mut is_accepted: impl FnMut(i128) -> bool) -> Option<i128> {
    let (&first, rest) = values.split_first()?;
    if !is_accepted(first) {
        return None;
    }
    let (mut low, mut high) = (0, rest.len());
    while low < high {
        let middle = (low + high) / 2;
        if is_accepted(rest[middle]) {
            low = middle + 1
        } else {
            high = middle
        }
    }
    Some(values[low])
}
