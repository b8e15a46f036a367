//! Gathers what holds for all the values of each column: their range, their letters, how they
//! compare with earlier numbers, and whether rows of them form a graph. `write` draws the
//! conclusions.
//!
//! Throughout, `numbers` holds the latest integer of each column at the point of reading.
//!
//! A *column* is a place in a structure that holds values, such as the second value of each row. A
//! *tag* is a first word that decides what follows it on the line.

use std::collections::{BTreeMap, BTreeSet};

use super::structure::{Column, LinePart, LineTokens, integer};
use crate::support::UnionFind;
use crate::syntax::{Edge, MAX_VERTICES};

/// A column with more different words than this is not a choice from a list.
pub const MAX_WORDS: usize = 8;

/// The facts about all columns of one structure.
#[derive(Clone, Default)]
pub struct Observations {
    pub columns: BTreeMap<Column, ColumnFacts>,
    /// For a tagged line: the facts about the values after each tag.
    pub tagged: BTreeMap<Column, BTreeMap<String, Vec<ColumnFacts>>>,
    /// For rows that start with two integers, by their first column: the ways to number vertices
    /// under which the rows are edges.
    pub graphs: BTreeMap<Column, BTreeMap<VertexNumbering, GraphFacts>>,
    /// How many rounds or values came before an `until`'s end.
    pub rounds: BTreeMap<Column, MinMax<usize>>,
    /// For rows of single values, by their first column: what holds for whole rows.
    pub rows: BTreeMap<Column, Series>,
    /// The same for the first two values of longer rows, which are often a point.
    pub row_starts: BTreeMap<Column, Series>,
    /// The length of the latest token of each column of single values.
    latest_lengths: BTreeMap<Column, i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VertexNumbering {
    /// The column that holds the number of vertices.
    pub count: Column,
    /// The number of the first vertex: 0 or 1.
    pub first: i64,
}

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
    pub series: Series,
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
pub struct Series {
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

#[derive(Clone, Copy, Default)]
pub struct GraphFacts {
    pub edges: usize,
    pub has_loop: bool,
    pub has_repeat: bool,
    /// Some edge came in both directions.
    pub has_both_ways: bool,
    /// Some edge gave its greater vertex first.
    pub has_descent: bool,
    /// Some graph was not connected.
    pub is_disconnected: bool,
    /// With the edges taken as directed, some graph had a vertex that the first does not reach.
    pub has_unreached: bool,
}

impl Observations {
    /// How many columns hold both numbers and words.
    pub fn mixed_columns(&self) -> u32 {
        let is_in_number = |letter: &u8| b"0123456789.-".contains(letter);
        let is_mixed = |facts: &&ColumnFacts| facts.numbers > 0 && !facts.has_only(is_in_number);
        self.columns.values().filter(is_mixed).count() as u32
    }

    /// The facts of a column, or of the value that has its number in the line with this tag.
    pub fn facts_mut(&mut self, column: Column, tag: Option<&str>) -> Option<&mut ColumnFacts> {
        let Some(tag) = tag else {
            return self.columns.get_mut(&column);
        };
        let mut lines = self.tagged.range_mut(..=column).rev();
        lines.find_map(|(first, rows)| rows.get_mut(tag)?.get_mut(column - first))
    }

    pub fn note_part(&mut self, part: &LinePart, tokens: &[&str], numbers: &[Option<i64>]) {
        let facts = self.columns.entry(part.column()).or_default();
        match part {
            LinePart::Text(_) => facts.note(&tokens.join(" "), numbers),
            _ => tokens.iter().for_each(|token| facts.note(token, numbers)),
        }
        for token in tokens {
            facts.note_position(token, &self.latest_lengths);
        }
        if let (LinePart::Value(column), [token]) = (part, tokens) {
            self.latest_lengths.insert(*column, token.len() as i64);
        }
        if let LinePart::Array(..) | LinePart::List(..) = part {
            facts.series.note(tokens);
        }
        if let LinePart::List(column, _) = part {
            self.note_rounds(*column, tokens.len());
        }
    }

    /// Notes the values after a tag. `None` if the tag has had another number of values before.
    pub fn note_tagged(
        &mut self,
        column: Column,
        tag: &str,
        tokens: &[&str],
        numbers: &[Option<i64>],
    ) -> Option<()> {
        let row = self.tagged.entry(column).or_default().entry(tag.to_owned());
        let row = row.or_insert_with(|| vec![ColumnFacts::default(); tokens.len()]);
        let mut numbers = numbers.to_vec();
        numbers.resize(column, None);
        for (facts, token) in row.iter_mut().zip(tokens) {
            facts.note(token, &numbers);
            facts.note_position(token, &self.latest_lengths);
            numbers.push(integer(token));
        }
        (row.len() == tokens.len()).then_some(())
    }

    pub fn note_rounds(&mut self, column: Column, rounds: usize) {
        let mut span = self.rounds.remove(&column);
        widen(&mut span, rounds);
        self.rounds.extend(span.map(|span| (column, span)));
    }

