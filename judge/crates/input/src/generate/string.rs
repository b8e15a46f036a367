//! Draws the letters of strings. A string's length is its value, and is chosen as any other is.

use super::FormatGenerator;
use super::conflict::{Checked, Conflict};
use super::hard::{LoopPosition, ValueList};
use crate::expr::{Interval, multiply};
use crate::random::Distribution;
use crate::support::{StringSet, separate_letters};
use crate::syntax::{Alphabet, Array, Field, FieldKind, Node};

/// At most this many strings, each shorter than this, are kept for later strings to repeat.
const REMEMBERED: usize = 256;

impl<'a> FormatGenerator<'a> {
    /// Writes the `earlier` string again, or else a new one of this length.
    pub(super) fn write_string(
        &mut self,
        field: &'a Field,
        alphabet: &Alphabet,
        length: i128,
        earlier: Option<Vec<u8>>,
    ) {
        let mut text = earlier.unwrap_or_else(|| self.string(field, alphabet, length));
        separate_letters(alphabet, &mut text);
        self.out.text(&text);
        if self.strings.len() < REMEMBERED && text.len() < REMEMBERED {
            self.strings.push(text);
        }
    }

    /// An earlier string for this field to repeat, like a name that is used again.
    pub(super) fn earlier_string(&mut self, field: &Field, lengths: Interval) -> Option<Vec<u8>> {
        let FieldKind::Text(alphabet) = &field.kind else {
            return None;
        };
        let is_free = field.quotas.is_empty() && !field.is_referenced;
        if self.strings.is_empty() || !is_free || !self.draws_repeat(field) {
            return None;
        }
        let text = &self.strings[self.rng.below(self.strings.len())];
        let fits = lengths.holds(text.len() as i128)
            && text.iter().all(|&letter| alphabet.contains(letter));
        fits.then(|| text.clone())
    }

    /// Draws the letters of one string as the plan says.
    pub(super) fn string(
        &mut self,
        field: &'a Field,
        alphabet: &Alphabet,
        length: i128,
    ) -> Vec<u8> {
        let distribution = self.plan.styles[field.slot].letter.loosened(self.retries);
        self.string_from(field, alphabet, length, distribution)
    }

    fn string_from(
        &mut self,
        field: &'a Field,
        alphabet: &Alphabet,
        length: i128,
        distribution: Distribution,
    ) -> Vec<u8> {
        self.lookahead.steps += length as u64 / 4;
        let ranks = alphabet.ranks();
        if let Some(text) = self.letters_in_sequence(field, alphabet, length) {
            return text;
        }
        if field.quotas.is_empty() {
            let mut rank = 0;
            let letter = |position| {
                if position == 0 || !self.draws_repeat(field) {
                    rank = distribution.draw(ranks, &mut self.rng);
                }
                alphabet.letters[rank as usize]
            };
            return (0..length as usize).map(letter).collect();
        }
        let per_round = multiply(self.values_per_round(field), length);
        let letter = |_| {
            let allowed = self.within_quotas(field, ranks, per_round);
            let rank = distribution.draw(allowed, &mut self.rng);
            self.count_towards_quotas(field, rank);
            alphabet.letters[rank as usize]
        };
        (0..length).map(letter).collect()
    }

    /// A string whose letters follow the field's sequence, if it has one.
    fn letters_in_sequence(
        &self,
        field: &Field,
        alphabet: &Alphabet,
        length: i128,
    ) -> Option<Vec<u8>> {
        let sequence = self.plan.styles[field.slot].letter_sequence?;
        if self.retries > 0 || !field.quotas.is_empty() {
            return None;
        }
        let ranks = alphabet.ranks();
        let start = sequence.start_of_string(self.round.position, length);
        let list = &mut ValueList::default();
        let letter = |position| {
            let round = LoopPosition {
                position,
                count: length,
            };
            Some(alphabet.letters[sequence.value(ranks, round, list)? as usize])
        };
        (start..start + length).map(letter).collect()
    }

    /// Draws all strings before writing any. A repeat in a distinct array is drawn once more, and
    /// then replaced by the shortest unused string.
    pub(super) fn reordered_strings(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        alphabet: &Alphabet,
        count: i128,
        rest: &'a [Node],
    ) -> Checked<'a> {
        let lengths = self.lookahead.values(field)?;
        let mut spares = shortest_first(alphabet, lengths);
        let mut seen = StringSet::default();
        let mut strings = Vec::new();
        self.elements(field, array, count, rest, |this| {
            let spent_before = this.spent;
            let length = this.choose(field, lengths, &[])?;
            let mut text = this.string(field, alphabet, length);
            let mut is_new = !array.distinct || seen.add(&text).is_ok();
            if !is_new {
                text = this.string_from(field, alphabet, length, Distribution::Uniform);
                is_new = seen.add(&text).is_ok();
            }
            if !is_new {
                // Random draws could take for ever once most strings are used.
                text = spares
                    .find(|spare| seen.add(spare).is_ok())
                    .ok_or(Conflict::TooFewValues(field))?;
                this.spent = spent_before;
                let length = Interval::point(text.len() as i128);
                this.lookahead.assume(field, length, &mut this.spent)?;
            }
            strings.push(text);
            Ok(())
        })?;
        if let Some(order) = array.order {
            order.sort(&mut strings);
        }
        for text in strings {
            self.out.text(&text);
            self.end_element(array);
        }
        Ok(())
    }
}

/// Every string of the given lengths, made lazily.
fn shortest_first(alphabet: &Alphabet, lengths: Interval) -> impl Iterator<Item = Vec<u8>> {
    let base = alphabet.letters.len() as u64;
    (lengths.low..=lengths.high).flat_map(move |length| {
        let count = base.saturating_pow(length.min(64) as u32);
        (0..count).map(move |mut number| {
            let mut text = vec![0; length as usize];
            for letter in text.iter_mut().rev() {
                *letter = alphabet.letters[(number % base) as usize];
                number /= base;
            }
            text
        })
    })
}
