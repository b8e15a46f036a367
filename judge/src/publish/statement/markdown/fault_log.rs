//! Collects the faults of one text, and holds it to the limits of `limits.rs`.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::Source;
use crate::publish::statement::limits::{MAX_FAULTS, MAX_STATEMENT_BYTES, too_large};
use judge_base::model::paths::display_path;
use judge_base::model::{Error, Faults};

/// Every stage of rendering shares one.
pub struct FaultLog<'a> {
    source: &'a Source<'a>,
    faults: RefCell<Faults>,
    /// How much the images, constants and formulas have added to the text.
    added_bytes: Cell<usize>,
}

impl<'a> FaultLog<'a> {
    pub fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            faults: RefCell::default(),
            added_bytes: Cell::new(0),
        }
    }

    /// Records an error about these bytes of the source, unless there are enough already.
    pub fn add(&self, span: &Range<usize>, mut error: Error) {
        if !self.is_full() {
            error.path = display_path(self.source.path);
            let error = error.quoting(self.source.text, span.clone());
            self.faults.borrow_mut().push(error);
        }
    }

    pub fn is_full(&self) -> bool {
        self.faults.borrow().len() >= MAX_FAULTS
    }

    /// Counts `bytes` more, and returns whether they fit. The first that do not are a fault.
    pub fn grow(&self, bytes: usize) -> bool {
        if self.is_too_large() {
            return false;
        }
        self.added_bytes.set(self.added_bytes.get() + bytes);
        if self.is_too_large() {
            self.faults.borrow_mut().push(too_large(self.source.path));
        }
        !self.is_too_large()
    }

    pub fn is_too_large(&self) -> bool {
        self.added_bytes.get() > MAX_STATEMENT_BYTES
    }

    pub fn take(&self) -> Faults {
        self.faults.take()
    }
}
