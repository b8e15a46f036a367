//! Parses a format, by recursive descent over its text.
//!
//! Start at `FormatParser::statements`. This file has blocks, `either` and `sum`, and each other
//! file adds the methods for one construct: `line` for what shares a line, `declaration` and `kind`
//! for a field, `formula` for expressions, and so on. `names` resolves names as they are read.
//! `narrow` applies a subtask's limits during a second parse.
//!
//! A *slot* is a field's position in `Format::fields`. A *quota* is a rule such as `exactly 1 "S"`,
//! and a *carry* is one use of `prev`. A `start` is the byte at which a construct began, so that an
//! error can point at all of it.

mod carry;
mod cursor;
mod declaration;
mod formula;
mod graph;
mod kind;
mod line;
mod names;
mod narrow;
mod one_line;
mod polygon;
mod quota;
mod repeat;

use std::mem::take;
use std::ops::Range;

use judge_base::model::Constants;

use crate::expr::{Expr, FieldSlot};
use crate::syntax::{Branch, Carry, FieldKind, Format, Formula, MAX_SUMS, Node, Quota, Sum};
use cursor::FormatCursor;
use line::LineStart;
use names::SymbolTable;
use repeat::RepeatStyle;

pub use narrow::{LimitError, narrowed};
pub use one_line::with_line_breaks;

const MAX_BYTES: usize = 64 << 10;
/// How deep blocks may nest, which bounds the recursion of every walker.
const MAX_DEPTH: usize = 16;

/// A mistake in a format, and its remedy.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FormatError {
    /// Where the mistake is, in bytes of the format's text, on character boundaries. The span is
    /// empty where something is missing.
    pub span: Range<usize>,
    pub message: String,
}

impl FormatError {
    fn at(span: Range<usize>, message: impl Into<String>) -> Self {
        let message = message.into();
        FormatError { span, message }
    }
}

type ParseResult<T> = Result<T, FormatError>;

#[derive(Clone)]
struct FormatParser<'a> {
    cursor: FormatCursor<'a>,
    names: SymbolTable,
    sums: Vec<Sum>,
    quotas: Vec<Quota>,
    /// The quotas of single values, which wait for the `repeat` around them to become their scope.
    open_quotas: Vec<usize>,
    /// The uses of `prev` whose loops have ended, and those whose loops have not.
    carries: Vec<Carry>,
    open_carries: Vec<carry::OpenCarry>,
    /// How many blocks are open within the current line.
    line_depth: usize,
    /// Set while a condition on each element of an array is being read.
    element: Option<CurrentElement>,
    constants: &'a Constants,
    /// Set while a subtask's limits are being applied.
    narrowing: Option<narrow::Narrowing<'a>>,
}

/// The `a` and the `i` of `a[i=1..n]:1..n where a[i]!=i`.
#[derive(Clone, Copy)]
struct CurrentElement {
    array: FieldSlot,
    index: FieldSlot,
}

pub fn parse(text: &str, constants: &Constants) -> ParseResult<Format> {
    FormatParser::new(text, constants).format()
}

/// The value of an integer expression whose only names are constants.
pub fn constant_value(text: &str, constants: &Constants) -> ParseResult<i128> {
    let mut parser = FormatParser::new(text, constants);
    match (parser.formula()?.expr, parser.cursor.peek()) {
        (Expr::Constant(value), None) => Ok(value),
        _ => Err(parser.cursor.error_here("this is no integer expression")),
    }
}

impl<'a> FormatParser<'a> {
    fn new(text: &'a str, constants: &'a Constants) -> Self {
        FormatParser {
            cursor: FormatCursor::new(text),
            names: SymbolTable::default(),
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

    /// Fails with a message about what was read since `start`.
    fn fail<T>(&self, start: usize, message: impl Into<String>) -> ParseResult<T> {
        Err(self.cursor.error_since(start, message))
    }

    /// Fails with a message about the next word.
    fn fail_here<T>(&self, message: impl Into<String>) -> ParseResult<T> {
        Err(self.cursor.error_here(message))
    }

    fn format(&mut self) -> ParseResult<Format> {
        let text = self.cursor.rest();
        if text.len() > MAX_BYTES {
            let message = "a format may be 64 KiB long; use a validator program instead";
            return Err(FormatError::at(0..0, message));
        }
        let nodes = self.statements()?;
        if self.cursor.peek().is_some() {
            return self.fail_here("this `}` closes nothing; remove it");
        }
        if nodes.is_empty() {
            let message = "the format is empty; declare a value, like `n:1..100`";
            return Err(FormatError::at(0..0, message));
        }
        self.refuse_open_quotas(0)?;
        self.narrow_sums()?;
        self.finish_carries()?;
        Ok(Format {
            nodes,
            quotas: take(&mut self.quotas),
            fields: take(&mut self.names.fields),
            sums: take(&mut self.sums),
            excluded_fields: Vec::new(),
            text: text.to_owned(),
            constants: self.constants.clone(),
        })
    }

    /// Reads up to a `}` or the end.
    fn statements(&mut self) -> ParseResult<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.cursor.skip_blank_lines();
            let start = self.cursor.at;
            if self.cursor.at_line_end() {
                return Ok(nodes);
            } else if self.cursor.keyword("repeat") {
                nodes.extend(self.repeat(start, RepeatStyle::Lines)?);
            } else if self.cursor.keyword("blank") {
                nodes.push(Node::EndLine);
            } else if self.cursor.keyword("either") {
                nodes.push(Node::Either(self.either()?));
            } else if self.cursor.keyword("tree") {
                nodes.push(Node::Graph(self.tree(start)?));
            } else if self.cursor.keyword("graph") {
                nodes.push(Node::Graph(self.graph(start)?));
            } else if self.cursor.keyword("polygon") {
                nodes.push(Node::Repeat(self.polygon(start)?));
            } else if self.cursor.keyword("sum") {
                self.sum(start)?;
            } else {
                nodes.extend(self.line(LineStart::Empty)?);
            }
        }
    }

