//! Splitting Python into logical lines, which brackets may spread over several lines of the file.

use judge_base::model::text::span_of;

use crate::tokens::{Syntax, is_line_break, lexemes};

#[derive(Default)]
pub struct LogicalLine<'a> {
    pub indent: usize,
    /// A blank line or a comment has no tokens.
    pub tokens: Vec<&'a str>,
    /// The offset in the source at which the next line starts.
    pub end: usize,
}

impl<'a> LogicalLine<'a> {
    pub fn statements(&self) -> impl Iterator<Item = &[&'a str]> {
        self.tokens.split(|token| *token == ";")
    }
}

pub fn logical_lines(source: &str) -> Vec<LogicalLine<'_>> {
    let mut lines = Vec::new();
    let mut line = LogicalLine::default();
    let mut open_brackets = 0_usize;
    for token in lexemes(source, Syntax::Python) {
        match token {
            "(" | "[" | "{" => open_brackets += 1,
            ")" | "]" | "}" => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        if !is_line_break(token) {
            line.tokens.push(token);
        } else if open_brackets == 0 {
            line.end = span_of(token, source).start + 1;
            lines.push(std::mem::take(&mut line));
            line.indent = token.len() - 1;
        }
    }
    line.end = source.len();
    lines.push(line);
    lines
}
