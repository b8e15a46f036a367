//! Finds a place from which an output and its answer can be compared, when they are known to begin
//! with the same bytes. What lies before it is then never read again.

use super::excerpt::{PositionTracker, WINDOW_BYTES};
use super::is_space;

/// A place in a text: at its start, or between white space and the ASCII character after it.
#[derive(Clone, Copy, Default)]
pub struct Checkpoint {
    pub offset: u64,
    pub(super) position: PositionTracker,
}

/// Follows the bytes that the two texts share as they stream by, and keeps a checkpoint in them.
#[derive(Default)]
pub struct SharedStart {
    end: Checkpoint,
    latest: Checkpoint,
    /// This lies so far before the end that no excerpt around a later mismatch reaches it.
    usable: Checkpoint,
    /// The bytes have had a CR or perhaps a byte order mark. Cleaning may remove those and so move
    /// the offsets, which rules out any later checkpoint.
    needs_cleaning: bool,
}

impl SharedStart {
    pub fn pass(&mut self, bytes: &[u8]) {
        // Any first byte that is not ASCII may start a byte order mark.
        let may_have_mark = self.end.offset == 0 && bytes.first().is_some_and(|it| !it.is_ascii());
        if self.needs_cleaning || may_have_mark || memchr::memchr(b'\r', bytes).is_some() {
            self.needs_cleaning = true;
            return;
        }
        // Only the first few bytes are searched, so that a text without spaces costs no more.
        let starts_token = |pair: &[u8]| is_space(pair[0]) && pair[1].is_ascii_graphic();
        let space = bytes.windows(2).take(4096).position(starts_token);
        let (before, after) = bytes.split_at(space.map_or(0, |space| space + 1));
        self.advance(before);
        if space.is_some() && self.end.offset >= self.latest.offset + 2 * WINDOW_BYTES {
            self.usable = std::mem::replace(&mut self.latest, self.end);
        }
        self.advance(after);
    }

    fn advance(&mut self, bytes: &[u8]) {
        self.end.offset += bytes.len() as u64;
        self.end.position.pass(bytes);
    }

    pub fn checkpoint(&self) -> Checkpoint {
        self.usable
    }
}
