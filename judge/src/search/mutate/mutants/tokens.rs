//! A source file as a list of tokens, with the questions and edits that mutation operators need.
//!
//! The lexer gives each punctuation mark by itself. Here `<=` and `1.5` become single tokens, and
//! the brackets in `vector<int>` are told from comparisons.
//!
//! Operators ask about every token, so no answer may take time that grows with the source.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use judge_base::model::Mistake;
use judge_base::model::text::span_of;
use judge_source::{Syntax, lexemes};

use super::languages::{Grammar, KEYWORDS, LONG_OPERATORS, grammar_of};

/// Stands for the `<` or the `>` around a type's arguments, so that it passes for no comparison.
const TYPE_BRACKET: &str = "<>";
/// An expression or a statement of more tokens than this is not mutated as a whole.
const MAX_LOOKAHEAD: usize = 256;
/// Only this much of a line's start tells what kind of line it is.
const MAX_LINE_BYTES: usize = 400;

pub struct Tokens<'a> {
    pub grammar: Grammar,
    source: &'a str,
    tokens: Vec<Token<'a>>,
    /// Where each line starts, and its trimmed text.
    lines: Vec<(usize, &'a str)>,
    /// The indices at which each text occurs.
    indices: HashMap<&'a str, Vec<usize>>,
    /// The tokens that follow a `%` or a `%=` somewhere.
    pub moduli: HashSet<&'a str>,
    /// The tokens that `printf` or `scanf` takes for wide values, once an operator has needed them.
    pub wide_arguments: OnceCell<HashSet<&'a str>>,
}

struct Token<'a> {
    text: &'a str,
    /// In bytes of the source.
    span: Range<usize>,
}

