//! Holds the best failing input, and decides which candidates are worth a run.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use super::Tester;
use crate::Format;
use crate::record::Record;
use crate::rewrite::{Edit, replay};
use crate::validate::read;

/// The caller can stop us only when we offer a candidate. So once this many edits in a row, and
/// this many bytes of them, have given nothing to offer, we stop by ourselves.
const MAX_FRUITLESS_EDITS: usize = 100;
const MAX_FRUITLESS_BYTES: usize = 16 << 20;
/// No more is added to one offer once it holds this much.
const OFFER_BYTES: usize = 16 << 20;

pub struct Search<'a> {
    pub format: &'a Format,
    pub best: Vec<u8>,
    /// What `best` holds.
    pub record: Record,
    pub improvements: usize,
    tester: &'a mut dyn Tester,
    /// Hashes of the candidates seen, since many edits come to the same bytes.
    seen: HashSet<u64>,
    fruitless_edits: usize,
}

/// Candidates that are tested together.
#[derive(Default)]
struct Offer {
    inputs: Vec<Vec<u8>>,
    /// For each, the position of its edit, and how many hashes there were up to it.
    origins: Vec<(usize, usize)>,
    hashes: Vec<u64>,
}

impl<'a> Search<'a> {
    /// `None` if `input` is invalid.
    pub fn new(format: &'a Format, input: &[u8], tester: &'a mut dyn Tester) -> Option<Self> {
        Some(Search {
            format,
            best: input.to_vec(),
            record: read(format, input)?,
            improvements: 0,
            tester,
            seen: HashSet::new(),
            fruitless_edits: 0,
        })
    }

    /// Whether the edit gave a new best.
    pub fn attempt(&mut self, edit: Edit) -> ControlFlow<(), bool> {
        Continue(self.first_of([edit])?.is_some())
    }

    /// The position of the first edit that gives a new best. Several are tested at once, with the
    /// same outcome as one by one.
    pub fn first_of(
        &mut self,
        edits: impl IntoIterator<Item = Edit>,
    ) -> ControlFlow<(), Option<usize>> {
        let mut edits = edits.into_iter().enumerate();
        loop {
            let Offer {
                mut inputs,
                origins,
                hashes,
            } = self.offer(&mut edits);
            if inputs.is_empty() {
                return if self.has_run_dry() {
                    Break(())
                } else {
                    Continue(None)
                };
            }
            let Some(failing) = self.tester.first_failing(&inputs)? else {
                continue;
            };
            let (position, hashes_so_far) = origins[failing];
            for untried in &hashes[hashes_so_far..] {
                self.seen.remove(untried);
            }
            self.best = inputs.swap_remove(failing);
            let Some(record) = read(self.format, &self.best) else {
                return Break(());
            };
            self.record = record;
            self.improvements += 1;
            self.fruitless_edits = 0;
            return Continue(Some(position));
        }
    }

    fn has_run_dry(&self) -> bool {
        self.fruitless_edits
            > MAX_FRUITLESS_EDITS.max(MAX_FRUITLESS_BYTES / self.best.len().max(256))
    }

    fn offer(&mut self, edits: &mut impl Iterator<Item = (usize, Edit)>) -> Offer {
        let mut offer = Offer::default();
        let most = self
            .tester
            .width()
            .min(OFFER_BYTES / self.best.len().max(1))
            .max(1);
        while offer.inputs.len() < most
            && !self.has_run_dry()
            && let Some((position, edit)) = edits.next()
        {
            self.fruitless_edits += 1;
            let Some(input) = replay(self.format, &self.record, &edit) else {
                continue;
            };
            let mut hasher = DefaultHasher::new();
            input.hash(&mut hasher);
            if !self.seen.insert(hasher.finish()) {
                continue;
            }
            offer.hashes.push(hasher.finish());
            if read(self.format, &input)
                .is_some_and(|record| record.is_simpler_than(&self.record, self.format))
            {
                self.fruitless_edits = 0;
                offer.inputs.push(input);
                offer.origins.push((position, offer.hashes.len()));
            }
        }
        offer
    }
}
