//! Writes a format as a Python program that accepts the same inputs as `validate`. Exported
//! packages carry this program.
//!
//! The program is `reader.py`, followed by one function for each format. Each node becomes the
//! statements that read it, so `n:1..9` becomes `n_0 = r.integer("n", 1, 9)`.
//!
//! A *slot* is a field's position in `Format::fields`. A *round* is one pass through a loop, and a
//! *carry* is one use of `prev`. A *quota* is a rule such as `exactly 1 "S"`.

use crate::expr::{Expr, FieldSlot, Interval, Op};
use crate::syntax::{
    Array, Branch, CompareOp, Condition, Field, FieldBounds, FieldKind, Format, Graph, LoopHeader,
    Node, Polygon, PolygonRules, QuotaRule, Repeat, SortOrder, Sum, Winding,
};

const UNEQUAL: &str = "neighbours are unequal";

/// The program's source. Given one of the `named` formats' names as an argument, it checks against
/// that format in place of the `general` one. With `is_end_exact`, it behaves as if it always had
/// the argument `exact_end`.
pub fn standalone_validator(
    general: &Format,
    named: &[(String, &Format)],
    is_end_exact: bool,
) -> String {
    let mut source = include_str!("reader.py").to_owned();
    source += &function("read_input", general);
    let mut groups = Vec::new();
    for (number, (name, format)) in (1..).zip(named) {
        source += &function(&format!("read_group_{number}"), format);
        groups.push(format!("{}: read_group_{number}", string(name)));
    }
    let (groups, is_end_exact) = (groups.join(", "), flag(is_end_exact));
    source += "\n\nif __name__ == \"__main__\":\n";
    source + &format!("    main(read_input, {{{groups}}}, is_end_exact={is_end_exact})\n")
}

/// The Python function that reads one input of this format.
fn function(name: &str, format: &Format) -> String {
    let mut writer = PythonWriter {
        format,
        text: format!("\n\ndef {name}(r: Reader) -> None:\n"),
        depth: 1,
    };
    for slot in 0..format.fields.len() {
        writer.line(format!("{} = 0", writer.name(slot)));
    }
    let (sums, quotas) = (format.sums.len(), format.quotas.len());
    writer.line(format!("totals, counts = [0] * {sums}, [0] * {quotas}"));
    writer.block(&format.nodes);
    for (index, Sum { term, limit }) in format.sums.iter().enumerate() {
        let test = format!("totals[{index}] <= {}", writer.expr(&limit.expr));
        writer.need(test, &format!("sum {term} <= {limit}"));
    }
    writer.text
}

/// A Python string literal, for which JSON's syntax will do.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A Python bytes literal.
fn bytes(text: impl AsRef<[u8]>) -> String {
    format!("b\"{}\"", text.as_ref().escape_ascii())
}

fn words(words: &[String]) -> String {
    format!("[{}]", Vec::from_iter(words.iter().map(bytes)).join(", "))
}

fn flag(is_set: bool) -> &'static str {
    if is_set { "True" } else { "False" }
}

struct PythonWriter<'a> {
    format: &'a Format,
    text: String,
    /// The level of indentation.
    depth: usize,
}

