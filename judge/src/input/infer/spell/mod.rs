//! Writes a layout as a format, with the rules that its values make likely.

mod kind;

use std::collections::BTreeMap;

use super::facts::{Facts, GraphFacts, Span, Survey};
use super::guess::{Doubt, Rulings};
use super::layout::{Column, Count, Item, Part, Rounds, counts, has_test_count};
use kind::{Role, round_up};

const SIZE_NAMES: &[&str] = &["n", "m", "q", "k"];
const VALUE_NAMES: &[&str] = &["x", "y", "z", "w", "u", "v"];
const ARRAY_NAMES: &[&str] = &["a", "b", "c", "d", "e"];
const TEXT_NAMES: &[&str] = &["s", "r", "p"];

pub struct Spelling {
    pub text: String,
    pub doubts: Vec<(Doubt, i128)>,
}

#[derive(Clone)]
struct Speller<'a> {
    survey: &'a Survey,
    rulings: &'a Rulings,
    /// The columns that count values or lines.
    counting: Vec<Column>,
    /// Those, and the lengths of strings and the numbers of vertices.
    sizes: Vec<Column>,
    vertex_counts: Vec<Column>,
    /// The integers that a bound may use, and their upper bounds.
    names: BTreeMap<Column, (String, String)>,
    taken: Vec<String>,
    doubts: Vec<(Doubt, i128)>,
    /// It counts the test cases, and so bounds nothing.
    test_count: Option<Column>,
    /// What counts the rounds of the innermost repeat.
    round_count: Option<Column>,
    /// Some index so far starts at 0.
    counts_from_zero: bool,
    nothing: &'a Facts,
}

impl Spelling {
    pub fn of(layout: &[Item], survey: &Survey, rulings: &Rulings) -> Spelling {
        let test_count = has_test_count(layout).then_some(0);
        let sizes: Vec<_> = counts(layout)
            .into_iter()
            .flat_map(Count::columns)
            .collect();
        let nothing = &Facts::default();
        let mut speller = Speller {
            survey,
            rulings,
            counting: sizes.clone(),
            sizes,
            names: BTreeMap::new(),
            taken: Vec::new(),
            doubts: Vec::new(),
            test_count,
            vertex_counts: Vec::new(),
            round_count: None,
            counts_from_zero: false,
            nothing,
        };
        for facts in survey.columns.values().filter(|facts| facts.is_text()) {
            speller.sizes.extend(facts.length_column());
        }
        // Only spelling finds the graphs, and their numbers of vertices are sizes from the start.
        let mut trial = speller.clone();
        trial.block(layout);
        speller.sizes.extend(&trial.vertex_counts);
        speller.vertex_counts = trial.vertex_counts;
        speller.counts_from_zero = trial.counts_from_zero;
        let text = speller.block(layout).join("\n");
        Spelling {
            text,
            doubts: speller.doubts,
        }
    }
}

