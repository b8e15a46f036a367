//! A format's rules as a statement gives them: sentences in Markdown, with TeX maths.

use super::Format;
use super::expr::{Expr, Op};
use super::syntax::{
    Carry, Comparison, Condition, Field, Formula, Graph, Kind, Node, Order, Quota, QuotaRule,
    Repeat,
};
use super::tex::{name_in_tex, number_in_tex};

struct Description<'a> {
    format: &'a Format,
    carries: Vec<&'a Carry>,
    lines: Vec<String>,
}

pub fn describe(format: &Format) -> Vec<String> {
    let mut this = Description {
        format,
        carries: Vec::new(),
        lines: Vec::new(),
    };
    this.block(&format.nodes, false);
    for sum in &format.sums {
        let line = format!(
            "The sum of ${}$ over the whole input is at most ${}$.",
            this.tex(&sum.term.expr),
            this.tex(&sum.limit.expr)
        );
        this.say(line);
    }
    this.lines
}

/// Markdown code, whatever it holds.
fn code(text: &str) -> String {
    if text.contains('`') {
        format!("`` {text} ``")
    } else {
        format!("`{text}`")
    }
}

fn one_of<'w>(words: impl IntoIterator<Item = &'w String>) -> String {
    let mut all: Vec<_> = words.into_iter().map(|word| code(word)).collect();
    let last = all.pop().unwrap_or_default();
    if all.is_empty() {
        last
    } else {
        format!("{} or {last}", all.join(", "))
    }
}

