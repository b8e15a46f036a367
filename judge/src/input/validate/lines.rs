//! Splits the input into lines, and lines into tokens with exactly one space between them.

use std::io::BufRead;

use super::Invalid;
use super::token::quote;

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
    /// Where the last token started and ended, once the line has given one.
    token: Option<(usize, usize)>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Lines {
            reader,
            line: Vec::new(),
            number: 0,
            lines_read: 0,
            is_loaded: false,
            token: None,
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
        match self.reader.read_until(b'\n', &mut self.line) {
            Ok(length) => self.lines_read += usize::from(length > 0),
            Err(error) => return Err(self.invalid(format!("cannot read the input: {error}"))),
        }
        self.line.pop_if(|last| *last == b'\n');
        Ok(())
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
        Ok(&self.line[..self.token_end(0)])
    }

    /// Moves to the next token, which may be empty. `false` if the line has ended.
    pub fn advance(&mut self, with_spaces: bool) -> Result<bool, Invalid> {
        self.load()?;
        let start = self.token.map_or(0, |(_, end)| end + 1);
        if start > self.line.len() {
            return Ok(false);
        }
        self.token = Some((
            start,
            if with_spaces {
                self.line.len()
            } else {
                self.token_end(start)
            },
        ));
        Ok(true)
    }

    fn token_end(&self, start: usize) -> usize {
        let length = self.line[start..].iter().position(|&byte| byte == b' ');
        length.map_or(self.line.len(), |length| start + length)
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
        let rest = &self.line[self.token.map_or(0, |(_, end)| end)..];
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
                return Err(self.invalid(format!(
                    "expected the end of the input, found {}",
                    quote(&self.line)
                )));
            }
        }
        Ok(())
    }
}
