//! Decides what kind of value a column holds, from its facts alone.
//!
//! A *column* is one place in the inputs' structure, such as the second value of each row. Its
//! *facts* sum up every token that the inputs have there.

use super::column::{ColumnFacts, MAX_WORDS, MinMax, StatedKind};
use crate::infer::structure::Column;

impl ColumnFacts {
    /// The range of the values, if they are all integers.
    pub fn all_integers(&self) -> Option<MinMax<i64>> {
        if self.integers == self.count {
            self.integer_span
        } else {
            None
        }
    }

    /// The latest column that always holds the length of this column's tokens.
    pub fn length_column(&self) -> Option<Column> {
        self.length_columns().pop()
    }

    pub fn length_columns(&self) -> Vec<Column> {
        let is_long = self.lengths.is_some_and(|lengths| lengths.most > 1);
        let columns = self
            .relations
            .iter()
            .filter(|(_, other)| is_long && other.is_length);
        columns.map(|(column, _)| *column).collect()
    }

    pub fn is_integer(&self) -> bool {
        !self.is_text() && self.all_integers().is_some()
    }

    /// Whether the values are strings. Digits are too, if an earlier number gives their length.
    pub fn is_text(&self) -> bool {
        let letters: usize = self.letter_counts.values().sum();
        let is_digit_string = self.length_column().is_some()
            && letters >= 5
            && self.lengths.is_some_and(|lengths| lengths.most > 2)
            && !self.letter_counts.contains_key(&b'.');
        match self.stated_kind {
            Some(StatedKind::Text) => true,
            Some(StatedKind::Number) => self.numbers < self.count,
            None => self.numbers < self.count || is_digit_string,
        }
    }

    /// The parts of the tokens, if they are best written as a `token { ... }`, as `12:30` is.
    pub fn token_parts(&self) -> Option<&[ColumnFacts]> {
        let parts = self.parts.as_deref()?;
        if self.numbers == self.count || self.length_column().is_some() {
            return None;
        }
        let is_value = |part: &ColumnFacts| part.has_only(u8::is_ascii_alphanumeric);
        let is_separator = |part: &ColumnFacts| {
            part.words.len() == 1 && !part.words.iter().any(|word| word.contains([' ', '"']))
        };
        let has_number = parts.iter().any(|part| part.has_only(u8::is_ascii_digit));
        // A single token such as `a1` may be an ordinary string.
        let is_pattern = self.count > 1 || !parts.iter().all(is_value);
        let is_sign =
            |part: &ColumnFacts| part.words.iter().all(|word| word.len() == 1 && word != " ");
        let is_writable = |part| is_value(part) || is_separator(part) || is_sign(part);
        (has_number && is_pattern && parts.iter().all(is_writable)).then_some(parts)
    }

    /// The most digits, if the values are positive numbers and some are too long for 64 bits.
    pub fn long_number(&self) -> Option<usize> {
        let lengths = self.lengths?;
        if self.stated_kind == Some(StatedKind::Text) {
            return None;
        }
        let is_binary = self.has_only(|digit| *digit <= b'1');
        let is_number = self.has_only(u8::is_ascii_digit)
            && !is_binary
            && !self.has_leading_zero
            && lengths.least > 0
            && self.length_column().is_none();
        (is_number && self.integers < self.count).then_some(lengths.most)
    }

    /// The words, if there are a few that keep recurring, like `add` and `remove`.
    pub fn word_list(&self) -> Option<Vec<&str>> {
        let is_in_word = |byte: u8| byte.is_ascii_graphic() && !b"|}\"#[".contains(&byte);
        let is_word = |word: &String| word.len() > 1 && word.bytes().all(is_in_word);
        let recurs =
            self.words.len() <= MAX_WORDS && self.count >= 2 * self.words.len() && self.count >= 3;
        let is_list = recurs
            && self.length_column().is_none()
            && self.words.iter().all(is_word)
            && self.numbers == 0;
        is_list.then(|| self.words.iter().map(String::as_str).collect())
    }
}
