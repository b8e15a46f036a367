//! Splits the input into lines, and lines into tokens with exactly one space between them.

use std::io::BufRead;

use super::Invalid;
use super::token::{TOKEN_START, quote};

/// A longer line is read, and forgotten, piece by piece.
const PIECE: usize = if cfg!(test) { 3 } else { 1 << 16 };

/// How much an error may want to quote of the rest of a line.
const QUOTED: usize = 256;

pub struct Lines<R> {
    reader: R,
    /// The current line, without its newline. Past the end of the input lines are blank, since
    /// blank lines at the end may have been left out.
    line: Vec<u8>,
    /// The current line's number, from 1.
    pub number: usize,
    /// How many lines the input really had so far.
    pub lines_read: usize,
    is_loaded: bool,
    /// `line` reaches to the end of the line.
    is_whole: bool,
    /// No part of a line is forgotten, for a caller that needs all of it.
    pub keeps_lines: bool,
    /// How many bytes of the token were checked and forgotten, after its start.
    pub forgotten: usize,
    /// Where the last token started and ended, once the line has given one.
    token: Option<(usize, usize)>,
    /// That token was only a part, and the next starts right after it.
    is_cut: bool,
    tokens_read: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Lines {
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

    pub fn invalid(&self, message: String) -> Invalid {
        Invalid {
            line: self.number.max(1),
            message,
        }
    }

    fn load(&mut self) -> Result<(), Invalid> {
        if self.is_loaded {
            return Ok(());
        }
        self.line.clear();
        self.number += 1;
        self.is_loaded = true;
        self.token = None;
        self.lines_read += usize::from(self.read_piece()? > 0);
        Ok(())
    }

    fn read_piece(&mut self) -> Result<usize, Invalid> {
        let read =
            std::io::Read::take(&mut self.reader, PIECE as u64).read_until(b'\n', &mut self.line);
        let length =
            read.map_err(|error| self.invalid(format!("cannot read the input: {error}")))?;
        self.is_whole = self.line.pop_if(|last| *last == b'\n').is_some() || length < PIECE;
        Ok(length)
    }

    fn read_up_to(&mut self, length: usize) -> Result<(), Invalid> {
        while !self.is_whole && self.line.len() < length {
            self.read_piece()?;
        }
        Ok(())
    }

    /// The number of the line that the next value is on.
    pub fn next_number(&self) -> usize {
        self.number + usize::from(!self.is_loaded)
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
    pub fn peek(&mut self) -> Result<&[u8], Invalid> {
        self.load()?;
        let end = self.token_end(0, false, None)?;
        Ok(&self.line[..end])
    }

    /// Moves to the next token, which may be empty. `false` if the line has ended. Unless the caller needs
    /// all of the token, `is_valid` says which bytes a very long one may have.
    pub fn advance(
        &mut self,
        with_spaces: bool,
        is_valid: Option<&dyn Fn(u8) -> bool>,
    ) -> Result<bool, Invalid> {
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
        let end = self.token_end(start, with_spaces, is_valid.filter(|_| !self.keeps_lines))?;
        self.token = Some((start, end));
        self.tokens_read += usize::from(end > start);
        Ok(true)
    }

    fn next_start(&self) -> usize {
        self.token
            .map_or(0, |(_, end)| end + usize::from(!self.is_cut))
    }

    /// Leaves all but the first `length` bytes of the token for the next one.
    pub fn cut_token(&mut self, length: usize) {
        self.token = self.token.map(|(start, _)| (start, start + length));
        self.is_cut = true;
    }

    /// Whether the next line is `text`; or the next token, `within_line`. It stays unread.
    pub fn is_next(&mut self, text: &[u8], within_line: bool) -> Result<bool, Invalid> {
        self.load()?;
        let start = self.next_start();
        self.read_up_to(start + text.len() + 1)?;
        let after = self
            .line
            .get(start..)
            .unwrap_or_default()
            .strip_prefix(text);
        Ok(after.is_some_and(|after| {
            after.is_empty() || within_line && !text.is_empty() && after[0] == b' '
        }))
    }

    /// Grows whenever something has really been read.
    pub fn progress(&self) -> usize {
        self.lines_read + self.tokens_read
    }

    fn token_end(
        &mut self,
        start: usize,
        with_spaces: bool,
        is_valid: Option<&dyn Fn(u8) -> bool>,
    ) -> Result<usize, Invalid> {
        let mut from = start;
        loop {
            if !with_spaces
                && let Some(length) = self.line[from..].iter().position(|&byte| byte == b' ')
            {
                return Ok(from + length);
            }
            if self.is_whole {
                return Ok(self.line.len());
            }
            if let (Some(is_valid), Some(middle)) = (is_valid, self.line.get(start + TOKEN_START..))
            {
                // What is here already is enough to refuse it.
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
    pub fn missing(&self, expected: &str) -> Invalid {
        let found = if self.number > self.lines_read {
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

    pub fn end_line(&mut self) -> Result<(), Invalid> {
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

    pub fn end_input(&mut self) -> Result<(), Invalid> {
        while self.number <= self.lines_read {
            self.load()?;
            self.is_loaded = false;
            if !self.line.is_empty() {
                self.read_up_to(QUOTED)?;
                return Err(self.invalid(format!(
                    "expected the end of the input, found {}",
                    quote(&self.line)
                )));
            }
        }
        Ok(())
    }
}
