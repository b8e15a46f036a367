//! A position in the format's text. It only ever rests on a character boundary.

use super::{FormatError, Parsed};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Cursor { text, at: 0 }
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

    pub fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        if found {
            self.at += expected.len();
        }
        found
    }

    pub fn expect(&mut self, expected: &str, remedy: &str) -> Parsed<()> {
        if self.eat(expected) {
            return Ok(());
        }
        Err(self.error_here(format!("expected `{expected}`; {remedy}")))
    }

    pub fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let start = self.at;
        self.at += self
            .rest()
            .find(|next| !accept(next))
            .unwrap_or(self.rest().len());
        self.since(start)
    }

    pub fn name(&mut self) -> Option<&'a str> {
        self.peek()
            .filter(|&next| next.is_ascii_alphabetic() || next == '_')?;
        Some(self.take_while(|next| next.is_ascii_alphanumeric() || next == '_'))
    }

    /// No word is reserved: in `sum:1..9` and `tree[n]:1..9` they are ordinary names.
    pub fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.eat(keyword)
            && !ahead
                .peek()
                .is_some_and(|next| next.is_alphanumeric() || "_:[".contains(next));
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
        FormatError {
            span: start..self.at,
            message: message.into(),
        }
    }

    /// An error about the text from here to the next space.
    pub fn error_here(&self, message: impl Into<String>) -> FormatError {
        let mut ahead = *self;
        ahead.take_while(|next| !next.is_whitespace());
        ahead.error_since(self.at, message)
    }
}