/// Replaces a span of the source's bytes with a text.
pub struct Edit {
    pub mistake: Mistake,
    pub span: Range<usize>,
    pub text: String,
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn is_name_or_number(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphanumeric() || first == '_')
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, syntax: Syntax) -> Self {
        let token = |text| Token {
            text,
            span: span_of(text, source),
        };
        let line = |text: &'a str| {
            let trimmed = text.trim();
            let start = &trimmed[..trimmed.floor_char_boundary(MAX_LINE_BYTES)];
            (span_of(text, source).start, start)
        };
        let mut tokens = Self {
            lines: source.split('\n').map(line).collect(),
            indices: HashMap::new(),
            moduli: HashSet::new(),
            wide_arguments: OnceCell::new(),
            grammar: grammar_of(syntax),
            source,
            tokens: lexemes(source, syntax).into_iter().map(token).collect(),
        };
        if tokens.grammar.has_static_types {
            tokens.mark_type_brackets();
        }
        tokens.join_operators_and_decimals();
        for index in 0..tokens.len() {
            let text = tokens.at(index);
            tokens.indices.entry(text).or_default().push(index);
            if ["%", "%="].contains(&tokens.before(index)) {
                tokens.moduli.insert(text);
            }
        }
        tokens
    }

    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Gives an empty text for an index outside the source, so callers need not check.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    /// Whether these tokens start at the index.
    pub fn starts_with(&self, index: usize, sequence: &[&str]) -> bool {
        let mut expected = sequence.iter().enumerate();
        expected.all(|(offset, token)| self.at(index + offset) == *token)
    }

    /// Whether these tokens end just before the index.
    pub fn follows(&self, index: usize, sequence: &[&str]) -> bool {
        let start = index.checked_sub(sequence.len());
        start.is_some_and(|start| self.starts_with(start, sequence))
    }

    pub fn indices_of(&self, token: &str) -> &[usize] {
        self.indices.get(token).map_or(&[], Vec::as_slice)
    }

    /// The number of the line that holds this byte offset, from 1.
    pub fn line_number_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|(start, _)| *start <= offset)
    }

    pub fn line_number_of(&self, index: usize) -> usize {
        self.line_number_at(self.tokens[index].span.start)
    }

    /// The source's line that the token is on, trimmed.
    pub fn line_of(&self, index: usize) -> &'a str {
        self.lines[self.line_number_of(index) - 1].1
    }

    /// The first wanted token from `start` on, skipping all that is in brackets. The search fails
    /// at a closing bracket whose opening one lies before `start`.
    pub fn find_unnested(&self, start: usize, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        let mut depth = 0_usize;
        for index in start..self.len().min(start + MAX_LOOKAHEAD) {
            match self.at(index) {
                token if depth == 0 && is_wanted(token) => return Some(index),
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.checked_sub(1)?,
                _ => {}
            }
        }
        None
    }

    pub fn closing_bracket(&self, opening: usize) -> Option<usize> {
        self.find_unnested(opening + 1, |token| [")", "]", "}"].contains(&token))
    }

    /// The index after the name, number or bracket at `start`, with its calls, members and indices.
    pub fn operand_end(&self, start: usize) -> Option<usize> {
        let mut end = start;
        if is_name_or_number(self.at(start)) {
            end += 1;
        }
        while end < start + MAX_LOOKAHEAD {
            match self.at(end) {
                "(" | "[" => end = self.closing_bracket(end)? + 1,
                "." | "::" | "->" if is_name_or_number(self.at(end + 1)) => end += 2,
                _ => return (end > start).then_some(end),
            }
        }
        None
    }

    /// Whether an operator at the index has an operand on its left.
    pub fn follows_operand(&self, index: usize) -> bool {
        let before = self.before(index);
        [")", "]"].contains(&before) || (is_name_or_number(before) && !KEYWORDS.contains(&before))
    }

    /// The source from the first of these tokens to the last.
    pub fn text(&self, indices: Range<usize>) -> &'a str {
        &self.source[self.span(indices)]
    }

    pub fn replace(&self, indices: Range<usize>, text: impl ToString, mistake: Mistake) -> Edit {
        Edit {
            mistake,
            span: self.span(indices),
            text: text.to_string(),
        }
    }

    pub fn replace_one(&self, index: usize, text: impl ToString, mistake: Mistake) -> Edit {
        self.replace(index..index + 1, text, mistake)
    }

    /// Removes the tokens and the spaces before them.
    pub fn remove(&self, indices: Range<usize>, mistake: Mistake) -> Edit {
        let mut edit = self.replace(indices, "", mistake);
        edit.span.start = self.source[..edit.span.start].trim_end_matches(' ').len();
        edit
    }

    /// Indices past the end count as that of the last token.
    fn span(&self, indices: Range<usize>) -> Range<usize> {
        let span = |index: usize| &self.tokens[index.min(self.len() - 1)].span;
        span(indices.start).start..span(indices.end - 1).end
    }

    /// Takes a `<` after a name and a later `>` for a type's brackets, unless something between
    /// them cannot be part of a type.
    fn mark_type_brackets(&mut self) {
        // The indices of the `<` that still wait for their `>`.
        let mut open: Vec<usize> = Vec::new();
        // For each unclosed `(` or `[`, how many waiting `<` come before it. No `>` within the
        // bracket can close those, as in `a < f(b > c)`.
        let mut outside: Vec<usize> = Vec::new();
        // This many of those are known to be 0. Setting them all each time would be quadratic.
        let mut zeroed = 0;
        for index in 0..self.len() {
            let (before, token, next) = (self.before(index), self.at(index), self.at(index + 1));
            let following = self.tokens.get(index + 1);
            let end = self.tokens[index].span.end;
            let touches_next = following.is_some_and(|following| following.span.start == end);
            let is_doubled = touches_next && token == next;
            match token {
                // The colon is that of Rust's `parse::<i64>`.
                "<" if !is_doubled && next != "=" && (is_name(before) || before == ":") => {
                    open.push(index);
                }
                ">" => {
                    let is_part_of_operator = before == "-" || (touches_next && next == "=");
                    if !is_part_of_operator && open.len() > *outside.last().unwrap_or(&0) {
                        let opening = open.remove(open.len() - 1);
                        self.tokens[opening].text = TYPE_BRACKET;
                        self.tokens[index].text = TYPE_BRACKET;
                    }
                }
                "(" | "[" => outside.push(open.len()),
                ")" | "]" => {
                    open.truncate(outside.pop().unwrap_or(0));
                    zeroed = zeroed.min(outside.len());
                }
                "&" if is_doubled => open.clear(),
                // This semicolon may be within a type, as in `Vec<[u8; 4]>`.
                ";" if self.grammar.has_array_types && !outside.is_empty() => {}
                ";" | "{" | "}" | "=" | "|" | "?" | "!" | "<" => {
                    open.clear();
                    outside[zeroed..].fill(0);
                    zeroed = outside.len();
                }
                _ => {}
            }
        }
    }

    fn join_operators_and_decimals(&mut self) {
        let mut joined = Vec::new();
        let mut index = 0;
        while index < self.len() {
            let count = self.lexemes_in_token(index);
            let span = self.span(index..index + count);
            let text = match count {
                1 => self.at(index),
                _ => &self.source[span.clone()],
            };
            joined.push(Token { text, span });
            index += count;
        }
        self.tokens = joined;
    }

    /// How many of the lexer's pieces make up the token that starts at the index.
    fn lexemes_in_token(&self, index: usize) -> usize {
        let (first, second) = (self.at(index), self.at(index + 1));
        let rest = &self.source[self.tokens[index].span.start..];
        if first != TYPE_BRACKET
            && let Some(operator) = LONG_OPERATORS.iter().find(|long| rest.starts_with(**long))
        {
            return operator.len();
        }
        let is_digits = |token: &str| token.starts_with(|first: char| first.is_ascii_digit());
        let has_negative_exponent =
            first.ends_with(['e', 'E']) && !first.starts_with("0x") && second == "-";
        // After a dot, `0.1` is two fields of nested tuples.
        let is_decimal = is_digits(first)
            && (second == "." || has_negative_exponent)
            && is_digits(self.at(index + 2))
            && self.before(index) != ".";
        if is_decimal { 3 } else { 1 }
    }
}
