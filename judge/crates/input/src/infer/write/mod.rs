//! Writes a structure as a format's text, with the bounds and rules that its facts make likely.
//!
//! This file writes lines and repeats, and hands out names. `kind` writes a column's declaration,
//! `bounds` the bounds of an integer, `class` the letters of a string, `series` arrays and grids, and
//! `graph` edges. Each takes what a statement says, and guesses the rest.

mod bounds;
mod class;
mod graph;
mod kind;
mod series;

use std::collections::BTreeMap;

use super::assumption::{Assumption, Leeway, Reach};
use super::facts::{ColumnFacts, MinMax, Observations};
use super::stated::{ROUNDS, Stated, StatedBound, StatedField, StatedRows};
use super::structure::{
    Column, Count, LinePart, RepeatEnd, StructureItem, counting_columns, has_test_count,
};
use crate::expr::brief;

/// Setters often keep to these rules without saying so, so a failure is first sought within them.
const OFTEN_UNSAID: [&str; 5] = [
    "distinct",
    "distinct rows",
    "simple",
    "loopless",
    "connected",
];

const SIZE_NAMES: &[&str] = &["n", "m", "q", "k"];
const VALUE_NAMES: &[&str] = &["x", "y", "z", "w", "u", "v"];
const ARRAY_NAMES: &[&str] = &["a", "b", "c", "d", "e"];
const TEXT_NAMES: &[&str] = &["s", "r", "p"];

/// The names that a field gets if a statement has none for it, the best first.
pub fn usual_names(facts: &ColumnFacts, is_size: bool, is_array: bool) -> &'static [&'static str] {
    match (facts.is_text(), is_size, is_array) {
        (true, _, _) => TEXT_NAMES,
        (_, true, _) => SIZE_NAMES,
        (_, _, true) => ARRAY_NAMES,
        _ => VALUE_NAMES,
    }
}

/// The first of the `usual` names that is free, or else one with a number.
pub fn free_name(usual: &[&str], taken: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{}{number}", usual[0]));
    let mut all = usual.iter().map(|name| (*name).to_owned()).chain(numbered);
    all.find(|name| !taken.contains(name)).unwrap_or_default()
}

#[derive(Clone, Default)]
pub struct WrittenFormat {
    pub text: String,
    /// What the text assumes, with the value of each bound.
    pub assumptions: Vec<(Assumption, i128)>,
    /// The rules that hold in the samples, and that the statement shows to be no promise.
    pub dismissed: Vec<Assumption>,
    /// The constant bounds that come from a statement. They can be overruled too.
    pub stated_bounds: Vec<(Assumption, i128)>,
    /// The fields that may go much further than the text says, for all that is known.
    pub without_limits: Vec<String>,
    /// The strings whose letters are a guess.
    pub without_letters: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum ColumnUse {
    /// A single value that counts something.
    Size(Column),
    /// Any other single value.
    Value(Column),
    /// An element of an array, or a part of a token.
    Element,
}

#[derive(Clone)]
struct FormatWriter<'a> {
    observations: &'a Observations,
    stated: &'a Stated,
    leeway: &'a Leeway,
    /// The tag of the branch that is being written.
    tag: Option<String>,
    /// The columns that count values or lines.
    counting: Vec<Column>,
    /// The `counting` columns, and those that give a string's length or a number of vertices.
    sizes: Vec<Column>,
    vertex_counts: Vec<Column>,
    /// The names of the integers that are in scope.
    names: BTreeMap<Column, String>,
    /// The names of the strings that are in scope and have a length of their own.
    strings: BTreeMap<Column, String>,
    /// The names that have been used.
    taken: Vec<String>,
    /// All of the result but its text.
    written: WrittenFormat,
    /// The column that counts the test cases, which is never a bound of other values.
    test_count: Option<Column>,
    /// The column that counts the rounds of the innermost repeat.
    round_count: Option<Column>,
    /// An index or a vertex that starts at 0 has been seen, so other indices probably do too.
    counts_from_zero: bool,
    /// The facts of a column that no input reached.
    no_facts: &'a ColumnFacts,
}

impl WrittenFormat {
    pub fn of(
        structure: &[StructureItem],
        observations: &Observations,
        stated: &Stated,
        leeway: &Leeway,
    ) -> WrittenFormat {
        let test_count = has_test_count(structure).then_some(0);
        let sizes = counting_columns(structure);
        let no_facts = &ColumnFacts::default();
        let mut writer = FormatWriter {
            observations,
            stated,
            leeway,
            tag: None,
            counting: sizes.clone(),
            sizes,
            names: BTreeMap::new(),
            strings: BTreeMap::new(),
            taken: stated.names.values().cloned().collect(),
            written: WrittenFormat::default(),
            test_count,
            vertex_counts: Vec::new(),
            round_count: None,
            counts_from_zero: false,
            no_facts,
        };
        for facts in observations.columns.values() {
            if facts.is_text() {
                writer.sizes.extend(facts.length_column());
            }
        }
        // Graphs are recognised only while writing, but their numbers of vertices are declared
        // earlier, as sizes. So a trial run comes first.
        let mut trial = writer.clone();
        trial.block(structure);
        writer.sizes.extend(&trial.vertex_counts);
        writer.vertex_counts = trial.vertex_counts;
        writer.counts_from_zero = trial.counts_from_zero;
        let mut lines = writer.block(structure);
        for (term, limit) in &stated.sums {
            let limit = writer.stated_bound(Assumption::UpperBound(format!("sum {term}")), limit);
            lines.push(format!("sum {term} <= {limit}"));
        }
        WrittenFormat {
            text: lines.join("\n"),
            ..writer.written
        }
    }
}

