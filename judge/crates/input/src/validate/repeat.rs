//! Validates repeats, and the parts of a loop that arrays have too: `prev` and quotas.
//!
//! A *round* is one pass through the body. `prev(x,0)` is the value of `x` one round earlier. A
//! *quota* is a rule such as `exactly 1 "S"`. A *sentinel* is the text that ends a repeat without a
//! count, such as the `0 0` of `until "0 0"`.

use std::io::BufRead;

use super::polygon::PolygonCheck;
use super::{FormatValidator, InvalidInput, formula_text, token};
use crate::expr::FieldSlot;
use crate::support::StringSet;
use crate::syntax::{LoopHeader, Node, Repeat, Until};

impl<R: BufRead> FormatValidator<'_, R> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Result<(), InvalidInput> {
        let mut lines = StringSet::default();
        let mut keys = Vec::from_iter(repeat.keys.iter().map(|_| StringSet::default()));
        let mut polygon = repeat.polygon.map(PolygonCheck::new);
        let first_line = self.lines.next_number();
        let positions = match &repeat.until {
            // Only the sentinel ends this loop.
            Some(_) => 1..i128::MAX,
            None => self.positions(&repeat.header)?,
        };
        self.begin_rounds(&repeat.header)?;
        self.note_round_start(repeat);
        for position in positions {
            if let Some(until) = &repeat.until
                && self.end_at_sentinel(until, position - 1)?
            {
                break;
            }
            self.set_index(&repeat.header, position);
            let progress = self.lines.progress();
            let kept_lines = self.lines.keeps_lines;
            self.lines.keeps_lines |= repeat.distinct;
            self.block(&repeat.body)?;
            self.lines.keeps_lines = kept_lines;
            self.limit_empty_rounds(progress)?;
            if repeat.distinct {
                self.check_new_line(&mut lines, first_line)?;
            }
            for (slots, seen) in repeat.keys.iter().zip(&mut keys) {
                self.check_new_key(slots, seen)?;
            }
            if let Some(polygon) = &mut polygon {
                polygon.add(&self.values, self.lines.number)?;
            }
            repeat.header.carry(&mut self.values);
            self.note_round_start(repeat);
        }
        if let Some(polygon) = polygon {
            polygon.finish(self.lines.number)?;
        }
        self.check_quotas(&repeat.header.quotas)
    }

    /// Adds the line just read to `seen`, which holds the lines from `first_line` on.
    fn check_new_line(&self, seen: &mut StringSet, first_line: usize) -> Result<(), InvalidInput> {
        let Err(round) = seen.add(self.lines.line()) else {
            return Ok(());
        };
        let (line, earlier) = (token::quote(self.lines.line()), first_line + round);
        self.fail(format!(
            "{line} repeats line {earlier}, but the lines are distinct"
        ))
    }

    /// Adds the latest values of one `distinct(x,y)` to `seen`.
    fn check_new_key(&self, slots: &[FieldSlot], seen: &mut StringSet) -> Result<(), InvalidInput> {
        // A string may hold spaces, but never a newline.
        let Err(round) = seen.add(&self.key_values.key(slots, b'\n')) else {
            return Ok(());
        };
        let name = |&slot: &FieldSlot| self.format.fields[slot].name.as_str();
        let names = Vec::from_iter(slots.iter().map(name)).join(",");
        let (key, round) = (token::quote(&self.key_values.key(slots, b' ')), round + 1);
        self.fail(format!(
            "`{names}` is {key} as in round {round}, but must be distinct"
        ))
    }

    /// Notes the line on which the next round of a top-level repeat would start.
    fn note_round_start(&mut self, repeat: &Repeat) {
        let is_this = |node: &Node| matches!(node, Node::Repeat(it) if std::ptr::eq(it, repeat));
        if let Some(parsed) = &mut self.parsed
            && self.format.nodes.iter().any(is_this)
        {
            parsed.round_lines.push(self.lines.next_number());
        }
    }

    /// Returns whether the sentinel comes next, and if so records the number of `rounds` as the
    /// repeat's count. Fails if the rounds are too few to end, or too many to go on.
    fn end_at_sentinel(&mut self, until: &Until, rounds: i128) -> Result<bool, InvalidInput> {
        let field = &self.format.fields[until.rounds];
        let low = self.evaluate(&field.bounds.low)?;
        let high = self.evaluate(&field.bounds.high)?;
        let end = || match until.sentinel.as_str() {
            "" => "the end".to_owned(),
            sentinel => token::quote(sentinel.as_bytes()),
        };
        if !self.lines.is_at_sentinel(until)? {
            if self.lines.is_past_end() {
                return Err(self.lines.missing(&end()));
            }
            if rounds >= high {
                let (end, most) = (end(), formula_text(&field.bounds.high, high));
                return self.fail(format!("expected {end}: there may be only {most} rounds"));
            }
            return Ok(false);
        }
        if rounds < low || rounds > high {
            let (end, least) = (end(), formula_text(&field.bounds.low, low));
            return self.fail(format!(
                "{end} comes after {rounds} of at least {least} rounds"
            ));
        }
        self.coverage.note_value(field, rounds, low, high);
        if let Some(parsed) = &mut self.parsed {
            parsed.values[field.slot].push(rounds);
        }
        Ok(true)
    }

    pub(super) fn begin_rounds(&mut self, header: &LoopHeader) -> Result<(), InvalidInput> {
        match header.begin(&mut self.values) {
            Some(()) => Ok(()),
            None => self.fail("what `prev` gives in the first round has no value".to_owned()),
        }
    }

    /// Checks these quotas at the end of their scope, and resets their counts.
    pub(super) fn check_quotas(&mut self, quotas: &[usize]) -> Result<(), InvalidInput> {
        for &number in quotas {
            let quota = &self.format.quotas[number];
            let found = std::mem::take(&mut self.occurrences[number]);
            if !quota.allowed(self.evaluate(&quota.count)?).holds(found) {
                let name = self.format.fields[quota.slot].name.trim_matches('"');
                let rule = &quota.text;
                return self.fail(format!(
                    "`{rule}` does not hold for `{name}`: the count is {found}"
                ));
            }
        }
        Ok(())
    }
}
