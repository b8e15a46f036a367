//! A position in the format's text, always on a character boundary. To look ahead, the parser reads
//! from a copy of its cursor, and keeps the copy if the text is what it expected.

use super::{FormatError, ParseResult};

#[derive(Clone, Copy)]
pub struct FormatCursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> FormatCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        FormatCursor { text, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn since(&self, start: usize) -> &'a str {
        &self.text[start..self.at]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn advance(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    /// Reads `expected` if it comes next, and returns whether it did.
    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        if found {
            self.at += expected.len();
        }
        found
    }

    pub fn expect(&mut self, expected: &str, remedy: &str) -> ParseResult<()> {
        if self.eat(expected) {
            return Ok(());
        }
        Err(self.error_here(format!("expected `{expected}`; {remedy}")))
    }

    pub fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        let rest = self.rest();
        self.at += rest.find(|next| !accept(next)).unwrap_or(rest.len());
        self.since(start)
    }

    pub fn name(&mut self) -> Option<&'a str> {
        if !self
            .rest()
            .starts_with(|next: char| next.is_ascii_alphabetic() || next == '_')
        {
            return None;
        }
        Some(self.take_while(|next| next.is_ascii_alphanumeric() || next == '_'))
    }

    /// Reads a name and then `suffix`, or nothing if they do not both come next.
    pub fn name_before(&mut self, suffix: &str) -> Option<&'a str> {
        let mut ahead = *self;
        let name = ahead.name()?;
        if !ahead.eat(suffix) {
            return None;
        }
        *self = ahead;
        Some(name)
    }

    /// Reads text between quotes, on this line.
    pub fn quoted(&mut self) -> Option<&'a str> {
        let line = self.rest().lines().next()?;
        let (text, _) = line.strip_prefix('"')?.split_once('"')?;
        self.at += text.len() + 2;
        Some(text)
    }

    /// Reads `keyword` if it comes next as a whole word. No word is reserved: in `sum:1..9` and
    /// `tree[n]:1..9` they are ordinary names.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let continues_name = |next: char| next.is_alphanumeric() || "_:[".contains(next);
        let found = ahead.eat(keyword) && !ahead.rest().starts_with(continues_name);
        if found {
            *self = ahead;
        }
        found
    }

    /// Reads spaces and then `keyword`, or nothing if the keyword does not come next.
    pub fn keyword_after_spaces(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        ahead.skip_spaces();
        let found = ahead.keyword(keyword);
        if found {
            *self = ahead;
        }
        found
    }

    /// Skips spaces and a comment, but stays on the line.
    pub fn skip_spaces(&mut self) {
        self.take_while(|next| next.is_whitespace() && next != '\n');
        if self.peek() == Some('#') {
            self.take_while(|next| next != '\n');
        }
    }

    pub fn skip_blank_lines(&mut self) {
        self.skip_spaces();
        while self.eat("\n") {
            self.skip_spaces();
        }
    }

    pub fn at_line_end(&self) -> bool {
        matches!(self.peek(), None | Some('\n' | '}'))
    }

    /// An error about what was read since `start`.
    pub fn error_since(&self, start: usize, message: impl Into<String>) -> FormatError {
        FormatError::at(start..self.at, message)
    }

    /// An error about the text from here to the next space.
    pub fn error_here(&self, message: impl Into<String>) -> FormatError {
        let mut ahead = *self;
        ahead.take_while(|next| !next.is_whitespace());
        ahead.error_since(self.at, message)
    }
}
