//! `prev(x,first)`: the value that a name had one round earlier.
//!
//! Each use gets an unspelled field, which the loop that declares `x` fills before every round.

use super::names::Declaration;
use super::{FormatError, Parsed, Parser};
use crate::expr::{CEILING, Expr};
use crate::interval::Interval;
use crate::syntax::{Bounds, Carry, Field, Formula, Kind, Order};
use crate::table::{Slot, Table};
use std::ops::Range;

const ANY_VALUE: Interval = Interval {
    low: -CEILING,
    high: CEILING,
};

/// A use whose loop has not ended yet, and whose name may be declared only later in it.
#[derive(Clone)]
pub struct OpenCarry {
    name: String,
    slot: Slot,
    first: Expr,
    span: Range<usize>,
}

impl Parser<'_> {
    pub(super) fn open_carry(&mut self, start: usize, name: &str, first: Expr) -> Parsed<Expr> {
        let bounds = Bounds {
            low: Formula::constant(ANY_VALUE.low),
            high: Formula::constant(ANY_VALUE.high),
        };
        let declaration = Declaration {
            otherwise: None,
            name: String::new(),
            kind: Kind::Index,
            bounds,
            array: None,
            is_plural: false,
        };
        let slot = self
            .names
            .declare(declaration)
            .map_err(|message| self.cursor.error_since(start, message))?;
        let span = start..self.cursor.at;
        self.open_carries.push(OpenCarry {
            name: name.to_owned(),
            slot,
            first,
            span,
        });
        Ok(Expr::Name(slot))
    }

    /// The uses that a loop settles. Its slots start at `first_slot`, and each round reads `declared` once.
    pub(super) fn close_carries(
        &mut self,
        first_slot: Slot,
        declared: &[Slot],
    ) -> Parsed<Vec<Carry>> {
        let mut carried = Vec::new();
        for open in std::mem::take(&mut self.open_carries) {
            let is_source = |source: &&Slot| {
                open.slot >= first_slot && self.names.fields[**source].name == open.name
            };
            let Some(&source) = declared.iter().find(is_source) else {
                self.open_carries.push(open);
                continue;
            };
            let OpenCarry {
                name,
                slot,
                first,
                span,
            } = open;
            if !self.names.fields[source].kind.is_integer() {
                return Err(FormatError {
                    span,
                    message: format!("`prev` takes an integer, and `{name}` is none"),
                });
            }
            if first.names().iter().any(|&used| used >= first_slot) {
                let message =
                    "what stands before the first value may only use names from outside the loop"
                        .to_owned();
                return Err(FormatError { span, message });
            }
            self.names.fields[source].is_mentioned = true;
            if self.names.fields[slot].is_size {
                self.names.mark_sizes(&first);
                self.names.fields[source].is_size = true;
            }
            note_trend(
                &mut self.names.fields[first_slot..=source.max(slot)],
                slot,
                source,
            );
            carried.push(Carry {
                slot,
                source,
                first,
            });
        }
        self.carries.extend(carried.clone());
        Ok(carried)
    }

    /// Ends the format. The ranges that stood open for a previous value can now be narrowed.
    pub(super) fn settle_carries(&mut self) -> Parsed<()> {
        if let Some(OpenCarry { name, span, .. }) = self.open_carries.first() {
            let message = format!(
                "`prev` needs `{name}` to be this array, or one value of a `repeat` around it"
            );
            return Err(FormatError {
                span: span.clone(),
                message,
            });
        }
        if !self.carries.is_empty() {
            narrow_ranges(&mut self.names.fields, &self.carries);
        }
        Ok(())
    }
}

/// Where one bound alone follows the previous value, the values run towards the other bound.
fn note_trend(fields: &mut [Field], previous: Slot, source: Slot) {
    let mut trend = None;
    for field in fields {
        let follows = |bound: &Formula| bound.expr.names().contains(&previous);
        let own = match (follows(&field.bounds.low), follows(&field.bounds.high)) {
            (true, false) => Some((previous, Order::Ascending)),
            (false, true) => Some((previous, Order::Descending)),
            _ => None,
        };
        trend = own.or(trend);
        if own.is_some() || field.slot == source {
            field.trend = field.trend.or(trend);
        }
    }
}

/// Starts from the first round's ranges, and widens them until they hold for every round.
fn narrow_ranges(fields: &mut [Field], carries: &[Carry]) {
    /// A range that still grows after this many passes is taken to grow without end.
    const PATIENT_PASSES: usize = 3;
    let mut known: Table<Option<Interval>> = fields.iter().map(|_| None).collect();
    for pass in 0.. {
        let mut ranges: Table<Interval> = fields.iter().map(|field| field.range).collect();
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
            if pass >= PATIENT_PASSES && after.low < before.low {
                after.low = ANY_VALUE.low;
            }
            if pass >= PATIENT_PASSES && after.high > before.high {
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
