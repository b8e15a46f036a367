//! Generates one declaration: a value or an array of them. `string` draws the letters of strings.
//!
//! Each method is given the `rest` of the nodes in its block, so that it chooses no value that
//! makes them impossible. A *quota* is a rule such as `exactly 1 "S"`, and a *round* of an array is
//! one element.

use super::FormatGenerator;
use super::choose::has_consequences;
use super::conflict::{Checked, Conflict};
use super::hard::{LoopPosition, make_distinct};
use crate::expr::{Elements, Interval};
use crate::syntax::{Array, Field, FieldKind, Node, SortOrder};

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
            FieldKind::Text(alphabet) => self.write_string(field, alphabet, value, earlier),
            kind => self.out.value(kind, value),
        }
        if field.is_key {
            self.key_values.note(field.slot, self.out.last_value(start));
        }
        Ok(value)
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
            self.round = LoopPosition { position, count };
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
}
