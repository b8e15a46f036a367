//! Gathers what holds for all the values of each `column`, and whether rows of them form a `graph`.
//! `classify` says what kind of value a column holds, and `write` draws the other conclusions.
//!
//! Throughout, `numbers` holds the latest integer of each column at the point of reading.
//!
//! A *column* is a place in a structure that holds values, such as the second value of each row. A
//! *tag* is a first word that decides what follows it on the line.

mod classify;
mod column;
mod graph;

pub use column::{ColumnFacts, MAX_WORDS, MinMax, SeriesFacts, StatedKind};
pub use graph::{GraphFacts, VertexNumbering};

use std::collections::BTreeMap;

use super::structure::{Column, LinePart, LineTokens, integer};
use column::{known_columns, widen_at};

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
    pub rows: BTreeMap<Column, SeriesFacts>,
    /// The same for the first two values of longer rows, which are often a point.
    pub row_starts: BTreeMap<Column, SeriesFacts>,
    /// The length of the latest token of each column of single values.
    latest_lengths: BTreeMap<Column, i64>,
}

impl Observations {
    /// How many columns hold both numbers and words.
    pub fn mixed_columns(&self) -> u32 {
        let is_in_number = |letter: &u8| b"0123456789.-".contains(letter);
        let is_mixed = |facts: &&ColumnFacts| facts.numbers > 0 && !facts.has_only(is_in_number);
        self.columns.values().filter(is_mixed).count() as u32
    }

    /// The first words of all tagged lines.
    pub fn tags(&self) -> impl Iterator<Item = &String> {
        self.tagged.values().flat_map(|rows| rows.keys())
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
        widen_at(&mut self.rounds, column, rounds);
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
