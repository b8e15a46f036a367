//! All that a valid input holds, in the form that the shrinker edits.

use super::Format;
use super::syntax::{Edge, Kind};

/// Counts are not stored: they follow from the values, as they do in the input.
#[derive(Clone)]
pub struct Record {
    /// By slot: each value of that field, in the order read.
    pub values: Vec<Vec<i128>>,
    /// By slot: the characters of that field's strings, end to end.
    pub letters: Vec<Vec<u8>>,
    pub branches: Vec<usize>,
    pub edges: Vec<Edge>,
    /// For outermost repeats: the line on which each round starts, and the one after the last.
    pub round_lines: Vec<usize>,
}

impl Record {
    pub fn new(format: &Format) -> Record {
        Record {
            values: vec![Vec::new(); format.fields.len()],
            letters: vec![Vec::new(); format.fields.len()],
            branches: Vec::new(),
            edges: Vec::new(),
            round_lines: Vec::new(),
        }
    }

    /// Less data is simpler; then values nearer zero, earlier fields first; then earlier letters.
    /// This order has no endless descent, which is why shrinking ends.
    pub fn is_simpler_than(&self, other: &Record, format: &Format) -> bool {
        let by_size = self.size().cmp(&other.size());
        by_size
            .then_with(|| self.distances().cmp(other.distances()))
            .then_with(|| self.letter_ranks(format).cmp(other.letter_ranks(format)))
            .is_lt()
    }

    fn size(&self) -> usize {
        let values: usize = self.values.iter().map(Vec::len).sum();
        let letters: usize = self.letters.iter().map(Vec::len).sum();
        values + letters + self.edges.len()
    }

    fn distances(&self) -> impl Iterator<Item = (i128, bool)> {
        self.values
            .iter()
            .flatten()
            .map(|&value| (value.abs(), value < 0))
    }

    fn letter_ranks(&self, format: &Format) -> impl Iterator<Item = Option<usize>> {
        format
            .fields
            .iter()
            .zip(&self.letters)
            .flat_map(|(field, letters)| {
                letters.iter().map(|letter| match &field.kind {
                    Kind::Text(alphabet) => {
                        alphabet.letters.iter().position(|known| known == letter)
                    }
                    _ => None,
                })
            })
    }
}
