//! Rewrites one declaration: a value or an array of them.

use std::ops::Range;

use super::Replay;
use super::edit::{Cut, Edit};
use crate::interval::Interval;
use crate::syntax::{Array, Field, Kind};
use crate::table::Elements;

/// A value as rewritten; `text` is empty unless it is a string.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Element {
    text: Vec<u8>,
    value: i128,
}

impl Replay<'_> {
    pub(super) fn field(&mut self, field: &Field, kept: bool) -> Option<()> {
        let Some(array) = &field.array else {
            if let Some(element) = self.element(field, kept)? {
                self.write(field, &element);
                if field.is_glued {
                    self.out.glue();
                }
            }
            return Some(());
        };
        let mut elements = Vec::new();
        let first_read = self.read.values[field.slot];
        self.rounds(&array.extent, kept, |this, kept| {
            elements.extend(this.element(field, kept)?);
            Some(())
        })?;
        self.mend(field, array, &mut elements)?;
        if field.is_indexed {
            let first = |values| array.extent.first(&self.format.fields, values).unwrap_or(1);
            let old = Elements::new(
                first(&self.old),
                self.record.values[field.slot][first_read..self.read.values[field.slot]].to_vec(),
            );
            let new = Elements::new(
                first(&self.new),
                elements.iter().map(|element| element.value).collect(),
            );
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

    fn write(&mut self, field: &Field, element: &Element) {
        match &field.kind {
            Kind::Text(_) => self.out.text(&element.text),
            kind => self.out.value(kind, element.value),
        }
    }

    /// Reads the field's next value, and rewrites it if it is `kept`.
    fn element(&mut self, field: &Field, kept: bool) -> Option<Option<Element>> {
        let (slot, occurrence) = (field.slot, self.read.values[field.slot]);
        let old = *self.record.values[slot].get(occurrence)?;
        let letters_start = self.read.letters[slot];
        self.old[slot] = old;
        self.read.values[slot] += 1;
        if let Kind::Text(_) = field.kind {
            self.read.letters[slot] += old as usize;
        }
        if !kept {
            return Some(None);
        }
        let bounds = field.bounds.given(&self.new)?.at_least(field.range.low)?;
        let recount = self
            .recounts
            .binary_search_by_key(&(slot, occurrence), |recount| {
                (recount.slot, recount.occurrence)
            });
        let wanted = match (recount, self.renumbering(field, bounds)) {
            (Ok(found), _) => self.recounts[found].edges,
            (_, Some(cut)) => cut.renumber(old, field.range.low.clamp(0, 1)),
            _ => self.edit.apply(field, occurrence, old),
        };
        // A distinct array is brought within bounds as a whole, so that it keeps its order.
        let is_mended_later = field.is_distinct() && !matches!(field.kind, Kind::Text(_));
        let value = if is_mended_later {
            wanted
        } else {
            bounds.nearest(wanted)
        };
        self.new[slot] = value;
        let text = self.text(field, letters_start..self.read.letters[slot], value)?;
        Some(Some(Element { text, value }))
    }

    /// The cut to follow, if it lowered this field's upper bound: the field then points at items.
    fn renumbering(&self, field: &Field, bounds: Interval) -> Option<Cut> {
        let Edit::Cut(cut) = *self.edit else {
            return None;
        };
        let may_point = cut.renumbers && !field.is_size && field.kind.is_integer();
        (may_point && field.bounds.high.expr.value(&self.old)? > bounds.high).then_some(cut)
    }

    fn text(&self, field: &Field, recorded: Range<usize>, length: i128) -> Option<Vec<u8>> {
        let Kind::Text(alphabet) = &field.kind else {
            return Some(Vec::new());
        };
        let mut text = self.record.letters[field.slot]
            .get(recorded.clone())?
            .to_vec();
        if let Edit::Overwrite { slot, run, rank } = self.edit
            && *slot == field.slot
        {
            for position in run.start.max(recorded.start)..run.end.min(recorded.end) {
                text[position - recorded.start] = *alphabet.letters.get(*rank)?;
            }
        }
        let copies = self
            .edit
            .copies(text.len(), usize::try_from(length).ok()?, 0)?;
        Some(
            text.into_iter()
                .enumerate()
                .flat_map(|(position, letter)| std::iter::repeat_n(letter, copies(position)))
                .collect(),
        )
    }

    fn mend(&self, field: &Field, array: &Array, elements: &mut [Element]) -> Option<()> {
        if array.distinct && !elements.is_empty() && !matches!(field.kind, Kind::Text(_)) {
            spread(elements, field.bounds.given(&self.new)?)?;
        }
        if let Some(order) = array.order {
            order.sort(elements);
        }
        Some(())
    }
}

/// Moves values apart and into `bounds`, keeping their order. This renumbers a permutation.
fn spread(elements: &mut [Element], bounds: Interval) -> Option<()> {
    let mut ascending: Vec<&mut i128> = elements
        .iter_mut()
        .map(|element| &mut element.value)
        .collect();
    ascending.sort();
    let mut room = Interval::new(bounds.low, bounds.high - (ascending.len() as i128 - 1))?;
    for value in ascending {
        *value = room.nearest(*value);
        room = Interval {
            low: *value + 1,
            high: room.high + 1,
        };
    }
    Some(())
}
