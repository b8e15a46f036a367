//! Which bounds, words and sums the inputs seen so far have reached.

use std::collections::BTreeSet;

use super::Format;
use super::syntax::{Field, Kind};
use super::table::Slot;

/// Gathers what the valid inputs of one format reach.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    /// By slot.
    fields: Vec<Reached>,
    nearly_full_sums: BTreeSet<usize>,
}

#[derive(Debug, Clone, Default)]
struct Reached {
    low: bool,
    high: bool,
    words: BTreeSet<usize>,
}

impl Coverage {
    fn field(&mut self, slot: Slot) -> &mut Reached {
        if self.fields.len() <= slot {
            self.fields.resize_with(slot + 1, Reached::default);
        }
        &mut self.fields[slot]
    }

    pub(super) fn note_value(&mut self, field: &Field, value: i128, low: i128, high: i128) {
        let reached = self.field(field.slot);
        reached.low |= value == low;
        reached.high |= value == high;
        if let Kind::Word(_) = field.kind {
            reached.words.insert(value as usize);
        }
    }

    /// Near is enough: a total such as that of `n*m` often cannot meet its limit exactly.
    pub(super) fn note_sum(&mut self, sum: usize, total: i128, limit: i128) {
        if total >= limit - limit.abs() / 10 {
            self.nearly_full_sums.insert(sum);
        }
    }

    pub(super) fn merge(&mut self, other: Coverage) {
        for (slot, theirs) in other.fields.into_iter().enumerate() {
            let ours = self.field(slot);
            ours.low |= theirs.low;
            ours.high |= theirs.high;
            ours.words.extend(theirs.words);
        }
        self.nearly_full_sums.extend(other.nearly_full_sums);
    }

    pub(super) fn unreached(&self, format: &Format) -> Vec<String> {
        let nothing = Reached::default();
        let mut gaps = Vec::new();
        for field in format
            .fields
            .iter()
            .filter(|field| !format.idle.contains(&field.slot))
        {
            gaps.extend(self.fields.get(field.slot).unwrap_or(&nothing).gaps(field));
        }
        for (index, sum) in format.sums.iter().enumerate() {
            if !self.nearly_full_sums.contains(&index) {
                gaps.push(format!(
                    "the sum of `{}` never comes within 10% of its limit {}",
                    sum.term.text, sum.limit.text
                ));
            }
        }
        gaps
    }
}

impl Reached {
    fn gaps(&self, field: &Field) -> Vec<String> {
        let (name, bounds) = (&field.name, &field.bounds);
        let subject = match &field.kind {
            Kind::Index => return Vec::new(),
            Kind::Word(words) => return self.unused_words(name, words),
            Kind::Text(_) => format!("the length of `{name}`"),
            Kind::Rounds => "the number of rounds".to_owned(),
            Kind::Integer | Kind::Digits(_) | Kind::Decimal(_) => format!("`{name}`"),
        };
        [
            (self.low, "lower", &bounds.low),
            (self.high, "upper", &bounds.high),
        ]
        .into_iter()
        .filter(|(reached, ..)| !reached)
        .map(|(_, side, bound)| format!("{subject} never reaches its {side} bound {}", bound.text))
        .collect()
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
