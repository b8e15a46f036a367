//! A source as a row of tokens that can be edited in place.

use std::ops::Range;

use judge_base::model::text::span_of;
use judge_source::{Syntax, lexemes};

/// Longer ones first.
const OPERATORS: [&str; 29] = [
    "<<=", ">>=", "..=", "//=", "**=", "<=>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=",
    "-=", "*=", "/=", "%=", "^=", "|=", "&=", "<<", ">>", "->", "=>", "::", "..", "//",
];
/// Stands for the `<` or the `>` around a type's arguments.
pub const TYPE_BRACKET: &str = "<>";

pub struct Code<'a> {
    pub syntax: Syntax,
    source: &'a str,
    tokens: Vec<(&'a str, Range<usize>)>,
}

/// Replaces some bytes of the source.
pub type Splice = (Range<usize>, String);

pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

impl<'a> Code<'a> {
    pub fn new(source: &'a str, syntax: Syntax) -> Self {
        let mut code = Code {
            syntax,
            source,
            tokens: lexemes(source, syntax)
                .into_iter()
                .map(|lexeme| (lexeme, span_of(lexeme, source)))
                .collect(),
        };
        code.mark_type_brackets();
        code.join_operators_and_decimals();
        code
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Empty outside the source.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |(text, _)| text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn starts(&self, index: usize, sequence: &[&str]) -> bool {
        sequence
            .iter()
            .enumerate()
            .all(|(offset, token)| self.at(index + offset) == *token)
    }

    pub fn places(&self, token: &str) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&index| self.at(index) == token)
    }

    fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let last = self.len() - 1;
        self.tokens[tokens.start.min(last)].1.start..self.tokens[(tokens.end - 1).min(last)].1.end
    }

    pub fn text(&self, tokens: Range<usize>) -> &'a str {
        &self.source[self.span(tokens)]
    }

    pub fn replace(&self, tokens: Range<usize>, text: impl Into<String>) -> Splice {
        (self.span(tokens), text.into())
    }

    /// Takes the spaces before them too.
    pub fn remove(&self, tokens: Range<usize>) -> Splice {
        let Range { start, end } = self.span(tokens);
        (
            self.source[..start].trim_end_matches(' ').len()..end,
            String::new(),
        )
    }

    /// The source's line that the token is on.
    pub fn line_of(&self, index: usize) -> &'a str {
        let start = self.tokens[index].1.start;
        let rest = &self.source[self.source[..start].rfind('\n').map_or(0, |end| end + 1)..];
        rest.lines().next().unwrap_or_default().trim()
    }

    /// The first token from `start` on that is wanted, outside any brackets that open there.
    pub fn find_outside(&self, start: usize, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let mut depth = 0_usize;
        for index in start..self.len() {
            match self.at(index) {
                token if depth == 0 && is_wanted(token) => return Some(index),
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }

    pub fn closer(&self, opener: usize) -> Option<usize> {
        self.find_outside(opener + 1, |token| [")", "]", "}"].contains(&token))
    }

    /// The end of the name, number or bracket at `start`, with its calls, members and indices.
    pub fn operand_end(&self, start: usize) -> Option<usize> {
        let is_word = |token: &str| token.starts_with(char::is_alphanumeric) || is_name(token);
        let mut end = start + usize::from(is_word(self.at(start)));
        loop {
            match self.at(end) {
                "(" | "[" => end = self.closer(end)? + 1,
                "." | "::" | "->" if is_word(self.at(end + 1)) => end += 2,
                _ => return (end > start).then_some(end),
            }
        }
    }

    /// Whether an operator here has something on its left.
    pub fn follows_operand(&self, index: usize) -> bool {
        const KEYWORDS: [&str; 16] = [
            "return", "case", "in", "else", "and", "or", "not", "if", "import", "operator", "int",
            "char", "auto", "void", "long", "const",
        ];
        let before = self.before(index);
        [")", "]"].contains(&before)
            || (before.starts_with(char::is_alphanumeric) || is_name(before))
                && !KEYWORDS.contains(&before)
    }

    fn mark_type_brackets(&mut self) {
        if self.syntax == Syntax::Python {
            return;
        }
        let mut open: Vec<usize> = Vec::new();
        let mut parentheses: Vec<usize> = Vec::new();
        for index in 0..self.len() {
            let (token, next) = (self.at(index), self.at(index + 1));
            let touches_next = self
                .tokens
                .get(index + 1)
                .is_some_and(|(_, span)| span.start == self.tokens[index].1.end);
            let is_doubled = touches_next && token == next;
            match token {
                "<" if !is_doubled
                    && next != "="
                    && (is_name(self.before(index)) || self.before(index) == ":") =>
                {
                    open.push(index)
                }
                ">" if self.before(index) != "-"
                    && !(touches_next && next == "=")
                    && parentheses.last().is_none_or(|depth| *depth < open.len()) =>
                {
                    for bracket in open.pop().into_iter().flat_map(|opener| [opener, index]) {
                        self.tokens[bracket].0 = TYPE_BRACKET;
                    }
                }
                "(" | "[" => parentheses.push(open.len()),
                ")" | "]" => open.truncate(parentheses.pop().unwrap_or(0)),
                "&" if is_doubled => open.clear(),
                ";" if self.syntax == Syntax::Rust && !parentheses.is_empty() => {}
                ";" | "{" | "}" | "=" | "|" | "?" | "!" | "<" => {
                    open.clear();
                    parentheses.fill(0);
                }
                _ => {}
            }
        }
    }

    fn join_operators_and_decimals(&mut self) {
        let mut joined: Vec<(&str, Range<usize>)> = Vec::new();
        let mut index = 0;
        while let Some((token, span)) = self.tokens.get(index) {
            let rest = &self.source[span.start..];
            let operator = OPERATORS
                .iter()
                .chain(&["**"])
                .find(|operator| *token != TYPE_BRACKET && rest.starts_with(**operator));
            let is_digits = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
            let goes_on = self.at(index + 1) == "."
                || token.ends_with(['e', 'E'])
                    && !token.starts_with("0x")
                    && self.at(index + 1) == "-";
            let count = match operator {
                Some(operator) => operator.len(),
                None if is_digits(token)
                    && goes_on
                    && is_digits(self.at(index + 2))
                    && self.before(index) != "." =>
                {
                    3
                }
                None => 1,
            };
            let span = self.span(index..index + count);
            joined.push((
                if count == 1 {
                    token
                } else {
                    &self.source[span.clone()]
                },
                span,
            ));
            index += count;
        }
        self.tokens = joined;
    }
}
