//! Shrinking where each failing candidate is costly, as a timeout is.
//!
//! Sizes and values are tried from the smallest up, doubling. The candidates that pass are then the
//! quick ones, and the first that fails is within a factor of two of the least.

use std::ops::ControlFlow::{self, Continue};

use super::as_count;
use super::search::Search;
use crate::rewrite::{Cut, Edit};
use crate::syntax::Field;

/// Up to this length, an input is also worth cutting piece by piece.
const SMALL_BYTES: usize = 200;
/// Of a size that comes more often, only the first values are lowered.
const MOST_OCCURRENCES: usize = 8;

fn doubling_below(limit: i128) -> impl Iterator<Item = i128> + Clone {
    std::iter::successors(Some(0), |step| Some(if *step == 0 { 1 } else { step * 2 }))
        .take_while(move |step| *step < limit)
}

impl Search<'_> {
    pub(super) fn by_halves(&mut self) -> ControlFlow<()> {
        let fields = &self.format.fields;
        for field in fields.iter().filter(|field| field.has_extent()) {
            for occurrence in 0..MOST_OCCURRENCES {
                self.halve_size(field, occurrence)?;
            }
        }
        for field in fields.iter().filter(|field| !field.has_extent()) {
            let largest = self.record.values[field.slot]
                .iter()
                .map(|value| value.abs())
                .max();
            self.first_of(doubling_below(largest.unwrap_or(0)).map(|limit| Edit::Cap {
                slot: field.slot,
                limit,
            }))?;
        }
        if self.best.len() <= SMALL_BYTES {
            for field in fields.iter().filter(|field| field.has_extent()) {
                self.cut(field.slot, usize::MAX)?;
            }
        }
        Continue(())
    }

    /// Keeps the shortest start or end that fails, until neither half of it does.
    fn halve_size(&mut self, field: &Field, occurrence: usize) -> ControlFlow<()> {
        let mut least = 0;
        while let Some(size) = self.value(field.slot, occurrence).map(as_count) {
            let kept = doubling_below(size as i128)
                .map(|kept| kept as usize)
                .filter(|kept| *kept >= least);
            let cuts = kept.flat_map(|kept| [kept, 0].map(|start| (start, size - kept)));
            let cut = |(start, length)| {
                Edit::Cut(Cut {
                    slot: field.slot,
                    occurrence,
                    start,
                    length,
                    renumbers: true,
                })
            };
            if self.first_of(cuts.map(cut))?.is_none() {
                break;
            }
            least = self.value(field.slot, occurrence).map_or(0, as_count) / 2;
        }
        Continue(())
    }
}
