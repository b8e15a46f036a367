//! Parses one line of values: scalars, arrays, grids, fixed words and conditions.

use super::kind::word_list;
use super::names::Declaration;
use super::{Parsed, Parser};
use crate::expr::{Expr, Op};
use crate::syntax::{Array, Bounds, Condition, Extent, Field, Formula, Kind, Node, Order, Repeat};
use crate::table::Slot;

pub const ARRAY_OPTIONS: [&str; 4] = ["distinct", "sorted", "descending", "vertical"];

/// How much of its line a declaration takes.
#[derive(PartialEq)]
pub enum Room {
    Shared,
    /// A string with spaces in it.
    RestOfLine,
    /// A grid or a vertical array, which ends its own lines.
    OwnLines,
}

impl<'a> Parser<'a> {
    /// Reads up to the end of the line. `is_open` says that the input line already has something.
    pub(super) fn line(&mut self, is_open: bool) -> Parsed<Vec<Node>> {
        let (mut nodes, taken) = self.items(is_open)?;
        let has_values = nodes.iter().any(|node| !matches!(node, Node::Where(_)));
        if (is_open || has_values) && taken != Room::OwnLines {
            nodes.push(Node::EndLine);
        }
        Ok(nodes)
    }

    pub(super) fn items(&mut self, mut is_open: bool) -> Parsed<(Vec<Node>, Room)> {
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
                let (item, room) = self.item()?;
                if taken == Room::OwnLines || (room == Room::OwnLines && is_open) {
                    let message = "a grid or a vertical array fills whole lines; declare it on a line of its own";
                    return Err(self.cursor.error_since(start, message));
                }
                if taken == Room::RestOfLine {
                    let message =
                        "a string with spaces takes the rest of its line; move this to the next";
                    return Err(self.cursor.error_since(start, message));
                }
                nodes.extend(item);
                taken = room;
                is_open = true;
            }
            if !self.cursor.at_line_end() && !self.cursor.peek().is_some_and(char::is_whitespace) {
                let message =
                    "unexpected text; a range looks like `1..2*n`, and spaces separate values";
                return Err(self.cursor.error_here(message));
            }
        }
        Ok((nodes, taken))
    }

    fn item(&mut self) -> Parsed<(Vec<Node>, Room)> {
        let start = self.cursor.at;
        if self.cursor.keyword("token") {
            return Ok((self.token(start)?, Room::Shared));
        }
        if self.cursor.keyword("inline") {
            return Ok((self.repeat(start, true)?, Room::Shared));
        }
        let (node, room) = self.declaration()?;
        let mut nodes = vec![node];
        nodes.extend(self.narrowing_condition()?);
        Ok((nodes, room))
    }

    /// Text between quotes, on this line.
    pub(super) fn quoted(&mut self) -> Option<&'a str> {
        let (text, _) = self
            .cursor
            .rest()
            .lines()
            .next()?
            .strip_prefix('"')?
            .split_once('"')?;
        self.cursor.at += text.len() + 2;
        Some(text)
    }

    /// A count, or `i=first..last`. The caller has opened the block that the index lives in.
    pub(super) fn extent(&mut self) -> Parsed<Extent> {
        let start = self.cursor.at;
        let mut ahead = self.cursor;
        let Some(name) = ahead.name().filter(|_| ahead.eat("=")) else {
            return Ok(Extent::of(self.count()?, None));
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
        Ok(Extent::of(count, Some(index)))
    }

    pub(super) fn count(&mut self) -> Parsed<Formula> {
        let count = self.formula()?;
        self.names.mark_sizes(&count.expr);
        Ok(count)
    }

    fn declaration(&mut self) -> Parsed<(Node, Room)> {
        let start = self.cursor.at;
        if self.cursor.eat("\"") {
            let slot = self.fixed_word(start)?;
            let quotas = self.quotas(slot)?;
            self.open_quotas.extend(quotas);
            return Ok((Node::Field(slot), Room::Shared));
        }
        let (Some(name), Some(':' | '[')) = (self.cursor.name(), self.cursor.peek()) else {
            return Err(self.not_a_declaration(start));
        };
        self.names.open_block();
        let (mut rows, mut elements) = self.dimensions()?;
        let first_slot = self.names.fields.len();
        self.cursor.expect(
            ":",
            "an array looks like `a[n]:1..9`, and a grid like `g[n][m]:[.#]`",
        )?;
        let is_plural = elements.is_some();
        let is_permutation = self.cursor.keyword("permutation");
        let mut values = match &elements {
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
        let mut array = elements
            .map(|extent| self.array(extent, is_permutation, &values.1))
            .transpose()?;
        self.narrow(name, &mut values, array.as_mut())?;
        self.names.close_block();

        let has_spaces = matches!(&values.0, Kind::Text(alphabet) if alphabet.contains(b' '));
        let vertical = array.as_ref().is_some_and(|array| array.vertical);
        if has_spaces && array.is_some() && !vertical {
            let message =
                "strings with spaces cannot share a line; add `vertical` for one on each line";
            return Err(self.cursor.error_since(start, message));
        }
        let slot = self.declare(start, name, values, array, is_plural)?;
        self.names.grids.extend(rows.is_some().then_some(slot));
        self.scope_quotas(slot, rows.as_mut())?;
        self.finish_array(start, first_slot, slot)?;
        let field = Node::Field(slot);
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

    pub(super) fn array(
        &mut self,
        extent: Extent,
        distinct: bool,
        bounds: &Bounds,
    ) -> Parsed<Array> {
        let start = self.cursor.at;
        let mut array = Array {
            extent,
            distinct,
            order: None,
            vertical: false,
            conditions: Vec::new(),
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

    /// Reads the conditions on each element, and settles the uses of `prev` since `first_slot`.
    fn finish_array(&mut self, start: usize, first_slot: Slot, slot: Slot) -> Parsed<()> {
        let Some(mut array) = self.names.fields[slot].array.clone() else {
            return Ok(());
        };
        while let Some(index) = array.extent.index
            && let Some(condition) = self.element_condition(slot, index)?
        {
            array.conditions.push(Node::Where(condition));
        }
        array.extent.carried =
            self.close_carries(array.extent.index.unwrap_or(first_slot), &[slot])?;
        if !array.extent.carried.is_empty() && (array.distinct || array.order.is_some()) {
            return Err(self
                .cursor
                .error_since(start, "a distinct or sorted array cannot use `prev`"));
        }
        self.names.fields[slot].array = Some(array);
        Ok(())
    }

    /// The `where` that comes next, if it uses the array's index. Any other is left to the line.
    fn element_condition(&mut self, slot: Slot, index: Slot) -> Parsed<Option<Condition>> {
        let mut trial = self.clone();
        trial.cursor.skip_spaces();
        let start = trial.cursor.at;
        if !trial.cursor.keyword("where") {
            return Ok(None);
        }
        trial.names.reopen_block_of(index);
        trial.element = Some((slot, index));
        let condition = trial.condition()?;
        let mut words = condition
            .text
            .split(|next: char| !next.is_alphanumeric() && next != '_');
        if !words.any(|word| word == self.names.fields[index].name) {
            return Ok(None);
        }
        let Field {
            name, is_indexed, ..
        } = &trial.names.fields[slot];
        if *is_indexed {
            return Err(trial.cursor.error_since(
                start,
                format!(
                    "of its own array, this may use the element at the index, and `prev({name},0)`"
                ),
            ));
        }
        trial.names.close_block();
        trial.element = None;
        *self = trial;
        Ok(Some(condition))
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

    pub(super) fn declare(
        &mut self,
        start: usize,
        name: &str,
        (kind, bounds): (Kind, Bounds),
        array: Option<Array>,
        is_plural: bool,
    ) -> Parsed<Slot> {
        if self.constants.contains_key(name) {
            return Err(self.cursor.error_since(
                start,
                format!("`{name}` is a constant; choose another name"),
            ));
        }
        let declaration = Declaration {
            otherwise: self
                .narrowing
                .as_ref()
                .and_then(|narrowing| narrowing.range_in_format(name)),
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
            "repeat" | "either" | "blank" | "sum" | "tree" | "graph" => {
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
        keys: Vec::new(),
        until: None,
        body,
    })
}