impl<'a> Description<'a> {
    fn say(&mut self, line: String) {
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    fn block(&mut self, nodes: &'a [Node], is_row: bool) {
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&self.format.fields[*slot], is_row),
                Node::EndLine => {}
                Node::Where(condition) => self.condition(condition),
                Node::Repeat(repeat) => self.repeat(repeat),
                Node::Graph(graph) => self.graph(graph),
                Node::Either(branches) => {
                    self.say(format!(
                        "Each operation starts with {}.",
                        one_of(branches.iter().flat_map(|branch| &branch.openers))
                    ));
                    branches
                        .iter()
                        .for_each(|branch| self.block(&branch.body, false));
                }
            }
        }
    }

    fn repeat(&mut self, repeat: &'a Repeat) {
        self.carries.extend(&repeat.extent.carried);
        self.block(
            &repeat.body,
            matches!(repeat.body[..], [Node::Field(_), Node::EndLine]),
        );
        if repeat.distinct {
            self.say("No two of these lines are the same.".to_owned());
        }
        for key in &repeat.keys {
            let names: Vec<_> = key
                .iter()
                .map(|slot| self.tex(&Expr::Name(*slot)))
                .collect();
            self.say(match &names[..] {
                [only] => format!("All ${only}$ are different."),
                _ => format!("All $({})$ are different.", names.join(", ")),
            });
        }
    }

    fn graph(&mut self, graph: &'a Graph) {
        let (rules, vertices) = (graph.rules, self.tex(&graph.vertices.expr));
        let one_fewer = Expr::binary(Op::Subtract, graph.vertices.expr.clone(), Expr::Constant(1));
        let (first, last) = if rules.zero_based {
            (0, self.tex(&one_fewer))
        } else {
            (1, vertices)
        };
        self.say(format!(
            "The vertices are numbered from ${first}$ to ${last}$."
        ));
        let is_tree = rules.connected && graph.edges.expr == one_fewer;
        let promises = [
            (is_tree, "The edges form a tree."),
            (
                rules.connected && !is_tree,
                if rules.directed {
                    "The graph is connected when directions are ignored."
                } else {
                    "The graph is connected."
                },
            ),
            (
                !rules.allows_loops() && !is_tree,
                "No edge joins a vertex to itself.",
            ),
            (rules.simple && !is_tree, "No edge comes twice."),
            (rules.acyclic, "The graph has no cycle."),
            (rules.ordered, "Each edge gives its smaller vertex first."),
        ];
        promises
            .into_iter()
            .filter(|(holds, _)| *holds)
            .for_each(|(_, promise)| self.say(promise.to_owned()));
        self.block(&graph.tail, false);
    }

    fn condition(&mut self, condition: &Condition) {
        let sign = match condition.comparison {
            Comparison::Less => "<",
            Comparison::AtMost => "\\le",
            Comparison::Equal => "=",
            Comparison::Different => "\\ne",
        };
        self.say(format!(
            "${} {sign} {}$",
            self.tex(&condition.left),
            self.tex(&condition.right)
        ));
    }

    fn field(&mut self, field: &'a Field, is_row: bool) {
        self.carries
            .extend(field.array.iter().flat_map(|array| &array.extent.carried));
        let name = if is_row && field.array.is_some() {
            format!("{}_{{i,j}}", name_in_tex(&field.name))
        } else {
            self.value(field)
        };
        let bound = |formula: &Formula| match field.kind {
            // Its value is scaled, and its spelling is not.
            Kind::Decimal(places) => self.decimal(&formula.expr, places.max),
            _ => self.tex(&formula.expr),
        };
        let (low, high) = (bound(&field.bounds.low), bound(&field.bounds.high));
        let range = |subject: &str| {
            if low == high {
                format!("${subject} = {low}$")
            } else {
                format!("${low} \\le {subject} \\le {high}$")
            }
        };
        let amount = if low == high {
            format!("${low}$")
        } else {
            format!("${low}$ to ${high}$")
        };
        let line = match &field.kind {
            Kind::Index => None,
            Kind::Word(_) if field.name.starts_with('"') => None,
            Kind::Word(words) => Some(format!("${name}$ is {}.", one_of(words))),
            Kind::Rounds => Some(format!("There are {amount} entries.")),
            Kind::Text(alphabet) => {
                let subject = if is_row {
                    format!("Each line of ${name}$")
                } else {
                    format!("${name}$")
                };
                Some(format!(
                    "{subject} has {amount} {} from {}.",
                    if high == "1" {
                        "character"
                    } else {
                        "characters"
                    },
                    code(&alphabet.text[1..alphabet.text.len() - 1])
                ))
            }
            Kind::Decimal(places) => Some(format!(
                "{}, with {} {} digits after the point",
                range(&name),
                if places.min == places.max {
                    "exactly"
                } else {
                    "at most"
                },
                places.max
            )),
            Kind::Digits(width) => Some(format!("{}, written with {width} digits", range(&name))),
            Kind::Integer => Some(range(&name)),
        };
        line.into_iter().for_each(|line| self.say(line));
        if let Some(array) = &field.array {
            let within = if is_row { " in each row" } else { "" };
            let order = array.order.map(|order| match (order, array.distinct) {
                (Order::Ascending, true) => "in increasing order",
                (Order::Ascending, false) => "in non-decreasing order",
                (Order::Descending, true) => "in decreasing order",
                (Order::Descending, false) => "in non-increasing order",
            });
            order
                .or(array.distinct.then_some("all different"))
                .into_iter()
                .for_each(|state| self.say(format!("The ${name}${within} are {state}.")));
            self.block(&array.conditions, false);
        }
        field
            .quotas
            .iter()
            .for_each(|quota| self.quota(field, &self.format.quotas[*quota]));
    }

    fn quota(
        &mut self,
        field: &Field,
        Quota {
            counted,
            rule,
            count,
            ..
        }: &Quota,
    ) {
        let rule = match rule {
            QuotaRule::Exactly => "exactly",
            QuotaRule::AtLeast => "at least",
            QuotaRule::AtMost => "at most",
        };
        let what = match &field.kind {
            Kind::Text(alphabet) => {
                code(&char::from(alphabet.letters[counted.low as usize]).to_string())
            }
            Kind::Word(words) => code(&words[counted.low as usize]),
            _ if counted.is_point() => format!("${}$", number_in_tex(counted.low)),
            _ => format!(
                "a value from ${}$ to ${}$",
                number_in_tex(counted.low),
                number_in_tex(counted.high)
            ),
        };
        let place = if field.name.starts_with('"') {
            "In the input".to_owned()
        } else {
            format!("In ${}$", name_in_tex(&field.name))
        };
        let times = if count.expr == Expr::Constant(1) {
            "once".to_owned()
        } else {
            format!("${}$ times", self.tex(&count.expr))
        };
        self.say(format!("{place}, {what} occurs {rule} {times}."));
    }

    /// With its index, if it is an array's element.
    fn value(&self, field: &Field) -> String {
        let name = name_in_tex(&field.name);
        match &field.array {
            Some(array) => format!(
                "{name}_{{{}}}",
                array
                    .extent
                    .index
                    .map_or("i".to_owned(), |index| name_in_tex(
                        &self.format.fields[index].name
                    ))
            ),
            None => name,
        }
    }

    fn decimal(&self, scaled: &Expr, places: u32) -> String {
        match scaled {
            Expr::Constant(value) => {
                let unit = 10i128.pow(places);
                let fraction = format!("{:0width$}", (value % unit).abs(), width = places as usize);
                match fraction.trim_end_matches('0') {
                    "" => number_in_tex(value / unit),
                    digits => format!(
                        "{}{}.{digits}",
                        if *value < 0 { "-" } else { "" },
                        (value / unit).abs()
                    ),
                }
            }
            Expr::Binary(op @ (Op::Min | Op::Max), left, right) => format!(
                "\\{}({}, {})",
                if *op == Op::Min { "min" } else { "max" },
                self.decimal(left, places),
                self.decimal(right, places)
            ),
            Expr::Binary(Op::Multiply, unscaled, _) => self.tex(unscaled),
            other => self.tex(other),
        }
    }

    fn tex(&self, expr: &Expr) -> String {
        let field = |slot: &usize| &self.format.fields[*slot];
        match expr {
            Expr::Constant(value) => number_in_tex(*value),
            Expr::Name(slot) => match self.carries.iter().find(|carry| carry.slot == *slot) {
                Some(carry) => format!(
                    "{}_{{\\text{{previous}}}}",
                    name_in_tex(&field(&carry.source).name)
                ),
                None if matches!(field(slot).kind, Kind::Text(_)) => {
                    format!("|{}|", self.value(field(slot)))
                }
                None => self.value(field(slot)),
            },
            Expr::Element(slot, position) => format!(
                "{}_{{{}}}",
                name_in_tex(&field(slot).name),
                self.tex(position)
            ),
            Expr::Extreme(op, slot) => format!(
                "\\{}_i {}_i",
                if *op == Op::Min { "min" } else { "max" },
                name_in_tex(&field(slot).name)
            ),
            Expr::Binary(op, left, right) => {
                let (plain_left, plain_right) = (self.tex(left), self.tex(right));
                match op {
                    Op::Add => format!("{plain_left} + {plain_right}"),
                    Op::Subtract if **left == Expr::Constant(0) => {
                        format!("-{}", self.factor(right))
                    }
                    Op::Subtract => format!("{plain_left} - {}", self.factor(right)),
                    Op::Multiply => format!("{} \\cdot {}", self.factor(left), self.factor(right)),
                    Op::Divide => format!(
                        "\\lfloor {} / {} \\rfloor",
                        self.factor(left),
                        self.atom(right)
                    ),
                    Op::Remainder => format!("{} \\bmod {}", self.factor(left), self.atom(right)),
                    Op::Power => format!("{}^{{{plain_right}}}", self.atom(left)),
                    Op::Min => format!("\\min({plain_left}, {plain_right})"),
                    Op::Max => format!("\\max({plain_left}, {plain_right})"),
                }
            }
        }
    }

    /// In brackets if it is a sum or a remainder.
    fn factor(&self, expr: &Expr) -> String {
        self.bracketed(expr, &["+", "-", "\\bmod"])
    }

    fn atom(&self, expr: &Expr) -> String {
        self.bracketed(expr, &["+", "-", "\\bmod", "\\cdot", "^"])
    }

    fn bracketed(&self, expr: &Expr, looser: &[&str]) -> String {
        let text = self.tex(expr);
        let is_closed = matches!(
            expr,
            Expr::Name(_) | Expr::Element(..) | Expr::Binary(Op::Divide | Op::Min | Op::Max, ..)
        );
        if !is_closed && looser.iter().any(|sign| text.contains(sign)) {
            format!("({text})")
        } else {
            text
        }
    }
}
