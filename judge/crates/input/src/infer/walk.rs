//! Reads an input by a layout.

use std::collections::HashMap;

use super::facts::Survey;
use super::layout::{Column, Item, Line, Part, Rounds, integer};

/// More first words than this are data, not kinds of line.
const MAX_TAGS: usize = 8;

pub struct Walk<'a, 't> {
    lines: &'a [Line<'t>],
    pub at: usize,
    /// By column: the latest integer, while its block lasts.
    pub numbers: Vec<Option<i64>>,
    widths: HashMap<(Column, &'t str), usize>,
    survey: Option<&'a mut Survey>,
}

impl<'a, 't> Walk<'a, 't> {
    pub fn new(lines: &'a [Line<'t>], survey: Option<&'a mut Survey>) -> Self {
        Walk {
            lines,
            at: 0,
            numbers: Vec::new(),
            widths: HashMap::new(),
            survey,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.at >= self.lines.len()
    }

    /// Blank lines at the end may have been left out.
    pub fn line(&self) -> &'a [&'t str] {
        self.lines.get(self.at).map_or(&[], Vec::as_slice)
    }

    pub fn block(&mut self, items: &[Item]) -> Option<()> {
        for item in items {
            match item {
                Item::Line(parts) => self.parts(parts)?,
                Item::Tagged(column) => self.tagged(*column)?,
                Item::Repeat(rounds, body) => self.repeat(rounds, body)?,
            }
        }
        Some(())
    }

    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        let mut rest = self.line();
        for part in parts {
            let length = match part {
                Part::Value(_) => 1,
                Part::Array(_, count) => count.value(&self.numbers)?,
                Part::List(_, Some(end)) => rest.iter().position(|token| token == end)?,
                Part::List(_, None) | Part::Text(_) => rest.len(),
            };
            let tokens;
            (tokens, rest) = rest.split_at_checked(length)?;
            if !matches!(part, Part::Text(_)) && tokens.contains(&"") {
                return None;
            }
            if let Some(survey) = &mut self.survey {
                survey.note_part(part, tokens, &self.numbers);
            }
            match part {
                Part::Value(column) => {
                    self.numbers
                        .resize(self.numbers.len().max(column + 1), None);
                    self.numbers[*column] = integer(tokens[0]);
                }
                Part::List(_, Some(_)) => rest = &rest[1..],
                _ => {}
            }
        }
        self.at += 1;
        rest.is_empty().then_some(())
    }

    fn tagged(&mut self, column: Column) -> Option<()> {
        let (tag, values) = self
            .line()
            .split_first()
            .filter(|_| !self.line().contains(&""))?;
        if *self.widths.entry((column, tag)).or_insert(values.len()) != values.len()
            || self.widths.len() > MAX_TAGS
        {
            return None;
        }
        if let Some(survey) = &mut self.survey {
            survey.note_tagged(column, tag, values, &self.numbers)?;
        }
        self.at += 1;
        Some(())
    }

    fn repeat(&mut self, rounds: &Rounds, body: &[Item]) -> Option<()> {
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
        if let Some(survey) = &mut self.survey {
            if let [Item::Line(parts)] = body {
                survey.note_rows(
                    parts,
                    self.lines.get(first_line..self.at).unwrap_or_default(),
                    &self.numbers,
                );
            }
            if let Rounds::Until(column, _) = rounds {
                survey.note_rounds(*column, done);
            }
        }
        self.at += usize::from(matches!(rounds, Rounds::Until(_, Some(_))));
        Some(())
    }

    pub fn is_over(&self, rounds: &Rounds, done: usize) -> Option<bool> {
        match rounds {
            Rounds::Counted(count) => Some(done >= count.value(&self.numbers)?),
            Rounds::Until(_, None) => Some(self.line().is_empty()),
            Rounds::Until(_, Some(_)) if self.has_ended() => None,
            Rounds::Until(_, Some(sentinel)) => {
                Some(self.line().iter().copied().eq(sentinel.split(' ')))
            }
        }
    }
}
