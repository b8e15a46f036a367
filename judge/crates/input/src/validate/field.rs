//! Validates one declaration: a value or an array of them.
//!
//! Each value also counts towards the rules that span many values: a *key* such as `distinct(x,y)`,
//! a *quota* such as `exactly 1 "S"`, and a `sum`.

use std::cmp::Ordering;
use std::io::BufRead;

use super::lines::TokenEnd;
use super::token::{self, quote};
use super::{FormatValidator, InvalidInput, formula_text};
use crate::expr::{Elements, add};
use crate::support::{StringSet, value_text};
use crate::syntax::{Array, Field, FieldKind, SortOrder};

/// The earlier elements of an array whose options compare them.
#[derive(Default)]
struct EarlierElements {
    seen: StringSet,
    previous: Option<Vec<u8>>,
}

impl EarlierElements {
    /// Adds the next element, and returns the rule that it breaks. Elements compare as their keys
    /// do.
    fn add(&mut self, array: &Array, key: &[u8]) -> Option<&'static str> {
        if array.order.is_some() || array.unequal_neighbours {
            let step = self.previous.as_deref().map(|previous| key.cmp(previous));
            key.clone_into(self.previous.get_or_insert_default());
            match (array.order, step) {
                (None, Some(Ordering::Equal)) => {
                    return Some("like the one before, but neighbours are unequal");
                }
                (Some(SortOrder::Ascending), Some(Ordering::Less)) => {
                    return Some("less than the one before, but the array is sorted");
                }
                (Some(SortOrder::Descending), Some(Ordering::Greater)) => {
                    return Some("more than the one before, but the array is descending");
                }
                _ => {}
            }
        }
        let repeats = array.distinct && self.seen.add(key).is_err();
        repeats.then_some("which came earlier, but the values are distinct")
    }
}

