//! Validates one declaration: a value or an array of them.

use std::cmp::Ordering;
use std::io::BufRead;

use super::token::{self, quote};
use super::{Invalid, Validator, spelled};
use crate::expr::add;
use crate::seen::Seen;
use crate::syntax::{Array, Field, Kind, Order};
use crate::table::Elements;
use crate::writer::spelling;

/// Follows the elements of a distinct or sorted array.
#[derive(Default)]
struct History {
    seen: Seen,
    previous: Option<Vec<u8>>,
}

impl History {
    /// What is wrong with the next element. Elements compare as the bytes of their keys do.
    fn flaw(&mut self, array: &Array, key: &[u8]) -> Option<&'static str> {
        if let Some(order) = array.order {
            let step = self.previous.as_deref().map(|previous| key.cmp(previous));
            key.clone_into(self.previous.get_or_insert_default());
            match (order, step) {
                (Order::Ascending, Some(Ordering::Less)) => {
                    return Some("less than the one before, but the array is sorted");
                }
                (Order::Descending, Some(Ordering::Greater)) => {
                    return Some("more than the one before, but the array is descending");
                }
                _ => {}
            }
        }
        let repeats = array.distinct && self.seen.add(key).is_err();
        repeats.then_some("which came earlier, but the values are distinct")
    }
}

impl<R: BufRead> Validator<'_, R> {
    pub(super) fn field(&mut self, field: &Field) -> Result<(), Invalid> {
        match &field.array {
            Some(array) => self.array(field, array),
            // The repeat that it counts finds its value.
            None if matches!(field.kind, Kind::Rounds) => Ok(()),
            None => {
                self.value(field, None)?;
                if self.format.counts_per_string(field) {
                    self.check_quotas(&field.quotas)?;
                }
                Ok(())
            }
        }
    }

    fn array(&mut self, field: &Field, array: &Array) -> Result<(), Invalid> {
        let mut history = History::default();
        let positions = self.positions(&array.extent)?;
        let mut elements = Elements::new(positions.start, Vec::new());
        self.begin_rounds(&array.extent)?;
        for position in positions {
            self.set_index(&array.extent, position);
            let progress = self.lines.progress();
            let value = self.value(field, Some(position))?;
            let flaw = match field.kind {
                Kind::Text(_) => history.flaw(array, self.lines.token()),
                // Flipping the sign bit makes the bytes sort as the numbers do.
                _ => history.flaw(array, &(value ^ i128::MIN).to_be_bytes()),
            };
            if let Some(flaw) = flaw {
                let (name, found) = (label(field, Some(position)), quote(self.lines.token()));
                return Err(self.lines.invalid(format!("{name} is {found}, {flaw}")));
            }
            self.block(&array.conditions)?;
            array.extent.carry(&mut self.values);
            if field.is_indexed {
                elements.values.push(value);
            }
            if array.vertical {
                self.lines.end_line()?;
                self.note_round(progress)?;
            }
        }
        self.values.set_elements(field.slot, Some(elements));
        self.check_quotas(&array.extent.quotas)
    }

    fn value(&mut self, field: &Field, position: Option<i128>) -> Result<i128, Invalid> {
        let (low, high) = (
            self.evaluate(&field.bounds.low)?,
            self.evaluate(&field.bounds.high)?,
        );
        let (may_be_empty, with_spaces) = match &field.kind {
            Kind::Text(alphabet) => (low <= 0, alphabet.contains(b' ')),
            _ => (false, false),
        };
        let is_valid = |byte: u8| match &field.kind {
            Kind::Text(alphabet) => alphabet.contains(byte),
            _ => byte.is_ascii_digit(),
        };
        let is_compared = field
            .array
            .as_ref()
            .is_some_and(|array| array.distinct || array.order.is_some());
        let is_needed = is_compared || field.is_key || field.is_glued || !field.quotas.is_empty();
        let may_forget =
            self.record.is_none() && !is_needed && !matches!(field.kind, Kind::Word(_));
        if !self
            .lines
            .advance(with_spaces, may_forget.then_some(&is_valid))?
            || (self.lines.token().is_empty() && !may_be_empty)
        {
            return Err(self.lines.missing(&label(field, position)));
        }
        if field.is_glued {
            self.lines
                .cut_token(token::part_length(&field.kind, self.lines.token(), high));
        }
        let token = self.lines.token();
        let invalid = |flaw: String| {
            self.lines
                .invalid(format!("{} {flaw}", label(field, position)))
        };
        let value = match &field.kind {
            Kind::Text(alphabet) => token::length(alphabet, token, self.lines.forgotten),
            kind => token::value(kind, token),
        };
        let value = value.map_err(invalid)?;
        if value < low || value > high {
            return Err(invalid(out_of_bounds(
                field,
                token,
                value,
                if value < low { low } else { high },
            )));
        }
        self.coverage.note_value(field, value, low, high);
        self.account_for(field, value)?;
        Ok(value)
    }

    /// Adds the token just read to all that keeps track of its field.
    fn account_for(&mut self, field: &Field, value: i128) -> Result<(), Invalid> {
        let token = self.lines.token();

        if let Some(record) = &mut self.record {
            record.values[field.slot].push(value);
            if let Kind::Text(_) = field.kind {
                record.letters[field.slot].extend_from_slice(token);
            }
        }
        self.values[field.slot] = value;
        match &field.kind {
            // `1.5` and `1.50` are the same.
            Kind::Decimal(_) if field.is_key => self
                .spellings
                .note(field.slot, spelling(&field.kind, value).as_bytes()),
            _ if field.is_key => self.spellings.note(field.slot, token),
            _ => {}
        }
        for &quota in &field.quotas {
            let counted = self.format.quotas[quota].counted;
            self.occurrences[quota] += match &field.kind {
                Kind::Text(alphabet) => {
                    memchr::memchr_iter(alphabet.letters[counted.low as usize], token).count()
                        as i128
                }
                _ => i128::from(counted.holds(value)),
            };
        }
        for &index in &field.sums {
            let sum = &self.format.sums[index];
            let (term, limit) = (self.evaluate(&sum.term)?, self.evaluate(&sum.limit)?);
            let total = &mut self.totals[index];
            total.value = add(total.value, term);
            // A negative term may yet bring the total back, so the verdict waits for the end.
            total.over_since =
                (total.value > limit).then(|| total.over_since.unwrap_or(self.lines.number));
        }
        Ok(())
    }
}

fn label(field: &Field, position: Option<i128>) -> String {
    match position {
        Some(position) => format!("`{}[{position}]`", field.name),
        None => format!("`{}`", field.name),
    }
}

fn out_of_bounds(field: &Field, token: &[u8], value: i128, limit: i128) -> String {
    let (side, bound) = if value < limit {
        ("below its lower", &field.bounds.low)
    } else {
        ("above its upper", &field.bounds.high)
    };
    let bound = match field.kind {
        Kind::Decimal(_) => spelled(bound, spelling(&field.kind, limit)),
        _ => spelled(bound, limit),
    };
    match field.kind {
        Kind::Text(_) => format!("has length {value}, {side} bound {bound}"),
        _ => format!(
            "is {}, {side} bound {bound}",
            quote(token).trim_matches('`')
        ),
    }
}
