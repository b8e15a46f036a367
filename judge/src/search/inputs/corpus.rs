//! The inputs that are worth varying: the stored ones, and those that gave a new kind of answer.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use judge_base::model::{Case, Result};
use judge_input::{Format, Rng, tidied};

use crate::search::oracle::Solved;
use crate::setter::stored_start;

/// Longer inputs are slow to run, and a small change to one rarely matters.
const MAX_INPUT_BYTES: usize = 4096;
const MAX_DISCOVERED: usize = 500;

#[derive(Default)]
pub struct Corpus {
    /// The inputs of stored cases, shortest first.
    pub stored: Vec<Vec<u8>>,
    /// The first input that the search made for each kind of answer.
    discovered: Vec<Vec<u8>>,
    answer_kinds: HashSet<u64>,
}

/// An input that joins the corpus if its kind of answer is new.
pub struct CorpusEntry {
    input: Vec<u8>,
    answer_kind: u64,
}

impl CorpusEntry {
    /// Returns `None` for an input that is too long to vary or has no answer.
    pub fn of(input: &[u8], solved: &Solved) -> Option<Self> {
        if input.len() > MAX_INPUT_BYTES {
            return None;
        }
        Some(Self {
            input: input.to_vec(),
            answer_kind: answer_kind(&solved.start_of_answer()?, input.len()),
        })
    }
}

impl Corpus {
    /// Takes in the cases that are short and fit the format.
    pub fn add_stored(&mut self, cases: &[Case], format: &Format) -> Result<()> {
        for case in cases {
            let text = stored_start(&case.input, false, MAX_INPUT_BYTES as u64 + 1)?;
            let tidy = tidied(&text);
            if text.len() <= MAX_INPUT_BYTES && format.accepts(&tidy) {
                self.stored.push(tidy);
            }
        }
        self.stored.sort_by_key(Vec::len);
        Ok(())
    }

    /// Keeps the input if its kind of answer is new, and there is room.
    pub fn offer(&mut self, entry: CorpusEntry) {
        if self.discovered.len() < MAX_DISCOVERED && self.answer_kinds.insert(entry.answer_kind) {
            self.discovered.push(entry.input);
        }
    }

    /// Picks an input at random. A person chose the stored inputs to show something, so they get
    /// two picks in five however many others there are.
    pub fn pick(&self, rng: &mut Rng) -> Option<&[u8]> {
        let takes_stored =
            self.discovered.is_empty() || (!self.stored.is_empty() && rng.below(5) < 2);
        let inputs = if takes_stored {
            &self.stored
        } else {
            &self.discovered
        };
        inputs.get(rng.below(inputs.len())).map(Vec::as_slice)
    }
}

/// A hash that is equal for answers that look alike: `100` and `120` are of one kind, while `-100`,
/// `1000`, `YES` and `NO` are of four others. The rough number of tokens counts too.
fn answer_kind(answer: &[u8], input_length: usize) -> u64 {
    const TOKENS_HASHED: usize = 4;
    let text = String::from_utf8_lossy(answer);
    let mut hasher = DefaultHasher::new();
    let mut tokens = text.split_whitespace();
    for token in tokens.by_ref().take(TOKENS_HASHED) {
        match token.parse::<f64>() {
            // Small numbers are often codes, such as -1 for "impossible", so each is its own kind.
            Ok(number) if number.abs() < 4.0 => (number.ceil() as i8).hash(&mut hasher),
            Ok(number) => (number < 0.0, number.abs().log2() as u32).hash(&mut hasher),
            Err(_) if token.len() <= 12 => token.get(..2).hash(&mut hasher),
            Err(_) => token.len().ilog2().hash(&mut hasher),
        }
    }
    // The input's length counts too, since a rare answer is worth having from a longer input.
    (tokens.count().checked_ilog2(), input_length.checked_ilog2()).hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::answer_kind;

    #[test]
    fn answers_differ_in_kind_by_words_signs_and_magnitudes() {
        for (one, other, is_alike) in [
            ("YES", "NO", false),
            ("0", "-1", false),
            ("100", "120", true),
            ("100", "-100", false),
            ("100", "1000", false),
            ("1 1 1 1 5", "1 1 1 1 500", true),
            ("1 1 1 1 5", "1 1 1 1 5 5", false),
        ] {
            let kinds = [one, other].map(|answer| answer_kind(answer.as_bytes(), 10));
            assert_eq!(kinds[0] == kinds[1], is_alike, "{one} and {other}");
        }
        assert_ne!(answer_kind(b"NO", 10), answer_kind(b"NO", 100));
    }
}
