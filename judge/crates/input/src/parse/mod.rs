//! Parses a format. This file has its statements and blocks, `either` and `sum`.

mod carry;
mod cursor;
mod formula;
mod graph;
mod kind;
mod line;
mod names;
mod narrow;
mod parts;
mod quota;
mod repeat;

use super::syntax::Formula;
use judge_base::model::Constants;
use std::mem::take;
use std::ops::Range;

use super::Format;
use super::expr::Expr;
use super::syntax::{Branch, Carry, Kind, MAX_SUMS, Node, Quota, Sum};
use super::table::Slot;
use cursor::Cursor;
use names::Names;

pub use narrow::{LimitError, narrowed};

const MAX_BYTES: usize = 64 << 10;
/// Bounds every recursion over blocks.
const MAX_DEPTH: usize = 16;

/// A mistake in a format, and its remedy.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FormatError {
    /// Bytes of the format's text, on character boundaries. Empty where something is missing.
    pub span: Range<usize>,
    pub message: String,
}

type Parsed<T> = Result<T, FormatError>;

#[derive(Clone)]
struct Parser<'a> {
    cursor: Cursor<'a>,
    names: Names,
    sums: Vec<Sum>,
    quotas: Vec<Quota>,
    /// Those of single values, which the `repeat` around them will take.
    open_quotas: Vec<usize>,
    carries: Vec<Carry>,
    open_carries: Vec<carry::OpenCarry>,
    /// How many blocks are open within the current line.
    line_depth: usize,
    /// The array and its index, within a condition on each of its elements.
    element: Option<(Slot, Slot)>,
    constants: &'a Constants,
    narrowing: Option<narrow::Narrowing<'a>>,
}

pub fn parse(text: &str, constants: &Constants) -> Parsed<Format> {
    Parser::new(text, constants).format()
}

