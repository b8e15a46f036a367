//! Parses `repeat` and `inline`: their counts or `until` endings, and their `distinct` rules.
//!
//! `repeat 1..9 until "0" { ... }` becomes more than one node: a hidden field for the number of
//! rounds, the repeat, and then the sentinel as fixed words. Walkers that write inputs can thus
//! treat it as a counted repeat.
//!
//! A *round* is one pass through the body, and the *sentinel* is the text after `until`. A field's
//! *slot* is its position in the order of declaration, so the fields inside a repeat are those from
//! its first slot on.

use super::names::Declaration;
use super::{FormatParser, ParseResult};
use crate::expr::{Expr, FieldSlot, Interval, Op};
use crate::syntax::{FieldBounds, FieldKind, Formula, LoopHeader, Node, Repeat, Until};

#[derive(Clone, Copy, PartialEq)]
pub enum RepeatStyle {
    /// `repeat`, whose rounds have lines of their own.
    Lines,
    /// `inline`, whose rounds share a line.
    Inline,
}

/// The `distinct` rules of a repeat.
#[derive(Default)]
struct DistinctRules<'a> {
    whole_lines: bool,
    /// The names in each `distinct(x,y)`.
    keys: Vec<Vec<&'a str>>,
}

impl<'a> FormatParser<'a> {
    /// Reads what follows the keyword, which is at `start`.
    pub(super) fn repeat(&mut self, start: usize, style: RepeatStyle) -> ParseResult<Vec<Node>> {
        self.cursor.skip_spaces();
        let first_quota = self.quotas.len();
        self.names.open_block();
        let (mut header, until) = self.rounds(style)?;
        // The count is needed before the first round, so a `prev` in it belongs to an outer loop.
        let first_slot = header.index.unwrap_or(self.names.fields.len());
        let distinct = self.distinct_rules()?;
        let before_body = self.cursor;
        let body = match style {
            RepeatStyle::Lines => self.braced()?,
            RepeatStyle::Inline => self.braced_line()?,
        };
        self.names.close_block();
        if distinct.whole_lines && !self.is_one_line(&body) {
            let message = "`distinct` compares single lines; keep one line in this block, \
                           or name values as in `distinct(x,y)`";
            return Err(before_body.error_since(start, message));
        }
        let declared = self.single_values(&body);
        if Interval::of(&header.count.expr, &self.names.ranges).is_some_and(|count| count.low > 0) {
            self.names.ended.extend(&declared);
        }
        let mut keys = Vec::new();
        for names in &distinct.keys {
            let key = self.key(names, &declared);
            keys.push(key.map_err(|message| before_body.error_since(start, message))?);
        }
        header.carried = self.close_carries(first_slot, &declared)?;
        header.quotas = self.close_quotas(first_quota, first_slot)?;

        let mut repeat = Repeat {
            header,
            distinct: distinct.whole_lines,
            keys,
            until: until.clone(),
            polygon: None,
            body,
        };
        self.narrow_polygon(start, &mut repeat)?;
        let repeat = Node::Repeat(repeat);
        let Some(until) = until else {
            return Ok(vec![repeat]);
        };
        let mut nodes = vec![Node::Field(until.rounds), repeat];
        nodes.extend(self.sentinel(start, &until)?);
        Ok(nodes)
    }

    /// Declares the sentinel's words, and returns the nodes that read them.
    fn sentinel(&mut self, start: usize, until: &Until) -> ParseResult<Vec<Node>> {
        let mut nodes = Vec::new();
        for word in until.sentinel.split_whitespace() {
            let slot = self.declare(start, Declaration::fixed_word(word))?;
            nodes.push(Node::Field(slot));
        }
        if !until.sentinel.is_empty() && !until.is_inline {
            nodes.push(Node::EndLine);
        }
        Ok(nodes)
    }

    /// Reads a count, or `i=first..last`. The caller has opened the block that holds the index.
    pub(super) fn header(&mut self) -> ParseResult<LoopHeader> {
        let start = self.cursor.at;
        let Some(name) = self.cursor.name_before("=") else {
            return Ok(LoopHeader::of(self.count()?, None));
        };
        let low = self.formula()?;
        self.cursor.expect("..", "an index looks like `i=1..n`")?;
        let high = self.formula()?;
        let steps = Expr::binary(Op::Subtract, high.expr.clone(), low.expr.clone());
        let rounds = Expr::binary(Op::Add, steps, Expr::Constant(1));
        let count = Formula {
            expr: Expr::binary(Op::Max, rounds, Expr::Constant(0)),
            text: self.cursor.since(start).to_owned(),
        };
        self.names.mark_sizes(&count.expr);
        let index = Declaration::single(name, FieldKind::Index, FieldBounds { low, high });
        Ok(LoopHeader::of(count, Some(self.declare(start, index)?)))
    }

