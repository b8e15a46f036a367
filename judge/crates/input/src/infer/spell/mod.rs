//! Writes a layout as a format, with the rules that its values make likely.

mod kind;
mod series;

use std::collections::BTreeMap;

use super::doubt::{Doubt, Rulings};
use super::facts::{Facts, Span, Survey};
use super::layout::{Column, Count, Item, Part, Rounds, counts, has_test_count};
use kind::round_up;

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
