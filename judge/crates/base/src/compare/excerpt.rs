//! Cutting bounded pieces out of a stream of any length.

use std::io::{self, BufRead, Read};

use crate::model::text::shorten;
use crate::model::{Excerpt, Position};

/// The most rows, and the most columns, of something drawn as a grid.
pub const MAX_GRID: usize = 512;

const WINDOW_BYTES: u64 = 16 * 1024;
const LINES_BEFORE: usize = 3;
const LINES_AFTER: usize = 8;
const COLUMNS: usize = 240;

/// Follows the line and column through a stream.
#[derive(Clone, Copy)]
struct Cursor(Position);

impl Cursor {
    const START: Self = Self(Position { line: 1, column: 1 });

    fn pass(&mut self, bytes: &[u8]) {
        let mut last_line = bytes;
        if let Some(newline) = memchr::memrchr(b'\n', bytes) {
            self.0.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
            self.0.column = 1;
            last_line = &bytes[newline + 1..];
        }
        self.0.column += if last_line.is_ascii() {
            last_line.len()
        } else {
            last_line
                .iter()
                .filter(|byte| !is_continuation(**byte))
                .count()
        } as u64;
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

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The upper left corner of a text.
pub fn head(mut text: impl BufRead, max_lines: usize, max_columns: usize) -> io::Result<Excerpt> {
    let mut lines = Vec::new();
    while lines.len() < max_lines {
        let mut line = Vec::new();
        let longest = 4 * (max_columns as u64 + 2);
        if (&mut text).take(longest).read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if line.pop_if(|last| *last == b'\n').is_none() {
            text.skip_until(b'\n')?;
        }
        lines.push(shorten(&String::from_utf8_lossy(&line), max_columns));
    }
    let mut rest = Cursor::START;
    rest.pass_all(text)?;
    Ok(Excerpt {
        start: Cursor::START.0,
        total_lines: lines.len() as u64 + rest.lines(),
        lines,
    })
}

/// The surroundings of one place in a text.
pub struct Window {
    pub excerpt: Excerpt,
    pub at: Position,
    /// The text just before the place, and from it on.
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

pub fn window(mut text: impl BufRead, offset: u64) -> io::Result<Window> {
    let mut cursor = Cursor::START;
    cursor.pass_all((&mut text).take(offset.saturating_sub(WINDOW_BYTES)))?;
    let origin = cursor;
    let mut bytes = Vec::new();
    let mut split = offset.min(WINDOW_BYTES) as usize;
    (&mut text)
        .take(split as u64 + WINDOW_BYTES)
        .read_to_end(&mut bytes)?;
    cursor.pass(&bytes);
    cursor.pass_all(text)?;

    // Texts can part in the middle of a character.
    split = split.min(bytes.len());
    let character_start = |back: &usize| {
        let first = bytes[split - back..].utf8_chunks().next();
        first
            .and_then(|chunk| chunk.valid().chars().next())
            .is_some_and(|c| c.len_utf8() > *back)
    };
    split -= (1..=split.min(3)).find(character_start).unwrap_or(0);
    let mut at = origin;
    at.pass(&bytes[..split]);

    let first_column = match at.0.column {
        column if column as usize > COLUMNS * 2 / 3 => column - COLUMNS as u64 / 2,
        _ => 1,
    };
    let whole = String::from_utf8_lossy(&bytes);
    // The window may begin within a line, which is then usable only from that column on.
    let starts_late = u64::from(origin.0.column > first_column);
    let first_line =
        at.0.line
            .saturating_sub(LINES_BEFORE as u64)
            .max(origin.0.line + starts_late);
    let wanted = first_line..=at.0.line + LINES_AFTER as u64;
    let numbered = (origin.0.line..).zip(whole.split_terminator('\n'));
    let lines = numbered
        .filter(|(number, _)| wanted.contains(number))
        .map(|(number, line)| {
            let column = if number == origin.0.line {
                origin.0.column
            } else {
                1
            };
            let rest = line.chars().skip((first_column - column) as usize);
            shorten(&rest.take(COLUMNS + 1).collect::<String>(), COLUMNS)
        });
    let excerpt = Excerpt {
        start: Position {
            line: first_line,
            column: first_column,
        },
        lines: lines.collect(),
        total_lines: cursor.lines(),
    };
    let after = bytes.split_off(split);
    Ok(Window {
        excerpt,
        at: at.0,
        before: bytes,
        after,
    })
}
