//! Splits the input into lines, and lines into tokens with exactly one space between them.
//!
//! An input may be one huge line, or one huge token, so neither is always kept whole. A line is
//! read in pieces, and the tokens already read are dropped. The middle of a very long token is
//! checked as it arrives and then *forgotten*, which leaves only its length.

use std::io::BufRead;

use super::InvalidInput;
use super::token::{TOKEN_START, quote};
use crate::syntax::Until;

/// How many bytes of a line are read at a time. Tests use a tiny size, to meet every boundary.
const PIECE: usize = if cfg!(test) { 3 } else { 1 << 16 };

/// How much of the rest of a line an error message may need.
const QUOTED: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum TokenEnd {
    Space,
    /// For a string that may hold spaces.
    EndOfLine,
}

pub struct LineReader<R> {
    reader: R,
    /// The current line, without its newline. Past the end of the input lines are blank, since
    /// blank lines at the end may have been left out.
    line: Vec<u8>,
    /// The current line's number, from 1.
    pub number: usize,
    /// How many lines have been read, without the blank lines assumed past the end.
    lines_read: usize,
    /// The current line has been started and not yet ended.
    is_loaded: bool,
    /// `line` reaches to the end of the line.
    is_whole: bool,
    /// Set by a caller that needs the whole line, so that nothing is dropped or forgotten.
    pub keeps_lines: bool,
    /// How many bytes from the middle of the current token were checked and forgotten.
    pub forgotten: usize,
    /// The start and the end of the current token in `line`, once the line has given a token.
    token: Option<(usize, usize)>,
    /// The current token is only a part of a `token { ... }`, and the next part starts right after
    /// it.
    is_cut: bool,
    tokens_read: usize,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(reader: R) -> Self {
        LineReader {
            reader,
            line: Vec::new(),
            number: 0,
            lines_read: 0,
            is_loaded: false,
            is_whole: false,
            keeps_lines: false,
            forgotten: 0,
            token: None,
            is_cut: false,
            tokens_read: 0,
        }
    }

    pub fn invalid(&self, message: String) -> InvalidInput {
        InvalidInput {
            line: self.number.max(1),
            message,
        }
    }

    /// Starts the next line, unless a line is in progress.
    fn load(&mut self) -> Result<(), InvalidInput> {
        if self.is_loaded {
            return Ok(());
        }
        self.line.clear();
        self.number += 1;
        self.is_loaded = true;
        self.token = None;
        if self.read_piece()? > 0 {
            self.lines_read += 1;
        }
        Ok(())
    }

    fn read_piece(&mut self) -> Result<usize, InvalidInput> {
        let read =
            std::io::Read::take(&mut self.reader, PIECE as u64).read_until(b'\n', &mut self.line);
        let length =
            read.map_err(|error| self.invalid(format!("cannot read the input: {error}")))?;
        self.is_whole = self.line.pop_if(|last| *last == b'\n').is_some() || length < PIECE;
        Ok(length)
    }

    fn read_up_to(&mut self, length: usize) -> Result<(), InvalidInput> {
        while !self.is_whole && self.line.len() < length {
            self.read_piece()?;
        }
        Ok(())
    }

    /// Whether the current line is one of the blank lines assumed after the end of the input.
    pub fn is_past_end(&self) -> bool {
        self.number > self.lines_read
    }

    /// The number of the line that the next value is on.
    pub fn next_number(&self) -> usize {
        if self.is_loaded {
            self.number
        } else {
            self.number + 1
        }
    }

    /// The line being read, or the one just ended.
    pub fn line(&self) -> &[u8] {
        &self.line
    }

    pub fn token(&self) -> &[u8] {
        self.token
            .map_or(&[], |(start, end)| &self.line[start..end])
    }

    /// The first token of the next line, which stays unread.
    pub fn peek(&mut self) -> Result<&[u8], InvalidInput> {
        self.load()?;
        let end = self.token_end(0, TokenEnd::Space, None)?;
        Ok(&self.line[..end])
    }

