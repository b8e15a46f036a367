//! What holds for all the values of one column: their range, their letters, their order, and how
//! they compare with earlier numbers.

use std::collections::{BTreeMap, BTreeSet};

use crate::infer::structure::{Column, integer};

/// A column with more different words than this is not a choice from a list.
pub const MAX_WORDS: usize = 8;

/// The least and the greatest of some values.
#[derive(Clone, Copy)]
pub struct MinMax<T> {
    pub least: T,
    pub most: T,
}

fn widen<T: PartialOrd + Copy>(span: &mut Option<MinMax<T>>, value: T) {
    let span = span.get_or_insert(MinMax {
        least: value,
        most: value,
    });
    if value < span.least {
        span.least = value;
    }
    if value > span.most {
        span.most = value;
    }
}

pub(super) fn widen_at<T: PartialOrd + Copy>(
    spans: &mut BTreeMap<Column, MinMax<T>>,
    column: Column,
    value: T,
) {
    let mut span = spans.remove(&column);
    widen(&mut span, value);
    spans.extend(span.map(|span| (column, span)));
}

#[derive(Clone, Default)]
pub struct ColumnFacts {
    /// How many values there were, and how many of them were integers.
    pub count: usize,
    pub integers: usize,
    /// How many values were integers or decimals.
    pub numbers: usize,
    pub integer_span: Option<MinMax<i64>>,
    pub number_span: Option<MinMax<f64>>,
    /// Of the digits after the point.
    pub places: Option<MinMax<usize>>,
    /// Of the tokens, in bytes.
    pub lengths: Option<MinMax<usize>>,
    pub has_leading_zero: bool,
    pub letter_counts: BTreeMap<u8, usize>,
    /// The different tokens, up to one more than `MAX_WORDS`.
    pub words: BTreeSet<String>,
    /// How the values compare with each column that had an integer whenever this one was read.
    pub relations: BTreeMap<Column, Relation>,
    /// The integers minus the length of each other column's latest token. A position in a string
    /// never passes that string's length.
    pub over_length: BTreeMap<Column, MinMax<i64>>,
    /// The facts about each run of digits, letters or other characters, as in `12:30`. `None`
    /// unless all tokens have the same kinds of run.
    pub parts: Option<Vec<ColumnFacts>>,
    pub series: SeriesFacts,
    /// What a statement says that the values are.
    pub stated_kind: Option<StatedKind>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StatedKind {
    Number,
    Text,
}

/// How a column's values compare with the latest value of another column.
#[derive(Clone, Copy)]
pub struct Relation {
    /// This value minus the other.
    pub excess: Option<MinMax<i64>>,
    pub was_equal: bool,
    /// The other value was always the length of this token.
    pub is_length: bool,
}

/// What holds within each array, or down each block of rows.
#[derive(Clone, Default)]
pub struct SeriesFacts {
    /// How often a value was greater than the one before it, and how often it was less.
    pub rises: usize,
    pub falls: usize,
    pub has_repeats: bool,
    pub has_equal_neighbours: bool,
    /// How many pairs there were that could have been equal.
    pub pairs: usize,
    /// Each element minus its position, counted from 1.
    pub over_position: Option<MinMax<i64>>,
    /// The letters that came exactly once in every series. `None` before the first series.
    pub single_letters: Option<BTreeSet<u8>>,
    /// The capital letters that some series lacked.
    pub missed_letters: BTreeSet<u8>,
}

/// The columns that have an integer.
pub(super) fn known_columns(numbers: &[Option<i64>]) -> impl Iterator<Item = Column> {
    (0..numbers.len()).filter(|&column| numbers[column].is_some())
}

impl ColumnFacts {
    /// Whether every letter seen passes `test`.
    pub fn has_only(&self, test: impl Fn(&u8) -> bool) -> bool {
        self.letter_counts.keys().all(test)
    }

    pub(super) fn note(&mut self, token: &str, numbers: &[Option<i64>]) {
        self.note_parts(token);
        let own = self.note_alone(token);
        if self.count == 1 {
            let fresh = Relation {
                excess: None,
                was_equal: false,
                is_length: true,
            };
            self.relations = known_columns(numbers).map(|other| (other, fresh)).collect();
        }
        self.relations.retain(|&column, relation| {
            let Some(&Some(other)) = numbers.get(column) else {
                return false;
            };
            relation.is_length &= other == token.len() as i64;
            if let Some(own) = own {
                widen(&mut relation.excess, own.saturating_sub(other));
                relation.was_equal |= own == other;
            }
            true
        });
    }

