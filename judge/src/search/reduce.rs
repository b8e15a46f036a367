//! Shrinking an input whose structure is unknown. Only a validator can vouch for the results, so
//! the caller's test must include one.

use std::ops::ControlFlow;

use judge_input::Tester;

type Lines = Vec<Vec<String>>;

/// Only this many earlier numbers are tried as the count of what is removed.
const COUNTS_TRIED: usize = 4;

struct Reducer<'a> {
    best: Lines,
    tester: &'a mut dyn Tester,
}

fn text(lines: &Lines) -> Vec<u8> {
    lines
        .iter()
        .flat_map(|line| (line.join(" ") + "\n").into_bytes())
        .collect()
}

pub fn reduce(input: &[u8], tester: &mut dyn Tester) -> Vec<u8> {
    let words = |line: &str| line.split(' ').map(str::to_owned).collect();
    let Ok(best) = str::from_utf8(input).map(|text| text.lines().map(words).collect()) else {
        return input.to_vec();
    };
    let mut reducer = Reducer { best, tester };
    loop {
        let before = reducer.best.clone();
        if reducer.round().is_break() || reducer.best == before {
            return text(&reducer.best);
        }
    }
}

fn with_word(lines: &Lines, line: usize, word: usize, new: impl ToString) -> Lines {
    let mut changed = lines.clone();
    changed[line][word] = new.to_string();
    changed
}

/// The whole, then halves, quarters and so on.
fn chunks(length: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let sizes = std::iter::successors(Some(length), |size| (*size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| {
        (0..length)
            .step_by(size.max(1))
            .rev()
            .map(move |start| start..(start + size).min(length))
    })
}

impl Reducer<'_> {
    fn round(&mut self) -> ControlFlow<()> {
        for range in chunks(self.best.len()) {
            if range.end <= self.best.len() {
                let mut candidate = self.best.clone();
                candidate.drain(range.clone());
                self.offer_with_counts(candidate, (range.start, 0), range.len())?;
            }
        }
        for line in 0..self.best.len() {
            for range in chunks(self.best[line].len()) {
                if range.end <= self.best[line].len() {
                    let mut candidate = self.best.clone();
                    candidate[line].drain(range.clone());
                    self.offer_with_counts(candidate, (line, range.start), range.len())?;
                }
            }
            for word in 0..self.best[line].len() {
                self.simplify(line, word)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Keeps the first that fails.
    fn offer(&mut self, candidates: Vec<Lines>) -> ControlFlow<()> {
        for some in candidates.chunks(self.tester.width()) {
            if let Some(failing) = self
                .tester
                .first_failing(&Vec::from_iter(some.iter().map(text)))?
            {
                self.best.clone_from(&some[failing]);
                break;
            }
        }
        ControlFlow::Continue(())
    }

    /// Offers the candidate with one of the first numbers lowered by `removed`, then as it is.
    fn offer_with_counts(
        &mut self,
        candidate: Lines,
        before: (usize, usize),
        removed: usize,
    ) -> ControlFlow<()> {
        let places = (0..candidate.len())
            .flat_map(|line| (0..candidate[line].len()).map(move |word| (line, word)));
        let counts = places
            .take_while(|place| *place < before)
            .filter_map(|(line, word)| {
                Some((
                    line,
                    word,
                    candidate[line][word]
                        .parse::<usize>()
                        .ok()?
                        .checked_sub(removed)?,
                ))
            });
        let recounted = counts
            .take(COUNTS_TRIED)
            .map(|(line, word, lowered)| with_word(&candidate, line, word, lowered));
        let mut candidates: Vec<_> = recounted.collect();
        candidates.push(candidate);
        self.offer(candidates)
    }

    fn simplify(&mut self, line: usize, word: usize) -> ControlFlow<()> {
        let Ok(value) = self.best[line][word].parse::<i128>() else {
            return ControlFlow::Continue(());
        };
        let mut simpler = vec![0, value.signum(), value / 2, value - value.signum()];
        simpler.retain(|simpler| *simpler != value);
        simpler.dedup();
        self.offer(
            simpler
                .into_iter()
                .map(|simpler| with_word(&self.best, line, word, simpler))
                .collect(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_shrinks_together_with_its_count() {
        let mut still_fails = |input: &[u8]| {
            let numbers: Vec<i64> = str::from_utf8(input)
                .unwrap()
                .split_whitespace()
                .map(|n| n.parse().unwrap())
                .collect();
            let is_valid = input.iter().filter(|byte| **byte == b'\n').count() == 2
                && numbers.first() == Some(&(numbers.len() as i64 - 1));
            ControlFlow::Continue(is_valid && numbers[1..].iter().any(|value| *value < -4))
        };
        assert_eq!(reduce(b"5\n3 8 -70 2 1\n", &mut still_fails), b"1\n-5\n");
    }
}
