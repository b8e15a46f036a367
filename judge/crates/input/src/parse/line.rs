//! Parses one line: its declarations and conditions, and the `token` and `inline` blocks within it.

use super::declaration::LineUse;
use super::repeat::RepeatStyle;
use super::{FormatParser, ParseResult};
use crate::syntax::{FieldKind, Node};

/// What the input's line holds before the items that are about to be read.
#[derive(Clone, Copy, PartialEq)]
pub enum LineStart {
    Empty,
    /// Such as the two vertices of an edge.
    AfterValue,
}

impl FormatParser<'_> {
    /// Reads up to the end of the line. A line of conditions alone stands for no line of input.
    pub(super) fn line(&mut self, line_start: LineStart) -> ParseResult<Vec<Node>> {
        let (mut nodes, taken) = self.items(line_start)?;
        let reads_line = line_start == LineStart::AfterValue || has_values(&nodes);
        if reads_line && taken != LineUse::OwnLines {
            nodes.push(Node::EndLine);
        }
        Ok(nodes)
    }

    /// Reads up to the end of the line or a `}`. Also returns how the last item uses the line.
    fn items(&mut self, line_start: LineStart) -> ParseResult<(Vec<Node>, LineUse)> {
        let mut nodes = Vec::new();
        let mut taken = LineUse::Shared;
        loop {
            self.cursor.skip_spaces();
            if self.cursor.at_line_end() {
                return Ok((nodes, taken));
            }
            let start = self.cursor.at;
            if self.cursor.keyword("where") {
                nodes.push(Node::Where(self.condition()?));
            } else {
                let (item, needed) = self.item()?;
                let is_first = line_start == LineStart::Empty && !has_values(&nodes);
                if taken == LineUse::OwnLines || (needed == LineUse::OwnLines && !is_first) {
                    let message = "a grid or a vertical array fills whole lines; \
                                   declare it on a line of its own";
                    return self.fail(start, message);
                }
                if taken == LineUse::RestOfLine {
                    let message =
                        "a string with spaces takes the rest of its line; move this to the next";
                    return self.fail(start, message);
                }
                nodes.extend(item);
                taken = needed;
            }
            if !self.cursor.at_line_end() && !self.cursor.peek().is_some_and(char::is_whitespace) {
                let message =
                    "unexpected text; a range looks like `1..2*n`, and spaces separate values";
                return self.fail_here(message);
            }
        }
    }

    fn item(&mut self) -> ParseResult<(Vec<Node>, LineUse)> {
        let start = self.cursor.at;
        if self.cursor.keyword("token") {
            return Ok((self.token(start)?, LineUse::Shared));
        }
        if self.cursor.keyword("inline") {
            return Ok((self.repeat(start, RepeatStyle::Inline)?, LineUse::Shared));
        }
        self.declaration()
    }

    /// Reads the `{ ... }` of a `token` or an `inline`.
    pub(super) fn braced_line(&mut self) -> ParseResult<Vec<Node>> {
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        self.cursor
            .expect("{", "its values go between braces, on this line")?;
        self.line_depth += 1;
        self.check_depth(start, self.line_depth)?;
        let (nodes, taken) = self.items(LineStart::AfterValue)?;
        self.line_depth -= 1;
        self.cursor
            .expect("}", "a block within a line ends on that line")?;
        if taken != LineUse::Shared || !has_values(&nodes) {
            let message = "this block needs a value, and cannot hold a string with spaces";
            return self.fail(start, message);
        }
        Ok(nodes)
    }

    /// Reads values that have nothing between them in the input, as in `12:30` or `e4`.
    fn token(&mut self, start: usize) -> ParseResult<Vec<Node>> {
        let nodes = self.braced_line()?;
        let mut parts = Vec::new();
        for node in &nodes {
            match node {
                Node::Field(slot) if self.names.fields[*slot].array.is_none() => parts.push(*slot),
                Node::Where(_) => {}
                _ => return self.fail(start, "the parts of a token are single values"),
            }
        }
        for pair in parts.windows(2) {
            let [part, next] = [pair[0], pair[1]].map(|slot| &self.names.fields[slot]);
            if matches!(part.kind, FieldKind::Integer | FieldKind::Decimal(_))
                && next.kind.is_number()
            {
                let message = format!(
                    "nothing tells where `{0}` ends; give it a width, like `{0}:digits(0..99,2)`",
                    part.name
                );
                return self.fail(start, message);
            }
            self.names.fields[pair[0]].joins_next = true;
        }
        Ok(nodes)
    }
}

fn has_values(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| !matches!(node, Node::Where(_)))
}
