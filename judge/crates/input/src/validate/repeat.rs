//! Validates what goes round: repeats, and what arrays share with them.

use std::io::BufRead;

use super::{Invalid, Validator, spelled, token};
use crate::seen::Seen;
use crate::syntax::{Extent, Node, Repeat, Until};

impl<R: BufRead> Validator<'_, R> {
    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Result<(), Invalid> {
        let mut lines = Seen::default();
        let mut keys = Vec::from_iter(repeat.keys.iter().map(|_| Seen::default()));
        let first_line = self.lines.next_number();
        let positions = match &repeat.until {
            Some(_) => 1..i128::MAX,
            None => self.positions(&repeat.extent)?,
        };
        self.begin_rounds(&repeat.extent)?;
        let is_outermost = self
            .format
            .nodes
            .iter()
            .any(|node| matches!(node, Node::Repeat(outer) if std::ptr::eq(outer, repeat)));
        let note_line = |this: &mut Self| {
            if let (true, Some(record)) = (is_outermost, &mut this.record) {
                record.round_lines.push(this.lines.next_number());
            }
        };
        note_line(self);
        for position in positions {
            if let Some(until) = &repeat.until
                && self.has_ended(until, position - 1)?
            {
                break;
            }
            self.set_index(&repeat.extent, position);
            let progress = self.lines.progress();
            let kept_lines = self.lines.keeps_lines;
            self.lines.keeps_lines |= repeat.distinct;
            self.block(&repeat.body)?;
            self.lines.keeps_lines = kept_lines;
            self.note_round(progress)?;
            if repeat.distinct
                && let Err(round) = lines.add(self.lines.line())
            {
                let (line, earlier) = (token::quote(self.lines.line()), first_line + round);
                return Err(self.lines.invalid(format!(
                    "{line} repeats line {earlier}, but the lines are distinct"
                )));
            }
            for (columns, seen) in repeat.keys.iter().zip(&mut keys) {
                let key = self.spellings.key(columns);
                if let Err(round) = seen.add(&key) {
                    let names = Vec::from_iter(
                        columns
                            .iter()
                            .map(|&slot| self.format.fields[slot].name.as_str()),
                    )
                    .join(",");
                    let (key, round) = (token::quote(&key), round + 1);
                    return Err(self.lines.invalid(format!(
                        "`{names}` is {key} as in round {round}, but must be distinct"
                    )));
                }
            }
            repeat.extent.carry(&mut self.values);
            note_line(self);
        }
        self.check_quotas(&repeat.extent.quotas)
    }

    /// Whether the sentinel is next, after this many rounds.
    fn has_ended(&mut self, until: &Until, rounds: i128) -> Result<bool, Invalid> {
        let field = &self.format.fields[until.rounds];
        let (low, high) = (
            self.evaluate(&field.bounds.low)?,
            self.evaluate(&field.bounds.high)?,
        );
        let end = match until.sentinel.as_str() {
            "" => "the end".to_owned(),
            sentinel => token::quote(sentinel.as_bytes()),
        };
        if !self
            .lines
            .is_next(until.sentinel.as_bytes(), until.is_inline)?
        {
            if self.lines.number > self.lines.lines_read {
                return Err(self.lines.missing(&end));
            }
            if rounds >= high {
                let most = spelled(&field.bounds.high, high);
                return Err(self
                    .lines
                    .invalid(format!("expected {end}: there may be only {most} rounds")));
            }
            return Ok(false);
        }
        if rounds < low || rounds > high {
            let least = spelled(&field.bounds.low, low);
            return Err(self.lines.invalid(format!(
                "{end} comes after {rounds} of at least {least} rounds"
            )));
        }
        self.coverage.note_value(field, rounds, low, high);
        if let Some(record) = &mut self.record {
            record.values[field.slot].push(rounds);
        }
        Ok(true)
    }

    pub(super) fn begin_rounds(&mut self, extent: &Extent) -> Result<(), Invalid> {
        let no_value = || "what `prev` gives in the first round has no value".to_owned();
        extent
            .begin(&mut self.values)
            .ok_or_else(|| self.lines.invalid(no_value()))
    }

    /// Ends their scope.
    pub(super) fn check_quotas(&mut self, quotas: &[usize]) -> Result<(), Invalid> {
        for &number in quotas {
            let quota = &self.format.quotas[number];
            let found = std::mem::take(&mut self.occurrences[number]);
            if !quota.allowed(self.evaluate(&quota.count)?).holds(found) {
                let name = self.format.fields[quota.slot].name.trim_matches('"');
                return Err(self.lines.invalid(format!(
                    "`{}` does not hold for `{name}`: the count is {found}",
                    quota.text
                )));
            }
        }
        Ok(())
    }
}
