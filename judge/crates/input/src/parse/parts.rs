//! Parses blocks within a line: the parts of a `token`, and the body of an `inline`.

use super::line::Room;
use super::{MAX_DEPTH, Parsed, Parser};
use crate::syntax::{Kind, Node};

impl Parser<'_> {
    pub(super) fn braced_line(&mut self) -> Parsed<Vec<Node>> {
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        self.cursor
            .expect("{", "its values go between braces, on this line")?;
        self.line_depth += 1;
        if self.line_depth > MAX_DEPTH {
            return Err(self.cursor.error_since(
                start,
                format!("blocks may nest {MAX_DEPTH} deep; flatten these"),
            ));
        }
        let (nodes, room) = self.items(true)?;
        self.line_depth -= 1;
        self.cursor
            .expect("}", "a block within a line ends on that line")?;
        if room != Room::Shared || nodes.iter().all(|node| matches!(node, Node::Where(_))) {
            return Err(self.cursor.error_since(
                start,
                "this block needs a value, and cannot hold a string with spaces",
            ));
        }
        Ok(nodes)
    }

    /// Values with nothing between them, as in `12:30` or `e4`.
    pub(super) fn token(&mut self, start: usize) -> Parsed<Vec<Node>> {
        let nodes = self.braced_line()?;
        let mut parts = Vec::new();
        for node in &nodes {
            match node {
                Node::Field(slot) if self.names.fields[*slot].array.is_none() => parts.push(*slot),
                Node::Where(_) => {}
                _ => {
                    return Err(self
                        .cursor
                        .error_since(start, "the parts of a token are single values"));
                }
            }
        }
        for pair in parts.windows(2) {
            let [part, next] = [pair[0], pair[1]].map(|slot| &self.names.fields[slot]);
            let starts_with_digit = next.kind.is_integer() || matches!(next.kind, Kind::Decimal(_));
            if matches!(part.kind, Kind::Integer | Kind::Decimal(_)) && starts_with_digit {
                let message = format!(
                    "nothing tells where `{0}` ends; give it a width, like `{0}:digits(0..99,2)`",
                    part.name
                );
                return Err(self.cursor.error_since(start, message));
            }
            self.names.fields[pair[0]].is_glued = true;
        }
        Ok(nodes)
    }
}