/// The value of an integer expression whose only names are constants.
pub fn constant_value(text: &str, constants: &Constants) -> Parsed<i128> {
    let mut parser = Parser::new(text, constants);
    match (parser.formula()?.expr, parser.cursor.peek()) {
        (Expr::Constant(value), None) => Ok(value),
        _ => Err(parser.cursor.error_here("this is no integer expression")),
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, constants: &'a Constants) -> Self {
        Parser {
            cursor: Cursor::new(text),
            names: Names::default(),
            sums: Vec::new(),
            quotas: Vec::new(),
            open_quotas: Vec::new(),
            carries: Vec::new(),
            open_carries: Vec::new(),
            line_depth: 0,
            element: None,
            constants,
            narrowing: None,
        }
    }

    fn format(&mut self) -> Parsed<Format> {
        let text = self.cursor.rest();
        let whole_format = |message: &str| FormatError {
            span: 0..0,
            message: message.to_owned(),
        };
        if text.len() > MAX_BYTES {
            return Err(whole_format(
                "a format may be 64 KiB long; use a validator program instead",
            ));
        }
        let nodes = self.statements()?;
        if self.cursor.peek().is_some() {
            return Err(self.cursor.error_here("this `}` closes nothing; remove it"));
        }
        if nodes.is_empty() {
            return Err(whole_format(
                "the format is empty; declare a value, like `n:1..100`",
            ));
        }
        self.refuse_open_quotas(0)?;
        self.narrow_sums()?;
        self.settle_carries()?;
        Ok(Format {
            nodes,
            quotas: take(&mut self.quotas),
            fields: take(&mut self.names.fields),
            sums: take(&mut self.sums),
            idle: self
                .narrowing
                .as_mut()
                .map(|narrowing| take(&mut narrowing.idle))
                .unwrap_or_default(),
            text: text.to_owned(),
            constants: self.constants.clone(),
        })
    }

    /// Reads up to a `}` or the end.
    fn statements(&mut self) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.cursor.skip_blank_lines();
            let start = self.cursor.at;
            if self.cursor.at_line_end() {
                return Ok(nodes);
            } else if self.cursor.keyword("repeat") {
                nodes.extend(self.repeat(start, false)?);
            } else if self.cursor.keyword("blank") {
                nodes.push(Node::EndLine);
            } else if self.cursor.keyword("either") {
                nodes.push(Node::Either(self.either()?));
            } else if self.cursor.keyword("tree") {
                nodes.push(Node::Graph(self.tree(start)?));
            } else if self.cursor.keyword("graph") {
                nodes.push(Node::Graph(self.graph(start)?));
            } else if self.cursor.keyword("sum") {
                self.sum(start)?;
            } else {
                nodes.extend(self.line(false)?);
            }
        }
    }

    fn braced(&mut self) -> Parsed<Vec<Node>> {
        self.cursor.skip_blank_lines();
        let start = self.cursor.at;
        self.cursor.expect(
            "{",
            "the lines of a block go between braces, and a count has no spaces",
        )?;
        let at_brace = |message| FormatError {
            span: start..start + 1,
            message,
        };
        if self.names.depth() > MAX_DEPTH {
            return Err(at_brace(format!(
                "blocks may nest {MAX_DEPTH} deep; flatten these"
            )));
        }
        let body = self.statements()?;
        if !self.cursor.eat("}") {
            return Err(at_brace("this block is never closed; add `}`".to_owned()));
        }
        if body.is_empty() {
            return Err(self
                .cursor
                .error_since(start, "this block is empty; declare a value in it"));
        }
        Ok(body)
    }

    fn either(&mut self) -> Parsed<Vec<Branch>> {
        let mut branches: Vec<Branch> = Vec::new();
        let mut slots = Vec::new();
        loop {
            let first_slot = self.names.fields.len();
            self.cursor.skip_blank_lines();
            let start = self.cursor.at;
            self.names.open_block();
            let body = self.braced()?;
            self.names.close_block();
            let Some(openers) = self.openers(&body) else {
                let message =
                    "a branch is known by its first word; start it like `\"1\"` or `op:add|remove`";
                return Err(self.cursor.error_since(start, message));
            };
            if let Some(word) = branches
                .iter()
                .flat_map(|branch| &branch.openers)
                .find(|word| openers.contains(word))
            {
                let message =
                    format!("an earlier branch starts with `{word}` too; give each its own word");
                return Err(self.cursor.error_since(start, message));
            }
            branches.push(Branch { openers, body });
            slots.push(first_slot..self.names.fields.len());
            self.cursor.skip_blank_lines();
            if !self.cursor.keyword("or") {
                return self.narrow_branches(branches, slots);
            }
        }
    }

    fn openers(&self, body: &[Node]) -> Option<Vec<String>> {
        let Node::Field(slot) = body.first()? else {
            return None;
        };
        let field = &self.names.fields[*slot];
        match &field.kind {
            Kind::Word(words) if field.array.is_none() => Some(words.clone()),
            _ => None,
        }
    }

    fn sum(&mut self, start: usize) -> Parsed<()> {
        self.cursor.skip_spaces();
        let term = self.summed_formula()?;
        self.cursor.skip_spaces();
        self.cursor
            .expect("<=", "a sum looks like `sum n <= 2e5`")?;
        self.cursor.skip_spaces();
        let limit = self.formula()?;
        self.add_sum(start, term, limit)
    }

    fn add_sum(&mut self, start: usize, term: Formula, limit: Formula) -> Parsed<()> {
        let error = |message: &str| Err(self.cursor.error_since(start, message));
        if self.names.depth() > 0 {
            return error("a `sum` covers the whole input; move it out of the block");
        }
        if self.sums.len() == MAX_SUMS {
            return error(&format!(
                "a format may have {MAX_SUMS} sums; check others in a validator program"
            ));
        }
        // The term is added each time its last name is read.
        let names = term.expr.names();
        let Some(&last) = names
            .iter()
            .max()
            .filter(|&&last| !matches!(self.names.fields[last].kind, Kind::Index))
        else {
            return error("this adds up nothing from the input; name a value, like `sum n <= 2e5`");
        };
        if term.expr != Expr::Name(last) && names.iter().any(|&slot| self.names.is_plural(slot)) {
            return error("an array or a grid is summed on its own, like `sum a <= 1e9`");
        }
        if names
            .iter()
            .any(|&slot| self.names.fields[slot].name.is_empty())
        {
            return error("a `sum` cannot add up `prev`");
        }
        if names
            .iter()
            .any(|&slot| !self.names.is_known_at(slot, last))
        {
            return error("these names belong to separate blocks; give each its own `sum`");
        }
        if limit.expr.names().iter().any(|&slot| slot >= last) {
            return error("the limit may only use names declared before what is summed");
        }
        self.names.fields[last].sums.push(self.sums.len());
        self.sums.push(Sum { term, limit });
        Ok(())
    }
}
