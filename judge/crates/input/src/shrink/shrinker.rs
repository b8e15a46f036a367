//! Holds the best failing input, and decides which candidates are worth a run.
//!
//! A *candidate* is an edited input that is new, valid and simpler than the best. A value is known
//! by its field's *slot*, or position in the format, and by its *occurrence* among that field's
//! values.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use super::Tester;
use super::patience::Patience;
use crate::expr::FieldSlot;
use crate::rewrite::{InputEdit, rewrite};
use crate::syntax::Format;
use crate::validate::{ParsedInput, read};

/// No candidate is added to a batch that holds this much.
const BATCH_BYTES: usize = 16 << 20;

/// Why shrinking ends before its strategy does.
#[derive(PartialEq)]
pub enum Stop {
    ByTester,
    /// Too many runs have gained too little.
    OutOfPatience,
}

/// A way to make another input from the best one.
pub trait Edit {
    fn input(&self, format: &Format, best: &ParsedInput) -> Option<Vec<u8>>;
}

impl Edit for InputEdit {
    fn input(&self, format: &Format, best: &ParsedInput) -> Option<Vec<u8>> {
        rewrite(format, best, self)
    }
}

pub struct FormatShrinker<'a> {
    pub format: &'a Format,
    pub best: Vec<u8>,
    /// The values of `best`.
    pub parsed: ParsedInput,
    /// How often `best` has been replaced.
    pub improvements: usize,
    pub patience: Patience,
    tester: &'a mut dyn Tester,
    /// Hashes of the candidates seen, since many edits give the same bytes.
    seen: HashSet<u64>,
}

/// Candidates that are tested together.
#[derive(Default)]
struct CandidateBatch {
    inputs: Vec<Vec<u8>>,
    /// One for each input.
    origins: Vec<CandidateOrigin>,
    /// The hashes that the batch has added to `FormatShrinker::seen`, in order.
    hashes: Vec<u64>,
}

struct CandidateOrigin {
    /// The position of the edit among those that were proposed.
    edit: usize,
    /// How many hashes the batch had, up to and including this candidate's.
    hashes: usize,
    /// The patience that is left once this candidate has been run.
    patience: Patience,
}

impl<'a> FormatShrinker<'a> {
    /// `None` if `input` is invalid.
    pub fn new(format: &'a Format, input: &[u8], tester: &'a mut dyn Tester) -> Option<Self> {
        Some(FormatShrinker {
            format,
            best: input.to_vec(),
            parsed: read(format, input)?,
            improvements: 0,
            patience: Patience::new(input.len()),
            tester,
            seen: HashSet::new(),
        })
    }

    /// One value of the best input.
    pub fn value(&self, slot: FieldSlot, occurrence: usize) -> Option<i128> {
        self.parsed.values[slot].get(occurrence).copied()
    }

    /// One value of the best input, as a number of items.
    pub fn size(&self, slot: FieldSlot, occurrence: usize) -> Option<usize> {
        Some(self.value(slot, occurrence)?.clamp(0, u32::MAX.into()) as usize)
    }

    /// Which occurrence of a size counts the most items, and how many those are.
    pub fn largest_size(&self, slot: FieldSlot) -> Option<(usize, usize)> {
        let values = &self.parsed.values[slot];
        let occurrence = (0..values.len()).max_by_key(|&occurrence| values[occurrence])?;
        Some((occurrence, self.size(slot, occurrence)?))
    }

    /// Tries one edit, and returns whether it gave a new best.
    pub fn attempt(&mut self, edit: InputEdit) -> ControlFlow<Stop, bool> {
        Continue(self.first_of([edit])?.is_some())
    }

    /// Tries edits until one gives a new best, keeps that input, and returns the edit's position.
    /// Several are tested at once, with the same outcome as one by one.
    pub fn first_of(
        &mut self,
        edits: impl IntoIterator<Item = impl Edit>,
    ) -> ControlFlow<Stop, Option<usize>> {
        let mut edits = edits.into_iter().enumerate();
        loop {
            let mut batch = self.next_batch(&mut edits);
            if batch.inputs.is_empty() {
                return if self.patience.has_run_out() {
                    Break(Stop::OutOfPatience)
                } else {
                    Continue(None)
                };
            }
            let outcome = self.tester.first_failing(&batch.inputs);
            let Some(failing) = outcome.map_break(|()| Stop::ByTester)? else {
                continue;
            };
            // Testing one by one would not have reached the later candidates, so they do not count,
            // and may recur.
            let origin = &batch.origins[failing];
            self.patience = origin.patience;
            for untried in &batch.hashes[origin.hashes..] {
                self.seen.remove(untried);
            }
            self.best = batch.inputs.swap_remove(failing);
            self.parsed = read(self.format, &self.best).expect("a candidate is valid");
            self.improvements += 1;
            self.patience.note_best(self.best.len());
            return Continue(Some(origin.edit));
        }
    }

    /// Applies edits until enough of them have given inputs that are new, valid and simpler.
    fn next_batch(
        &mut self,
        edits: &mut impl Iterator<Item = (usize, impl Edit)>,
    ) -> CandidateBatch {
        let mut batch = CandidateBatch::default();
        let fitting = BATCH_BYTES / self.best.len().max(1);
        let most = self.tester.width().min(fitting).max(1);
        while batch.inputs.len() < most
            && !self.patience.has_run_out()
            && let Some((position, edit)) = edits.next()
        {
            if let Some(input) = edit.input(self.format, &self.parsed)
                && self.is_candidate(&input, &mut batch.hashes)
            {
                self.patience.note_run(input.len());
                batch.inputs.push(input);
                batch.origins.push(CandidateOrigin {
                    edit: position,
                    hashes: batch.hashes.len(),
                    patience: self.patience,
                });
            } else {
                self.patience.note_fruitless_edit();
            }
        }
        batch
    }

    /// Whether the input is new, valid and simpler. If it is new, its hash joins `hashes`.
    fn is_candidate(&mut self, input: &[u8], hashes: &mut Vec<u64>) -> bool {
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        if !self.seen.insert(hasher.finish()) {
            return false;
        }
        hashes.push(hasher.finish());
        let parsed = read(self.format, input);
        parsed.is_some_and(|parsed| parsed.is_simpler_than(&self.parsed, self.format))
    }
}
