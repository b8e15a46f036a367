//! Parses a format. This file has its statements: `repeat`, `either` and `sum`.

mod cursor;
mod formula;
mod graph;
mod kind;
mod line;
mod names;

use std::ops::Range;

use super::Format;
use super::expr::Expr;
use super::syntax::{Branch, Kind, MAX_SUMS, Node, Repeat, Sum};
use cursor::Cursor;
use names::Names;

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

struct Parser<'a> {
    cursor: Cursor<'a>,
    names: Names,
    sums: Vec<Sum>,
}

pub fn parse(text: &str) -> Parsed<Format> {
    let whole_format = |message: &str| FormatError {
        span: 0..0,
        message: message.to_owned(),
    };
    if text.len() > MAX_BYTES {
        return Err(whole_format(
            "a format may be 64 KiB long; use a validator program instead",
        ));
    }
    let mut parser = Parser {
        cursor: Cursor::new(text),
        names: Names::default(),
        sums: Vec::new(),
    };
    let nodes = parser.statements()?;
    if parser.cursor.peek().is_some() {
        return Err(parser
            .cursor
            .error_here("this `}` closes nothing; remove it"));
    }
    if nodes.is_empty() {
        return Err(whole_format(
            "the format is empty; declare a value, like `n:1..100`",
        ));
    }
    Ok(Format {
        nodes,
        fields: parser.names.fields,
        sums: parser.sums,
    })
}

impl Parser<'_> {
    /// Reads up to a `}` or the end.
    fn statements(&mut self) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        loop {
            self.cursor.skip_blank_lines();
            let start = self.cursor.at;
            if self.cursor.at_line_end() {
                return Ok(nodes);
            } else if self.cursor.keyword("repeat") {
                nodes.push(Node::Repeat(self.repeat(start)?));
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

    fn repeat(&mut self, start: usize) -> Parsed<Repeat> {
        self.cursor.skip_spaces();
        self.names.open_block();
        let extent = self.extent()?;
        self.cursor.skip_spaces();
        let distinct = self.cursor.keyword("distinct");
        let header = self.cursor;
        let body = self.braced()?;
        self.names.close_block();
        if distinct && !self.is_one_line(&body) {
            return Err(header.error_since(
                start,
                "`distinct` compares single lines; keep one line in this block",
            ));
        }
        Ok(Repeat {
            extent,
            distinct,
            body,
        })
    }

    fn is_one_line(&self, body: &[Node]) -> bool {
        let lines = body.iter().map(|node| match node {
            Node::Where(_) => Some(0),
            Node::EndLine => Some(1),
            Node::Field(slot) => {
                let array = self.names.fields[*slot].array.as_ref();
                array.is_none_or(|array| !array.vertical).then_some(0)
            }
            Node::Repeat(_) | Node::Either(_) | Node::Graph(_) => None,
        });
        lines.sum::<Option<usize>>() == Some(1)
    }

    fn either(&mut self) -> Parsed<Vec<Branch>> {
        let mut branches: Vec<Branch> = Vec::new();
        loop {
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
            self.cursor.skip_blank_lines();
            if !self.cursor.keyword("or") {
                return Ok(branches);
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
