//! Reads an input by a structure. A method returns `None` where the input does not have it.
//!
//! A *column* is a place in the structure that holds values. A *tag* is a first word that decides
//! how many values follow it on the line, and a *round* is one pass through a repeat.

use std::collections::HashMap;

use super::facts::Observations;
use super::structure::{Column, LinePart, LineTokens, RepeatEnd, StructureItem, integer};

/// With more different first words than this, those words are data rather than tags.
const MAX_TAGS: usize = 8;

pub struct StructureReader<'a, 't> {
    lines: &'a [LineTokens<'t>],
    /// The position of the next line.
    pub at: usize,
    /// By column: the latest value, if it is an integer and its block has not ended.
    pub numbers: Vec<Option<i64>>,
    /// How many values have followed each tag.
    widths: HashMap<(Column, &'t str), usize>,
    /// Where to note the values that are read, if anywhere.
    observations: Option<&'a mut Observations>,
}

impl<'a, 't> StructureReader<'a, 't> {
    pub fn new(lines: &'a [LineTokens<'t>], observations: Option<&'a mut Observations>) -> Self {
        StructureReader {
            lines,
            at: 0,
            numbers: Vec::new(),
            widths: HashMap::new(),
            observations,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.at >= self.lines.len()
    }

    /// The next line. Past the end it is blank, since blank lines at the end may have been left
    /// out.
    pub fn line(&self) -> &'a [&'t str] {
        self.lines.get(self.at).map_or(&[], Vec::as_slice)
    }

    pub fn block(&mut self, items: &[StructureItem]) -> Option<()> {
        for item in items {
            match item {
                StructureItem::Line(parts) => self.parts(parts)?,
                StructureItem::Tagged(column) => self.tagged(*column)?,
                StructureItem::Repeat(rounds, body) => self.repeat(rounds, body)?,
            }
        }
        Some(())
    }

    fn parts(&mut self, parts: &[LinePart]) -> Option<()> {
        let mut rest = self.line();
        for part in parts {
            let length = match part {
                LinePart::Value(_) => 1,
                LinePart::Array(_, count) => count.value(&self.numbers)?,
                LinePart::List(_, Some(end)) => rest.iter().position(|token| token == end)?,
                LinePart::List(_, None) | LinePart::Text(_) => rest.len(),
            };
            let tokens;
            (tokens, rest) = rest.split_at_checked(length)?;
            if !matches!(part, LinePart::Text(_)) && tokens.contains(&"") {
                return None;
            }
            if let Some(observations) = &mut self.observations {
                observations.note_part(part, tokens, &self.numbers);
            }
            match part {
                LinePart::Value(column) => {
                    self.numbers
                        .resize(self.numbers.len().max(column + 1), None);
                    self.numbers[*column] = integer(tokens[0]);
                }
                LinePart::List(_, Some(_)) => rest = &rest[1..],
                _ => {}
            }
        }
        self.at += 1;
        rest.is_empty().then_some(())
    }

    fn tagged(&mut self, column: Column) -> Option<()> {
        let (tag, values) = self.line().split_first()?;
        let width = *self.widths.entry((column, tag)).or_insert(values.len());
        if self.line().contains(&"") || width != values.len() || self.widths.len() > MAX_TAGS {
            return None;
        }
        if let Some(observations) = &mut self.observations {
            observations.note_tagged(column, tag, values, &self.numbers)?;
        }
        self.at += 1;
        Some(())
    }

    fn repeat(&mut self, rounds: &RepeatEnd, body: &[StructureItem]) -> Option<()> {
        let (first_line, outer_columns) = (self.at, self.numbers.len());
        let mut done = 0;
        while !self.is_over(rounds, done)? {
            // Only one blank line can be missing at the end, so this bounds the rounds.
            let start = self.at;
            if start > self.lines.len() {
                return None;
            }
            self.block(body)?;
            if self.at == start {
                return None;
            }
            self.numbers.truncate(outer_columns);
            done += 1;
        }
        if let Some(observations) = &mut self.observations {
            if let [StructureItem::Line(parts)] = body {
                let rows = self.lines.get(first_line..self.at).unwrap_or_default();
                observations.note_rows(parts, rows, &self.numbers);
            }
            if let RepeatEnd::Until(column, _) = rounds {
                observations.note_rounds(*column, done);
            }
        }
        if let RepeatEnd::Until(_, Some(_sentinel)) = rounds {
            self.at += 1;
        }
        Some(())
    }

    /// Whether a repeat ends here, after `done` rounds.
    pub fn is_over(&self, rounds: &RepeatEnd, done: usize) -> Option<bool> {
        match rounds {
            RepeatEnd::Counted(count) => Some(done >= count.value(&self.numbers)?),
            RepeatEnd::Until(_, None) => Some(self.line().is_empty()),
            RepeatEnd::Until(_, Some(_)) if self.has_ended() => None,
            RepeatEnd::Until(_, Some(sentinel)) => {
                Some(self.line().iter().copied().eq(sentinel.split(' ')))
            }
        }
    }
}
