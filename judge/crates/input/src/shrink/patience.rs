//! Decides when further shrinking is no longer worth its runs.
//!
//! Nobody reads a large input, so only making it much smaller is worth many runs. A small input is
//! read, and its runs are quick, so each of them counts for less.

/// This many runs of large inputs may pass without a gain.
const RUNS_WITHOUT_GAIN: usize = 48;
/// A run of a shorter input counts in proportion to its length.
const LARGE_BYTES: usize = 4 << 10;
/// A gain is the loss of one byte in this many, by one edit or by several.
const GAIN_ONE_IN: usize = 16;

/// An edit whose result is invalid or was seen before takes time without a run. This many of them
/// may pass without a gain, or more while they make up less than this many bytes.
const MAX_FRUITLESS_EDITS: usize = 100;
const MAX_FRUITLESS_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Patience {
    /// The greatest length that the best input has had since the last gain.
    longest: usize,
    /// The lengths of the inputs run since then, each counted as at most `LARGE_BYTES`.
    bytes_run: usize,
    /// The edits since then that gave no input to run.
    fruitless_edits: usize,
}

impl Patience {
    pub fn new(best_length: usize) -> Patience {
        Patience {
            longest: best_length,
            bytes_run: 0,
            fruitless_edits: 0,
        }
    }

    pub fn note_fruitless_edit(&mut self) {
        self.fruitless_edits += 1;
    }

    pub fn note_run(&mut self, length: usize) {
        self.bytes_run += length.min(LARGE_BYTES);
    }

    pub fn note_best(&mut self, length: usize) {
        self.longest = self.longest.max(length);
        if (self.longest - length) * GAIN_ONE_IN >= self.longest {
            *self = Patience::new(length);
        }
    }

    pub fn has_run_out(&self) -> bool {
        let edits_in_byte_limit = MAX_FRUITLESS_BYTES / self.longest.max(256);
        self.bytes_run >= RUNS_WITHOUT_GAIN * LARGE_BYTES
            || self.fruitless_edits > MAX_FRUITLESS_EDITS.max(edits_in_byte_limit)
    }
}
