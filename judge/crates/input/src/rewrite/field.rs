//! Rewrites one declaration: a value or an array of them.
//!
//! A *slot* is a field's position in `Format::fields`, and an *occurrence* is a position among one
//! field's values. A *cut* is an edit that removes some of the items that a size counts.

use std::ops::Range;

use super::edit::{Cut, InputEdit, References};
use super::{Action, Rewriter};
use crate::expr::{Elements, Interval};
use crate::support::{change_last_letter, nearby_value, separate_letters};
use crate::syntax::{Array, Field, FieldKind};

/// A value as rewritten; `text` is empty unless it is a string.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NewValue {
    text: Vec<u8>,
    value: i128,
}

impl Rewriter<'_> {
    pub(super) fn field(&mut self, field: &Field, action: Action) -> Option<()> {
        let Some(array) = &field.array else {
            if action == Action::Skip {
                return self.skip(field);
            }
            let element = self.element(field)?;
            self.write(field, &element);
            if field.joins_next {
                self.out.glue();
            }
            return Some(());
        };
        let mut elements = Vec::new();
        let first_read = self.read.values[field.slot];
        self.rounds(&array.header, action, |this, action| {
            match action {
                Action::Write => elements.push(this.element(field)?),
                Action::Skip => this.skip(field)?,
            }
            Some(())
        })?;
        self.repair(field, array, &mut elements)?;
        if field.is_indexed {
            let first = |values| self.format.first_position(&array.header, values);
            let old = &self.parsed.values[field.slot][first_read..self.read.values[field.slot]];
            let old = Elements::new(first(&self.old).unwrap_or(1), old.to_vec());
            let new = elements.iter().map(|element| element.value).collect();
            let new = Elements::new(first(&self.new).unwrap_or(1), new);
            self.old.set_elements(field.slot, Some(old));
            self.new.set_elements(field.slot, Some(new));
        }
        for element in &elements {
            self.write(field, element);
            if array.vertical {
                self.out.end_line();
            }
        }
        Some(())
    }

    fn write(&mut self, field: &Field, element: &NewValue) {
        match &field.kind {
            FieldKind::Text(_) => self.out.text(&element.text),
            kind => self.out.value(kind, element.value),
        }
    }

    /// Moves past the field's next value, which becomes its old value.
    fn skip(&mut self, field: &Field) -> Option<()> {
        let slot = field.slot;
        self.old[slot] = *self.parsed.values[slot].get(self.read.values[slot])?;
        self.read.values[slot] += 1;
        if field.kind.is_text() {
            self.read.letters[slot] += self.old[slot] as usize;
        }
        Some(())
    }

    /// Reads the field's next value, and returns it rewritten.
    fn element(&mut self, field: &Field) -> Option<NewValue> {
        let slot = field.slot;
        let (occurrence, letters_start) = (self.read.values[slot], self.read.letters[slot]);
        self.skip(field)?;
        let old = self.old[slot];
        let bounds = field.bounds.given(&self.new)?.at_least(field.range.low)?;
        let wanted = if let Some(&edges) = self.edge_counts.get(&(slot, occurrence)) {
            edges
        } else if let Some(cut) = self.renumbering(field, bounds) {
            // Items are numbered from 0 if the field can be 0, and otherwise from 1.
            cut.renumber(old, field.range.low.clamp(0, 1))
        } else {
            self.edit.apply(field, occurrence, old)
        };
        // A distinct array is brought within bounds as a whole, so that it keeps its order.
        let value = if field.is_distinct() && !field.kind.is_text() {
            wanted
        } else {
            bounds.nearest(wanted)
        };
        self.new[slot] = value;
        let text = self.text(field, letters_start..self.read.letters[slot], value)?;
        Some(NewValue { text, value })
    }

    /// The cut by which to renumber this field. A field is taken to refer to items, as `x:1..n`
    /// does, if the cut has lowered its upper bound.
    fn renumbering(&self, field: &Field, bounds: Interval) -> Option<Cut> {
        let InputEdit::Cut(cut) = *self.edit else {
            return None;
        };
        if cut.references == References::Kept || field.is_size || !field.kind.is_integer() {
            return None;
        }
        (field.bounds.high.expr.value(&self.old)? > bounds.high).then_some(cut)
    }

    /// Rewrites the string at `letters` among the field's letters, to have this `length`.
    fn text(&self, field: &Field, letters: Range<usize>, length: i128) -> Option<Vec<u8>> {
        let FieldKind::Text(alphabet) = &field.kind else {
            return Some(Vec::new());
        };
        let mut text = self.parsed.letters[field.slot]
            .get(letters.clone())?
            .to_vec();
        if let InputEdit::Overwrite { slot, run, rank } = self.edit
            && *slot == field.slot
        {
            for position in run.start.max(letters.start)..run.end.min(letters.end) {
                text[position - letters.start] = *alphabet.letters.get(*rank)?;
            }
        }
        let length = usize::try_from(length).ok()?;
        let copies = self.edit.copies(text.len(), length, 0)?;
        let copied = |(position, letter)| std::iter::repeat_n(letter, copies(position));
        let mut text = Vec::from_iter(text.into_iter().enumerate().flat_map(copied));
        separate_letters(alphabet, &mut text);
        Some(text)
    }

    /// Makes an array meet its options again.
    fn repair(&self, field: &Field, array: &Array, elements: &mut [NewValue]) -> Option<()> {
        if array.distinct && !elements.is_empty() && !field.kind.is_text() {
            spread(elements, field.bounds.given(&self.new)?)?;
        }
        if let Some(order) = array.order {
            order.sort(elements);
        }
        if array.unequal_neighbours && !elements.is_empty() {
            separate(elements, &field.kind, field.bounds.given(&self.new)?);
        }
        Some(())
    }
}

/// Changes each element that equals the one before it.
fn separate(elements: &mut [NewValue], kind: &FieldKind, bounds: Interval) {
    for at in 1..elements.len() {
        if elements[at] != elements[at - 1] {
            continue;
        }
        if let FieldKind::Text(alphabet) = kind {
            change_last_letter(alphabet, &mut elements[at].text);
        } else {
            let next = elements.get(at + 1).map(|next| next.value);
            elements[at].value = nearby_value(elements[at].value, next, bounds);
        }
    }
}

/// Moves values apart and into `bounds`, keeping their order. For example, it turns the rest of a
/// permutation, `4 1 3`, into `3 1 2`.
fn spread(elements: &mut [NewValue], bounds: Interval) -> Option<()> {
    let mut ascending = Vec::from_iter(elements.iter_mut().map(|element| &mut element.value));
    ascending.sort();
    let mut allowed = Interval::new(bounds.low, bounds.high - (ascending.len() as i128 - 1))?;
    for value in ascending {
        *value = allowed.nearest(*value);
        allowed = Interval {
            low: *value + 1,
            high: allowed.high + 1,
        };
    }
    Some(())
}
