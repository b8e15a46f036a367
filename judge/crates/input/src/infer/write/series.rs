//! Writes arrays and grids, with the rules that their values follow. The likelier a rule
//! is to hold by chance, the sooner a widening guess drops it.
//!
//! A *column* is one place in the inputs' structure, and its *facts* sum up every token seen there.

use super::kind::stated_rules;
use super::{ARRAY_NAMES, ColumnUse, FormatWriter, usual_names};
use crate::infer::assumption::{Assumption, Reach};
use crate::infer::facts::{ColumnFacts, MinMax, SeriesFacts};
use crate::infer::stated::{StatedBound, StatedField};
use crate::infer::structure::{Column, Count, LinePart};

impl FormatWriter<'_> {
    /// `layout` is empty, or the option that gives each value its own line.
    pub(super) fn array(&mut self, column: Column, length: Count, layout: &str) -> String {
        let facts = self.facts(column);
        let name = self.name_of(column, usual_names(facts, false, true));
        let stated = self.stated_field(&name);
        let (count, series) = (self.extent(length, stated.first_index), &facts.series);
        let span = if facts.is_text() {
            None
        } else {
            facts.all_integers()
        };
        // `n-1` values that never pass their positions are the parents in a rooted tree.
        let is_parent = span.is_some_and(|span| span.least == 1)
            && facts.count >= 4
            && series.over_position.is_some_and(|over| over.most <= 0);
        let may_be_parent = !matches!(stated.high, Some(StatedBound::Constant(_)));
        if let (Count::Plus(_, -1), None) = (length, stated.first_index)
            && is_parent
            && may_be_parent
            && self.assume(&name, "parents")
        {
            return format!("{name}[{}]:1..i-1{layout}", self.extent(length, Some(2)));
        }
        let kind = self.kind(&name, facts, ColumnUse::Element);
        let mut rules = stated.options.clone();
        if rules.is_empty() && stated.conditions.is_empty() {
            if let Some(span) = span {
                rules = self.likely_orders(&name, facts, span, [&count, &kind]);
            } else if are_names(facts) && self.assume(&name, "distinct") {
                rules.push("distinct".to_owned());
            }
        }
        if rules == ["distinct"] && kind == format!("1..{count}") {
            return format!("{name}[{count}]:permutation{layout}");
        }
        let rules = stated_rules(&StatedField {
            options: rules,
            ..stated
        });
        format!("{name}[{count}]:{kind}{layout}{rules}")
    }

    /// The options that an array of integers follows in the samples.
    fn likely_orders(
        &mut self,
        name: &str,
        facts: &ColumnFacts,
        span: MinMax<i64>,
        [count, kind]: [&String; 2],
    ) -> Vec<String> {
        let series = &facts.series;
        let fills_its_range = [format!("1..{count}"), format!("0..{count}-1")].contains(kind);
        // Random values from this range would be expected to have two equal pairs or more.
        let is_unlikely_by_chance =
            series.pairs as f64 >= 2.0 * (span.most as f64 - span.least as f64 + 1.0);
        // A sorted permutation is one example, not a rule.
        let is_ordered = !fills_its_range || series.has_repeats;
        let is_sorted = is_ordered && series.falls == 0 && series.rises >= 4;
        let is_descending = is_ordered && series.rises == 0 && series.falls >= 5;
        let is_distinct = !series.has_repeats
            && series.pairs >= 3
            && (fills_its_range || is_unlikely_by_chance || is_sorted);
        let width = span.most.abs_diff(span.least).min(1000) as usize + 1;
        let changes_often = series.rises + series.falls >= 4 * width;
        let all_differ = !series.has_repeats && series.pairs > 0;
        let neighbours_differ = series.has_repeats && !series.has_equal_neighbours;
        let only_falls = series.rises == 0 && series.falls > 0;
        let mut rules = Vec::new();
        for (rule, holds, is_likely) in [
            ("distinct", all_differ, is_distinct),
            ("sorted", series.falls == 0 && series.rises > 0, is_sorted),
            ("unequal-neighbours", neighbours_differ, changes_often),
            ("descending", only_falls, is_descending),
        ] {
            let reach = if is_likely {
                Reach::LargeSizes
            } else {
                Reach::Samples
            };
            if holds && self.assume_up_to(reach, Assumption::Rule(name.to_owned(), rule)) {
                rules.push(rule.to_owned());
            }
        }
        rules
    }

    /// The options of a repeat whose rows, just written, all differ or start with different names.
    pub(super) fn distinct_rows(&mut self, parts: &[LinePart]) -> String {
        let Some(column) = parts.first().map(LinePart::column) else {
            return String::new();
        };
        if let Some(name) = self.strings.get(&column).cloned()
            && are_names(self.facts(column))
            && self.assume(&name, "distinct")
        {
            return format!(" distinct({name})");
        }
        // Different first values are ids or positions, as often as not.
        let series = &self.facts(column).series;
        if let (Some(name), [_, _, ..]) = (self.names.get(&column).cloned(), parts)
            && !series.has_repeats
            && series.pairs >= 3
            && self.assume_up_to(Reach::Samples, Assumption::Rule(name.clone(), "distinct"))
        {
            return format!(" distinct({name})");
        }
        let differ =
            |rows: Option<&SeriesFacts>| rows.is_some_and(|it| !it.has_repeats && it.pairs > 0);
        let assumption = Assumption::Rule(format!("rows{column}"), "distinct rows");
        if differ(self.observations.rows.get(&column)) && self.assume_up_to(Reach::Near, assumption)
        {
            return match (self.names.get(&column), self.names.get(&(column + 1))) {
                (Some(x), Some(y))
                    if parts.len() > 2 && differ(self.observations.row_starts.get(&column)) =>
                {
                    format!(" distinct({x},{y})")
                }
                _ => " distinct".to_owned(),
            };
        }
        String::new()
    }

    /// Writes `count` rows as one declaration, if each is one array, one string or one integer.
    pub(super) fn grid(&mut self, count: Count, parts: &[LinePart]) -> Option<String> {
        let [part] = parts else {
            return None;
        };
        let (facts, rows) = (self.facts(part.column()), self.count(count));
        if facts.token_parts().is_some() {
            return None;
        }
        match part {
            LinePart::Array(column, columns) => {
                let (name, columns) = (self.name_of(*column, ARRAY_NAMES), self.count(*columns));
                let kind = self.kind(&name, facts, ColumnUse::Element);
                // Without a length, a class would make each row one string.
                let is_class = kind.starts_with('[') && kind.ends_with(']');
                let length = if is_class { "{1}" } else { "" };
                let rules = stated_rules(&self.stated_field(&name));
                Some(format!("{name}[{rows}][{columns}]:{kind}{length}{rules}"))
            }
            LinePart::Value(column) if facts.is_text() => self.map(*column, &rows),
            LinePart::Value(column) if facts.is_integer() => {
                Some(self.array(*column, count, " vertical"))
            }
            _ => None,
        }
    }

    /// Writes rows of characters as one grid, if an earlier value is their length.
    fn map(&mut self, column: Column, rows: &str) -> Option<String> {
        let facts = self.facts(column);
        let stated = self.stated_column(column);
        let width = match &stated.high {
            Some(StatedBound::Expression(width)) if stated.low == stated.high => width.clone(),
            Some(_) => return None,
            None => self.count(Count::Plus(facts.length_column()?, 0)),
        };
        let name = self.name_of(column, &["g"]);
        let class = self.letters(&name, facts);
        let mut rules = stated_rules(&stated);
        if rules.is_empty() {
            rules = self.marker_quotas(&name, facts);
        }
        rules += &self.present_markers(&name, facts, &rules);
        Some(format!("{name}[{rows}][{width}]:{class}{rules}"))
    }

    /// A map's capital letters, such as its exits, are there in every sample, and so probably must be.
    fn present_markers(&mut self, name: &str, facts: &ColumnFacts, known: &str) -> String {
        let letters = facts
            .letter_counts
            .keys()
            .filter(|letter| letter.is_ascii_uppercase());
        let present = letters.filter(|letter| !facts.series.missed_letters.contains(letter));
        let mut quoted =
            Vec::from_iter(present.map(|&letter| format!("\"{}\"", char::from(letter))));
        quoted.retain(|letter| !known.contains(letter));
        let is_map = facts.letter_counts.contains_key(&b'.') && facts.letter_counts.len() <= 6;
        if !is_map
            || quoted.is_empty()
            || !self.assume_up_to(Reach::Usual, Assumption::Rule(name.to_owned(), "at-least"))
        {
            return String::new();
        }
        String::from_iter(quoted.iter().map(|letter| format!(" at-least 1 {letter}")))
    }

    /// A quota for each letter that comes once in every grid, such as a maze's start.
    fn marker_quotas(&mut self, name: &str, facts: &ColumnFacts) -> String {
        let mut quotas = String::new();
        for &letter in facts.series.single_letters.iter().flatten() {
            if letter != b'"' {
                quotas += &format!(" exactly 1 \"{}\"", char::from(letter));
            }
        }
        let cells: usize = facts.letter_counts.values().sum();
        let is_likely = !quotas.is_empty() && cells >= 6 && facts.letter_counts.len() <= 6;
        if is_likely && self.assume(name, "exactly") {
            quotas
        } else {
            String::new()
        }
    }
}

/// Whether a column holds words that never come twice in one list, as the names of things do not.
fn are_names(facts: &ColumnFacts) -> bool {
    let are_words = facts.is_text() && facts.lengths.is_some_and(|lengths| lengths.most > 1);
    are_words && facts.word_list().is_none() && !facts.series.has_repeats && facts.series.pairs >= 3
}
