//! Holds the best failing input, and decides which candidates are worth a run.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};

use super::edit::Edit;
use super::replay::replay;
use crate::input::Format;
use crate::input::record::Record;
use crate::input::validate::validate;

/// The caller can stop us only when we offer a candidate. So once this many edits in a row, and
/// this many bytes of them, have given nothing to offer, we stop by ourselves.
const MAX_FRUITLESS_EDITS: usize = 100;
const MAX_FRUITLESS_BYTES: usize = 16 << 20;

pub struct Search<'a> {
    pub format: &'a Format,
    pub best: Vec<u8>,
    /// What `best` holds.
    pub record: Record,
    pub improvements: usize,
    still_fails: &'a mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
    /// Hashes of the candidates seen, since many edits come to the same bytes.
    seen: HashSet<u64>,
    fruitless_edits: usize,
}

impl<'a> Search<'a> {
    /// `None` if `input` is invalid.
    pub fn new(
        format: &'a Format,
        input: &[u8],
        still_fails: &'a mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
    ) -> Option<Self> {
        Some(Search {
            format,
            best: input.to_vec(),
            record: read(format, input)?,
            improvements: 0,
            still_fails,
            seen: HashSet::new(),
            fruitless_edits: 0,
        })
    }

    /// Whether the edit gave a new best.
    pub fn attempt(&mut self, edit: Edit) -> ControlFlow<(), bool> {
        let Some((bytes, record)) = self.candidate(&edit) else {
            self.fruitless_edits += 1;
            let patience = MAX_FRUITLESS_EDITS.max(MAX_FRUITLESS_BYTES / self.best.len().max(256));
            return if self.fruitless_edits > patience {
                Break(())
            } else {
                Continue(false)
            };
        };
        self.fruitless_edits = 0;
        let fails = (self.still_fails)(&bytes)?;
        if fails {
            self.best = bytes;
            self.record = record;
            self.improvements += 1;
        }
        Continue(fails)
    }

    fn candidate(&mut self, edit: &Edit) -> Option<(Vec<u8>, Record)> {
        let bytes = replay(self.format, &self.record, edit)?;
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        if !self.seen.insert(hasher.finish()) {
            return None;
        }
        let record = read(self.format, &bytes)?;
        record
            .is_simpler_than(&self.record, self.format)
            .then_some((bytes, record))
    }
}

fn read(format: &Format, input: &[u8]) -> Option<Record> {
    let mut record = Record::new(format);
    validate(format, input, Some(&mut record)).ok()?;
    Some(record)
}
