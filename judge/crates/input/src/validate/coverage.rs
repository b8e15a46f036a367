//! Which bounds, words and sums the inputs seen so far have reached.
//!
//! A *slot* is a field's position in `Format::fields`.

use std::collections::BTreeSet;

use crate::expr::FieldSlot;
use crate::syntax::{Field, FieldKind, Format, Sum};

/// What the valid inputs of one format have reached between them.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    /// Indexed by slot.
    fields: Vec<Reached>,
    /// Positions in `Format::sums`.
    nearly_full_sums: BTreeSet<usize>,
}

/// Whether one field has been at each of its bounds, and which of its words have appeared.
#[derive(Debug, Clone, Default)]
struct Reached {
    low: bool,
    high: bool,
    words: BTreeSet<usize>,
}

impl Coverage {
    fn field(&mut self, slot: FieldSlot) -> &mut Reached {
        if self.fields.len() <= slot {
            self.fields.resize_with(slot + 1, Reached::default);
        }
        &mut self.fields[slot]
    }

    pub(super) fn note_value(&mut self, field: &Field, value: i128, low: i128, high: i128) {
        let reached = self.field(field.slot);
        reached.low |= value == low;
        reached.high |= value == high;
        if let FieldKind::Word(_) = field.kind {
            reached.words.insert(value as usize);
        }
    }

    /// Within 10% is enough, since a total such as that of `n*m` often cannot equal its limit.
    pub(super) fn note_sum(&mut self, sum: usize, total: i128, limit: i128) {
        if total >= limit - limit.abs() / 10 {
            self.nearly_full_sums.insert(sum);
        }
    }

    pub(crate) fn merge(&mut self, other: Coverage) {
        for (slot, theirs) in other.fields.into_iter().enumerate() {
            let ours = self.field(slot);
            ours.low |= theirs.low;
            ours.high |= theirs.high;
            ours.words.extend(theirs.words);
        }
        self.nearly_full_sums.extend(other.nearly_full_sums);
    }

    pub(crate) fn unreached(&self, format: &Format) -> Vec<String> {
        let nothing = Reached::default();
        let mut unreached = Vec::new();
        for field in &format.fields {
            if !format.excluded_fields.contains(&field.slot) {
                let reached = self.fields.get(field.slot).unwrap_or(&nothing);
                unreached.extend(reached.unreached(field));
            }
        }
        for (index, Sum { term, limit }) in format.sums.iter().enumerate() {
            if !self.nearly_full_sums.contains(&index) {
                unreached.push(format!(
                    "the sum of `{term}` never comes within 10% of its limit {limit}"
                ));
            }
        }
        unreached
    }
}

impl Reached {
    /// One sentence for each bound or word that the field has not reached.
    fn unreached(&self, field: &Field) -> Vec<String> {
        let (name, bounds) = (&field.name, &field.bounds);
        let subject = match &field.kind {
            FieldKind::Index => return Vec::new(),
            FieldKind::Word(words) => return self.unused_words(name, words),
            FieldKind::Text(_) => format!("the length of `{name}`"),
            FieldKind::Rounds => "the number of rounds".to_owned(),
            FieldKind::Integer | FieldKind::Digits(_) | FieldKind::Decimal(_) => {
                format!("`{name}`")
            }
        };
        let mut unreached = Vec::new();
        for (reached, side, bound) in [
            (self.low, "lower", &bounds.low),
            (self.high, "upper", &bounds.high),
        ] {
            if !reached {
                unreached.push(format!("{subject} never reaches its {side} bound {bound}"));
            }
        }
        unreached
    }

    fn unused_words(&self, name: &str, words: &[String]) -> Vec<String> {
        (0..words.len())
            .filter(|position| !self.words.contains(position))
            .map(|position| match words {
                [only] => format!("`{only}` never appears"),
                _ => format!("`{name}` is never `{}`", words[position]),
            })
            .collect()
    }
}
