//! Generates one declaration: a value or an array of them.

use super::Generator;
use super::choose::has_consequences;
use super::lookahead::{Checked, Obstacle};
use crate::expr::multiply;
use crate::interval::Interval;
use crate::pick::Pick;
use crate::seen::Seen;
use crate::syntax::{Alphabet, Array, Field, Kind, Node, Order};
use crate::table::Elements;

/// This many strings, each shorter than this, can be repeated.
const REMEMBERED: usize = 256;

impl<'a> Generator<'a> {
    pub(super) fn field(&mut self, field: &'a Field, rest: &'a [Node]) -> Checked<'a> {
        let Some(array) = &field.array else {
            self.write_value(field, rest)?;
            if field.is_glued {
                self.out.glue();
            }
            let is_per_string = self.format.counts_per_string(field);
            return self.check_quotas(if is_per_string { &field.quotas } else { &[] });
        };
        let values = self.array(field, array, rest)?;
        if field.is_indexed {
            let all = values
                .iter()
                .map(|&value| Interval::point(value))
                .reduce(Interval::hull);
            self.ahead.ranges[field.slot] = all.unwrap_or(field.range);
            let first = self.first_position(&array.extent);
            self.ahead
                .ranges
                .set_elements(field.slot, Some(Elements::new(first, values)));
        }
        self.check_quotas(&array.extent.quotas)
    }

    /// Gives the elements, if an expression looks into them.
    fn array(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        rest: &'a [Node],
    ) -> Checked<'a, Vec<i128>> {
        let count = self.ahead.count(&array.extent.count)?.low;
        let is_held = array.distinct || array.order.is_some();
        let mut values = Vec::new();
        match &field.kind {
            _ if count == 0 => {}
            Kind::Text(alphabet) if is_held => {
                self.held_strings(field, array, alphabet, count, rest)?
            }
            _ if is_held || self.spare_order(field, array, count).is_some() => {
                values = self.held_values(field, array, count, rest)?
            }
            _ => self.elements(field, array, count, rest, |this| {
                let value = this.write_value(field, &array.conditions)?;
                this.block(&array.conditions)?;
                this.end_element(array);
                if field.is_indexed {
                    values.push(value);
                }
                Ok(())
            })?,
        }
        Ok(values)
    }

    fn write_value(&mut self, field: &'a Field, rest: &'a [Node]) -> Checked<'a, i128> {
        let range = self.ahead.values(field)?;
        let earlier = self.earlier_string(field, range);
        let range = earlier
            .as_ref()
            .map_or(range, |text| Interval::point(text.len() as i128));
        let value = self.choose(field, range, rest)?;
        let start = self.out.mark();
        match &field.kind {
            Kind::Text(alphabet) => {
                let text = earlier.unwrap_or_else(|| {
                    self.string(field, alphabet, value, self.letter_pick(field))
                });
                self.out.text(&text);
                if self.strings.len() < REMEMBERED && text.len() < REMEMBERED {
                    self.strings.push(text);
                }
            }
            kind => self.out.value(kind, value),
        }
        if field.is_key {
            self.spellings.note(field.slot, self.out.last_value(start));
        }
        Ok(value)
    }

    /// One that this field is to repeat, as a name that is used again.
    fn earlier_string(&mut self, field: &Field, lengths: Interval) -> Option<Vec<u8>> {
        let Kind::Text(alphabet) = &field.kind else {
            return None;
        };
        if self.strings.is_empty()
            || !field.quotas.is_empty()
            || field.is_mentioned
            || !self.repeats(field)
        {
            return None;
        }
        let text = &self.strings[self.rng.below(self.strings.len())];
        let length = text.len() as i128;
        (lengths.nearest(length) == length && text.iter().all(|&letter| alphabet.contains(letter)))
            .then(|| text.clone())
    }

    fn letter_pick(&self, field: &Field) -> Pick {
        self.plan.styles[field.slot].letter.loosened(self.retries)
    }

    fn string(
        &mut self,
        field: &'a Field,
        alphabet: &Alphabet,
        length: i128,
        pick: Pick,
    ) -> Vec<u8> {
        self.ahead.steps += length as u64 / 4;
        let letters = Interval::between(0, alphabet.letters.len() as i128 - 1);
        if field.quotas.is_empty() {
            let mut rank = 0;
            let letter = |position| {
                if position == 0 || !self.repeats(field) {
                    rank = pick.draw(letters, &mut self.rng);
                }
                alphabet.letters[rank as usize]
            };
            return (0..length as usize).map(letter).collect();
        }
        let width = multiply(self.values_per_round(field), length);
        let letter = |_| {
            let rank = pick.draw(self.within_quotas(field, letters, width), &mut self.rng);
            self.count_towards_quotas(field, rank);
            alphabet.letters[rank as usize]
        };
        (0..length).map(letter).collect()
    }

    fn end_element(&mut self, array: &Array) {
        if array.vertical {
            self.out.end_line();
        }
    }

    /// Calls `element` `count` times, each with its share of the limits.
    fn elements(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        count: i128,
        rest: &'a [Node],
        mut element: impl FnMut(&mut Self) -> Checked<'a>,
    ) -> Checked<'a> {
        let each = self.ahead.element(field, array)?;
        let first = self.first_position(&array.extent);
        self.begin_rounds(&array.extent)?;
        let mut round = |this: &mut Self, done| {
            this.turn()?;
            this.begin_round(&array.extent, first + done, count - done - 1);
            element(this)?;
            array.extent.carry(&mut this.ahead.ranges);
            Ok(())
        };
        if has_consequences(field) {
            return self.rounds(count, &each, rest, round);
        }
        self.check_room(count, &each)?;
        self.ahead.steps += count as u64;
        (0..count).try_for_each(|done| round(self, done))
    }

    /// The order that the shape would like, where sorting is cheap and cannot break a bound.
    fn spare_order(&self, field: &Field, array: &Array, count: i128) -> Option<Order> {
        let may_sort = array.extent.index.is_none()
            && array.extent.carried.is_empty()
            && !matches!(field.kind, Kind::Text(_))
            && count <= 1 << 22;
        self.plan.styles[field.slot].order.filter(|_| may_sort)
    }

    fn held_values(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        count: i128,
        rest: &'a [Node],
    ) -> Checked<'a, Vec<i128>> {
        let mut range = self.ahead.values(field)?;
        if array.distinct {
            // Sorted draws become distinct when raised by 0, 1, 2..., so leave room for that.
            range = Interval::new(range.low, range.high - (count - 1))
                .ok_or(Obstacle::TooFewValues(field))?;
            self.spent.add_steps(field, count);
        }
        let mut values = Vec::new();
        self.elements(field, array, count, rest, |this| {
            values.push(this.choose(field, range, &[])?);
            Ok(())
        })?;
        if array.distinct {
            values.sort_unstable();
            values
                .iter_mut()
                .zip(0..)
                .for_each(|(value, step)| *value += step);
        }
        match array.order.or(self.spare_order(field, array, count)) {
            Some(order) => order.sort(&mut values),
            None => self.rng.shuffle(&mut values),
        }
        for &value in &values {
            self.out.value(&field.kind, value);
            self.end_element(array);
        }
        Ok(values)
    }

    fn held_strings(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        alphabet: &Alphabet,
        count: i128,
        rest: &'a [Node],
    ) -> Checked<'a> {
        let lengths = self.ahead.values(field)?;
        let mut spares = shortest_first(alphabet, lengths);
        let mut seen = Seen::default();
        let mut strings = Vec::new();
        self.elements(field, array, count, rest, |this| {
            let spent_before = this.spent;
            let length = this.choose(field, lengths, &[])?;
            let mut text = this.string(field, alphabet, length, this.letter_pick(field));
            let mut is_new = !array.distinct || seen.add(&text).is_ok();
            if !is_new {
                text = this.string(field, alphabet, length, Pick::Uniform);
                is_new = seen.add(&text).is_ok();
            }
            if !is_new {
                // Chance could take for ever once most strings are used.
                text = spares
                    .find(|spare| seen.add(spare).is_ok())
                    .ok_or(Obstacle::TooFewValues(field))?;
                this.spent = spent_before;
                this.ahead
                    .assume(field, Interval::point(text.len() as i128), &mut this.spent)?;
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

/// Every string of the given lengths, made as it is asked for.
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