impl PythonWriter<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    /// Writes a compound statement: its `opening` line, and then its indented `body`.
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

    /// Writes a check of `condition`, whose failure quotes `rule`.
    fn need(&mut self, condition: String, rule: &str) {
        self.line(format!("need({condition}, {})", string(rule)));
    }

    /// A field's variable. The slot sets it apart from fields of the same name and from keywords.
    /// An array's elements are in the same variable with an `s` added.
    fn name(&self, slot: FieldSlot) -> String {
        let name = &self.format.fields[slot].name;
        let letters = name.chars().filter(char::is_ascii_alphabetic);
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
                    Op::Add => format!("add({left}, {right})"),
                    Op::Subtract => format!("add({left}, -({right}))"),
                    Op::Multiply => format!("cap({left} * {right})"),
                    Op::Divide => format!("divide({left}, {right})"),
                    Op::Remainder => format!("remainder({left}, {right})"),
                    Op::Power => format!("power({left}, {right})"),
                    Op::Min => format!("min({left}, {right})"),
                    Op::Max => format!("max({left}, {right})"),
                }
            }
        }
    }

    fn bounds(&self, field: &Field) -> String {
        let FieldBounds { low, high } = &field.bounds;
        format!("{}, {}", self.expr(&low.expr), self.expr(&high.expr))
    }

    fn block(&mut self, nodes: &[Node]) {
        let format = self.format;
        for node in nodes {
            match node {
                Node::Field(slot) => self.field(&format.fields[*slot]),
                Node::EndLine => self.line("r.end_line()"),
                Node::Where(condition) => self.condition(condition),
                Node::Repeat(repeat) => self.repeat(repeat),
                Node::Either(branches) => self.either(branches),
                Node::Graph(graph) => self.graph(graph),
            }
        }
    }

    fn condition(&mut self, condition: &Condition) {
        let sign = match condition.comparison {
            CompareOp::Less => "<",
            CompareOp::AtMost => "<=",
            CompareOp::Equal => "==",
            CompareOp::Different => "!=",
        };
        let (left, right) = (self.expr(&condition.left), self.expr(&condition.right));
        self.need(
            format!("difference({left}, {right}) {sign} 0"),
            &condition.text,
        );
    }

    fn either(&mut self, branches: &[Branch]) {
        for (position, branch) in branches.iter().enumerate() {
            let keyword = if position == 0 { "if" } else { "elif" };
            let opening = format!("{keyword} r.first_word() in {}:", words(&branch.openers));
            self.nested(opening, |this| this.block(&branch.body));
        }
        self.nested("else:".to_owned(), |this| {
            this.line("raise Invalid(\"no line may start with this word\")")
        });
    }

    fn field(&mut self, field: &Field) {
        match &field.array {
            Some(array) => self.array(field, array),
            // The input does not contain the count of a `repeat ... until`.
            None if matches!(field.kind, FieldKind::Rounds) => {}
            None => {
                self.value(field);
                if field.has_unequal_neighbours() {
                    self.need("has_unequal_neighbours(r.token)".to_owned(), UNEQUAL);
                }
                if self.format.counts_per_string(field) {
                    self.check_quotas(&field.quotas);
                }
            }
        }
    }

    /// The expression by which two values are compared. It is not the token, since `1.5` equals
    /// `1.50`, except for a string.
    fn key(&self, field: &Field) -> String {
        match field.kind {
            FieldKind::Text(_) => "r.token".to_owned(),
            _ => self.name(field.slot),
        }
    }

    fn value(&mut self, field: &Field) {
        let (format, name) = (self.format, self.name(field.slot));
        let (method, mut detail) = match &field.kind {
            FieldKind::Integer | FieldKind::Index | FieldKind::Rounds => ("integer", String::new()),
            FieldKind::Digits(width) => ("digits", format!(", {width}")),
            FieldKind::Decimal(places) => ("decimal", format!(", {}, {}", places.min, places.max)),
            FieldKind::Text(alphabet) => ("text", format!(", {}", bytes(&alphabet.letters))),
            FieldKind::Word(list) => ("word", format!(", {}", words(list))),
        };
        let (label, bounds) = (string(&field.name), self.bounds(field));
        if field.joins_next {
            detail += ", is_part=True";
        }
        self.line(format!("{name} = r.{method}({label}, {bounds}{detail})"));
        if field.is_key {
            self.line(format!("{name}_key = {}", self.key(field)));
        }
        for &quota in &field.quotas {
            let rule = &format.quotas[quota];
            let Interval { low, high } = rule.counted;
            let found = match &field.kind {
                FieldKind::Text(alphabet) => {
                    let letter = alphabet.letters[rule.counted_position()];
                    format!("r.token.count({})", bytes([letter]))
                }
                _ => format!("{low} <= {name} <= {high}"),
            };
            self.line(format!("counts[{quota}] += {found}"));
        }
        for &sum in &field.sums {
            let term = self.expr(&format.sums[sum].term.expr);
            self.line(format!("totals[{sum}] = cap(totals[{sum}] + {term})"));
        }
    }

    fn first_position(&self, header: &LoopHeader) -> String {
        header.index.map_or("1".to_owned(), |slot| {
            self.expr(&self.format.fields[slot].bounds.low.expr)
        })
    }

    /// The iterable of the values that a counted loop's index takes.
    fn positions(&self, header: &LoopHeader) -> String {
        let (first, count) = (self.first_position(header), self.expr(&header.count.expr));
        format!("positions({first}, {count})")
    }

    /// Writes a loop over `positions`, with the assignments that its uses of `prev` need.
    fn rounds(&mut self, header: &LoopHeader, positions: String, body: impl FnOnce(&mut Self)) {
        for carry in &header.carried {
            let (previous, first) = (self.name(carry.slot), self.expr(&carry.first));
            self.line(format!("{previous} = {first}"));
        }
        let index = header.index.map_or("_".to_owned(), |slot| self.name(slot));
        self.nested(format!("for {index} in {positions}:"), |this| {
            body(this);
            for carry in &header.carried {
                let (previous, source) = (this.name(carry.slot), this.name(carry.source));
                this.line(format!("{previous} = {source}"));
            }
        });
    }

    fn check_quotas(&mut self, quotas: &[usize]) {
        for &number in quotas {
            let quota = &self.format.quotas[number];
            let sign = match quota.rule {
                QuotaRule::Exactly => "==",
                QuotaRule::AtLeast => ">=",
                QuotaRule::AtMost => "<=",
            };
            let count = self.expr(&quota.count.expr);
            self.need(format!("counts[{number}] {sign} {count}"), &quota.text);
            self.line(format!("counts[{number}] = 0"));
        }
    }

    fn array(&mut self, field: &Field, array: &Array) {
        let elements = format!("{}s", self.name(field.slot));
        let is_kept = field.is_indexed || array.is_distinct_or_sorted();
        if is_kept {
            let direction = match array.order {
                None => 0,
                Some(SortOrder::Ascending) => 1,
                Some(SortOrder::Descending) => -1,
            };
            self.line(format!(
                "{elements} = Elements({}, distinct={}, direction={direction})",
                self.first_position(&array.header),
                flag(array.distinct)
            ));
        }
        let neighbour = self.local("neighbour");
        if array.unequal_neighbours {
            self.line(format!("{neighbour} = None"));
        }
        let mut positions = self.positions(&array.header);
        if array.vertical {
            // `watched` bounds the number of rounds that read nothing.
            positions = format!("r.watched({positions})");
        }
        self.rounds(&array.header, positions, |this| {
            this.value(field);
            if is_kept {
                let (value, key) = (this.name(field.slot), this.key(field));
                this.line(format!("{elements}.add({value}, {key})"));
            }
            if array.unequal_neighbours {
                let key = this.key(field);
                this.need(format!("{key} != {neighbour}"), UNEQUAL);
                this.line(format!("{neighbour} = {key}"));
            }
            this.block(&array.conditions);
            if array.vertical {
                this.line("r.end_line()");
            }
        });
        self.check_quotas(&array.header.quotas);
    }

    fn repeat(&mut self, repeat: &Repeat) {
        let columns = |slots: &Vec<FieldSlot>| {
            Vec::from_iter(slots.iter().map(|slot| format!("{}_key", self.name(*slot)))).join(", ")
        };
        let mut keys: Vec<_> = repeat.keys.iter().map(columns).collect();
        if repeat.distinct {
            keys.insert(0, "r.line".to_owned());
        }
        let seen = self.local("seen");
        if !keys.is_empty() {
            self.line(format!("{seen} = Seen()"));
        }
        let points = self.local("points");
        if repeat.polygon.is_some() {
            self.line(format!("{points} = []"));
        }
        let positions = match &repeat.until {
            Some(until) => format!(
                "r.until({}, {}, is_inline={})",
                bytes(&until.sentinel),
                self.bounds(&self.format.fields[until.rounds]),
                flag(until.is_inline)
            ),
            None => self.positions(&repeat.header),
        };
        self.rounds(&repeat.header, format!("r.watched({positions})"), |this| {
            this.block(&repeat.body);
            for (number, key) in keys.iter().enumerate() {
                this.line(format!("{seen}.add(({number}, {key}))"));
            }
            if let Some(Polygon { x, y, .. }) = repeat.polygon {
                let (x, y) = (this.name(x), this.name(y));
                this.line(format!("{points}.append(({x}, {y}))"));
            }
        });
        if let Some(polygon) = repeat.polygon {
            self.check_polygon(&points, polygon.rules);
        }
        self.check_quotas(&repeat.header.quotas);
    }

    /// `points` is the variable that holds the vertices.
    fn check_polygon(&mut self, points: &str, rules: PolygonRules) {
        let collinear = flag(rules.collinear);
        let test = |order| format!("is_convex({points}{order}, collinear={collinear})");
        let (forward, reversed) = (test(""), test("[::-1]"));
        let test = match rules.winding {
            Winding::CounterClockwise => forward,
            Winding::Clockwise => reversed,
            Winding::EitherWay => format!("{forward} or {reversed}"),
        };
        let rule = "the points go round a convex polygon in the given order";
        self.need(test, rule);
    }

    fn graph(&mut self, graph: &Graph) {
        let (rules, name) = (graph.rules, self.local("graph"));
        let (vertices, first) = (self.expr(&graph.vertex_count.expr), rules.first_vertex());
        self.line(format!("{name} = Graph({vertices}, first={first})"));
        let edges = self.expr(&graph.edge_count.expr);
        self.nested(format!("for _ in positions(1, {edges}):"), |this| {
            this.line(format!("{name}.read_edge(r)"));
            this.block(&graph.tail);
        });
        let directed = format!("directed={}", flag(rules.directed));
        for (applies, rule, arguments) in [
            (!rules.allows_loops(), "loopless", ""),
            (rules.ordered, "ordered", ""),
            (rules.simple, "simple", &directed),
            (rules.connected, "connected", ""),
            (rules.acyclic, "acyclic", ""),
            (rules.reachable, "reachable", ""),
            (rules.strongly_connected, "strongly_connected", ""),
        ] {
            if applies {
                let test = format!("{name}.is_{rule}({arguments})");
                self.need(test, &format!("the graph is {}", rule.replace('_', " ")));
            }
        }
        if rules.reaches_last {
            let test = format!("{name}.reaches_last({directed})");
            self.need(test, "a path leads from the first vertex to the last");
        }
        if let Some(form) = rules.form {
            let form = form.name();
            self.need(
                format!("{name}.is_{form}()"),
                &format!("the tree's shape is {form}"),
            );
        }
    }
}
