//! The contents of a valid input, in the form that `rewrite` edits.
//!
//! A *slot* is a field's position in `Format::fields`, and a *round* is one pass through a repeat.

use crate::syntax::{Edge, FieldKind, Format};

/// The values of an input, grouped by field. Walking the format puts them back in order, since the
/// counts of its loops follow from the values, as they do in the input.
#[derive(Clone)]
pub struct ParsedInput {
    /// By slot: every value of that field, in the order read. An *occurrence* is a position here.
    pub values: Vec<Vec<i128>>,
    /// By slot: the characters of that field's strings, end to end. A string's value is its length,
    /// so `ab` and `c` are stored as the values 2 and 1, and the letters `abc`.
    pub letters: Vec<Vec<u8>>,
    /// The branch that each `either` took, in the order read.
    pub branches: Vec<usize>,
    /// The edges of all graphs, end to end.
    pub edges: Vec<Edge>,
    /// For a top-level repeat: the line on which each round starts, and the line after the last.
    /// Several repeats would follow each other unmarked, so `TestCases` reads this only if the
    /// format has just one.
    pub round_lines: Vec<usize>,
}

impl ParsedInput {
    pub fn new(format: &Format) -> ParsedInput {
        ParsedInput {
            values: vec![Vec::new(); format.fields.len()],
            letters: vec![Vec::new(); format.fields.len()],
            branches: Vec::new(),
            edges: Vec::new(),
            round_lines: Vec::new(),
        }
    }

    /// Less data is simpler; then values nearer zero, earlier fields first; then earlier letters.
    /// No input can get simpler for ever, which is why shrinking ends.
    pub fn is_simpler_than(&self, other: &ParsedInput, format: &Format) -> bool {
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

    /// Each value as a key by which 0 < 1 < -1 < 2 < -2.
    fn distances(&self) -> impl Iterator<Item = (i128, bool)> {
        let values = self.values.iter().flatten();
        values.map(|&value| (value.abs(), value < 0))
    }

    fn letter_ranks(&self, format: &Format) -> impl Iterator<Item = Option<usize>> {
        let by_field = format.fields.iter().zip(&self.letters);
        by_field.flat_map(|(field, letters)| {
            letters.iter().map(|letter| match &field.kind {
                FieldKind::Text(alphabet) => alphabet.rank(*letter),
                _ => None,
            })
        })
    }
}
