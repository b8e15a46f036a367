//! Shrinks an input until no single edit keeps the failure.
//!
//! A *sweep* divides everything into some number of pieces, and tries to remove or simplify each
//! piece. An array of 1000 is first offered without each half, then without each quarter, and so
//! on. Sweeps get finer only when they stop helping, so a large input first gets the edits that
//! gain most, and the best so far is worth having whenever time runs out. If the input stays too
//! large for the sweeps to finish, a last search finds the exact size from which it fails.
//!
//! A value is known by its field's *slot*, or position in the format, and by its *occurrence*, or
//! position among that field's values.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::compensate::TriedSizes;
use super::patience::Patience;
use super::shrinker::{FormatShrinker, Stop};
use crate::expr::FieldSlot;
use crate::rewrite::{Cut, InputEdit, References};
use crate::syntax::{Alphabet, Field, FieldKind};

/// Splits `0..length` into at most `pieces` runs.
fn runs(length: usize, pieces: usize) -> impl Iterator<Item = Range<usize>> {
    let step = length.div_ceil(pieces).max(1);
    (0..length)
        .step_by(step)
        .map(move |start| start..length.min(start + step))
}

impl FormatShrinker<'_> {
    pub(super) fn thoroughly(&mut self) -> ControlFlow<Stop> {
        if self.sweeps() == Break(Stop::OutOfPatience) {
            for field in self.format.sizes_and_strings() {
                self.shortest_prefix(field.slot)?;
            }
        }
        Continue(())
    }

    /// Bisects for the fewest leading items that fail. That number often names the bug, as 50001
    /// does for an array of 50000.
    fn shortest_prefix(&mut self, slot: FieldSlot) -> ControlFlow<Stop> {
        let Some((occurrence, mut failing)) = self.largest_size(slot) else {
            return Continue(());
        };
        self.patience = Patience::new(self.best.len());
        // If the last item is needed, one run is enough to end the search.
        let (mut least, mut kept) = (0, failing.saturating_sub(1));
        while least < failing {
            let cut = Cut::new(slot, occurrence, kept, failing - kept);
            if self.attempt(InputEdit::Cut(cut))? {
                failing = kept;
            } else {
                least = kept + 1;
            }
            kept = least.midpoint(failing);
        }
        Continue(())
    }

    fn sweeps(&mut self) -> ControlFlow<Stop> {
        let (mut pieces, mut tried) = (1, TriedSizes::default());
        loop {
            let before = self.improvements;
            self.sweep(pieces, &mut tried)?;
            if self.improvements > before {
                pieces = (pieces / 2).max(1);
            } else if pieces >= self.best.len() {
                return Continue(());
            } else {
                pieces *= 2;
            }
        }
    }

    fn sweep(&mut self, pieces: usize, tried: &mut TriedSizes) -> ControlFlow<Stop> {
        let before = self.improvements;
        let fields = &self.format.fields;
        for field in self.format.sizes_and_strings() {
            self.cut(field.slot, 2 * pieces)?;
        }
        for field in fields.iter().filter(|field| field.is_size) {
            if self.improvements == before {
                self.cut_and_compensate(field.slot, 2 * pieces, tried)?;
            }
        }
        // Simplifying values that a further cut would remove is a waste of runs.
        if self.improvements > before {
            return Continue(());
        }
        for field in fields {
            self.simplify(field, pieces)?;
            if let FieldKind::Text(alphabet) = &field.kind {
                self.overwrite(field.slot, alphabet, pieces)?;
            }
        }
        while self.attempt(InputEdit::Halve)? {}
        Continue(())
    }

    /// Tries to remove each piece of what the size in `slot` counts.
    pub(super) fn cut(&mut self, slot: FieldSlot, pieces: usize) -> ControlFlow<Stop> {
        let occurrences = self.parsed.values[slot].len();
        let sizes = (0..occurrences).filter_map(|occurrence| self.size(slot, occurrence));
        let length = (sizes.fold(0, usize::saturating_add) / pieces).max(1);
        let may_refer = |field: &Field| !field.bounds.high.expr.is_constant();
        let mut ways = vec![References::Kept];
        if !self.parsed.edges.is_empty() || self.format.fields.iter().any(may_refer) {
            ways.push(References::Renumbered);
        }
        for occurrence in 0..occurrences {
            let mut from = 0;
            while let Some(size) = self.size(slot, occurrence) {
                let starts = (from..(size + 1).saturating_sub(length)).step_by(length);
                let cuts = starts.flat_map(|start| {
                    ways.iter().map(move |&references| Cut {
                        slot,
                        occurrence,
                        start,
                        length,
                        references,
                    })
                });
                let Some(position) = self.first_of(cuts.map(InputEdit::Cut))? else {
                    break;
                };
                // The next piece has moved to where the removed one was.
                from += position / ways.len() * length;
            }
        }
        Continue(())
    }

    /// Zeroes runs of a field's values, and lowers them one by one once they are few enough.
    fn simplify(&mut self, field: &Field, pieces: usize) -> ControlFlow<Stop> {
        let (slot, simplest) = (field.slot, field.range.nearest(0));
        let values = &self.parsed.values[slot];
        let zeroing = runs(values.len(), pieces)
            .filter(|run| values[run.clone()].iter().any(|&value| value != simplest))
            .map(|run| InputEdit::Set {
                slot,
                run,
                value: 0,
            });
        self.each_of(zeroing.collect())?;
        let count = self.parsed.values[slot].len();
        if count > pieces {
            return Continue(());
        }
        for occurrence in 0..count {
            if self.value(slot, occurrence) == Some(simplest) {
                continue;
            }
            if field.is_plain_number() && self.is_repeated(slot, occurrence) {
                self.lower(slot, occurrence, |old, new| InputEdit::Replace { old, new })?;
            }
            self.lower(slot, occurrence, |_, value| {
                InputEdit::set_one(slot, occurrence, value)
            })?;
        }
        Continue(())
    }

    /// Tries each edit in turn, on whatever is best by then.
    fn each_of(&mut self, edits: Vec<InputEdit>) -> ControlFlow<Stop> {
        let mut rest = edits.as_slice();
        while let Some(position) = self.first_of(rest.iter().cloned())? {
            rest = &rest[position + 1..];
        }
        Continue(())
    }

    /// Whether another plain number in the input has the same value.
    fn is_repeated(&self, slot: FieldSlot, occurrence: usize) -> bool {
        let value = self.value(slot, occurrence);
        let fields = self.format.fields.iter();
        let numbers = fields
            .filter(|field| field.is_plain_number())
            .flat_map(|field| &self.parsed.values[field.slot]);
        numbers.filter(|&&other| Some(other) == value).count() > 1
    }

    /// Moves one value towards zero. `edit` takes the present value and the one to try.
    fn lower(
        &mut self,
        slot: FieldSlot,
        occurrence: usize,
        edit: impl Fn(i128, i128) -> InputEdit,
    ) -> ControlFlow<Stop> {
        let Some(start) = self.value(slot, occurrence) else {
            return Continue(());
        };
        // Tries the targets that `targets` gives for the present value, and says if one failed.
        let mut try_targets = |targets: &dyn Fn(i128) -> Vec<i128>| {
            let Some(value) = self.value(slot, occurrence) else {
                return Continue(false);
            };
            let mut targets = targets(value);
            targets.retain(|target| target.abs() <= value.abs());
            let edits = targets.into_iter().map(|target| edit(value, target));
            Continue(self.first_of(edits)?.is_some())
        };
        if try_targets(&|_| vec![0, 1, start.signum(), 2 * start.signum()])? {
            return Continue(());
        }
        try_targets(&|value| vec![value.abs()])?;
        let nearer = |value: i128, step: i128| value - value.signum() * step;
        // Three probes spare a whole search for a value that is already as low as it goes.
        if !try_targets(&|value| vec![value / 2, nearer(value, 1), nearer(value, 2)])? {
            return Continue(());
        }
        // Steps that are powers of two keep the parity, which failures often depend on.
        let bits = (0..=start.abs().max(1).ilog2()).rev();
        let mut steps: Vec<i128> = bits.map(|bit| 1 << bit).collect();
        while let Some(value) = self.value(slot, occurrence) {
            steps.retain(|step| *step <= value.abs());
            let edits = steps.iter().map(|&step| edit(value, nearer(value, step)));
            let Some(taken) = self.first_of(edits)? else {
                break;
            };
            steps.drain(..=taken);
        }
        Continue(())
    }

    /// Turns runs of letters into the alphabet's first letter. A single letter also tries the next
    /// two.
    fn overwrite(
        &mut self,
        slot: FieldSlot,
        alphabet: &Alphabet,
        pieces: usize,
    ) -> ControlFlow<Stop> {
        let letters = &self.parsed.letters[slot];
        let mut edits = Vec::new();
        for run in runs(letters.len(), pieces) {
            let tried = if run.len() == 1 { 3 } else { 1 };
            for (rank, simpler) in alphabet.letters.iter().take(tried).enumerate() {
                if letters[run.clone()].iter().all(|letter| letter == simpler) {
                    break;
                }
                let run = run.clone();
                edits.push(InputEdit::Overwrite { slot, run, rank });
            }
        }
        self.each_of(edits)
    }
}
