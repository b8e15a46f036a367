//! A format as a Python program that accepts what `validate` does. Each node becomes the statements that read it;
//! `reader.py` has what they call.

use super::Format;
use super::expr::{Expr, Op};
use super::syntax::{
    Array, Comparison, Extent, Field, Graph, Kind, Node, Order, QuotaRule, Repeat,
};
use super::table::Slot;

/// Given one of the names as an argument, the program checks against that format in place of the `general` one.
/// If `is_end_exact`, it always does what the argument `exact_end` asks for.
pub fn standalone_validator(
    general: &Format,
    named: &[(String, &Format)],
    is_end_exact: bool,
) -> String {
    let mut source = include_str!("reader.py").to_owned();
    source += &function("read_input", general);
    let mut table = String::new();
    for (number, (name, format)) in (1..).zip(named) {
        source += &function(&format!("read_group_{number}"), format);
        table += &format!(
            "{}: read_group_{number}, ",
            serde_json::Value::from(name.as_str())
        );
    }
    source
        + &format!(
            "\n\nif __name__ == \"__main__\":\n    main(read_input, {{{}}}, is_end_exact={})\n",
            table.trim_end_matches(", "),
            flag(is_end_exact)
        )
}

fn function(name: &str, format: &Format) -> String {
    let mut writer = Writer {
        format,
        text: format!("\n\ndef {name}(r: Reader) -> None:\n"),
        depth: 1,
    };
    for slot in 0..format.fields.len() {
        writer.line(format!("{} = 0", writer.name(slot)));
    }
    writer.line(format!(
        "totals, counts = [0] * {}, [0] * {}",
        format.sums.len(),
        format.quotas.len()
    ));
    writer.block(&format.nodes);
    for (index, sum) in format.sums.iter().enumerate() {
        writer.need(
            format!("totals[{index}] <= {}", writer.expr(&sum.limit.expr)),
            &format!("sum {} <= {}", sum.term.text, sum.limit.text),
        );
    }
    writer.text
}

fn bytes(text: impl AsRef<[u8]>) -> String {
    format!("b\"{}\"", text.as_ref().escape_ascii())
}

fn words(words: &[String]) -> String {
    format!("[{}]", Vec::from_iter(words.iter().map(bytes)).join(", "))
}

fn flag(is_set: bool) -> &'static str {
    if is_set { "True" } else { "False" }
}