    /// Moves to the next token, which may be empty. Returns false if the line has ended.
    ///
    /// With `is_valid`, the middle of a very long token is checked by that function and forgotten.
    pub fn advance(
        &mut self,
        ends_at: TokenEnd,
        is_valid: Option<&dyn Fn(u8) -> bool>,
    ) -> Result<bool, InvalidInput> {
        self.load()?;
        let mut start = self.next_start();
        self.is_cut = false;
        if start > self.line.len() {
            return Ok(false);
        }
        if start > PIECE && !self.keeps_lines {
            // The space stays, so that the line does not look blank.
            self.line.drain(..start - 1);
            start = 1;
        }
        self.forgotten = 0;
        let is_valid = if self.keeps_lines { None } else { is_valid };
        let end = self.token_end(start, ends_at, is_valid)?;
        self.token = Some((start, end));
        if end > start {
            self.tokens_read += 1;
        }
        Ok(true)
    }

    fn next_start(&self) -> usize {
        match self.token {
            None => 0,
            Some((_, end)) if self.is_cut => end,
            Some((_, end)) => end + 1,
        }
    }

    /// Leaves all but the first `length` bytes of the token for the next one.
    pub fn cut_token(&mut self, length: usize) {
        self.token = self.token.map(|(start, _)| (start, start + length));
        self.is_cut = true;
    }

    /// Whether the sentinel of `until` comes next. The sentinel stays unread.
    pub fn is_at_sentinel(&mut self, until: &Until) -> Result<bool, InvalidInput> {
        self.load()?;
        let (start, sentinel) = (self.next_start(), until.sentinel.as_bytes());
        self.read_up_to(start + sentinel.len() + 1)?;
        let rest = self.line.get(start..).unwrap_or_default();
        Ok(match rest.strip_prefix(sentinel) {
            Some([]) => true,
            Some([b' ', ..]) => until.is_inline && !sentinel.is_empty(),
            _ => false,
        })
    }

    /// A number that grows whenever a real line or a non-empty token is read.
    pub fn progress(&self) -> usize {
        self.lines_read + self.tokens_read
    }

    /// Reads on until the token at `start` ends, and returns that position in `line`.
    fn token_end(
        &mut self,
        start: usize,
        ends_at: TokenEnd,
        is_valid: Option<&dyn Fn(u8) -> bool>,
    ) -> Result<usize, InvalidInput> {
        let mut from = start;
        loop {
            if ends_at == TokenEnd::Space
                && let Some(length) = self.line[from..].iter().position(|&byte| byte == b' ')
            {
                return Ok(from + length);
            }
            if self.is_whole {
                return Ok(self.line.len());
            }
            if let (Some(is_valid), Some(middle)) = (is_valid, self.line.get(start + TOKEN_START..))
            {
                // One invalid byte is enough to refuse the token, so the rest is not needed.
                if !middle.iter().all(|byte| is_valid(*byte)) {
                    return Ok(self.line.len());
                }
                self.forgotten += middle.len();
                self.line.truncate(start + TOKEN_START);
            }
            from = self.line.len();
            self.read_piece()?;
        }
    }

    /// The error for a token that is absent or empty.
    pub fn missing(&self, expected: &str) -> InvalidInput {
        let found = if self.is_past_end() {
            "the end of the input"
        } else if self.line.is_empty() {
            "a blank line"
        } else if self.token.map_or(0, |(_, end)| end) == self.line.len() {
            "the end of the line"
        } else {
            "an extra space"
        };
        self.invalid(format!("expected {expected}, found {found}"))
    }

    /// Checks that nothing is left on the line.
    pub fn end_line(&mut self) -> Result<(), InvalidInput> {
        self.load()?;
        self.is_loaded = false;
        let end = self.token.map_or(0, |(_, end)| end);
        self.read_up_to(end + QUOTED)?;
        let rest = &self.line[end..];
        if rest.is_empty() {
            return Ok(());
        }
        Err(self.invalid(match rest.trim_ascii_start() {
            [] => "the line ends with a space".to_owned(),
            extra => format!("expected the end of the line, found {}", quote(extra)),
        }))
    }

    /// Checks that only blank lines are left.
    pub fn end_input(&mut self) -> Result<(), InvalidInput> {
        while !self.is_past_end() {
            self.load()?;
            self.is_loaded = false;
            if !self.line.is_empty() {
                self.read_up_to(QUOTED)?;
                let found = quote(&self.line);
                return Err(self.invalid(format!("expected the end of the input, found {found}")));
            }
        }
        Ok(())
    }
}
