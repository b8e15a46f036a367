//! Writes a format's rules as a statement gives them: sentences in Markdown, with TeX maths.
//!
//! `n:1..100` becomes `$1 \le n \le 100$`. This file chooses the sentences, whose words come
//! from a [`Wording`]. `formula` writes the expressions in them, and `tex` single numbers and names.

mod formula;
mod tex;

use crate::expr::{Expr, FieldSlot, Op};
use crate::syntax::{
    Array, Carry, CompareOp, Condition, Field, FieldKind, Format, Formula, Graph, GraphRules, Node,
    Places, Polygon, Quota, QuotaRule, Repeat, SortOrder, TreeForm, Winding,
};
use judge_base::wording::Wording;
use tex::name_in_tex;
pub use tex::{number_in_groups, number_in_tex};

struct ConstraintWriter<'a> {
    format: &'a Format,
    wording: &'a Wording,
    /// The uses of `prev(x,0)`, the value of `x` one pass of a loop earlier, that have been met so
    /// far. Each use is a field with no name, so `formula.rs` looks here to find its `x`.
    prev_uses: Vec<&'a Carry>,
    /// The fields of the repeats that have ended. A later bound can use one only as `last(x)`.
    ended: Vec<FieldSlot>,
    lines: Vec<String>,
}

/// Whether a field is all that a repeat's line holds, which makes it a row of a grid.
#[derive(Clone, Copy, PartialEq)]
enum FieldPosition {
    GridRow,
    Other,
}

pub fn describe(format: &Format, wording: &Wording) -> Vec<String> {
    let mut writer = ConstraintWriter {
        format,
        wording,
        prev_uses: Vec::new(),
        ended: Vec::new(),
        lines: Vec::new(),
    };
    writer.block(&format.nodes);
    // In a sum, a name stands for its value in every round.
    writer.ended.clear();
    for sum in &format.sums {
        let [name, limit] = [&sum.term, &sum.limit].map(|it| maths(&writer.tex(&it.expr)));
        writer.say("sum", &[("name", &name), ("limit", &limit)]);
    }
    writer.lines
}

