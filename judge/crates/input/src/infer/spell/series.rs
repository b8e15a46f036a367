//! Arrays, grids and graphs, with the rules that their values follow.

use super::kind::Role;
use super::{ARRAY_NAMES, Speller, TEXT_NAMES};
use crate::infer::facts::{Facts, GraphFacts};
use crate::infer::layout::{Column, Count, Part};

impl Speller<'_> {
    pub(super) fn array(&mut self, facts: &Facts, count: &str, options: &str) -> String {
        let name = self.name(if facts.is_text() {
            TEXT_NAMES
        } else {
            ARRAY_NAMES
        });
        let series = &facts.series;
        let Some(span) = facts.all_integers() else {
            return format!(
                "{name}[{count}]:{}{options}",
                self.kind(&name, facts, Role::Element)
            );
        };
        let is_parent = span.least == 1
            && facts.count >= 4
            && series.over_position.is_some_and(|over| over.most <= 0);
        if let Some(vertices) = count.strip_suffix("-1")
            && is_parent
            && self.believes(&name, "parents")
        {
            return format!("{name}[i=2..{vertices}]:1..i-1{options}");
        }
        let kind = self.kind(&name, facts, Role::Element);
        let fills_its_range = [format!("1..{count}"), format!("0..{count}-1")].contains(&kind);
        let is_unlikely_by_chance =
            series.pairs as f64 >= 2.0 * (span.most as f64 - span.least as f64 + 1.0);
        // A sorted permutation is one example, not a rule.
        let is_ordered = !fills_its_range || series.has_repeats;
        let is_sorted = is_ordered && series.falls == 0 && series.rises >= 4;
        let is_descending = is_ordered && series.rises == 0 && series.falls >= 5;
        let mut rules = String::new();
        for (rule, holds) in [
            (
                "distinct",
                !series.has_repeats
                    && series.pairs >= 3
                    && (fills_its_range || is_unlikely_by_chance || is_sorted),
            ),
            ("sorted", is_sorted),
            ("descending", is_descending),
        ] {
            if holds && self.believes(&name, rule) {
                rules += &format!(" {rule}");
            }
        }
        if rules == " distinct" && kind == format!("1..{count}") {
            return format!("{name}[{count}]:permutation{options}");
        }
        format!("{name}[{count}]:{kind}{rules}{options}")
    }

    /// Rows of one array, one string or one number each.
    pub(super) fn grid(&mut self, rows: Count, parts: &[Part]) -> Option<String> {
        let [part] = parts else {
            return None;
        };
        let (facts, rows) = (self.facts(part.column()), self.count(rows));
        match part {
            _ if facts.has_parts() => None,
            Part::Array(_, columns) => {
                let name = self.name(ARRAY_NAMES);
                let kind = self.kind(&name, facts, Role::Element);
                let length = if kind.ends_with(']') { "{1}" } else { "" };
                Some(format!(
                    "{name}[{rows}][{}]:{kind}{length}",
                    self.count(*columns)
                ))
            }
            Part::Value(_) if facts.is_text() && facts.length_column().is_some() => {
                let name = self.name(&["g"]);
                let width = self.count(Count::Near(facts.length_column()?, 0));
                let mut grid = format!("{name}[{rows}][{width}]:{}", facts.alphabet());
                let cells: usize = facts.letter_counts.values().sum();
                let single = facts
                    .series
                    .single_letters
                    .iter()
                    .flatten()
                    .filter(|letter| **letter != b'"');
                let single: Vec<_> = single
                    .filter(|_| cells >= 6 && facts.letter_counts.len() <= 6)
                    .collect();
                if !single.is_empty() && self.believes(&name, "exactly") {
                    grid.extend(
                        single
                            .iter()
                            .map(|&&letter| format!(" exactly 1 \"{}\"", char::from(letter))),
                    );
                }
                Some(grid)
            }
            Part::Value(_) if facts.all_integers().is_some() && !facts.is_text() => {
                Some(self.array(facts, &rows, " vertical"))
            }
            _ => None,
        }
    }

    /// Rows that start with two different vertices. Ordered pairs without a cycle's worth are ranges.
    pub(super) fn graph(&mut self, edges: Count, parts: &[Part]) -> Option<String> {
        let readings = self.survey.graphs.get(&parts.first()?.column())?;
        let is_tree = |vertices: Column, graph: &GraphFacts| {
            edges == Count::Near(vertices, -1) && !graph.is_split
        };
        let is_likely = |&(&(vertices, _), graph): &(&(Column, i64), &GraphFacts)| {
            let has_own_count = matches!(edges, Count::Near(column, 0) if column != vertices);
            let counts_rows = self.counting.contains(&vertices);
            let is_graph = has_own_count
                && graph.edges >= 2
                && (graph.has_descent || !counts_rows || !graph.is_split && !graph.has_loop);
            self.test_count != Some(vertices)
                && self.names.contains_key(&vertices)
                && (is_tree(vertices, graph) || is_graph)
        };
        let best = readings
            .iter()
            .filter(is_likely)
            .min_by_key(|((vertices, first), graph)| (graph.is_split, *vertices, -first));
        let (&(vertices, first), graph) = best?;
        let name = self.count(Count::Near(vertices, 0));
        self.vertex_counts.push(vertices);
        self.counts_from_zero |= first == 0;
        let key = format!("edges{}", parts[0].column());
        let is_tree = is_tree(vertices, graph);
        let mut words = vec![if is_tree {
            format!("tree {name}")
        } else {
            format!("graph {name} {}", self.count(edges))
        }];
        let is_simple = !graph.has_loop && !graph.has_repeat;
        for (rule, holds) in [
            ("simple", is_simple),
            ("loopless", !graph.has_loop),
            ("connected", !graph.is_split),
        ] {
            let is_implied = rule == "loopless" && words.len() > 1;
            if holds && !is_tree && !is_implied && self.believes(&key, rule) {
                words.push(rule.to_owned());
            }
        }
        words.extend(graph.has_both_ways.then(|| "directed".to_owned()));
        if !graph.has_descent
            && !graph.has_loop
            && graph.edges >= 10
            && self.believes(&key, "ordered")
        {
            words.push("ordered".to_owned());
        }
        words.extend((first == 0).then(|| "zero-based".to_owned()));
        words.extend(parts[2..].iter().map(|part| self.part(part)));
        Some(words.join(" "))
    }
}
