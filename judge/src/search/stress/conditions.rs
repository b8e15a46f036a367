//! Finds what a failure needs beyond what the samples have in common, and the least value at which
//! it shows. The input is then shrunk within that, so that shrinking adds no assumption of its own.

use std::time::Instant;

use judge_base::model::Verdict;
use judge_compile::Built;
use judge_input::{Assumption, Dimension, Format, Guess, Reach};

use crate::search::Search;
use crate::search::oracle::Counterexample;
use crate::search::shrink::failure_like;

/// Shrinking finds the least of smaller numbers by itself.
const LEAST_BISECTED: i128 = 20;

/// Moves `found` as near to the samples as it still fails. Returns the format to shrink it within.
pub fn bring_near_samples(
    search: &Search,
    suspect: &Built,
    found: &mut Counterexample,
    guess: &Guess,
    deadline: Instant,
) -> Format {
    let mut narrower = Narrower {
        search,
        suspect,
        found,
        deadline,
    };
    // Each try that still timed out would take the whole time limit.
    if narrower.found.result.verdict == Verdict::TimeLimit {
        return guess.just_wide_enough_for(&narrower.found.input).format;
    }
    let mut guess = guess.clone();
    for assumption in guess.broken_by(&narrower.found.input) {
        if let Some(stricter) = guess.with_reach_for(&[assumption], Reach::Samples)
            && narrower.still_fails_within(&stricter.format, &guess.format)
        {
            guess = stricter;
        }
    }
    let is_upper_bound = |it: &Assumption| matches!(it, Assumption::UpperBound(_));
    let broken = guess.broken_by(&narrower.found.input);
    let mut format = guess.just_wide_enough_for(&narrower.found.input).format;
    if broken.iter().any(is_upper_bound) {
        for dimension in [Dimension::Values, Dimension::Sizes] {
            format = narrower.least_cap(format, dimension);
        }
    }
    format
}

struct Narrower<'a> {
    search: &'a Search<'a>,
    suspect: &'a Built,
    found: &'a mut Counterexample,
    deadline: Instant,
}

impl Narrower<'_> {
    /// Brings the input within the narrower format, and keeps it if it fails as before.
    fn still_fails_within(&mut self, narrower: &Format, wider: &Format) -> bool {
        if Instant::now() > self.deadline {
            return false;
        }
        let Some(input) = narrower.fitted(wider, &self.found.input) else {
            return false;
        };
        if input == self.found.input {
            return true;
        }
        let fails = |worker: &mut _, input: &Vec<u8>| {
            failure_like(self.search, worker, self.suspect, self.found, input)
        };
        let Some((_, failure)) = self.search.pool.find(&[input], fails) else {
            return false;
        };
        *self.found = failure;
        true
    }

    /// Bisects for the lowest limit on all values, or on all sizes, under which the input fails.
    fn least_cap(&mut self, format: Format, dimension: Dimension) -> Format {
        let mut spans = format.extent_of(&self.found.input).spans;
        spans.retain(|span| span.is_size == (dimension == Dimension::Sizes));
        let magnitudes = spans.iter().map(|span| span.most.max(-span.least));
        let (mut passes, mut fails) = (0, magnitudes.max().unwrap_or(0));
        if fails < LEAST_BISECTED {
            return format;
        }
        while passes + 1 < fails {
            let middle = passes.midpoint(fails);
            if self.still_fails_within(&format.capped(dimension, middle), &format) {
                fails = middle;
            } else {
                passes = middle;
            }
        }
        format.capped(dimension, fails)
    }
}