impl<'a> Speller<'a> {
    fn facts(&self, column: Column) -> &'a Facts {
        self.survey.columns.get(&column).unwrap_or(self.nothing)
    }

    fn name(&mut self, usual: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", usual[0]));
        let mut all = usual.iter().map(|name| (*name).to_owned()).chain(numbered);
        let name = all
            .find(|name| !self.taken.contains(name))
            .unwrap_or_default();
        self.taken.push(name.clone());
        name
    }

    /// Whether a rule that the values follow is to be stated.
    fn believes(&mut self, name: &str, rule: &'static str) -> bool {
        let doubt = Doubt::Rule(name.to_owned(), rule);
        let stands = !self.rulings.contains_key(&doubt);
        self.doubts.extend(stands.then_some((doubt, 0)));
        stands
    }

    fn count(&self, count: Count) -> String {
        let name = |column: Column| self.names.get(&column).map_or("", |(name, _)| name);
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Near(column, 0) => name(column).to_owned(),
            Count::Near(column, offset) => format!("{}{offset:+}", name(column)),
            Count::Times(column, factor) => format!("{factor}*{}", name(column)),
            Count::Sum(one, other) => format!("{}+{}", name(one), name(other)),
            Count::Product(one, other) => format!("{}*{}", name(one), name(other)),
        }
    }

    fn block(&mut self, items: &[Item]) -> Vec<String> {
        let mut lines = Vec::new();
        for item in items {
            match item {
                Item::Line(parts) if parts.is_empty() => lines.push("blank".to_owned()),
                Item::Line(parts) => lines.push(self.line(parts)),
                Item::Tagged(column) => lines.extend(self.tagged(*column)),
                Item::Repeat(rounds, body) => {
                    let (names, round_count) = (self.names.clone(), self.round_count);
                    if let Rounds::Counted(count) = rounds {
                        self.round_count = count.columns().pop();
                    }
                    lines.extend(self.repeat(rounds, body));
                    self.names = names;
                    self.round_count = round_count;
                }
            }
        }
        lines
    }

    fn repeat(&mut self, rounds: &Rounds, body: &[Item]) -> Vec<String> {
        if let (Rounds::Counted(count), [Item::Line(parts)]) = (rounds, body)
            && let Some(line) = self
                .graph(*count, parts)
                .or_else(|| self.grid(*count, parts))
        {
            return vec![line];
        }
        let head = match rounds {
            Rounds::Counted(count) => self.count(*count),
            Rounds::Until(column, sentinel) => self.until(*column, sentinel.as_deref()),
        };
        match &self.block(body)[..] {
            [line] => vec![format!("repeat {head} {{ {line} }}")],
            lines => {
                let body = lines.iter().map(|line| format!("  {line}"));
                [format!("repeat {head} {{")]
                    .into_iter()
                    .chain(body)
                    .chain(["}".to_owned()])
                    .collect()
            }
        }
    }

    fn until(&self, column: Column, sentinel: Option<&str>) -> String {
        let Span { least, most } = self
            .survey
            .rounds
            .get(&column)
            .copied()
            .unwrap_or(Span { least: 0, most: 1 });
        let end = sentinel.map_or("end".to_owned(), |sentinel| format!("\"{sentinel}\""));
        format!(
            "{}..{} until {end}",
            least.min(1),
            round_up(most as i128, 5)
        )
    }

    fn line(&mut self, parts: &[Part]) -> String {
        let spelled: Vec<_> = parts.iter().map(|part| self.part(part)).collect();
        spelled.join(" ")
    }

    fn part(&mut self, part: &Part) -> String {
        let facts = self.facts(part.column());
        match part {
            Part::Value(column) | Part::Text(column) => self.value(*column, facts),
            Part::Array(_, count) if !facts.has_parts() => {
                self.array(facts, &self.count(*count), "")
            }
            Part::Array(column, count) => format!(
                "inline {} {{ {} }}",
                self.count(*count),
                self.element(*column, facts)
            ),
            Part::List(column, end) => format!(
                "inline {} {{ {} }}",
                self.until(*column, end.as_deref()),
                self.element(*column, facts)
            ),
        }
    }

    /// A value that nothing after it can refer to.
    fn element(&mut self, column: Column, facts: &Facts) -> String {
        let value = self.value(column, facts);
        self.names.remove(&column);
        value
    }

    fn array(&mut self, facts: &Facts, count: &str, options: &str) -> String {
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
    fn grid(&mut self, rows: Count, parts: &[Part]) -> Option<String> {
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
    fn graph(&mut self, edges: Count, parts: &[Part]) -> Option<String> {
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

    fn tagged(&mut self, column: Column) -> Vec<String> {
        let mut lines = Vec::new();
        for (tag, row) in self.survey.tagged.get(&column).into_iter().flatten() {
            let outer = self.names.clone();
            let mut words = vec![
                if lines.is_empty() { "either {" } else { "or {" }.to_owned(),
                format!("\"{tag}\""),
            ];
            for (facts, column) in row.iter().zip(column..) {
                // These columns' numbers are their own, whatever else has them.
                let sizes = self.sizes.clone();
                self.sizes.retain(|size| *size != column);
                words.push(self.value(column, facts));
                self.sizes = sizes;
            }
            lines.push(words.join(" ") + " }");
            self.names = outer;
        }
        lines
    }
}