    /// Reads a count, an index, or `low..high until` and what ends the rounds.
    fn rounds(&mut self, style: RepeatStyle) -> ParseResult<(LoopHeader, Option<Until>)> {
        const REMEDY: &str = "rounds without a count look like `repeat 1..100 until end` \
                              or `repeat 1..100 until \"0 0\"`";
        let before = self.cursor;
        let mut ahead = self.cursor;
        let written = ahead.take_while(|next| !next.is_whitespace() && next != '{');
        // `1..9` bounds the rounds of an `until`, while `n` and `i=1..n` are counts.
        if !written.contains("..") || written.contains('=') {
            let header = self.header()?;
            if self.cursor.keyword_after_spaces("until") {
                return Err(before.error_here(REMEDY));
            }
            return Ok((header, None));
        }
        let hidden = Declaration::single("", FieldKind::Rounds, self.bounds()?);
        let rounds = self.declare(before.at, hidden)?;
        let count = Formula {
            expr: Expr::Name(rounds),
            text: written.to_owned(),
        };
        self.names.mark_sizes(&count.expr);
        self.names.fields[rounds].is_referenced = true;
        self.cursor.skip_spaces();
        self.cursor.expect("until", REMEDY)?;
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let mut words = Vec::new();
        if !self.cursor.keyword("end") {
            words.extend(self.cursor.quoted().unwrap_or_default().split_whitespace());
            if words.is_empty() {
                return self.fail(start, REMEDY);
            }
        }
        let is_inline = style == RepeatStyle::Inline;
        if is_inline && words.len() > 1 {
            return self.fail(start, "within a line, a sentinel is one word");
        }
        let until = Until {
            rounds,
            sentinel: words.join(" "),
            is_inline,
        };
        Ok((LoopHeader::of(count, None), Some(until)))
    }

    fn distinct_rules(&mut self) -> ParseResult<DistinctRules<'a>> {
        let mut rules = DistinctRules::default();
        loop {
            self.cursor.skip_spaces();
            if self.cursor.eat("distinct(") {
                let names = self.cursor.take_while(|next| !")\n".contains(next));
                self.cursor
                    .expect(")", "distinct values look like `distinct(x,y)`")?;
                rules.keys.push(names.split(',').map(str::trim).collect());
            } else if self.cursor.keyword("distinct") {
                rules.whole_lines = true;
            } else {
                return Ok(rules);
            }
        }
    }

    /// Resolves the names of one `distinct(x,y)` among the `declared` fields.
    fn key(&mut self, names: &[&str], declared: &[FieldSlot]) -> Result<Vec<FieldSlot>, String> {
        let mut key = Vec::new();
        for name in names {
            let is_named =
                |slot: &&FieldSlot| !name.is_empty() && self.names.fields[**slot].name == *name;
            let Some(&slot) = declared.iter().find(is_named) else {
                return Err(format!(
                    "`distinct` needs `{name}` to be one value of this block"
                ));
            };
            self.names.fields[slot].is_key = true;
            key.push(slot);
        }
        Ok(key)
    }

    /// The fields that have exactly one value in each round of `body`.
    fn single_values(&self, body: &[Node]) -> Vec<FieldSlot> {
        let single = |node: &Node| match node {
            Node::Field(slot) if self.names.fields[*slot].array.is_none() => Some(*slot),
            _ => None,
        };
        body.iter().filter_map(single).collect()
    }

    fn is_one_line(&self, body: &[Node]) -> bool {
        let stays_on_line = |node: &Node| match node {
            Node::Where(_) => true,
            Node::Field(slot) => {
                let array = self.names.fields[*slot].array.as_ref();
                array.is_none_or(|array| !array.vertical)
            }
            Node::EndLine | Node::Repeat(_) | Node::Either(_) | Node::Graph(_) => false,
        };
        let others: Vec<_> = body.iter().filter(|node| !stays_on_line(node)).collect();
        matches!(others[..], [Node::EndLine])
    }
}