impl<'a> FormatWriter<'a> {
    fn facts(&self, column: Column) -> &'a ColumnFacts {
        let facts = self.observations.columns.get(&column);
        facts.unwrap_or(self.no_facts)
    }

    fn take_name(&mut self, usual: &[&str]) -> String {
        let name = free_name(usual, &self.taken);
        self.taken.push(name.clone());
        name
    }

    /// The statement's name for the column, or else one of the `usual` names.
    fn name_of(&mut self, column: Column, usual: &[&str]) -> String {
        let stated = self.stated.names.get(&(column, self.tag.clone()));
        stated.cloned().unwrap_or_else(|| self.take_name(usual))
    }

    fn stated_field(&self, name: &str) -> StatedField {
        self.stated.fields.get(name).cloned().unwrap_or_default()
    }

    /// What is stated of a column, which has a name only if a statement was fitted.
    fn stated_column(&self, column: Column) -> StatedField {
        let name = self.stated.names.get(&(column, self.tag.clone()));
        name.map(|name| self.stated_field(name)).unwrap_or_default()
    }

    fn stated_rows(&self, column: Column) -> StatedRows {
        self.stated.rows.get(&column).cloned().unwrap_or_default()
    }

    fn stated_bound(&mut self, which: Assumption, bound: &StatedBound) -> String {
        match bound {
            StatedBound::Expression(text) => text.clone(),
            StatedBound::Constant(value) => {
                let value = *self.leeway.overruled.get(&which).unwrap_or(value);
                self.written.stated_bounds.push((which, value));
                brief(value)
            }
        }
    }

    /// The count of an array or a repeat, with an index if a bound uses one.
    fn extent(&self, count: Count, first_index: Option<i128>) -> String {
        let Some(first) = first_index else {
            return self.count(count);
        };
        let shift = first as i64 - 1;
        let last = match (count, shift) {
            (Count::Plus(column, offset), _) => self.count(Count::Plus(column, offset + shift)),
            (_, 0) => self.count(count),
            _ => format!("{}{shift:+}", self.count(count)),
        };
        format!("i={first}..{last}")
    }

    /// Whether to state a rule that the values follow beyond likely chance.
    fn assume(&mut self, name: &str, rule: &'static str) -> bool {
        self.assume_up_to(Reach::LargeSizes, Assumption::Rule(name.to_owned(), rule))
    }

    /// Whether to state something that the values follow, which a guess keeps up to this reach. If
    /// so, it is listed as an assumption.
    fn assume_up_to(&mut self, mut reach: Reach, assumption: Assumption) -> bool {
        let leeway = self.leeway;
        let rule = match assumption {
            Assumption::Rule(_, rule) => rule,
            _ => "",
        };
        let is_unmentioned = self.stated.unmentioned.contains(&rule);
        // A statement has many ways to tell of a graph, so only one that is read whole rules these out.
        let is_about_graph = ["simple", "loopless", "connected", "reachable"].contains(&rule);
        let is_weak = reach < Reach::Usual || is_about_graph;
        if (is_unmentioned && !is_about_graph) || (self.stated.is_whole && is_weak) {
            if !OFTEN_UNSAID.contains(&rule) {
                return false;
            }
            // Equal values are usual, so reports need not point them out. They do point out equal
            // points or edges, unless the statement shows those to be allowed.
            if rule == "distinct" || !is_unmentioned {
                self.written.dismissed.push(assumption.clone());
            }
            reach = Reach::Samples;
        } else if self.stated.is_whole {
            // The statement would have named the rule, unless it did so in words that were passed over.
            reach = Reach::Usual;
        }
        if leeway.overruled.contains_key(&assumption) || leeway.reach_of(&assumption) > reach {
            return false;
        }
        self.written.assumptions.push((assumption, 0));
        true
    }

    fn count(&self, count: Count) -> String {
        let name = |column: Column| self.names.get(&column).map_or("", String::as_str);
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Plus(column, 0) => name(column).to_owned(),
            Count::Plus(column, offset) => format!("{}{offset:+}", name(column)),
            Count::Times(column, factor) => format!("{factor}*{}", name(column)),
            Count::PowerOfTwo(column) => format!("2^{}", name(column)),
            Count::Sum(one, other) => format!("{}+{}", name(one), name(other)),
            Count::Product(one, other) => format!("{}*{}", name(one), name(other)),
        }
    }

    /// The lines of the format for these items.
    fn block(&mut self, items: &[StructureItem]) -> Vec<String> {
        let mut lines = Vec::new();
        for item in items {
            match item {
                StructureItem::Line(parts) if parts.is_empty() => lines.push("blank".to_owned()),
                StructureItem::Line(parts) => lines.push(self.line(parts)),
                StructureItem::Tagged(column) => lines.extend(self.tagged(*column)),
                StructureItem::Repeat(rounds, body) => {
                    let (names, round_count) = (self.names.clone(), self.round_count);
                    let strings = self.strings.clone();
                    if let RepeatEnd::Counted(count) = rounds {
                        self.round_count = count.columns().pop();
                    }
                    lines.extend(self.repeat(rounds, body));
                    self.names = names;
                    self.strings = strings;
                    self.round_count = round_count;
                }
            }
        }
        lines
    }

    fn repeat(&mut self, rounds: &RepeatEnd, body: &[StructureItem]) -> Vec<String> {
        let first_column = StructureItem::first_column(body);
        let stated = first_column
            .map(|it| self.stated_rows(it))
            .unwrap_or_default();
        if let (RepeatEnd::Counted(count), [StructureItem::Line(parts)]) = (rounds, body) {
            if let Some(options) = stated.polygon {
                return vec![format!(
                    "polygon {}{options} {}",
                    self.count(*count),
                    self.line(parts)
                )];
            }
            if let Some(line) = self.graph(*count, parts, &stated) {
                return vec![line];
            }
            if stated.keys.is_empty()
                && stated.first_index.is_none()
                && let Some(line) = self.grid(*count, parts)
            {
                return vec![line];
            }
        }
        let mut head = match rounds {
            RepeatEnd::Counted(count) => self.extent(*count, stated.first_index),
            RepeatEnd::Until(column, sentinel) => self.until(*column, sentinel.as_deref()),
        };
        let written = self.block(body);
        for key in &stated.keys {
            head += &format!(" distinct({})", key.join(","));
        }
        if let ([StructureItem::Line(parts)], []) = (body, &stated.keys[..]) {
            head += &self.distinct_rows(parts);
        }
        if let [line] = &written[..] {
            return vec![format!("repeat {head} {{ {line} }}")];
        }
        let mut lines = vec![format!("repeat {head} {{")];
        lines.extend(written.iter().map(|line| format!("  {line}")));
        lines.push("}".to_owned());
        lines
    }

    fn until(&mut self, column: Column, sentinel: Option<&str>) -> String {
        let rounds = self.observations.rounds.get(&column).copied();
        let MinMax { least, most } = rounds.unwrap_or(MinMax { least: 0, most: 1 });
        let (least, most) = (least as i128, most as i128);
        let (low, high) = self.length_bounds(ROUNDS, least, most);
        match sentinel {
            Some(sentinel) => format!("{low}..{high} until \"{sentinel}\""),
            None => format!("{low}..{high} until end"),
        }
    }

    fn line(&mut self, parts: &[LinePart]) -> String {
        let written: Vec<_> = parts.iter().map(|part| self.part(part)).collect();
        written.join(" ")
    }

    fn part(&mut self, part: &LinePart) -> String {
        let facts = self.facts(part.column());
        match part {
            LinePart::Value(column) | LinePart::Text(column) => self.value(*column, facts),
            LinePart::Array(column, count) if facts.token_parts().is_none() => {
                self.array(*column, *count, "")
            }
            LinePart::Array(column, count) => self.inline(&self.count(*count), *column),
            LinePart::List(column, end) => {
                let rounds = self.until(*column, end.as_deref());
                self.inline(&rounds, *column)
            }
        }
    }

    /// An `inline` repeat of one value, which nothing after it can refer to.
    fn inline(&mut self, rounds: &str, column: Column) -> String {
        let value = self.value(column, self.facts(column));
        self.names.remove(&column);
        self.strings.remove(&column);
        format!("inline {rounds} {{ {value} }}")
    }

    /// The branches of an `either`, one for each tag.
    fn tagged(&mut self, column: Column) -> Vec<String> {
        let mut lines = Vec::new();
        for (tag, row) in self.observations.tagged.get(&column).into_iter().flatten() {
            if self.stated.unused_tags.contains(tag) {
                continue;
            }
            let outer = (self.names.clone(), self.strings.clone());
            self.tag = Some(tag.clone());
            let mut words = vec![
                if lines.is_empty() { "either {" } else { "or {" }.to_owned(),
                format!("\"{tag}\""),
            ];
            if self.stated.needed_tags.contains(tag) {
                words.push("at-least 1".to_owned());
            }
            for (facts, column) in row.iter().zip(column..) {
                // A tagged line has one column, so the numbers used here may also belong to later
                // columns. Whether those are sizes does not matter here.
                let sizes = self.sizes.clone();
                self.sizes.retain(|size| *size != column);
                words.push(self.value(column, facts));
                self.sizes = sizes;
            }
            lines.push(words.join(" ") + " }");
            (self.names, self.strings) = outer;
        }
        self.tag = None;
        lines
    }
}