    fn check_depth(&self, start: usize, depth: usize) -> ParseResult<()> {
        if depth > MAX_DEPTH {
            let message = format!("blocks may nest {MAX_DEPTH} deep; flatten these");
            return self.fail(start, message);
        }
        Ok(())
    }

    /// Reads `{`, statements and `}`.
    fn braced(&mut self) -> ParseResult<Vec<Node>> {
        self.cursor.skip_blank_lines();
        let start = self.cursor.at;
        let remedy = "the lines of a block go between braces, and a count has no spaces";
        self.cursor.expect("{", remedy)?;
        self.check_depth(start, self.names.depth())?;
        let body = self.statements()?;
        if !self.cursor.eat("}") {
            let message = "this block is never closed; add `}`";
            return Err(FormatError::at(start..start + 1, message));
        }
        if body.is_empty() {
            return self.fail(start, "this block is empty; declare a value in it");
        }
        Ok(body)
    }

    fn either(&mut self) -> ParseResult<Vec<Branch>> {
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
                return self.fail(start, message);
            };
            let mut earlier = branches.iter().flat_map(|branch| &branch.openers);
            if let Some(word) = earlier.find(|word| openers.contains(word)) {
                let message =
                    format!("an earlier branch starts with `{word}` too; give each its own word");
                return self.fail(start, message);
            }
            branches.push(Branch { openers, body });
            slots.push(first_slot..self.names.fields.len());
            self.cursor.skip_blank_lines();
            if !self.cursor.keyword("or") {
                return self.narrow_branches(branches, slots);
            }
        }
    }

    /// The words that a branch may start with, if its first field is a single word.
    fn openers(&self, body: &[Node]) -> Option<Vec<String>> {
        let Node::Field(slot) = body.first()? else {
            return None;
        };
        let field = &self.names.fields[*slot];
        match &field.kind {
            FieldKind::Word(words) if field.array.is_none() => Some(words.clone()),
            _ => None,
        }
    }

    fn sum(&mut self, start: usize) -> ParseResult<()> {
        self.cursor.skip_spaces();
        let term = self.summed_formula()?;
        self.cursor.skip_spaces();
        self.cursor
            .expect("<=", "a sum looks like `sum n <= 2e5`")?;
        self.cursor.skip_spaces();
        let limit = self.formula()?;
        self.add_sum(start, term, limit)
    }

    fn add_sum(&mut self, start: usize, term: Formula, limit: Formula) -> ParseResult<()> {
        let error = |message: &str| self.fail(start, message);
        if self.names.depth() > 0 {
            return error("a `sum` covers the whole input; move it out of the block");
        }
        if self.sums.len() == MAX_SUMS {
            return error(&format!(
                "a format may have {MAX_SUMS} sums; check others in a validator program"
            ));
        }
        // The term is added each time its last name is read.
        let (names, fields) = (term.expr.slots(), &self.names.fields);
        let last = names.iter().copied().max();
        let Some(last) = last.filter(|&last| !matches!(fields[last].kind, FieldKind::Index)) else {
            return error("this adds up nothing from the input; name a value, like `sum n <= 2e5`");
        };
        if term.expr != Expr::Name(last) && names.iter().any(|&slot| self.names.is_plural(slot)) {
            return error("an array or a grid is summed on its own, like `sum a <= 1e9`");
        }
        if names.iter().any(|&slot| fields[slot].is_prev()) {
            return error("a `sum` cannot add up `prev`");
        }
        if !names.iter().all(|&slot| self.names.is_known_at(slot, last)) {
            return error("these names belong to separate blocks; give each its own `sum`");
        }
        if limit.expr.uses_slots_from(last) {
            return error("the limit may only use names declared before what is summed");
        }
        self.names.fields[last].sums.push(self.sums.len());
        self.sums.push(Sum { term, limit });
        Ok(())
    }
}
