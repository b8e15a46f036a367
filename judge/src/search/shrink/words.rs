//! Shrinking an input that has no known format, by removing lines and words and lowering numbers.
//!
//! Most of the inputs that this proposes are invalid, so the tester must run a validator on them.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use judge_input::Tester;

/// An input as lines of words.
type Words = Vec<Vec<String>>;

/// Only this many of the numbers before a removed stretch are tried as its count.
const COUNTS_TRIED: usize = 4;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Position {
    line: usize,
    word: usize,
}

/// Returns the smallest failing input that it reaches.
pub fn shrink(input: &[u8], tester: &mut dyn Tester) -> Vec<u8> {
    let Ok(text) = str::from_utf8(input) else {
        return input.to_vec();
    };
    let split = |line: &str| line.split(' ').map(str::to_owned).collect();
    let best = text.lines().map(split).collect();
    let mut shrinker = WordShrinker { best, tester };
    loop {
        let before = shrinker.best.clone();
        if shrinker.try_every_edit().is_break() || shrinker.best == before {
            return joined(&shrinker.best);
        }
    }
}

/// Its methods return `Break` once the tester has asked to stop.
struct WordShrinker<'a> {
    best: Words,
    tester: &'a mut dyn Tester,
}

impl WordShrinker<'_> {
    fn try_every_edit(&mut self) -> ControlFlow<()> {
        // An edit that is kept shortens the input, so a later stretch may no longer exist.
        for lines in stretches(self.best.len()) {
            if lines.end <= self.best.len() {
                let mut shorter = self.best.clone();
                shorter.drain(lines.clone());
                let line = lines.start;
                self.try_removal(shorter, Position { line, word: 0 }, lines.len())?;
            }
        }
        for line in 0..self.best.len() {
            for words in stretches(self.best[line].len()) {
                if words.end <= self.best[line].len() {
                    let mut shorter = self.best.clone();
                    shorter[line].drain(words.clone());
                    let word = words.start;
                    self.try_removal(shorter, Position { line, word }, words.len())?;
                }
            }
            for word in 0..self.best[line].len() {
                self.try_simpler_numbers(Position { line, word })?;
            }
        }
        Continue(())
    }

    /// `shorter` lacks `removed` items from `gap` on, and an earlier number may be their count. So
    /// when `3 5 6 7` loses its 7, this tries `2 5 6`, `3 4 6`, `3 5 5` and then `3 5 6`.
    fn try_removal(&mut self, shorter: Words, gap: Position, removed: usize) -> ControlFlow<()> {
        let lower_count = |at: Position| {
            let count: usize = shorter[at.line][at.word].parse().ok()?;
            Some(with_word(&shorter, at, count.checked_sub(removed)?))
        };
        let mut candidates: Vec<_> = (0..shorter.len())
            .flat_map(|line| (0..shorter[line].len()).map(move |word| Position { line, word }))
            .take_while(|at| *at < gap)
            .filter_map(lower_count)
            .take(COUNTS_TRIED)
            .collect();
        candidates.push(shorter);
        self.keep_first_failing(candidates)
    }

    fn try_simpler_numbers(&mut self, at: Position) -> ControlFlow<()> {
        let Ok(value) = self.best[at.line][at.word].parse::<i128>() else {
            return Continue(());
        };
        let mut simpler = vec![0, value.signum(), value / 2, value - value.signum()];
        simpler.retain(|number| *number != value);
        simpler.dedup();
        let candidates = simpler.iter().map(|new| with_word(&self.best, at, new));
        self.keep_first_failing(candidates.collect())
    }

    fn keep_first_failing(&mut self, candidates: Vec<Words>) -> ControlFlow<()> {
        for chunk in candidates.chunks(self.tester.width()) {
            let inputs: Vec<_> = chunk.iter().map(joined).collect();
            if let Some(failing) = self.tester.first_failing(&inputs)? {
                self.best.clone_from(&chunk[failing]);
                break;
            }
        }
        Continue(())
    }
}

fn joined(words: &Words) -> Vec<u8> {
    let lines = words.iter().map(|line| line.join(" ") + "\n");
    lines.collect::<String>().into_bytes()
}

fn with_word(words: &Words, at: Position, new: impl ToString) -> Words {
    let mut changed = words.clone();
    changed[at.line][at.word] = new.to_string();
    changed
}

/// The whole of `0..length`, then its halves, its quarters and so on, each from last to first.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length), |size| (*size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| {
        let starts = (0..length).step_by(size.max(1)).rev();
        starts.map(move |start| start..(start + size).min(length))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_removed_together_with_their_count() {
        for (input, shrunk) in [
            ("5\n3 8 -70 2 1\n", "1\n-5\n"),
            ("3\n8\n-70\n2\n", "1\n-5\n"),
        ] {
            let mut still_fails = |input: &[u8]| {
                let text = str::from_utf8(input).unwrap();
                let words = text.split_whitespace();
                let numbers: Vec<i64> = words.map(|word| word.parse().unwrap()).collect();
                let is_valid = !text.lines().any(str::is_empty)
                    && numbers.first() == Some(&(numbers.len() as i64 - 1));
                Continue(is_valid && numbers[1..].iter().any(|value| *value < -4))
            };
            assert_eq!(
                shrink(input.as_bytes(), &mut still_fails),
                shrunk.as_bytes()
            );
        }
    }
}
