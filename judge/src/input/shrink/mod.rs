//! Shrinks a failing input to a local minimum.
//!
//! A sweep divides everything into some number of pieces and tries to remove or simplify each.
//! Sweeps get finer only when they stop helping, so a large input first gets the edits that gain
//! most, and is worth having whenever time runs out.

mod edit;
mod graph;
mod replay;
mod search;

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use super::Format;
use super::expr::Slot;
use super::syntax::{Alphabet, Field, Kind};
use edit::{Cut, Edit, is_plain_number};
use search::Search;

pub fn shrink(
    format: &Format,
    input: &[u8],
    still_fails: &mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
) -> Vec<u8> {
    let Some(mut search) = Search::new(format, input, still_fails) else {
        return input.to_vec();
    };
    // Finished or stopped, the best so far is the answer.
    let _ = search.run();
    search.best
}

/// Splits `0..length` into at most `pieces` runs.
fn runs(length: usize, pieces: usize) -> impl Iterator<Item = Range<usize>> {
    let step = length.div_ceil(pieces).max(1);
    (0..length)
        .step_by(step)
        .map(move |start| start..length.min(start + step))
}

impl Search<'_> {
    fn run(&mut self) -> ControlFlow<()> {
        let mut pieces = 1;
        loop {
            let before = self.improvements;
            self.sweep(pieces)?;
            if self.improvements > before {
                pieces = (pieces / 2).max(1);
            } else if pieces >= self.best.len() {
                return Continue(());
            } else {
                pieces *= 2;
            }
        }
    }

    fn sweep(&mut self, pieces: usize) -> ControlFlow<()> {
        let fields = || self.format.fields.iter();
        let is_text = |field: &Field| matches!(field.kind, Kind::Text(_));
        let sizes: Vec<&Field> = fields()
            .filter(|field| field.is_size || is_text(field))
            .collect();
        let before = self.improvements;
        for field in &sizes {
            self.cut(field.slot, 2 * pieces)?;
        }
        // Simplifying values that a further cut would remove is a waste of runs.
        if self.improvements > before {
            return Continue(());
        }
        for field in &self.format.fields {
            self.simplify(field, pieces)?;
            if let Kind::Text(alphabet) = &field.kind {
                self.overwrite(field.slot, alphabet, pieces)?;
            }
        }
        while self.attempt(Edit::Halve)? {}
        Continue(())
    }

    fn value(&self, slot: Slot, occurrence: usize) -> Option<i128> {
        self.record.values[slot].get(occurrence).copied()
    }

    /// Tries to remove each piece of what a size counts.
    fn cut(&mut self, slot: Slot, pieces: usize) -> ControlFlow<()> {
        let as_count = |value: i128| value.clamp(0, u32::MAX.into()) as usize;
        let total = self.record.values[slot]
            .iter()
            .fold(0usize, |total, &value| {
                total.saturating_add(as_count(value))
            });
        let length = (total / pieces).max(1);
        let has_pointers = !self.record.edges.is_empty()
            || self
                .format
                .fields
                .iter()
                .any(|field| !field.bounds.high.expr.is_constant());
        for occurrence in 0..self.record.values[slot].len() {
            let mut start = 0;
            while self
                .value(slot, occurrence)
                .is_some_and(|size| start + length <= as_count(size))
            {
                let cut = |renumbers| {
                    Edit::Cut(Cut {
                        slot,
                        occurrence,
                        start,
                        length,
                        renumbers,
                    })
                };
                if !(self.attempt(cut(false))? || (has_pointers && self.attempt(cut(true))?)) {
                    start += length;
                }
            }
        }
        Continue(())
    }

    /// Zeroes runs of a field's values, and lowers them one by one once they are few enough.
    fn simplify(&mut self, field: &Field, pieces: usize) -> ControlFlow<()> {
        let slot = field.slot;
        for run in runs(self.record.values[slot].len(), pieces) {
            let values = self.record.values[slot]
                .get(run.clone())
                .unwrap_or_default();
            if values.iter().all(|&value| value == field.range.nearest(0)) {
                continue;
            }
            let set = |value| Edit::Set {
                slot,
                run: run.clone(),
                value,
            };
            if self.attempt(set(0))? || self.record.values[slot].len() > pieces {
                continue;
            }
            if is_plain_number(field) && self.has_twin(slot, run.start) {
                self.lower(slot, run.start, |old, new| Edit::Replace { old, new })?;
            }
            self.lower(slot, run.start, |_, new| set(new))?;
        }
        Continue(())
    }

    fn has_twin(&self, slot: Slot, occurrence: usize) -> bool {
        let value = self.value(slot, occurrence);
        let numbers = self
            .format
            .fields
            .iter()
            .filter(|field| is_plain_number(field));
        let equal = numbers
            .flat_map(|field| &self.record.values[field.slot])
            .filter(|&&other| Some(other) == value);
        equal.count() > 1
    }

    /// Moves one value towards zero. `edit` takes the present value and the one to try.
    fn lower(
        &mut self,
        slot: Slot,
        occurrence: usize,
        edit: impl Fn(i128, i128) -> Edit,
    ) -> ControlFlow<()> {
        let Some(start) = self.value(slot, occurrence) else {
            return Continue(());
        };
        let towards =
            |this: &mut Self, target: &dyn Fn(i128) -> i128| match this.value(slot, occurrence) {
                Some(value) if target(value).abs() <= value.abs() => {
                    this.attempt(edit(value, target(value)))
                }
                _ => Continue(false),
            };
        for small in [0, 1, start.signum(), 2 * start.signum()] {
            if towards(self, &|_| small)? {
                return Continue(());
            }
        }
        towards(self, &i128::abs)?;
        let by = |step: i128| move |value: i128| value - value.signum() * step;
        // Three probes spare a whole search for a value that is already as low as it goes.
        if towards(self, &|value| value / 2)? || towards(self, &by(1))? || towards(self, &by(2))? {
            // Steps that are powers of two keep the parity, which failures often depend on.
            for bit in (0..=start.abs().max(1).ilog2()).rev() {
                if self
                    .value(slot, occurrence)
                    .is_some_and(|value| value.abs() >= 1 << bit)
                {
                    towards(self, &by(1 << bit))?;
                }
            }
        }
        Continue(())
    }

    /// Turns runs of characters into the alphabet's first letter, and single ones into its next few.
    fn overwrite(&mut self, slot: Slot, alphabet: &Alphabet, pieces: usize) -> ControlFlow<()> {
        for run in runs(self.record.letters[slot].len(), pieces) {
            let ranks = if run.len() == 1 { 3 } else { 1 };
            for (rank, simple) in alphabet.letters.iter().enumerate().take(ranks) {
                let is_done = self.record.letters[slot][run.clone()]
                    .iter()
                    .all(|letter| letter == simple);
                if is_done
                    || self.attempt(Edit::Overwrite {
                        slot,
                        run: run.clone(),
                        rank,
                    })?
                {
                    break;
                }
            }
        }
        Continue(())
    }
}
