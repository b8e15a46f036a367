//! Shrinks an input where each failing candidate is costly, as a timeout is.
//!
//! Sizes and values are tried from the smallest up, doubling. If a program is slow from 700 items
//! on, it passes 1, 2, 4 and so on to 512 quickly, and only 1024 costs the whole time limit. The
//! first candidate that fails is within a factor of two of the least.
//!
//! A value is known by its field's *slot*, or position in the format, and by its *occurrence*, or
//! position among that field's values.

use std::ops::ControlFlow::{self, Continue};

use super::shrinker::{FormatShrinker, Stop};
use crate::rewrite::{Cut, InputEdit};
use crate::syntax::Field;

/// Up to this length, an input is also worth cutting piece by piece.
const SMALL_BYTES: usize = 200;
/// Only this many occurrences of one size are lowered.
const MOST_OCCURRENCES: usize = 8;
/// With this many pieces, each is a single item.
const FINEST_PIECES: usize = usize::MAX;

/// 0, 1, 2, 4, 8 and so on, while below `limit`.
fn doubling_below(limit: i128) -> impl Iterator<Item = i128> + Clone {
    std::iter::successors(Some(0), |step| Some(if *step == 0 { 1 } else { step * 2 }))
        .take_while(move |step| *step < limit)
}

impl FormatShrinker<'_> {
    pub(super) fn by_halves(&mut self) -> ControlFlow<Stop> {
        for field in self.format.sizes_and_strings() {
            for occurrence in 0..MOST_OCCURRENCES {
                self.halve_size(field, occurrence)?;
            }
        }
        let fields = &self.format.fields;
        for field in fields.iter().filter(|field| !field.is_size_or_string()) {
            let slot = field.slot;
            let magnitudes = self.parsed.values[slot].iter().map(|value| value.abs());
            let limits = doubling_below(magnitudes.max().unwrap_or(0));
            self.first_of(limits.map(|limit| InputEdit::Cap { slot, limit }))?;
        }
        if self.best.len() <= SMALL_BYTES {
            for field in self.format.sizes_and_strings() {
                self.cut(field.slot, FINEST_PIECES)?;
            }
        }
        Continue(())
    }

    /// Keeps the shortest prefix or suffix of the items that fails, until neither half of that
    /// does.
    fn halve_size(&mut self, field: &Field, occurrence: usize) -> ControlFlow<Stop> {
        let mut least = 0;
        while let Some(size) = self.size(field.slot, occurrence) {
            let kept = doubling_below(size as i128)
                .map(|kept| kept as usize)
                .filter(|kept| *kept >= least);
            let cut = |start, kept| Cut::new(field.slot, occurrence, start, size - kept);
            let cuts = kept.flat_map(|kept| [cut(kept, kept), cut(0, kept)]);
            if self.first_of(cuts.map(InputEdit::Cut))?.is_none() {
                break;
            }
            least = self.size(field.slot, occurrence).unwrap_or(0) / 2;
        }
        Continue(())
    }
}
