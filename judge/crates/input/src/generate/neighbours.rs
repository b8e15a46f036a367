//! Generates an array with unequal neighbours. Each element is drawn as in any other array, and
//! moves to the nearest other value if it equals the one before. So a shape that wants all values
//! equal gets two that alternate.

use super::FormatGenerator;
use super::conflict::{Checked, Conflict};
use crate::expr::Interval;
use crate::support::change_last_letter;
use crate::syntax::{Array, Field, FieldKind, Node};

impl<'a> FormatGenerator<'a> {
    /// Writes the array, and returns its elements if an expression looks into it.
    pub(super) fn unequal_elements(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        count: i128,
        rest: &'a [Node],
    ) -> Checked<'a, Vec<i128>> {
        let (mut values, mut later) = (Vec::new(), count - 1);
        let (mut previous, mut previous_text) = (None, Vec::new());
        self.elements(field, array, count, rest, |this| {
            // An equal share of a sum leaves the later elements enough already.
            if !this.plan.shares_evenly || this.retries > 0 {
                this.reserved.add_alternation(field, later);
            }
            let value = this.choose_other(field, array, previous)?;
            let mut text = Vec::new();
            if let FieldKind::Text(alphabet) = &field.kind {
                text = this.string(field, alphabet, value);
                if text == previous_text {
                    change_last_letter(alphabet, &mut text);
                }
                this.out.text(&text);
            } else {
                this.out.value(&field.kind, value);
            }
            this.block(&array.conditions)?;
            this.end_element(array);
            if field.is_indexed {
                values.push(value);
            }
            // A string's value is its length, which may recur if a letter can differ instead.
            let may_recur = matches!(&field.kind, FieldKind::Text(alphabet)
                if value > 0 && alphabet.letters.len() > 1);
            previous = if may_recur { None } else { Some(value) };
            previous_text = text;
            later -= 1;
            Ok(())
        })?;
        Ok(values)
    }

    /// Chooses an element's value, which is not `previous`.
    fn choose_other(
        &mut self,
        field: &'a Field,
        array: &'a Array,
        previous: Option<i128>,
    ) -> Checked<'a, i128> {
        let (range, spent) = (self.lookahead.values(field)?, self.spent);
        let value = self.choose(field, range, &array.conditions)?;
        if Some(value) != previous {
            return Ok(value);
        }
        // A condition may forbid both adjacent values, so all the others come next.
        let parts = [
            (value + 1, value + 1),
            (value - 1, value - 1),
            (value + 1, range.high),
            (range.low, value - 1),
        ];
        for (low, high) in parts {
            self.spent = spent;
            if let Some(part) = Interval::new(low, high).and_then(|part| part.overlap(range))
                && let Ok(other) = self.choose(field, part, &array.conditions)
            {
                return Ok(other);
            }
        }
        Err(Conflict::EqualNeighbours(field))
    }
}