impl<R: BufRead> FormatValidator<'_, R> {
    pub(super) fn field(&mut self, field: &Field) -> Result<(), InvalidInput> {
        match &field.array {
            Some(array) => self.array(field, array),
            // The repeat that follows finds this value, by counting its rounds.
            None if matches!(field.kind, FieldKind::Rounds) => Ok(()),
            None => {
                self.value(field, None)?;
                if field.has_unequal_neighbours() {
                    self.check_neighbouring_letters(field)?;
                }
                if self.format.counts_per_string(field) {
                    self.check_quotas(&field.quotas)?;
                }
                Ok(())
            }
        }
    }

    fn check_neighbouring_letters(&self, field: &Field) -> Result<(), InvalidInput> {
        let text = self.lines.token();
        let Some(second) = (1..text.len()).find(|&at| text[at] == text[at - 1]) else {
            return Ok(());
        };
        let (name, letter) = (label(field, None), quote(&text[second..=second]));
        self.fail(format!(
            "characters {second} and {} of {name} are both {letter}, but neighbours are unequal",
            second + 1
        ))
    }

    fn array(&mut self, field: &Field, array: &Array) -> Result<(), InvalidInput> {
        let mut earlier = EarlierElements::default();
        let positions = self.positions(&array.header)?;
        let mut elements = Elements::new(positions.start, Vec::new());
        self.begin_rounds(&array.header)?;
        for position in positions {
            self.set_index(&array.header, position);
            let progress = self.lines.progress();
            let value = self.value(field, Some(position))?;
            let problem = match field.kind {
                FieldKind::Text(_) => earlier.add(array, self.lines.token()),
                // Flipping the sign bit makes the bytes sort as the numbers do.
                _ => earlier.add(array, &(value ^ i128::MIN).to_be_bytes()),
            };
            if let Some(problem) = problem {
                let (name, found) = (label(field, Some(position)), quote(self.lines.token()));
                return self.fail(format!("{name} is {found}, {problem}"));
            }
            self.block(&array.conditions)?;
            array.header.carry(&mut self.values);
            if field.is_indexed {
                elements.values.push(value);
            }
            if array.vertical {
                self.lines.end_line()?;
                self.limit_empty_rounds(progress)?;
            }
        }
        self.values.set_elements(field.slot, Some(elements));
        self.check_quotas(&array.header.quotas)
    }

    /// Reads and checks one value. `position` is its index, if it is an array's element.
    fn value(&mut self, field: &Field, position: Option<i128>) -> Result<i128, InvalidInput> {
        let low = self.evaluate(&field.bounds.low)?;
        let high = self.evaluate(&field.bounds.high)?;
        let may_be_empty = field.kind.is_text() && low <= 0;
        let has_token = self.next_token(field)?;
        if !has_token || (self.lines.token().is_empty() && !may_be_empty) {
            return Err(self.lines.missing(&label(field, position)));
        }
        if field.joins_next {
            let length = token::part_length(&field.kind, self.lines.token(), high);
            self.lines.cut_token(length);
        }
        let token = self.lines.token();
        let value = match &field.kind {
            FieldKind::Text(alphabet) => token::length(alphabet, token, self.lines.forgotten),
            kind => token::value(kind, token),
        };
        let problem = match value {
            Ok(value) if (low..=high).contains(&value) => {
                self.coverage.note_value(field, value, low, high);
                self.account_for(field, value)?;
                return Ok(value);
            }
            Ok(value) => out_of_bounds(field, token, value, if value < low { low } else { high }),
            Err(problem) => problem,
        };
        self.fail(format!("{} {problem}", label(field, position)))
    }

    /// Moves to the field's token, and returns false if the line has ended.
    fn next_token(&mut self, field: &Field) -> Result<bool, InvalidInput> {
        let end = match &field.kind {
            FieldKind::Text(alphabet) if alphabet.contains(b' ') => TokenEnd::EndOfLine,
            _ => TokenEnd::Space,
        };
        // Otherwise the middle of a very long token is checked as it arrives, and not kept.
        let needs_whole_token = self.parsed.is_some()
            || field.is_distinct_or_sorted()
            || field.has_unequal_neighbours()
            || field.is_key
            || field.joins_next
            || !field.quotas.is_empty()
            || matches!(field.kind, FieldKind::Word(_));
        if needs_whole_token {
            return self.lines.advance(end, None);
        }
        let is_valid = |byte: u8| match &field.kind {
            FieldKind::Text(alphabet) => alphabet.contains(byte),
            _ => byte.is_ascii_digit(),
        };
        self.lines.advance(end, Some(&is_valid))
    }

    /// Adds the value just read to the field's keys, quotas and sums, and to the parsed input.
    fn account_for(&mut self, field: &Field, value: i128) -> Result<(), InvalidInput> {
        let token = self.lines.token();
        if let Some(parsed) = &mut self.parsed {
            parsed.values[field.slot].push(value);
            if let FieldKind::Text(_) = field.kind {
                parsed.letters[field.slot].extend_from_slice(token);
            }
        }
        self.values[field.slot] = value;
        if field.is_key && matches!(field.kind, FieldKind::Decimal(_)) {
            // `1.5` and `1.50` are the same key.
            let text = value_text(&field.kind, value);
            self.key_values.note(field.slot, text.as_bytes());
        } else if field.is_key {
            self.key_values.note(field.slot, token);
        }
        for &quota in &field.quotas {
            let rule = &self.format.quotas[quota];
            self.occurrences[quota] += match &field.kind {
                FieldKind::Text(alphabet) => {
                    let letter = alphabet.letters[rule.counted_position()];
                    memchr::memchr_iter(letter, token).count() as i128
                }
                _ => i128::from(rule.counted.holds(value)),
            };
        }
        self.add_to_sums(field)
    }

    fn add_to_sums(&mut self, field: &Field) -> Result<(), InvalidInput> {
        for &index in &field.sums {
            let sum = &self.format.sums[index];
            let (term, limit) = (self.evaluate(&sum.term)?, self.evaluate(&sum.limit)?);
            let total = &mut self.totals[index];
            total.value = add(total.value, term);
            // A negative term may yet bring the total back, so the verdict waits for the end.
            if total.value <= limit {
                total.over_since = None;
            } else if total.over_since.is_none() {
                total.over_since = Some(self.lines.number);
            }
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

/// The message for a value that lies beyond `limit`, which is the value of one of its bounds.
fn out_of_bounds(field: &Field, token: &[u8], value: i128, limit: i128) -> String {
    let (side, bound) = if value < limit {
        ("below its lower", &field.bounds.low)
    } else {
        ("above its upper", &field.bounds.high)
    };
    let bound = match field.kind {
        FieldKind::Decimal(_) => formula_text(bound, value_text(&field.kind, limit)),
        _ => formula_text(bound, limit),
    };
    let found = quote(token);
    match field.kind {
        FieldKind::Text(_) => format!("has length {value}, {side} bound {bound}"),
        _ => format!("is {}, {side} bound {bound}", found.trim_matches('`')),
    }
}
