//! Generates one declaration: a value or an array of them.
//!
//! Each method is given the `rest` of the nodes in its block, so that it chooses no value that
//! makes them impossible. A *quota* is a rule such as `exactly 1 "S"`, and a *round* of an array is
//! one element.

use super::FormatGenerator;
use super::choose::has_consequences;
use super::conflict::{Checked, Conflict};
use super::hard::{Round, ValueList, make_distinct};
use crate::expr::{Elements, Interval, multiply};
use crate::random::Distribution;
use crate::support::{StringSet, separate_letters};
use crate::syntax::{Alphabet, Array, Field, FieldKind, Node, SortOrder};

/// At most this many strings, each shorter than this, are kept for later strings to repeat.
const REMEMBERED: usize = 256;
/// A longer array is sorted only if the format demands it, since sorting keeps it in memory.
const MAX_OPTIONALLY_SORTED: i128 = 1 << 22;

impl<'a> FormatGenerator<'a> {
    pub(super) fn field(&mut self, field: &'a Field, rest: &'a [Node]) -> Checked<'a> {
        let Some(array) = &field.array else {
            self.write_value(field, rest)?;
            if field.joins_next {
                self.out.glue();
            }
            if self.format.counts_per_string(field) {
                self.check_quotas(&field.quotas)?;
            }
            return Ok(());
        };
        let values = self.array(field, array, rest)?;
        if field.is_indexed {
            let range = Interval::around(values.iter().copied());
            self.lookahead.ranges[field.slot] = range.unwrap_or(field.range);
            let elements = Elements::new(self.first_position(&array.header), values);
            let ranges = &mut self.lookahead.ranges;
            ranges.set_elements(field.slot, Some(elements));
        }
        self.check_quotas(&array.header.quotas)
    }

    /// Writes an array, and returns its elements. They may be left out unless an expression looks
    /// into the array, as `a[i]` does.
    fn array(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        rest: &'a [Node],
    ) -> Checked<'a, Vec<i128>> {
        let count = self.lookahead.count(&array.header.count)?.low;
        let mut values = Vec::new();
        if count == 0 {
            return Ok(values);
        }
        if array.unequal_neighbours {
            values = self.unequal_elements(field, array, count, rest)?;
        } else if let FieldKind::Text(alphabet) = &field.kind
            && array.is_distinct_or_sorted()
        {
            self.reordered_strings(field, array, alphabet, count, rest)?;
        } else if array.is_distinct_or_sorted()
            || self.optional_order(field, array, count).is_some()
        {
            values = self.reordered_values(field, array, count, rest)?;
        } else {
            self.elements(field, array, count, rest, |this| {
                let value = this.write_value(field, &array.conditions)?;
                this.block(&array.conditions)?;
                this.end_element(array);
                if field.is_indexed {
                    values.push(value);
                }
                Ok(())
            })?;
        }
        Ok(values)
    }

    fn write_value(&mut self, field: &'a Field, rest: &'a [Node]) -> Checked<'a, i128> {
        let mut range = self.lookahead.values(field)?;
        let earlier = self.earlier_string(field, range);
        if let Some(text) = &earlier {
            range = Interval::point(text.len() as i128);
        }
        let value = self.choose(field, range, rest)?;
        let start = self.out.checkpoint();
        match &field.kind {
            FieldKind::Text(alphabet) => {
                let mut text = earlier.unwrap_or_else(|| {
                    self.string(field, alphabet, value, self.letter_distribution(field))
                });
                separate_letters(alphabet, &mut text);
                self.out.text(&text);
                if self.strings.len() < REMEMBERED && text.len() < REMEMBERED {
                    self.strings.push(text);
                }
            }
            kind => self.out.value(kind, value),
        }
        if field.is_key {
            self.key_values.note(field.slot, self.out.last_value(start));
        }
        Ok(value)
    }

    /// An earlier string for this field to repeat, like a name that is used again.
    fn earlier_string(&mut self, field: &Field, lengths: Interval) -> Option<Vec<u8>> {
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

    pub(super) fn letter_distribution(&self, field: &Field) -> Distribution {
        self.plan.styles[field.slot].letter.loosened(self.retries)
    }

    /// Draws the letters of one string.
    pub(super) fn string(
        &mut self,
        field: &'a Field,
        alphabet: &Alphabet,
        length: i128,
        distribution: Distribution,
    ) -> Vec<u8> {
        self.lookahead.steps += length as u64 / 4;
        let letters = alphabet.ranks();
        if let Some(text) = self.letters_in_sequence(field, alphabet, length) {
            return text;
        }
        if field.quotas.is_empty() {
            let mut rank = 0;
            let letter = |position| {
                if position == 0 || !self.draws_repeat(field) {
                    rank = distribution.draw(letters, &mut self.rng);
                }
                alphabet.letters[rank as usize]
            };
            return (0..length as usize).map(letter).collect();
        }
        let per_round = multiply(self.values_per_round(field), length);
        let letter = |_| {
            let rank =
                distribution.draw(self.within_quotas(field, letters, per_round), &mut self.rng);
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
            let round = Round {
                position,
                count: length,
            };
            Some(alphabet.letters[sequence.value(ranks, round, list)? as usize])
        };
        (start..start + length).map(letter).collect()
    }

    pub(super) fn end_element(&mut self, array: &Array) {
        if array.vertical {
            self.out.end_line();
        }
    }

    /// Calls `element` `count` times, each with its share of the limits.
    pub(super) fn elements(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        count: i128,
        rest: &'a [Node],
        mut element: impl FnMut(&mut Self) -> Checked<'a>,
    ) -> Checked<'a> {
        let each = self.lookahead.element(field, array)?;
        let first = self.first_position(&array.header);
        self.begin_rounds(&array.header)?;
        let mut round = |this: &mut Self, done| {
            this.check_stop()?;
            this.begin_round(&array.header, first + done, count - done - 1);
            element(this)?;
            array.header.carry(&mut this.lookahead.ranges);
            Ok(())
        };
        if has_consequences(field) {
            return self.rounds(count, &each, rest, round);
        }
        // Nothing depends on these values, so they need no reserves and no retries.
        self.check_size(count, &each)?;
        self.lookahead.steps += count as u64;
        let outer_round = self.round;
        let outcome = (0..count).try_for_each(|position| {
            self.round = Round { position, count };
            round(self, position)
        });
        self.round = outer_round;
        outcome
    }

    /// The order that the plan would like, if sorting is cheap and cannot break a bound.
    fn optional_order(&self, field: &Field, array: &Array, count: i128) -> Option<SortOrder> {
        let may_sort = array.header.index.is_none()
            && array.header.carried.is_empty()
            && !field.kind.is_text()
            && count <= MAX_OPTIONALLY_SORTED;
        if may_sort {
            self.plan.styles[field.slot].order
        } else {
            None
        }
    }

    /// Draws all values before writing any, so that they can be sorted or made distinct.
    fn reordered_values(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        count: i128,
        rest: &'a [Node],
    ) -> Checked<'a, Vec<i128>> {
        let whole_range = self.lookahead.values(field)?;
        let mut range = whole_range;
        // A sequence would lose its form by the usual way of making values distinct.
        let keeps_sequence = self.plan.styles[field.slot].sequence.is_some()
            && field.sums.is_empty()
            && field.quotas.is_empty()
            && range.size() >= count;
        if array.distinct && !keeps_sequence {
            // Sorted draws become distinct when raised by 0, 1, 2..., so leave room for that.
            range = Interval::new(range.low, range.high - (count - 1))
                .ok_or(Conflict::TooFewValues(field))?;
            self.spent.add_distinct_offsets(field, count);
        }
        let mut values = Vec::new();
        self.elements(field, array, count, rest, |this| {
            values.push(this.choose(field, range, &[])?);
            Ok(())
        })?;
        if array.distinct && keeps_sequence {
            make_distinct(&mut values, whole_range);
        } else if array.distinct {
            values.sort_unstable();
            for (value, offset) in values.iter_mut().zip(0..) {
                *value += offset;
            }
        }
        match array.order.or(self.optional_order(field, array, count)) {
            Some(order) => order.sort(&mut values),
            None if keeps_sequence => {}
            None => self.rng.shuffle(&mut values),
        }
        for &value in &values {
            self.out.value(&field.kind, value);
            self.end_element(array);
        }
        Ok(values)
    }

    /// Draws all strings before writing any. A repeat in a distinct array is drawn once more, and
    /// then replaced by the shortest unused string.
    fn reordered_strings(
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
            let mut text = this.string(field, alphabet, length, this.letter_distribution(field));
            let mut is_new = !array.distinct || seen.add(&text).is_ok();
            if !is_new {
                text = this.string(field, alphabet, length, Distribution::Uniform);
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