struct Writer<'a> {
    format: &'a Format,
    text: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn nested(&mut self, opening: String, body: impl FnOnce(&mut Self)) {
        self.line(opening);
        self.depth += 1;
        let before = self.text.len();
        body(self);
        if self.text.len() == before {
            self.line("pass");
        }
        self.depth -= 1;
    }

    fn need(&mut self, condition: String, rule: &str) {
        self.line(format!(
            "need({condition}, {})",
            serde_json::Value::from(rule)
        ));
    }

    /// The slot keeps it apart from namesakes, and from Python's own words.
    fn name(&self, slot: Slot) -> String {
        let letters = self.format.fields[slot]
            .name
            .chars()
            .filter(char::is_ascii_alphabetic);
        format!("{}_{slot}", letters.take(20).collect::<String>())
    }

    /// A helper variable of the loop that starts at this depth.
    fn local(&self, name: &str) -> String {
        format!("{name}{}", self.depth)
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Constant(value) => value.to_string(),
            Expr::Name(slot) => self.name(*slot),
            Expr::Element(slot, position) => {
                format!("{}s.at({})", self.name(*slot), self.expr(position))
            }
            Expr::Extreme(Op::Min, slot) => format!("{}s.least", self.name(*slot)),
            Expr::Extreme(_, slot) => format!("{}s.most", self.name(*slot)),
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                match op {
                    Op::Add => format!("cap({left} + {right})"),
                    Op::Subtract => format!("cap({left} - {right})"),
                    Op::Multiply => format!("cap({left} * {right})"),
                    Op::Divide => format!("({left} // {right})"),
                    Op::Remainder => format!("({left} % {right})"),
                    Op::Power => format!("power({left}, {right})"),
                    Op::Min => format!("min({left}, {right})"),
                    Op::Max => format!("max({left}, {right})"),
                }
            }
        }
    }

    fn bounds(&self, field: &Field) -> String {
        format!(
            "{}, {}",
            self.expr(&field.bounds.low.expr),
            self.expr(&field.bounds.high.expr)
        )
    }

    fn block(&mut self, nodes: &[Node]) {
        let format = self.format;
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&format.fields[*slot]),
                Node::EndLine => self.line("r.end_line()"),
                Node::Where(condition) => {
                    let sign = match condition.comparison {
                        Comparison::Less => "<",
                        Comparison::AtMost => "<=",
                        Comparison::Equal => "==",
                        Comparison::Different => "!=",
                    };
                    self.need(
                        format!(
                            "{} {sign} {}",
                            self.expr(&condition.left),
                            self.expr(&condition.right)
                        ),
                        &condition.text,
                    );
                }
                Node::Repeat(repeat) => self.repeat(repeat),
                Node::Either(branches) => {
                    for (position, branch) in branches.iter().enumerate() {
                        let keyword = if position == 0 { "if" } else { "elif" };
                        self.nested(
                            format!("{keyword} r.first_word() in {}:", words(&branch.openers)),
                            |this| this.block(&branch.body),
                        );
                    }
                    self.nested("else:".to_owned(), |this| {
                        this.line("raise Invalid(\"no line may start with this word\")")
                    });
                }
                Node::Graph(graph) => self.graph(graph),
            }
        }
    }

    fn field(&mut self, field: &Field) {
        match &field.array {
            Some(array) => self.array(field, array),
            None if matches!(field.kind, Kind::Rounds) => {}
            None => {
                self.value(field);
                if self.format.counts_per_string(field) {
                    self.close_quotas(&field.quotas);
                }
            }
        }
    }

    /// What two values are compared by: `1.5` and `1.50` are the same.
    fn key(&self, field: &Field) -> String {
        match field.kind {
            Kind::Text(_) => "r.token".to_owned(),
            _ => self.name(field.slot),
        }
    }

    fn value(&mut self, field: &Field) {
        let (format, name) = (self.format, self.name(field.slot));
        let (method, detail) = match &field.kind {
            Kind::Integer | Kind::Index | Kind::Rounds => ("integer", String::new()),
            Kind::Digits(width) => ("digits", format!(", {width}")),
            Kind::Decimal(places) => ("decimal", format!(", {}, {}", places.min, places.max)),
            Kind::Text(alphabet) => ("text", format!(", {}", bytes(&alphabet.letters))),
            Kind::Word(list) => ("word", format!(", {}", words(list))),
        };
        let (label, part) = (
            serde_json::Value::from(field.name.as_str()),
            if field.is_glued { ", is_part=True" } else { "" },
        );
        self.line(format!(
            "{name} = r.{method}({label}, {}{detail}{part})",
            self.bounds(field)
        ));
        if field.is_key {
            self.line(format!("{name}_key = {}", self.key(field)));
        }
        for &quota in &field.quotas {
            let counted = format.quotas[quota].counted;
            self.line(match &field.kind {
                Kind::Text(alphabet) => format!(
                    "counts[{quota}] += r.token.count({})",
                    bytes([alphabet.letters[counted.low as usize]])
                ),
                _ => format!(
                    "counts[{quota}] += {} <= {name} <= {}",
                    counted.low, counted.high
                ),
            });
        }
        for &sum in &field.sums {
            self.line(format!(
                "totals[{sum}] = cap(totals[{sum}] + {})",
                self.expr(&format.sums[sum].term.expr)
            ));
        }
    }

    fn first_position(&self, extent: &Extent) -> String {
        extent.index.map_or("1".to_owned(), |slot| {
            self.expr(&self.format.fields[slot].bounds.low.expr)
        })
    }

    fn counted(&self, extent: &Extent) -> String {
        format!(
            "positions({}, {})",
            self.first_position(extent),
            self.expr(&extent.count.expr)
        )
    }

    fn rounds(&mut self, extent: &Extent, positions: String, body: impl FnOnce(&mut Self)) {
        for carry in &extent.carried {
            self.line(format!(
                "{} = {}",
                self.name(carry.slot),
                self.expr(&carry.first)
            ));
        }
        let index = extent.index.map_or("_".to_owned(), |slot| self.name(slot));
        self.nested(format!("for {index} in {positions}:"), |this| {
            body(this);
            for carry in &extent.carried {
                this.line(format!(
                    "{} = {}",
                    this.name(carry.slot),
                    this.name(carry.source)
                ));
            }
        });
    }

    fn close_quotas(&mut self, quotas: &[usize]) {
        for &number in quotas {
            let quota = &self.format.quotas[number];
            let sign = match quota.rule {
                QuotaRule::Exactly => "==",
                QuotaRule::AtLeast => ">=",
                QuotaRule::AtMost => "<=",
            };
            self.need(
                format!("counts[{number}] {sign} {}", self.expr(&quota.count.expr)),
                &quota.text,
            );
            self.line(format!("counts[{number}] = 0"));
        }
    }

    fn array(&mut self, field: &Field, array: &Array) {
        let elements = format!("{}s", self.name(field.slot));
        let is_kept = field.is_indexed || array.distinct || array.order.is_some();
        if is_kept {
            let direction = match array.order {
                None => 0,
                Some(Order::Ascending) => 1,
                Some(Order::Descending) => -1,
            };
            self.line(format!(
                "{elements} = Elements({}, distinct={}, direction={direction})",
                self.first_position(&array.extent),
                flag(array.distinct)
            ));
        }
        let positions = self.counted(&array.extent);
        let positions = if array.vertical {
            format!("r.watched({positions})")
        } else {
            positions
        };
        self.rounds(&array.extent, positions, |this| {
            this.value(field);
            if is_kept {
                this.line(format!(
                    "{elements}.add({}, {})",
                    this.name(field.slot),
                    this.key(field)
                ));
            }
            this.block(&array.conditions);
            if array.vertical {
                this.line("r.end_line()");
            }
        });
        self.close_quotas(&array.extent.quotas);
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let columns = |slots: &Vec<Slot>| {
            Vec::from_iter(slots.iter().map(|slot| format!("{}_key", self.name(*slot)))).join(", ")
        };
        let keys: Vec<_> = repeat
            .distinct
            .then(|| "r.line".to_owned())
            .into_iter()
            .chain(repeat.keys.iter().map(columns))
            .collect();
        let seen = self.local("seen");
        if !keys.is_empty() {
            self.line(format!("{seen} = Seen()"));
        }
        let positions = match &repeat.until {
            Some(until) => format!(
                "r.until({}, {}, is_inline={})",
                bytes(&until.sentinel),
                self.bounds(&self.format.fields[until.rounds]),
                flag(until.is_inline)
            ),
            None => self.counted(&repeat.extent),
        };
        self.rounds(&repeat.extent, format!("r.watched({positions})"), |this| {
            this.block(&repeat.body);
            for (number, key) in keys.iter().enumerate() {
                this.line(format!("{seen}.add(({number}, {key}))"));
            }
        });
        self.close_quotas(&repeat.extent.quotas);
    }

    fn graph(&mut self, graph: &Graph) {
        let (rules, edges) = (graph.rules, self.local("graph"));
        self.line(format!(
            "{edges} = Graph({}, first={})",
            self.expr(&graph.vertices.expr),
            rules.first_vertex()
        ));
        self.nested(
            format!("for _ in positions(1, {}):", self.expr(&graph.edges.expr)),
            |this| {
                this.line(format!("{edges}.read_edge(r)"));
                this.block(&graph.tail);
            },
        );
        let checks = [
            (
                !rules.allows_loops(),
                "is_loopless()".to_owned(),
                "loopless",
            ),
            (rules.ordered, "is_ordered()".to_owned(), "ordered"),
            (
                rules.simple,
                format!("is_simple(directed={})", flag(rules.directed)),
                "simple",
            ),
            (rules.connected, "is_connected()".to_owned(), "connected"),
            (rules.acyclic, "is_acyclic()".to_owned(), "acyclic"),
        ];
        for (_, call, rule) in checks.into_iter().filter(|(applies, ..)| *applies) {
            self.need(format!("{edges}.{call}"), &format!("the graph is {rule}"));
        }
    }
}
