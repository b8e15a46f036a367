//! Parses `repeat` and `inline`, with their ways to end and to be distinct.

use super::kind::word_list;
use super::{FormatError, Parsed, Parser};
use crate::expr::Expr;
use crate::interval::Interval;
use crate::syntax::{Extent, Formula, Kind, Node, Repeat, Until};
use crate::table::Slot;

impl<'a> Parser<'a> {
    /// Its rounds share a line if it `is_inline`. A count that the input does not spell out comes
    /// before it, and a sentinel after it.
    pub(super) fn repeat(&mut self, start: usize, is_inline: bool) -> Parsed<Vec<Node>> {
        self.cursor.skip_spaces();
        let (first_slot, first_quota) = (self.names.fields.len(), self.quotas.len());
        self.names.open_block();
        let (mut extent, until) = self.rounds(is_inline)?;
        let (distinct, columns) = self.distinctness()?;
        let header = self.cursor;
        let body = if is_inline {
            self.braced_line()?
        } else {
            self.braced()?
        };
        self.names.close_block();
        if distinct && !self.is_one_line(&body) {
            let message = "`distinct` compares single lines; keep one line in this block, or name values as in `distinct(x,y)`";
            return Err(header.error_since(start, message));
        }
        let declared = self.single_values(&body);
        if Interval::of(&extent.count.expr, &self.names.ranges).is_some_and(|count| count.low > 0) {
            self.names.ended.extend(&declared);
        }
        let keys = columns
            .iter()
            .map(|names| self.key(names, &declared))
            .collect::<Result<_, _>>();
        let keys = keys.map_err(|message| header.error_since(start, message))?;
        extent.carried = self.close_carries(first_slot, &declared)?;
        extent.quotas = self
            .open_quotas
            .extract_if(.., |quota| *quota >= first_quota)
            .collect();
        for quota in extent.quotas.iter().map(|&quota| &self.quotas[quota]) {
            if quota
                .count
                .expr
                .names()
                .iter()
                .any(|&used| used >= first_slot)
            {
                let message = "this count may only use names from outside the `repeat`".to_owned();
                return Err(FormatError {
                    span: quota.span.clone(),
                    message,
                });
            }
        }

        let mut nodes = Vec::from_iter(until.as_ref().map(|until| Node::Field(until.rounds)));
        let sentinel = until
            .as_ref()
            .map_or(String::new(), |until| until.sentinel.clone());
        nodes.push(Node::Repeat(Repeat {
            extent,
            distinct,
            keys,
            until,
            body,
        }));
        for word in sentinel.split_whitespace() {
            let values = word_list(vec![word.to_owned()]);
            nodes.push(Node::Field(self.declare(
                start,
                &format!("\"{word}\""),
                values,
                None,
                false,
            )?));
        }
        if !sentinel.is_empty() && !is_inline {
            nodes.push(Node::EndLine);
        }
        Ok(nodes)
    }

    /// An extent, or `low..high until` and what ends the rounds.
    fn rounds(&mut self, is_inline: bool) -> Parsed<(Extent, Option<Until>)> {
        const REMEDY: &str = "rounds without a count look like `repeat 1..100 until end` or `repeat 1..100 until \"0 0\"`";
        let before = self.cursor;
        let written = self
            .cursor
            .clone()
            .take_while(|next| !next.is_whitespace() && next != '{');
        if !written.contains("..") || written.contains('=') {
            let extent = self.extent()?;
            let mut ahead = self.cursor;
            ahead.skip_spaces();
            if ahead.keyword("until") {
                return Err(before.error_here(REMEDY));
            }
            return Ok((extent, None));
        }
        let bounds = self.bounds()?;
        let rounds = self.declare(before.at, "", (Kind::Rounds, bounds), None, false)?;
        let count = Formula {
            expr: Expr::Name(rounds),
            text: written.to_owned(),
        };
        self.names.mark_sizes(&count.expr);
        self.names.fields[rounds].is_mentioned = true;
        self.cursor.skip_spaces();
        self.cursor.expect("until", REMEDY)?;
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let mut words = Vec::new();
        if !self.cursor.keyword("end") {
            words.extend(self.quoted().unwrap_or_default().split_whitespace());
            if words.is_empty() {
                return Err(self.cursor.error_since(start, REMEDY));
            }
        }
        if is_inline && words.len() > 1 {
            return Err(self
                .cursor
                .error_since(start, "within a line, a sentinel is one word"));
        }
        Ok((
            Extent::of(count, None),
            Some(Until {
                rounds,
                sentinel: words.join(" "),
                is_inline,
            }),
        ))
    }

    /// Whether whole lines are distinct, and the lists of names that are.
    fn distinctness(&mut self) -> Parsed<(bool, Vec<Vec<&'a str>>)> {
        let (mut whole_lines, mut columns) = (false, Vec::new());
        loop {
            self.cursor.skip_spaces();
            if self.cursor.eat("distinct(") {
                let names = self.cursor.take_while(|next| !")\n".contains(next));
                self.cursor
                    .expect(")", "distinct values look like `distinct(x,y)`")?;
                columns.push(names.split(',').map(str::trim).collect());
            } else if self.cursor.keyword("distinct") {
                whole_lines = true;
            } else {
                return Ok((whole_lines, columns));
            }
        }
    }

    fn key(&mut self, names: &[&str], declared: &[Slot]) -> Result<Vec<Slot>, String> {
        let mut key = Vec::new();
        for name in names {
            let slot = declared
                .iter()
                .find(|&&slot| !name.is_empty() && self.names.fields[slot].name == *name);
            let &slot = slot.ok_or_else(|| {
                format!("`distinct` needs `{name}` to be one value of this block")
            })?;
            self.names.fields[slot].is_key = true;
            key.push(slot);
        }
        Ok(key)
    }

    fn single_values(&self, body: &[Node]) -> Vec<Slot> {
        let single = |node: &Node| match node {
            Node::Field(slot) if self.names.fields[*slot].array.is_none() => Some(*slot),
            _ => None,
        };
        body.iter().filter_map(single).collect()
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
}
