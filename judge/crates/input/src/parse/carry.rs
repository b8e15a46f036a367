//! Parses `prev(x,first)`: the value that `x` had one round earlier, or `first` in the first round.
//!
//! ```text
//! repeat n { l:prev(r,0)+1..30 r:l..30 }
//! ```
//!
//! Each use becomes a hidden field, to which the loop that declares `r` *carries* the value of `r`
//! after every round. As here, the name may be declared after the use. So a use stays *open*, with
//! a range that holds any value, until its loop ends and the name can be looked up. At the end of
//! the format, the ranges are worked out again: 0..30 for this hidden field, and 1..30 for `l`.

use std::ops::Range;

use super::names::Declaration;
use super::{FormatError, FormatParser, ParseResult};
use crate::expr::{CEILING, Expr, FieldSlot, Interval, SlotTable};
use crate::syntax::{Carry, Field, FieldBounds, FieldKind, Formula, SortOrder, Trend};

const ANY_VALUE: Interval = Interval {
    low: -CEILING,
    high: CEILING,
};

/// A use of `prev` whose loop has not ended yet.
#[derive(Clone)]
pub struct OpenCarry {
    name: String,
    slot: FieldSlot,
    first: Expr,
    span: Range<usize>,
}

impl FormatParser<'_> {
    /// Declares the hidden field for one use, and returns the expression that reads it.
    pub(super) fn open_carry(
        &mut self,
        start: usize,
        name: &str,
        first: Expr,
    ) -> ParseResult<Expr> {
        let bounds = FieldBounds::constant(ANY_VALUE.low, ANY_VALUE.high);
        let hidden = Declaration::single("", FieldKind::Index, bounds);
        let slot = self.names.declare(hidden, None);
        let slot = slot.or_else(|message| self.fail(start, message))?;
        let span = start..self.cursor.at;
        self.open_carries.push(OpenCarry {
            name: name.to_owned(),
            slot,
            first,
            span,
        });
        Ok(Expr::Name(slot))
    }

    /// Resolves the open uses that belong to a loop that has just ended. The loop's fields start at
    /// `first_slot`, and `declared` holds those that have one value in each round.
    pub(super) fn close_carries(
        &mut self,
        first_slot: FieldSlot,
        declared: &[FieldSlot],
    ) -> ParseResult<Vec<Carry>> {
        let mut carried = Vec::new();
        for open in std::mem::take(&mut self.open_carries) {
            let is_source = |source: &&FieldSlot| {
                open.slot >= first_slot && self.names.fields[**source].name == open.name
            };
            let Some(&source) = declared.iter().find(is_source) else {
                self.open_carries.push(open);
                continue;
            };
            let (slot, first) = (open.slot, open.first);
            if !self.names.fields[source].kind.is_integer() {
                let message = format!("`prev` takes an integer, and `{}` is none", open.name);
                return Err(FormatError::at(open.span, message));
            }
            if first.uses_slots_from(first_slot) {
                let message =
                    "what stands before the first value may only use names from outside the loop";
                return Err(FormatError::at(open.span, message));
            }
            self.names.fields[source].is_referenced = true;
            if self.names.fields[slot].is_size {
                self.names.mark_sizes(&first);
                self.names.fields[source].is_size = true;
            }
            let loop_fields = &mut self.names.fields[first_slot..=source.max(slot)];
            note_trend(loop_fields, slot, source);
            carried.push(Carry {
                slot,
                source,
                first,
            });
        }
        self.carries.extend(carried.clone());
        Ok(carried)
    }

    /// At the end of the format, refuses uses that are still open and gives the others real ranges.
    pub(super) fn finish_carries(&mut self) -> ParseResult<()> {
        if let Some(OpenCarry { name, span, .. }) = self.open_carries.first() {
            let message = format!(
                "`prev` needs `{name}` to be this array, or one value of a `repeat` around it"
            );
            return Err(FormatError::at(span.clone(), message));
        }
        if !self.carries.is_empty() {
            recompute_ranges(&mut self.names.fields, &self.carries);
        }
        Ok(())
    }
}

/// Marks the fields that rise or fall. A field rises if only its lower bound uses `previous`, and
/// falls if only its upper bound does. `source` takes the trend of the last such field before it.
fn note_trend(fields: &mut [Field], previous: FieldSlot, source: FieldSlot) {
    let mut trend = None;
    for field in fields {
        let follows = |bound: &Formula| bound.expr.uses(previous);
        let own = match (follows(&field.bounds.low), follows(&field.bounds.high)) {
            (true, false) => Some(SortOrder::Ascending),
            (false, true) => Some(SortOrder::Descending),
            _ => None,
        };
        let own = own.map(|order| Trend { previous, order });
        trend = own.or(trend);
        if own.is_some() || field.slot == source {
            field.trend = field.trend.or(trend);
        }
    }
}

/// Finds ranges that hold in every round, as a fixed point. It starts from the first round's
/// ranges, and widens each `prev` by the range of its source until nothing changes.
fn recompute_ranges(fields: &mut [Field], carries: &[Carry]) {
    /// A range that still grows after this many passes is taken to grow without end.
    const EXACT_PASSES: usize = 3;
    let mut known: SlotTable<Option<Interval>> = fields.iter().map(|_| None).collect();
    for pass in 0.. {
        let mut ranges: SlotTable<Interval> = fields.iter().map(|field| field.range).collect();
        for field in fields.iter() {
            let range = match carries.iter().find(|carry| carry.slot == field.slot) {
                Some(carry) => Interval::of(&carry.first, &ranges)
                    .map(|first| first.hull(known[carry.slot].unwrap_or(first))),
                None => field.bounds.widest(&ranges),
            };
            ranges[field.slot] = range
                .and_then(|range| range.overlap(field.range))
                .unwrap_or(field.range);
        }
        let mut is_stable = true;
        for &Carry { slot, source, .. } in carries {
            let (before, mut after) = (ranges[slot], ranges[slot].hull(ranges[source]));
            if pass >= EXACT_PASSES && after.low < before.low {
                after.low = ANY_VALUE.low;
            }
            if pass >= EXACT_PASSES && after.high > before.high {
                after.high = ANY_VALUE.high;
            }
            is_stable &= before == after;
            known[slot] = Some(after);
        }
        if is_stable {
            for field in fields {
                field.range = ranges[field.slot];
            }
            return;
        }
    }
}
