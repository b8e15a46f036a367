//! What holds for all the values of a column.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Column, Line, Part, integer};
use crate::components::Components;

/// More different words than this make no list.
pub const MAX_WORDS: usize = 8;

#[derive(Default)]
pub struct Survey {
    pub columns: BTreeMap<Column, Facts>,
    /// For a tagged line: the values after each first word.
    pub tagged: BTreeMap<Column, BTreeMap<String, Vec<Facts>>>,
    /// For rows that start with two integers, by their first column, and by a count of vertices.
    pub graphs: BTreeMap<Column, BTreeMap<(Column, i64), GraphFacts>>,
    /// How many rounds or values came before an `until`'s end.
    pub rounds: BTreeMap<Column, Span<usize>>,
}

#[derive(Clone, Copy)]
pub struct Span<T> {
    pub least: T,
    pub most: T,
}

fn widen<T: PartialOrd + Copy>(span: &mut Option<Span<T>>, value: T) {
    let span = span.get_or_insert(Span {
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
pub struct Facts {
    pub count: usize,
    pub integers: usize,
    /// Integers and decimals.
    pub numbers: usize,
    pub integer_span: Option<Span<i64>>,
    pub number_span: Option<Span<f64>>,
    pub places: Option<Span<usize>>,
    pub lengths: Option<Span<usize>>,
    pub has_leading_zero: bool,
    pub letter_counts: BTreeMap<u8, usize>,
    /// Up to one more than `MAX_WORDS`.
    pub words: BTreeSet<String>,
    /// How it compares with each integer that was known whenever it was read.
    pub relations: BTreeMap<Column, Relation>,
    /// The same for each of its runs of digits or letters, while all tokens have the same runs.
    pub parts: Option<Vec<Facts>>,
    pub series: Series,
}

#[derive(Clone, Copy)]
pub struct Relation {
    /// This value minus the other.
    pub excess: Option<Span<i64>>,
    pub is_length: bool,
}

/// What holds within each array, or down each block of rows.
#[derive(Clone, Default)]
pub struct Series {
    /// Of neighbours: how often the later one is greater, the same and less.
    pub rises: usize,
    pub stays: usize,
    pub falls: usize,
    pub has_repeats: bool,
    /// How many pairs there were that could have been equal.
    pub pairs: usize,
    /// By how much an element exceeds its position, from 1.
    pub over_position: Option<Span<i64>>,
    /// The letters that came exactly once in each, once there has been one.
    pub single_letters: Option<BTreeSet<u8>>,
}

#[derive(Clone, Copy, Default)]
pub struct GraphFacts {
    pub edges: usize,
    pub has_loop: bool,
    pub has_repeat: bool,
    pub has_both_ways: bool,
    pub has_descent: bool,
    pub is_split: bool,
}

impl Survey {
    pub fn mixed_columns(&self) -> u32 {
        let is_mixed = |facts: &&Facts| {
            facts.numbers > 0
                && facts
                    .letter_counts
                    .keys()
                    .any(|letter| !b"0123456789.-".contains(letter))
        };
        self.columns.values().filter(is_mixed).count() as u32
    }

    pub fn note_part(&mut self, part: &Part, tokens: &[&str], numbers: &[Option<i64>]) {
        let facts = self.columns.entry(part.column()).or_default();
        match part {
            Part::Text(_) => facts.note(&tokens.join(" "), numbers),
            _ => tokens.iter().for_each(|token| facts.note(token, numbers)),
        }
        if let Part::Array(..) | Part::List(..) = part {
            facts.series.note(tokens);
        }
        if let Part::List(column, _) = part {
            self.note_rounds(*column, tokens.len());
        }
    }

    /// `None` if the tag has had another number of values.
    pub fn note_tagged(
        &mut self,
        column: Column,
        tag: &str,
        tokens: &[&str],
        numbers: &[Option<i64>],
    ) -> Option<()> {
        let row = self.tagged.entry(column).or_default().entry(tag.to_owned());
        let row = row.or_insert_with(|| vec![Facts::default(); tokens.len()]);
        let mut numbers = numbers.to_vec();
        numbers.resize(column, None);
        for (facts, token) in row.iter_mut().zip(tokens) {
            facts.note(token, &numbers);
            numbers.push(integer(token));
        }
        (row.len() == tokens.len()).then_some(())
    }

    pub fn note_rounds(&mut self, column: Column, rounds: usize) {
        let mut span = self.rounds.remove(&column);
        widen(&mut span, rounds);
        self.rounds.extend(span.map(|span| (column, span)));
    }

    /// All rounds of a repeat of one line.
    pub fn note_rows(&mut self, parts: &[Part], rows: &[Line], numbers: &[Option<i64>]) {
        let single = parts
            .iter()
            .take_while(|part| matches!(part, Part::Value(_)));
        for (place, part) in single.clone().enumerate().filter(|_| !rows.is_empty()) {
            let tokens: Vec<_> = rows.iter().map(|row| row[place]).collect();
            self.columns
                .entry(part.column())
                .or_default()
                .series
                .note(&tokens);
        }
        if parts.len() < 2 || single.count() < parts.len() {
            return;
        }
        let ends: Option<Vec<_>> = rows
            .iter()
            .map(|row| integer(row[0]).zip(integer(row[1])))
            .collect();
        let known = numbers
            .iter()
            .enumerate()
            .filter(|(_, number)| number.is_some());
        let readings = known.flat_map(|(column, _)| [(column, 1), (column, 0)]);
        let graphs = self.graphs.entry(parts[0].column());
        let graphs = graphs.or_insert_with(|| {
            readings
                .map(|reading| (reading, GraphFacts::default()))
                .collect()
        });
        graphs.retain(|&(column, first), graph| {
            let vertices = numbers.get(column).copied().flatten();
            ends.as_ref()
                .zip(vertices)
                .and_then(|(ends, vertices)| graph.note(ends, vertices, first))
                .is_some()
        });
    }
}

impl Facts {
    fn note(&mut self, token: &str, numbers: &[Option<i64>]) {
        self.note_parts(token);
        let own = self.note_alone(token);
        if self.count == 1 {
            let known = numbers
                .iter()
                .enumerate()
                .filter(|(_, number)| number.is_some());
            self.relations = known
                .map(|(column, _)| {
                    (
                        column,
                        Relation {
                            excess: None,
                            is_length: true,
                        },
                    )
                })
                .collect();
        }
        self.relations.retain(|&column, relation| {
            let Some(&Some(other)) = numbers.get(column) else {
                return false;
            };
            relation.is_length &= other == token.len() as i64;
            if let Some(own) = own {
                widen(&mut relation.excess, own.saturating_sub(other));
            }
            true
        });
    }

    /// Gives the token's value, if it is an integer.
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
            .get_or_insert_with(|| vec![Facts::default(); runs.len()]);
        let is_alike = |(facts, run): (&Facts, &&[u8])| {
            facts
                .letter_counts
                .keys()
                .next()
                .is_none_or(|letter| class(letter) == class(&run[0]))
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

/// An integer or a decimal as a format spells it, with its number of places.
fn number(token: &str) -> Option<(f64, usize)> {
    let Some((whole, fraction)) = token.split_once('.') else {
        return integer(token).map(|value| (value as f64, 0));
    };
    let is_plain = (integer(whole).is_some() || whole == "-0")
        && !fraction.is_empty()
        && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let value: f64 = token
        .parse()
        .ok()
        .filter(|_| is_plain && fraction.len() <= 18)?;
    (value.abs() <= 1e17 && (value != 0.0 || whole == "0")).then_some((value, fraction.len()))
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

        let mut sorted = tokens.to_vec();
        sorted.sort_unstable();
        self.has_repeats |= sorted.windows(2).any(|pair| pair[0] == pair[1]);
        self.pairs += tokens.len() * tokens.len().saturating_sub(1) / 2;
        let values: Vec<_> = tokens.iter().map_while(|token| integer(token)).collect();
        for pair in values.windows(2) {
            self.rises += usize::from(pair[0] < pair[1]);
            self.stays += usize::from(pair[0] == pair[1]);
            self.falls += usize::from(pair[0] > pair[1]);
        }
        for (value, position) in values.iter().zip(1..) {
            widen(&mut self.over_position, value.saturating_sub(position));
        }
    }
}

impl GraphFacts {
    /// `None` if these are no edges of so many vertices, numbered from `first`.
    fn note(&mut self, ends: &[(i64, i64)], vertices: i64, first: i64) -> Option<()> {
        let vertices = u32::try_from(vertices)
            .ok()
            .filter(|vertices| *vertices <= 1_000_000_000)?;
        let vertex = |end: i64| {
            u32::try_from(end.checked_sub(first)?)
                .ok()
                .filter(|vertex| *vertex < vertices)
        };
        let edges: Vec<_> = ends
            .iter()
            .map(|&(from, to)| vertex(from).zip(vertex(to)))
            .collect::<Option<_>>()?;
        let known: BTreeSet<_> = edges.iter().copied().collect();
        self.edges += edges.len();
        self.has_repeat |= known.len() < edges.len();
        for &(from, to) in &edges {
            self.has_loop |= from == to;
            self.has_descent |= from > to;
            self.has_both_ways |= from != to && known.contains(&(to, from));
        }
        self.is_split |= edges.len() + 1 < vertices as usize || {
            let mut components = Components::new(vertices);
            edges
                .iter()
                .filter(|&&(from, to)| components.join(from, to))
                .count()
                + 1
                < vertices as usize
        };
        Some(())
    }
}