/// Writes `text` as Markdown code, between more backticks than it has in a row.
fn code(text: &str) -> String {
    match text.split(|it| it != '`').map(str::len).max() {
        None | Some(0) => format!("`{text}`"),
        Some(longest) => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

fn maths(tex: &str) -> String {
    format!("${tex}$")
}

/// The keys of the sentences that state a graph's rules, without those that others imply.
fn graph_phrases(rules: GraphRules, is_tree: bool) -> Vec<&'static str> {
    let mut keys = vec!["vertices"];
    if is_tree {
        keys.push(match rules.form {
            None => "tree",
            Some(TreeForm::Path) => "path",
            Some(TreeForm::Star) => "star",
            Some(TreeForm::Binary) => "binary_tree",
        });
    } else {
        if rules.connected && !rules.directed {
            keys.push("connected");
        } else if rules.connected && !rules.reachable {
            keys.push("weakly_connected");
        }
        if !rules.allows_loops() {
            keys.push("no_loops");
        }
        if rules.simple {
            keys.push("no_repeated_edges");
        }
    }
    if rules.strongly_connected {
        keys.push("strongly_connected");
    } else if rules.reachable {
        keys.push("reachable");
    } else if rules.reaches_last {
        keys.push("reaches_last");
    }
    if rules.acyclic {
        keys.push("acyclic");
    }
    if rules.ordered {
        keys.push("ordered_edges");
    }
    keys
}

impl<'a> ConstraintWriter<'a> {
    /// Adds a line, unless the same has been said already.
    fn add(&mut self, line: String) {
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    fn say(&mut self, key: &'static str, values: &[(&str, &str)]) {
        self.add(self.wording.say(key, values));
    }

    fn one_of<'w>(&self, words: impl IntoIterator<Item = &'w String>) -> String {
        let mut all: Vec<_> = words.into_iter().map(|word| code(word)).collect();
        let last = all.pop().unwrap_or_default();
        if all.is_empty() {
            return last;
        }
        let others = all.join(&self.wording.label("comma"));
        self.wording
            .say("or", &[("others", &others), ("last", &last)])
    }

    fn block(&mut self, nodes: &'a [Node]) {
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot], FieldPosition::Other),
                Node::EndLine => {}
                Node::Where(condition) => self.condition(condition),
                Node::Repeat(repeat) => self.repeat(repeat),
                Node::Graph(graph) => self.graph(graph),
                Node::Either(branches) => {
                    let openers = self.one_of(branches.iter().flat_map(|branch| &branch.openers));
                    self.say("operations", &[("words", &openers)]);
                    for branch in branches {
                        self.block(&branch.body);
                    }
                }
            }
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat) {
        self.prev_uses.extend(&repeat.header.carried);
        if let [Node::Field(slot), Node::EndLine] = repeat.body[..] {
            self.field(&self.format.fields[slot], FieldPosition::GridRow);
        } else {
            self.block(&repeat.body);
        }
        if repeat.distinct {
            self.say("distinct_lines", &[]);
        }
        for key in &repeat.keys {
            let names = Vec::from_iter(key.iter().map(|slot| self.tex(&Expr::Name(*slot))));
            let name = match &names[..] {
                [only] => maths(only),
                _ => format!("$({})$", names.join(", ")),
            };
            self.say("distinct_keys", &[("name", &name)]);
        }
        if let Some(polygon) = repeat.polygon {
            self.polygon(polygon);
        }
        self.first_values(&repeat.header.carried);
        self.ended.extend(repeat.header.index);
        for node in Node::all_in(&repeat.body) {
            if let Node::Field(slot) = node {
                self.ended.push(*slot);
            }
        }
    }

    /// Says what each `prev` of a loop stands for in the first round.
    fn first_values(&mut self, carried: &[Carry]) {
        for carry in carried {
            let name = maths(&self.tex(&Expr::Name(carry.slot)));
            let value = maths(&self.tex(&carry.first));
            self.say("first_value", &[("name", &name), ("value", &value)]);
        }
    }

    fn polygon(&mut self, Polygon { x, y, rules }: Polygon) {
        let [x, y] = [x, y].map(|slot| self.tex(&Expr::Name(slot)));
        let key = match rules.winding {
            Winding::CounterClockwise => "polygon_counter_clockwise",
            Winding::Clockwise => "polygon_clockwise",
            Winding::EitherWay => "polygon_either_way",
        };
        self.say(key, &[("point", &format!("$({x}, {y})$"))]);
        if rules.collinear {
            self.say("collinear", &[]);
        } else {
            self.say("not_collinear", &[]);
        }
    }

    fn graph(&mut self, graph: &'a Graph) {
        let (rules, vertices) = (graph.rules, &graph.vertex_count.expr);
        let one_fewer = Expr::binary(Op::Subtract, vertices.clone(), Expr::Constant(1));
        let first = rules.first_vertex();
        let last = maths(&self.tex(if first == 0 { &one_fewer } else { vertices }));
        let first = maths(&first.to_string());
        let is_tree = rules.connected && graph.edge_count.expr == one_fewer;
        for key in graph_phrases(rules, is_tree) {
            self.say(key, &[("first", &first), ("last", &last)]);
        }
        self.block(&graph.tail);
    }

    fn condition(&mut self, condition: &Condition) {
        let sign = match condition.comparison {
            CompareOp::Less => "<",
            CompareOp::AtMost => "\\le",
            CompareOp::Equal => "=",
            CompareOp::Different => "\\ne",
        };
        let (left, right) = (self.tex(&condition.left), self.tex(&condition.right));
        self.add(format!("${left} {sign} {right}$"));
    }

    fn field(&mut self, field: &'a Field, position: FieldPosition) {
        let mut name = self.field_in_tex(field);
        if let Some(array) = &field.array {
            self.prev_uses.extend(&array.header.carried);
            if position == FieldPosition::GridRow {
                name = format!("{}_{{i,j}}", name_in_tex(&field.name));
            }
        }
        self.allowed_values(field, &name, position);
        if let Some(array) = &field.array {
            self.array(array, &name, position);
            self.first_values(&array.header.carried);
        } else if field.has_unequal_neighbours() {
            let key = match position {
                FieldPosition::GridRow => "unequal_characters_in_line",
                FieldPosition::Other => "unequal_characters",
            };
            self.say(key, &[("name", &maths(&name))]);
        }
        for &quota in &field.quotas {
            self.quota(field, &self.format.quotas[quota]);
        }
    }

    fn allowed_values(&mut self, field: &Field, name: &str, position: FieldPosition) {
        // A loop's index is not in the input, and a fixed word such as `"END"` leaves no choice.
        if matches!(field.kind, FieldKind::Index) || field.is_fixed_word() {
            return;
        }
        let bound = |formula: &Formula| match field.kind {
            FieldKind::Decimal(places) => self.decimal(&formula.expr, places.max),
            _ => self.tex(&formula.expr),
        };
        let (low, high) = (bound(&field.bounds.low), bound(&field.bounds.high));
        let (range, amount) = if low == high {
            (format!("${name} = {low}$"), maths(&low))
        } else {
            let ends = [("low", &*maths(&low)), ("high", &maths(&high))];
            let range = format!("${low} \\le {name} \\le {high}$");
            (range, self.wording.say("from_to", &ends))
        };
        let mut name = maths(name);
        match &field.kind {
            FieldKind::Word(words) => {
                self.say("one_of", &[("name", &name), ("words", &self.one_of(words))]);
            }
            // The number of times that a `repeat ... until` goes round.
            FieldKind::Rounds => self.say("entries", &[("amount", &amount)]),
            FieldKind::Text(alphabet) => {
                if position == FieldPosition::GridRow {
                    name = self.wording.say("each_line", &[("name", &name)]);
                }
                let key = if high == "1" { "one_character" } else { "text" };
                let letters = code(alphabet.inner_text());
                self.say(
                    key,
                    &[("name", &name), ("amount", &amount), ("letters", &letters)],
                );
            }
            FieldKind::Decimal(Places { min, max }) => {
                let key = if min == max {
                    "exact_decimals"
                } else {
                    "most_decimals"
                };
                self.say(key, &[("range", &range), ("count", &max.to_string())]);
            }
            FieldKind::Digits(width) => {
                self.say(
                    "digits",
                    &[("range", &range), ("count", &width.to_string())],
                );
            }
            FieldKind::Integer | FieldKind::Index => self.add(range),
        }
    }

    fn array(&mut self, array: &'a Array, name: &str, position: FieldPosition) {
        // The parser never leaves `unequal_neighbours` on an array that is distinct or sorted.
        let key = match (array.order, array.distinct) {
            (Some(SortOrder::Ascending), true) => Some("increasing"),
            (Some(SortOrder::Ascending), false) => Some("non_decreasing"),
            (Some(SortOrder::Descending), true) => Some("decreasing"),
            (Some(SortOrder::Descending), false) => Some("non_increasing"),
            (None, true) => Some("distinct"),
            (None, false) => array.unequal_neighbours.then_some("unequal_neighbours"),
        };
        if let Some(key) = key {
            let mut name = maths(name);
            if position == FieldPosition::GridRow {
                name = self.wording.say("each_row", &[("name", &name)]);
            }
            self.say(key, &[("name", &name)]);
        }
        self.block(&array.conditions);
    }

    /// Describes a rule on how often a value occurs, such as `exactly 1 "S"`.
    fn quota(&mut self, field: &Field, quota: &Quota) {
        let key = match quota.rule {
            QuotaRule::Exactly => "occurs_exactly",
            QuotaRule::AtLeast => "occurs_at_least",
            QuotaRule::AtMost => "occurs_at_most",
        };
        let wording = self.wording;
        let [low, high] =
            [quota.counted.low, quota.counted.high].map(|it| maths(&number_in_tex(it)));
        let position = quota.counted_position();
        let value = match &field.kind {
            FieldKind::Text(alphabet) => code(&char::from(alphabet.letters[position]).to_string()),
            FieldKind::Word(words) => code(&words[position]),
            _ if quota.counted.is_point() => low,
            _ => wording.say("value_from_to", &[("low", &low), ("high", &high)]),
        };
        // A fixed word has no name that the sentence could use.
        let name = if field.is_fixed_word() {
            wording.label("the_input")
        } else {
            maths(&name_in_tex(&field.name))
        };
        let times = match &quota.count.expr {
            Expr::Constant(1) => wording.label("once"),
            count => wording.say("times", &[("count", &maths(&self.tex(count)))]),
        };
        self.say(
            key,
            &[("name", &name), ("value", &value), ("times", &times)],
        );
    }
}
