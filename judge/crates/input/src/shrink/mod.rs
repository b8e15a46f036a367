//! Shrinks a failing input to a local minimum.
//!
//! A sweep divides everything into some number of pieces and tries to remove or simplify each.
//! Sweeps get finer only when they stop helping, so a large input first gets the edits that gain
//! most, and is worth having whenever time runs out.

mod halves;
mod search;

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use super::Format;
use super::rewrite::{Cut, Edit, is_plain_number};
use super::syntax::{Alphabet, Field, Kind};
use super::table::Slot;
use search::Search;

/// Says which inputs still fail.
pub trait Tester {
    /// How many it can test at once.
    fn width(&self) -> usize;

    /// The first of them that fails. `Break` ends the search with the best so far.
    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> ControlFlow<(), Option<usize>>;
}

/// A function tests one input at a time.
impl<F: FnMut(&[u8]) -> ControlFlow<(), bool>> Tester for F {
    fn width(&self) -> usize {
        1
    }

    fn first_failing(&mut self, inputs: &[Vec<u8>]) -> ControlFlow<(), Option<usize>> {
        Continue(self(&inputs[0])?.then_some(0))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Until no single edit keeps the failure.
    Thorough,
    /// To within a factor of two, through few inputs that fail.
    Halves,
}

pub fn shrink(format: &Format, input: &[u8], effort: Effort, tester: &mut dyn Tester) -> Vec<u8> {
    let Some(mut search) = Search::new(format, input, tester) else {
        return input.to_vec();
    };
    // Finished or stopped, the best so far is the answer.
    let _ = match effort {
        Effort::Thorough => search.run(),
        Effort::Halves => search.by_halves(),
    };
    search.best
}

fn as_count(size: i128) -> usize {
    size.clamp(0, u32::MAX.into()) as usize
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
        let before = self.improvements;
        for field in self.format.fields.iter().filter(|field| field.has_extent()) {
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
            let mut from = 0;
            while let Some(size) = self.value(slot, occurrence).map(as_count) {
                let starts = (from..(size + 1).saturating_sub(length)).step_by(length);
                let ways: &[bool] = if has_pointers {
                    &[false, true]
                } else {
                    &[false]
                };
                let cuts = starts.flat_map(|start| {
                    ways.iter().map(move |&renumbers| {
                        Edit::Cut(Cut {
                            slot,
                            occurrence,
                            start,
                            length,
                            renumbers,
                        })
                    })
                });
                let Some(position) = self.first_of(cuts)? else {
                    break;
                };
                from += position / ways.len() * length;
            }
        }
        Continue(())
    }

    /// Zeroes runs of a field's values, and lowers them one by one once they are few enough.
    fn simplify(&mut self, field: &Field, pieces: usize) -> ControlFlow<()> {
        let (slot, simplest) = (field.slot, field.range.nearest(0));
        let values = &self.record.values[slot];
        let untouched = runs(values.len(), pieces)
            .filter(|run| values[run.clone()].iter().any(|&value| value != simplest));
        self.each_of(
            untouched
                .map(|run| Edit::Set {
                    slot,
                    run,
                    value: 0,
                })
                .collect(),
        )?;
        let count = self.record.values[slot].len();
        if count > pieces {
            return Continue(());
        }
        for occurrence in 0..count {
            if self.value(slot, occurrence) == Some(simplest) {
                continue;
            }
            if is_plain_number(field) && self.has_twin(slot, occurrence) {
                self.lower(slot, occurrence, |old, new| Edit::Replace { old, new })?;
            }
            self.lower(slot, occurrence, |_, value| Edit::Set {
                slot,
                run: occurrence..occurrence + 1,
                value,
            })?;
        }
        Continue(())
    }

    /// Tries each edit in turn, on whatever is best by then.
    fn each_of(&mut self, edits: Vec<Edit>) -> ControlFlow<()> {
        let mut rest = edits.as_slice();
        while let Some(position) = self.first_of(rest.iter().cloned())? {
            rest = &rest[position + 1..];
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
        let towards = |this: &mut Self, targets: &dyn Fn(i128) -> Vec<i128>| {
            let Some(value) = this.value(slot, occurrence) else {
                return Continue(false);
            };
            let nearer = targets(value)
                .into_iter()
                .filter(|target| target.abs() <= value.abs());
            Continue(
                this.first_of(nearer.map(|target| edit(value, target)))?
                    .is_some(),
            )
        };
        if towards(self, &|_| vec![0, 1, start.signum(), 2 * start.signum()])? {
            return Continue(());
        }
        towards(self, &|value| vec![value.abs()])?;
        let by = |value: i128, step: i128| value - value.signum() * step;
        // Three probes spare a whole search for a value that is already as low as it goes.
        if towards(self, &|value| vec![value / 2, by(value, 1), by(value, 2)])? {
            // Steps that are powers of two keep the parity, which failures often depend on.
            let mut steps: Vec<i128> = (0..=start.abs().max(1).ilog2())
                .rev()
                .map(|bit| 1 << bit)
                .collect();
            while let Some(value) = self.value(slot, occurrence) {
                steps.retain(|step| *step <= value.abs());
                let Some(taken) =
                    self.first_of(steps.iter().map(|&step| edit(value, by(value, step))))?
                else {
                    break;
                };
                steps.drain(..=taken);
            }
        }
        Continue(())
    }

    /// Turns runs of characters into the alphabet's first letter, and single ones into its next few.
    fn overwrite(&mut self, slot: Slot, alphabet: &Alphabet, pieces: usize) -> ControlFlow<()> {
        let letters = &self.record.letters[slot];
        let mut edits = Vec::new();
        for run in runs(letters.len(), pieces) {
            let ranks = 0..alphabet
                .letters
                .len()
                .min(if run.len() == 1 { 3 } else { 1 });
            let simpler = ranks.take_while(|&rank| {
                letters[run.clone()]
                    .iter()
                    .any(|&letter| letter != alphabet.letters[rank])
            });
            edits.extend(simpler.map(|rank| Edit::Overwrite {
                slot,
                run: run.clone(),
                rank,
            }));
        }
        self.each_of(edits)
    }
}
