//! Removes items, and changes the remaining values to make up for them.
//!
//! A sum of four values that overflows may need all four, though three larger ones would do. No
//! single cut or change of a value gets there: the cut loses the failure, and a larger value is not
//! simpler. The two together are simpler, and later edits lower the values again.
//!
//! A field is known by its *slot*, or position in the format.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::ControlFlow::{self, Continue};

use super::shrinker::{Edit, FormatShrinker, Stop};
use crate::expr::{FieldSlot, Interval, add};
use crate::rewrite::{Cut, InputEdit, rewrite};
use crate::syntax::{Field, FieldKind, Format};
use crate::validate::{ParsedInput, read};

/// Numbers with fewer bits than this between them cannot overflow an `int`, even as a product. They
/// are not moved to their bounds, which would more likely find another bug than shrink this one.
const OVERFLOW_BITS: u64 = 31;

/// The sizes for which these edits have been tried in vain, since each try costs several runs. An
/// entry is a slot, and the number of items if one was cut, or `None` if many were.
pub type TriedSizes = HashSet<(FieldSlot, Option<usize>)>;

/// How the values that remain of one field are changed.
#[derive(Clone, Copy)]
enum Compensation {
    /// The total stays the same: the largest values take over what was removed.
    Merge,
    /// For sums and products.
    AllHigh,
    AllLow,
    /// For differences: the upper half of the values go to one bound, and the rest to the other.
    Apart,
    /// For differences from an earlier value: the first is at one bound, and the rest at the other.
    FirstHigh,
    FirstLow,
}

impl Compensation {
    /// `lost` is the total of the values that were removed.
    fn apply(self, values: &mut [i128], range: Interval, mut lost: i128) {
        let Some(spread) = Interval::around(values.iter().copied()) else {
            return;
        };
        match self {
            Compensation::Merge => {
                let mut largest_first = Vec::from_iter(values.iter_mut());
                largest_first.sort_by_key(|value| Reverse(**value * lost.signum()));
                for value in largest_first {
                    let merged = range.nearest(*value + lost);
                    lost -= merged - *value;
                    *value = merged;
                }
            }
            Compensation::AllHigh => values.fill(range.high),
            Compensation::AllLow if range.low < 0 => values.fill(range.low),
            Compensation::AllLow => {}
            Compensation::Apart => {
                for value in values {
                    let is_upper = 2 * *value >= spread.low + spread.high;
                    *value = if is_upper { range.high } else { range.low };
                }
            }
            Compensation::FirstHigh => {
                values.fill(range.low);
                values[0] = range.high;
            }
            Compensation::FirstLow => {
                values.fill(range.high);
                values[0] = range.low;
            }
        }
    }
}

struct CompensatedCut<'a> {
    /// The best input after the cut.
    shorter: &'a ParsedInput,
    compensation: Compensation,
    /// The fields to change.
    slots: &'a [FieldSlot],
}

impl Edit for CompensatedCut<'_> {
    fn input(&self, format: &Format, best: &ParsedInput) -> Option<Vec<u8>> {
        let mut shorter = self.shorter.clone();
        let total = |values: &[i128]| values.iter().copied().fold(0, add);
        for &slot in self.slots {
            let values = &mut shorter.values[slot];
            let lost = total(&best.values[slot]) - total(values);
            self.compensation
                .apply(values, format.fields[slot].range, lost);
        }
        rewrite(format, &shorter, &InputEdit::Repair)
    }
}

impl FormatShrinker<'_> {
    /// Tries to lower the size in `slot`, after plain cuts into this many `pieces` have not helped.
    pub(super) fn cut_and_compensate(
        &mut self,
        slot: FieldSlot,
        pieces: usize,
        tried: &mut TriedSizes,
    ) -> ControlFlow<Stop> {
        let fields = &self.format.fields;
        let amounts = fields.iter().filter(|field| is_amount(field, fields));
        let slots = Vec::from_iter(amounts.map(|field| field.slot));
        let Some((occurrence, size @ 2..)) = self.largest_size(slot) else {
            return Continue(());
        };
        let length = if size < 2 * pieces {
            1
        } else {
            (size / 8).max(1)
        };
        let key = (slot, (length == 1).then_some(size));
        if slots.is_empty() || tried.contains(&key) {
            return Continue(());
        }
        let [last, first] =
            [size - length, 0].map(|start| Cut::new(slot, occurrence, start, length));
        // No value is raised for a cut that keeps the failure by itself.
        if !self.attempt(InputEdit::Cut(last))? && !self.compensate([last, first], &slots)? {
            tried.insert(key);
        }
        Continue(())
    }

    /// Tries to make up for a cut of the last or of the first items, by changing the fields in
    /// `slots`. Returns whether that gave a new best.
    fn compensate(&mut self, cuts: [Cut; 2], slots: &[FieldSlot]) -> ControlFlow<Stop, bool> {
        use Compensation::{AllHigh, AllLow, Apart, FirstHigh, FirstLow, Merge};
        let [last, first] = cuts.map(|cut| {
            let shorter = rewrite(self.format, &self.parsed, &InputEdit::Cut(cut))?;
            read(self.format, &shorter)
        });
        let mut ways = Vec::new();
        if self.bits_of(slots) >= OVERFLOW_BITS {
            let to_bounds = [AllHigh, AllLow, Apart, FirstHigh, FirstLow];
            ways.extend(to_bounds.map(|compensation| (&last, compensation, slots)));
            // The failure may need the other fields to stay as they are.
            if slots.len() > 1 {
                ways.extend(slots.chunks(1).map(|one| (&last, AllHigh, one)));
            }
        }
        ways.extend([(&last, Merge, slots), (&first, Merge, slots)]);
        let edits = ways
            .into_iter()
            .filter_map(|(shorter, compensation, slots)| {
                Some(CompensatedCut {
                    shorter: shorter.as_ref()?,
                    compensation,
                    slots,
                })
            });
        Continue(self.first_of(edits)?.is_some())
    }

    /// The lengths in binary of these fields' values, added up.
    fn bits_of(&self, slots: &[FieldSlot]) -> u64 {
        let values = slots.iter().flat_map(|&slot| &self.parsed.values[slot]);
        let bits = values.map(|value| i128::BITS - value.abs().leading_zeros());
        bits.map(u64::from).sum()
    }
}

/// Whether the field is a number that is neither a size nor, like `l:1..n`, a position among items.
fn is_amount(field: &Field, fields: &[Field]) -> bool {
    let counts_items =
        |slot: FieldSlot| fields[slot].is_size || matches!(fields[slot].kind, FieldKind::Index);
    field.is_plain_number() && !field.bounds.high.expr.slots().into_iter().any(counts_items)
}
