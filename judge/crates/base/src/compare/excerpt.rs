//! Cuts excerpts of bounded size out of a stream of any length, for reports to show.

use std::io::{self, BufRead, Read};

use crate::model::text::shorten;
use crate::model::{Excerpt, Position};

/// The most rows, and the most columns, of something drawn as a grid.
pub const MAX_GRID: usize = 512;

/// How much text is read on each side of a mismatch.
pub(super) const WINDOW_BYTES: u64 = 16 * 1024;
const LINES_BEFORE: usize = 3;
const LINES_AFTER: usize = 8;
const COLUMNS: usize = 240;

/// Tracks the line and column while a stream is read. Columns count characters.
#[derive(Clone, Copy)]
pub(super) struct PositionTracker(Position);

impl Default for PositionTracker {
    fn default() -> Self {
        Self::START
    }
}

impl PositionTracker {
    const START: Self = Self(Position { line: 1, column: 1 });

    pub(super) fn pass(&mut self, bytes: &[u8]) {
        let mut last_line = bytes;
        if let Some(newline) = memchr::memrchr(b'\n', bytes) {
            self.0.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
            self.0.column = 1;
            last_line = &bytes[newline + 1..];
        }
        // The test for ASCII is much quicker than the count.
        let characters = if last_line.is_ascii() {
            last_line.len()
        } else {
            last_line
                .iter()
                .filter(|byte| !is_continuation(**byte))
                .count()
        };
        self.0.column += characters as u64;
    }

    fn pass_all(&mut self, mut text: impl BufRead) -> io::Result<()> {
        while let chunk @ [_, ..] = text.fill_buf()? {
            self.pass(chunk);
            let length = chunk.len();
            text.consume(length);
        }
        Ok(())
    }

    /// The number of lines passed, an unfinished one included.
    fn lines(self) -> u64 {
        self.0.line - u64::from(self.0.column == 1)
    }
}

/// Whether the byte is part of a UTF-8 character, and not its first byte.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The bytes in the first character, or 1 if the text does not start with valid UTF-8.
pub fn first_char_len(bytes: &[u8]) -> usize {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    valid.chars().next().map_or(1, char::len_utf8)
}

/// The first lines of a text, each cut to `max_columns`.
pub fn head(mut text: impl BufRead, max_lines: usize, max_columns: usize) -> io::Result<Excerpt> {
    let mut lines = Vec::new();
    while lines.len() < max_lines {
        let mut line = Vec::new();
        // A character takes up to four bytes, and two more characters show that the line goes on.
        let longest = 4 * (max_columns as u64 + 2);
        if (&mut text).take(longest).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if line.pop_if(|last| *last == b'\n').is_none() {
            text.skip_until(b'\n')?;
        }
        lines.push(shorten(&String::from_utf8_lossy(&line), max_columns));
    }
    let mut rest = PositionTracker::START;
    rest.pass_all(text)?;
    Ok(Excerpt {
        start: PositionTracker::START.0,
        total_lines: lines.len() as u64 + rest.lines(),
        lines,
    })
}

/// The text around one place.
pub struct Surroundings {
    pub excerpt: Excerpt,
    pub at: Position,
    /// The bytes just before the place.
    pub before: Vec<u8>,
    /// The bytes from the place on. Empty at the end of the text.
    pub after: Vec<u8>,
}

/// Reads the rest of a text, which starts where `tracker` stands, and keeps what is around the byte
/// at `offset` in it.
pub(super) fn surroundings(
    mut text: impl BufRead,
    mut tracker: PositionTracker,
    offset: u64,
) -> io::Result<Surroundings> {
    tracker.pass_all((&mut text).take(offset.saturating_sub(WINDOW_BYTES)))?;
    let origin = tracker;
    let mut bytes = Vec::new();
    let mut split = offset.min(WINDOW_BYTES) as usize;
    (&mut text)
        .take(split as u64 + WINDOW_BYTES)
        .read_to_end(&mut bytes)?;
    tracker.pass(&bytes);
    tracker.pass_all(text)?;

    // Two texts can first differ in the middle of a character. The place then moves back to the
    // character's start.
    split = split.min(bytes.len());
    let character_start = |back: &usize| first_char_len(&bytes[split - back..]) > *back;
    split -= (1..=split.min(3)).find(character_start).unwrap_or(0);
    let mut at = origin;
    at.pass(&bytes[..split]);

    let (start, lines) = lines_around(at.0, &bytes, origin.0);
    let after = bytes.split_off(split);
    Ok(Surroundings {
        excerpt: Excerpt {
            start,
            lines,
            total_lines: tracker.lines(),
        },
        at: at.0,
        before: bytes,
        after,
    })
}

/// The lines to show around the place `at`, and the position at which they start. `origin` is the
/// position of the first of the `bytes`.
fn lines_around(at: Position, bytes: &[u8], origin: Position) -> (Position, Vec<String>) {
    // A place far along a line is shown in the middle of the excerpt.
    let first_column = if at.column as usize > COLUMNS * 2 / 3 {
        at.column - COLUMNS as u64 / 2
    } else {
        1
    };
    // The bytes may begin within a line. That line is left out if it lacks columns to be shown.
    let first_usable_line = if origin.column > first_column {
        origin.line + 1
    } else {
        origin.line
    };
    let first_line = first_usable_line.max(at.line.saturating_sub(LINES_BEFORE as u64));
    let wanted = first_line..=at.line + LINES_AFTER as u64;

    let text = String::from_utf8_lossy(bytes);
    let mut lines = Vec::new();
    for (number, line) in (origin.line..).zip(text.split_terminator('\n')) {
        if wanted.contains(&number) {
            let column = if number == origin.line {
                origin.column
            } else {
                1
            };
            let rest = line.chars().skip((first_column - column) as usize);
            let rest: String = rest.take(COLUMNS + 1).collect();
            lines.push(shorten(&rest, COLUMNS));
        }
    }
    let (line, column) = (first_line, first_column);
    (Position { line, column }, lines)
}
