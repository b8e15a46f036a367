//! Splitting C into the lines that the preprocessor sees. A comment or a backslash may spread one
//! over several lines of the file.

use std::ops::{Range, RangeInclusive};

use judge_base::model::text::span_of;

use crate::tokens::{Syntax, is_line_break, lexemes};

pub struct Line<'a> {
    /// There is at least one token.
    pub tokens: Vec<&'a str>,
    /// The offsets from the start of the first token to the end of the last.
    pub span: Range<usize>,
    /// The offset at which the next line starts.
    pub end: usize,
    /// The numbers of the file's lines, from the first token's on.
    pub numbers: RangeInclusive<usize>,
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let breaks: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let number_at = |offset: usize| 1 + breaks.partition_point(|&at| at < offset);
    let mut lines = Vec::new();
    for tokens in lexemes(text, Syntax::Cpp).split_inclusive(|token| is_line_break(token)) {
        let (tokens, end) = match tokens {
            [rest @ .., last] if is_line_break(last) => (rest, span_of(last, text).start + 1),
            _ => (tokens, text.len()),
        };
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            let span = span_of(first, text).start..span_of(last, text).end;
            lines.push(Line {
                tokens: tokens.to_vec(),
                numbers: number_at(span.start)..=number_at(end - 1),
                span,
                end,
            });
        }
    }
    lines
}

/// The `"name"` or `<name>` that the tokens start with, as `text` spells it.
pub fn header_name<'a>(tokens: &[&'a str], text: &'a str) -> Option<&'a str> {
    match *tokens.first()? {
        open @ "<" => {
            let close = tokens.iter().find(|token| **token == ">")?;
            Some(&text[span_of(open, text).start..span_of(close, text).end])
        }
        name if name.len() > 2 && name.starts_with('"') && name.ends_with('"') => Some(name),
        _ => None,
    }
}

/// The macro `G`, if the lines start with `#ifndef G` and `#define G`.
pub fn opening_guard<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let [test, definition, ..] = lines else {
        return None;
    };
    let (["#", "ifndef", name]
    | ["#", "if", "!", "defined", name]
    | ["#", "if", "!", "defined", "(", name, ")"]) = test.tokens[..]
    else {
        return None;
    };
    let is_defined = definition.tokens.starts_with(&["#", "define", name]);
    is_defined.then_some(name)
}

/// The macro of the include guard, if one encloses all the lines.
pub fn include_guard<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let mut depth = 0;
    let ends_first_branch = |line: &Line| {
        match line.tokens[..] {
            ["#", "if" | "ifdef" | "ifndef", ..] => depth += 1,
            ["#", "endif", ..] => depth -= 1,
            ["#", keyword, ..] if keyword.starts_with("el") => return depth == 1,
            _ => {}
        }
        depth == 0
    };
    if lines.iter().position(ends_first_branch)? + 1 < lines.len() {
        return None;
    }
    opening_guard(lines)
}