    /// Notes all rounds of a repeat whose body is one line.
    pub fn note_rows(&mut self, parts: &[LinePart], rows: &[LineTokens], numbers: &[Option<i64>]) {
        let is_single = |part: &&LinePart| matches!(part, LinePart::Value(_));
        let singles = parts.iter().take_while(is_single).count();
        if !rows.is_empty() {
            for (place, part) in parts[..singles].iter().enumerate() {
                let tokens: Vec<_> = rows.iter().map(|row| row[place]).collect();
                let facts = self.columns.entry(part.column()).or_default();
                facts.series.note(&tokens);
            }
        }
        if singles >= 2 && singles == parts.len() {
            self.note_edges(parts[0].column(), rows, numbers);
            for (all, width) in [(&mut self.rows, singles), (&mut self.row_starts, 2)] {
                let lines = Vec::from_iter(rows.iter().map(|row| row[..width].join(" ")));
                let series = all.entry(parts[0].column()).or_default();
                series.note(&Vec::from_iter(lines.iter().map(String::as_str)));
            }
        }
    }

    /// Keeps the numberings under which these rows, like all earlier ones, are edges.
    fn note_edges(&mut self, column: Column, rows: &[LineTokens], numbers: &[Option<i64>]) {
        let ends = rows.iter().map(|row| integer(row[0]).zip(integer(row[1])));
        let ends: Option<Vec<_>> = ends.collect();
        let graphs = self.graphs.entry(column).or_insert_with(|| {
            known_columns(numbers)
                .flat_map(|count| [0, 1].map(|first| VertexNumbering { count, first }))
                .map(|numbering| (numbering, GraphFacts::default()))
                .collect()
        });
        graphs.retain(|numbering, graph| {
            let (Some(ends), Some(&Some(count))) = (&ends, numbers.get(numbering.count)) else {
                return false;
            };
            graph.note(ends, count, numbering.first).is_some()
        });
    }
}

/// The columns that have an integer.
fn known_columns(numbers: &[Option<i64>]) -> impl Iterator<Item = Column> {
    (0..numbers.len()).filter(|&column| numbers[column].is_some())
}

impl ColumnFacts {
    /// Whether every letter seen passes `test`.
    pub fn has_only(&self, test: impl Fn(&u8) -> bool) -> bool {
        self.letter_counts.keys().all(test)
    }

    fn note(&mut self, token: &str, numbers: &[Option<i64>]) {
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

    fn note_position(&mut self, token: &str, lengths: &BTreeMap<Column, i64>) {
        let Some(own) = integer(token) else { return };
        for (&column, &length) in lengths {
            let mut span = self.over_length.remove(&column);
            widen(&mut span, own.saturating_sub(length));
            self.over_length.extend(span.map(|span| (column, span)));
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

impl Series {
    fn note(&mut self, tokens: &[&str]) {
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

impl GraphFacts {
    /// Notes one graph. `None` if an end is not among that many vertices, numbered from `first`.
    fn note(&mut self, ends: &[(i64, i64)], vertices: i64, first: i64) -> Option<()> {
        if !(0..=MAX_VERTICES).contains(&i128::from(vertices)) {
            return None;
        }
        let vertices = vertices as u32;
        let vertex = |end: i64| {
            let vertex = u32::try_from(end.checked_sub(first)?).ok()?;
            (vertex < vertices).then_some(vertex)
        };
        let edges = ends.iter().map(|&(from, to)| vertex(from).zip(vertex(to)));
        let edges: Vec<_> = edges.collect::<Option<_>>()?;
        let known: BTreeSet<_> = edges.iter().copied().collect();
        self.edges += edges.len();
        self.has_repeat |= known.len() < edges.len();
        for &(from, to) in &edges {
            self.has_loop |= from == to;
            self.has_descent |= from > to;
            self.has_both_ways |= from != to && known.contains(&(to, from));
        }
        self.is_disconnected |= !is_connected(vertices, &edges);
        self.has_unreached |=
            self.is_disconnected || reached_from_first(&known) < vertices as usize;
        Some(())
    }
}

/// How many vertices the first one reaches along these edges, with itself.
fn reached_from_first(edges: &BTreeSet<Edge>) -> usize {
    let (mut reached, mut waiting) = (BTreeSet::from([0]), vec![0]);
    while let Some(from) = waiting.pop() {
        let next = edges.range((from, 0)..=(from, u32::MAX)).map(|&(_, to)| to);
        waiting.extend(next.filter(|&to| reached.insert(to)));
    }
    reached.len()
}

fn is_connected(vertices: u32, edges: &[Edge]) -> bool {
    // This check comes first, so that a huge number of vertices takes no memory.
    if edges.len() + 1 < vertices as usize {
        return false;
    }
    let mut components = UnionFind::new(vertices);
    let joins = |(from, to): &&Edge| components.join(*from, *to);
    edges.iter().filter(joins).count() + 1 >= vertices as usize
}