    pub(super) fn note_position(&mut self, token: &str, lengths: &BTreeMap<Column, i64>) {
        let Some(own) = integer(token) else { return };
        for (&column, &length) in lengths {
            widen_at(&mut self.over_length, column, own.saturating_sub(length));
        }
    }

    /// Notes what depends on the token alone, and returns its value if it is an integer.
    fn note_alone(&mut self, token: &str) -> Option<i64> {
        self.count += 1;
        widen(&mut self.lengths, token.len());
        self.has_leading_zero |= token.starts_with('0');
        for letter in token.bytes() {
            *self.letter_counts.entry(letter).or_default() += 1;
        }
        if self.words.len() <= MAX_WORDS && !self.words.contains(token) {
            self.words.insert(token.to_owned());
        }
        if let Some((value, places)) = number(token) {
            self.numbers += 1;
            widen(&mut self.number_span, value);
            widen(&mut self.places, places);
        }
        let own = integer(token)?;
        self.integers += 1;
        widen(&mut self.integer_span, own);
        Some(own)
    }

    fn note_parts(&mut self, token: &str) {
        const MAX_PARTS: usize = 8;
        if self.count > 0 && self.parts.is_none() {
            return;
        }
        let class = |letter: &u8| (letter.is_ascii_digit(), letter.is_ascii_alphabetic());
        let runs: Vec<_> = token
            .as_bytes()
            .chunk_by(|one, other| class(one) == class(other))
            .take(MAX_PARTS + 1)
            .collect();
        let parts = self
            .parts
            .get_or_insert_with(|| vec![ColumnFacts::default(); runs.len()]);
        let is_alike = |(facts, run): (&ColumnFacts, &&[u8])| {
            let known = facts.letter_counts.keys().next();
            known.is_none_or(|letter| class(letter) == class(&run[0]))
        };
        if !(2..=MAX_PARTS).contains(&runs.len())
            || parts.len() != runs.len()
            || !parts.iter().zip(&runs).all(is_alike)
        {
            self.parts = None;
            return;
        }
        for (facts, run) in parts.iter_mut().zip(runs) {
            facts.note_alone(&String::from_utf8_lossy(run));
        }
    }
}

/// The value and the number of places of an integer or a decimal that a format could accept.
fn number(token: &str) -> Option<(f64, usize)> {
    let Some((whole, fraction)) = token.split_once('.') else {
        return integer(token).map(|value| (value as f64, 0));
    };
    let has_whole = integer(whole).is_some() || whole == "-0";
    let has_fraction =
        (1..=18).contains(&fraction.len()) && fraction.bytes().all(|byte| byte.is_ascii_digit());
    if !has_whole || !has_fraction {
        return None;
    }
    let value: f64 = token.parse().ok()?;
    let is_negative_zero = value == 0.0 && whole != "0";
    (value.abs() <= 1e17 && !is_negative_zero).then_some((value, fraction.len()))
}

impl SeriesFacts {
    pub(super) fn note(&mut self, tokens: &[&str]) {
        let mut letters = [0usize; 128];
        for letter in tokens.iter().flat_map(|token| token.bytes()) {
            letters[usize::from(letter)] += 1;
        }
        let single = self
            .single_letters
            .get_or_insert_with(|| (0..128).collect());
        single.retain(|&letter| letters[usize::from(letter)] == 1);

        self.missed_letters
            .extend((b'A'..=b'Z').filter(|&letter| letters[usize::from(letter)] == 0));

        let mut sorted = tokens.to_vec();
        sorted.sort_unstable();
        self.has_repeats |= sorted.windows(2).any(|pair| pair[0] == pair[1]);
        self.has_equal_neighbours |= tokens.windows(2).any(|pair| pair[0] == pair[1]);
        self.pairs += tokens.len() * tokens.len().saturating_sub(1) / 2;
        let values: Vec<_> = tokens.iter().map_while(|token| integer(token)).collect();
        for pair in values.windows(2) {
            if pair[0] < pair[1] {
                self.rises += 1;
            } else if pair[0] > pair[1] {
                self.falls += 1;
            }
        }
        for (value, position) in values.iter().zip(1..) {
            widen(&mut self.over_position, value.saturating_sub(position));
        }
    }
}
