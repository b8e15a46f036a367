//! Parses one line of values: scalars, arrays, grids, fixed words and conditions.

use super::kind::word_list;
use super::names::Declaration;
use super::{Parsed, Parser};
use crate::input::expr::{Expr, Op, Slot};
use crate::input::syntax::{Array, Bounds, Extent, Formula, Kind, Node, Order, Repeat};

const ARRAY_OPTIONS: [&str; 4] = ["distinct", "sorted", "descending", "vertical"];

/// How much of its line a declaration takes.
#[derive(PartialEq)]
enum Room {
    Shared,
    /// A string with spaces in it.
    RestOfLine,
    /// A grid or a vertical array, which ends its own lines.
    OwnLines,
}

impl Parser<'_> {
    /// Reads up to the end of the line. `is_open` says that the input line already has something.
    pub(super) fn line(&mut self, mut is_open: bool) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        let mut taken = Room::Shared;
        loop {
            self.cursor.skip_spaces();
            if self.cursor.at_line_end() {
                break;
            }
            let start = self.cursor.at;
            if self.cursor.keyword("where") {
                nodes.push(Node::Where(self.condition()?));
            } else {
                let (node, room) = self.declaration()?;
                if taken == Room::OwnLines || (room == Room::OwnLines && is_open) {
                    let message = "a grid or a vertical array fills whole lines; declare it on a line of its own";
                    return Err(self.cursor.error_since(start, message));
                }
                if taken == Room::RestOfLine {
                    let message =
                        "a string with spaces takes the rest of its line; move this to the next";
                    return Err(self.cursor.error_since(start, message));
                }
                nodes.push(node);
                taken = room;
                is_open = true;
            }
            if !self.cursor.at_line_end() && !self.cursor.peek().is_some_and(char::is_whitespace) {
                let message =
                    "unexpected text; a range looks like `1..2*n`, and spaces separate values";
                return Err(self.cursor.error_here(message));
            }
        }
        if is_open && taken != Room::OwnLines {
            nodes.push(Node::EndLine);
        }
        Ok(nodes)
    }

    /// A count, or `i=first..last`. The caller has opened the block that the index lives in.
    pub(super) fn extent(&mut self) -> Parsed<Extent> {
        let start = self.cursor.at;
        let mut ahead = self.cursor;
        let Some(name) = ahead.name().filter(|_| ahead.eat("=")) else {
            return Ok(Extent {
                count: self.count()?,
                index: None,
            });
        };
        self.cursor = ahead;
        let low = self.formula()?;
        self.cursor.expect("..", "an index looks like `i=1..n`")?;
        let high = self.formula()?;
        let steps = Expr::binary(Op::Subtract, high.expr.clone(), low.expr.clone());
        let count = Formula {
            expr: Expr::binary(
                Op::Max,
                Expr::binary(Op::Add, steps, Expr::Constant(1)),
                Expr::Constant(0),
            ),
            text: self.cursor.since(start).to_owned(),
        };
        self.names.mark_sizes(&count.expr);
        let index = self.declare(
            start,
            name,
            (Kind::Index, Bounds { low, high }),
            None,
            false,
        )?;
        Ok(Extent {
            count,
            index: Some(index),
        })
    }

    pub(super) fn count(&mut self) -> Parsed<Formula> {
        let count = self.formula()?;
        self.names.mark_sizes(&count.expr);
        Ok(count)
    }

    fn declaration(&mut self) -> Parsed<(Node, Room)> {
        let start = self.cursor.at;
        if self.cursor.eat("\"") {
            return Ok((Node::Field(self.fixed_word(start)?), Room::Shared));
        }
        let (Some(name), Some(':' | '[')) = (self.cursor.name(), self.cursor.peek()) else {
            return Err(self.not_a_declaration(start));
        };
        self.names.open_block();
        let (rows, mut elements) = self.dimensions()?;
        self.cursor.expect(
            ":",
            "an array looks like `a[n]:1..9`, and a grid like `g[n][m]:[.#]`",
        )?;
        let is_plural = elements.is_some();
        let is_permutation = self.cursor.keyword("permutation");
        let values = match &elements {
            Some(extent) if is_permutation => (
                Kind::Integer,
                Bounds {
                    low: Formula::constant(1),
                    high: extent.count.clone(),
                },
            ),
            None if is_permutation => {
                return Err(self.cursor.error_since(
                    start,
                    "give the permutation a length, like `p[n]:permutation`",
                ));
            }
            Some(columns) if rows.is_some() => {
                let values = self.kind(columns.count.clone())?;
                // A class without a length fills the row: the row is one string.
                if matches!(values.0, Kind::Text(_)) && self.cursor.since(start).ends_with(']') {
                    elements = None;
                }
                values
            }
            _ => self.kind(Formula::constant(1))?,
        };
        let array = elements
            .map(|extent| self.array(extent, is_permutation, &values.1))
            .transpose()?;
        self.names.close_block();

        let has_spaces = matches!(&values.0, Kind::Text(alphabet) if alphabet.contains(b' '));
        let vertical = array.as_ref().is_some_and(|array| array.vertical);
        if has_spaces && array.is_some() && !vertical {
            let message =
                "strings with spaces cannot share a line; add `vertical` for one on each line";
            return Err(self.cursor.error_since(start, message));
        }
        let field = Node::Field(self.declare(start, name, values, array, is_plural)?);
        Ok(match rows {
            Some(extent) => (grid(extent, field, vertical), Room::OwnLines),
            None if vertical => (field, Room::OwnLines),
            None if has_spaces => (field, Room::RestOfLine),
            None => (field, Room::Shared),
        })
    }

    /// The rows, if this is a grid, and the elements of a row or an array.
    fn dimensions(&mut self) -> Parsed<(Option<Extent>, Option<Extent>)> {
        let (mut rows, mut elements) = (None, None);
        while rows.is_none() && self.cursor.eat("[") {
            rows = elements.replace(self.extent()?);
            self.cursor.expect(
                "]",
                "a length looks like `[n]`, or `[i=2..n]` with an index",
            )?;
        }
        Ok((rows, elements))
    }

    fn array(&mut self, extent: Extent, distinct: bool, bounds: &Bounds) -> Parsed<Array> {
        let start = self.cursor.at;
        let mut array = Array {
            extent,
            distinct,
            order: None,
            vertical: false,
        };
        loop {
            let mut ahead = self.cursor;
            ahead.skip_spaces();
            match ARRAY_OPTIONS
                .into_iter()
                .find(|option| ahead.keyword(option))
            {
                Some("distinct") => array.distinct = true,
                Some("sorted") => array.order = array.order.or(Some(Order::Ascending)),
                Some("descending") => array.order = Some(Order::Descending),
                Some(_) => array.vertical = true,
                None => break,
            }
            self.cursor = ahead;
        }
        let used = [bounds.low.expr.names(), bounds.high.expr.names()].concat();
        let uses_index = array
            .extent
            .index
            .is_some_and(|index| used.contains(&index));
        if uses_index && (array.distinct || array.order.is_some()) {
            let message = "a distinct or sorted array has one range for all; take the index out of its bounds";
            return Err(self.cursor.error_since(start, message));
        }
        Ok(array)
    }

    fn fixed_word(&mut self, start: usize) -> Parsed<Slot> {
        let word = self
            .cursor
            .take_while(|next| !next.is_whitespace() && next != '"');
        if word.is_empty() || !self.cursor.eat("\"") {
            return Err(self
                .cursor
                .error_since(start, "put one word between the quotes, like `\"END\"`"));
        }
        self.declare(
            start,
            self.cursor.since(start),
            word_list(vec![word.to_owned()]),
            None,
            false,
        )
    }

    fn declare(
        &mut self,
        start: usize,
        name: &str,
        (kind, bounds): (Kind, Bounds),
        array: Option<Array>,
        is_plural: bool,
    ) -> Parsed<Slot> {
        let declaration = Declaration {
            name: name.to_owned(),
            kind,
            bounds,
            array,
            is_plural,
        };
        self.names
            .declare(declaration)
            .map_err(|message| self.cursor.error_since(start, message))
    }

    fn not_a_declaration(&mut self, start: usize) -> super::FormatError {
        let word = self.cursor.since(start);
        self.cursor.at = start;
        self.cursor.error_here(match word {
            "repeat" | "either" | "sum" | "tree" | "graph" => {
                format!("`{word}` must start a line; move it to the next")
            }
            _ if ARRAY_OPTIONS.contains(&word) => {
                format!("`{word}` must follow an array, like `a[n]:1..9 {word}`")
            }
            "" => "expected a value like `n:1..100`; use no spaces inside one".to_owned(),
            _ => format!(
                "`{word}` is not a keyword here; a value looks like `{word}:1..100`, with no spaces"
            ),
        })
    }
}

/// A `vertical` row ends its own lines.
fn grid(extent: Extent, row: Node, vertical: bool) -> Node {
    let body = if vertical {
        vec![row]
    } else {
        vec![row, Node::EndLine]
    };
    Node::Repeat(Repeat {
        extent,
        distinct: false,
        body,
    })
}
