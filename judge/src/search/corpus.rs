//! The inputs worth varying: the stored ones, and those that gave a new kind of answer.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use judge_input::Rng;

/// Longer inputs are slow to run, and a change to one rarely matters.
pub const MAX_BYTES: usize = 4096;
const MAX_FINDS: usize = 500;

/// An input that may be worth varying, and its kind of answer.
pub type Novelty = Option<(Vec<u8>, u64)>;

#[derive(Default)]
pub struct Corpus {
    pub stored: Vec<Vec<u8>>,
    finds: Vec<Vec<u8>>,
    kinds: HashSet<u64>,
}

impl Corpus {
    pub fn offer(&mut self, novelty: Novelty) {
        if let Some((input, kind)) = novelty
            && self.finds.len() < MAX_FINDS
            && self.kinds.insert(kind)
        {
            self.finds.push(input);
        }
    }

    /// A person chose the stored inputs to show something, so they keep a share however many finds there are.
    pub fn pick(&self, rng: &mut Rng) -> Option<&[u8]> {
        let takes_stored = self.finds.is_empty() || !self.stored.is_empty() && rng.below(5) < 2;
        let inputs = if takes_stored {
            &self.stored
        } else {
            &self.finds
        };
        inputs.get(rng.below(inputs.len())).map(Vec::as_slice)
    }
}

/// Answers are of one kind if they have the same words, and numbers of the same signs and magnitudes.
pub fn kind_of_answer(answer: &[u8], input_length: usize) -> u64 {
    const LOOKED_AT: usize = 4;
    let text = String::from_utf8_lossy(answer);
    let mut hasher = DefaultHasher::new();
    let mut tokens = text.split_whitespace();
    for token in tokens.by_ref().take(LOOKED_AT) {
        match token.parse::<f64>() {
            Ok(number) if number.abs() < 4.0 => (number.ceil() as i8).hash(&mut hasher),
            Ok(number) => (number < 0.0, number.abs().log2() as u32).hash(&mut hasher),
            Err(_) if token.len() <= 12 => token.get(..2).hash(&mut hasher),
            Err(_) => token.len().ilog2().hash(&mut hasher),
        }
    }
    // A rare answer is worth having again from a longer input.
    (tokens.count().checked_ilog2(), input_length.checked_ilog2()).hash(&mut hasher);
    hasher.finish()
}
