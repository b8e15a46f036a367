//! Holds the best failing input, and decides which candidates are worth a run.
//!
//! A *candidate* is an edited input that is new, valid and simpler than the best. A value is known
//! by its field's *slot*, or position in the format, and by its *occurrence* among that field's
//! values.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use super::Tester;
use crate::expr::FieldSlot;
use crate::rewrite::{InputEdit, rewrite};
use crate::syntax::Format;
use crate::validate::{ParsedInput, read};

/// The caller can stop the search only when it is given a candidate. So the search stops by itself
/// once this many edits in a row, and this many bytes of them, have given no candidate.
const MAX_FRUITLESS_EDITS: usize = 100;
const MAX_FRUITLESS_BYTES: usize = 16 << 20;
/// No candidate is added to a batch that holds this much.
const BATCH_BYTES: usize = 16 << 20;

pub struct FormatShrinker<'a> {
    pub format: &'a Format,
    pub best: Vec<u8>,
    /// The values of `best`.
    pub parsed: ParsedInput,
    /// How often `best` has been replaced.
    pub improvements: usize,
    tester: &'a mut dyn Tester,
    /// Hashes of the candidates seen, since many edits give the same bytes.
    seen: HashSet<u64>,
    fruitless_edits: usize,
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
}

impl<'a> FormatShrinker<'a> {
    /// `None` if `input` is invalid.
    pub fn new(format: &'a Format, input: &[u8], tester: &'a mut dyn Tester) -> Option<Self> {
        Some(FormatShrinker {
            format,
            best: input.to_vec(),
            parsed: read(format, input)?,
            improvements: 0,
            tester,
            seen: HashSet::new(),
            fruitless_edits: 0,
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

    /// Tries one edit, and returns whether it gave a new best.
    pub fn attempt(&mut self, edit: InputEdit) -> ControlFlow<(), bool> {
        Continue(self.first_of([edit])?.is_some())
    }

    /// Tries edits until one gives a new best, keeps that input, and returns the edit's position.
    /// Several are tested at once, with the same outcome as one by one.
    pub fn first_of(
        &mut self,
        edits: impl IntoIterator<Item = InputEdit>,
    ) -> ControlFlow<(), Option<usize>> {
        let mut edits = edits.into_iter().enumerate();
        loop {
            let mut batch = self.next_batch(&mut edits);
            if batch.inputs.is_empty() {
                return if self.should_give_up() {
                    Break(())
                } else {
                    Continue(None)
                };
            }
            let Some(failing) = self.tester.first_failing(&batch.inputs)? else {
                continue;
            };
            // Testing one by one would not have reached the later candidates, so they may recur.
            let origin = &batch.origins[failing];
            for untried in &batch.hashes[origin.hashes..] {
                self.seen.remove(untried);
            }
            self.best = batch.inputs.swap_remove(failing);
            let Some(parsed) = read(self.format, &self.best) else {
                return Break(());
            };
            self.parsed = parsed;
            self.improvements += 1;
            self.fruitless_edits = 0;
            return Continue(Some(origin.edit));
        }
    }

    fn should_give_up(&self) -> bool {
        let edits_in_byte_limit = MAX_FRUITLESS_BYTES / self.best.len().max(256);
        self.fruitless_edits > MAX_FRUITLESS_EDITS.max(edits_in_byte_limit)
    }

    /// Applies edits until enough of them have given inputs that are new, valid and simpler.
    fn next_batch(
        &mut self,
        edits: &mut impl Iterator<Item = (usize, InputEdit)>,
    ) -> CandidateBatch {
        let mut batch = CandidateBatch::default();
        let fitting = BATCH_BYTES / self.best.len().max(1);
        let most = self.tester.width().min(fitting).max(1);
        while batch.inputs.len() < most
            && !self.should_give_up()
            && let Some((position, edit)) = edits.next()
        {
            self.fruitless_edits += 1;
            let Some(input) = rewrite(self.format, &self.parsed, &edit) else {
                continue;
            };
            let mut hasher = DefaultHasher::new();
            input.hash(&mut hasher);
            if !self.seen.insert(hasher.finish()) {
                continue;
            }
            batch.hashes.push(hasher.finish());
            if read(self.format, &input)
                .is_some_and(|parsed| parsed.is_simpler_than(&self.parsed, self.format))
            {
                self.fruitless_edits = 0;
                batch.inputs.push(input);
                batch.origins.push(CandidateOrigin {
                    edit: position,
                    hashes: batch.hashes.len(),
                });
            }
        }
        batch
    }
}
