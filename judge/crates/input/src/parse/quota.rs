//! Parses quotas: the `exactly`, `at-least` and `at-most` rules on how often a value occurs.
//!
//! A quota counts over the nearest thing that holds many of its field's values:
//!
//! ```text
//! g[n][m]:[.S] exactly 1 "S"        the whole grid
//! s:[ab]{1..9} at-most 2 "a"        each string
//! repeat q { x:0..9 at-least 1 0 }  all rounds of the repeat
//! ```
//!
//! In the last case the quota stays *open* until the parser reaches the end of the repeat.

use super::{FormatError, FormatParser, ParseResult};
use crate::expr::{Expr, FieldSlot, Interval};
use crate::syntax::{FieldKind, LoopHeader, Quota, QuotaRule};

const QUOTA_RULES: [(&str, QuotaRule); 3] = [
    ("exactly", QuotaRule::Exactly),
    ("at-least", QuotaRule::AtLeast),
    ("at-most", QuotaRule::AtMost),
];

impl FormatParser<'_> {
    /// Reads the quotas after the declaration of `slot`, and returns their positions in the list.
    fn quotas(&mut self, slot: FieldSlot) -> ParseResult<Vec<usize>> {
        loop {
            let mut ahead = self.cursor;
            ahead.skip_spaces();
            let start = ahead.at;
            let mut rules = QUOTA_RULES.into_iter();
            let Some((_, rule)) = rules.find(|(word, _)| ahead.keyword(word)) else {
                return Ok(self.names.fields[slot].quotas.clone());
            };
            self.cursor = ahead;
            self.cursor.skip_spaces();
            let count = self.formula()?;
            let Some(counted) = self.counted(slot)? else {
                // What cannot occur never occurs too often.
                if matches!(rule, QuotaRule::AtMost) {
                    continue;
                }
                let text = self.cursor.since(start);
                return self.fail(start, format!("this leaves nothing for `{text}` to count"));
            };
            if self.names.fields[slot].is_distinct() {
                return self.fail(start, "a distinct array cannot also count its values");
            }
            if self.names.fields[slot].has_unequal_neighbours() {
                let message = "what has unequal neighbours cannot also count its values";
                return self.fail(start, message);
            }
            if count.expr.uses_slots_from(slot) {
                return self.fail(start, "this count may only use earlier names");
            }
            self.names.fields[slot].quotas.push(self.quotas.len());
            let text = self.cursor.since(start).to_owned();
            self.quotas.push(Quota {
                slot,
                counted,
                rule,
                count,
                text,
                span: start..self.cursor.at,
                is_per_string: false,
            });
        }
    }

    /// Reads the quotas of `slot`, and gives them their scope. `rows` is set if the field is a
    /// grid.
    pub(super) fn scope_quotas(
        &mut self,
        slot: FieldSlot,
        rows: Option<&mut LoopHeader>,
    ) -> ParseResult<()> {
        let quotas = self.quotas(slot)?;
        let field = &mut self.names.fields[slot];
        match rows.or(field.array.as_mut().map(|array| &mut array.header)) {
            Some(header) => header.quotas = quotas,
            None if field.kind.is_text() => {
                for quota in quotas {
                    self.quotas[quota].is_per_string = true;
                }
            }
            None => self.open_quotas.extend(quotas),
        }
        Ok(())
    }

    /// Takes the open quotas of a repeat that has just ended, which is their scope. Its quotas
    /// start at `first_quota`, and its fields at `first_slot`.
    pub(super) fn close_quotas(
        &mut self,
        first_quota: usize,
        first_slot: FieldSlot,
    ) -> ParseResult<Vec<usize>> {
        let is_inside = |quota: &mut usize| *quota >= first_quota;
        let closed = Vec::from_iter(self.open_quotas.extract_if(.., is_inside));
        for quota in closed.iter().map(|&quota| &self.quotas[quota]) {
            if quota.count.expr.uses_slots_from(first_slot) {
                let message = "this count may only use names from outside the `repeat`";
                return Err(FormatError::at(quota.span.clone(), message));
            }
        }
        Ok(closed)
    }

    /// Fails if a quota at position `first` or later still has no scope.
    pub(super) fn refuse_open_quotas(&self, first: usize) -> ParseResult<()> {
        if let Some(&quota) = self.open_quotas.iter().find(|&&quota| quota >= first) {
            let message = "this counts in an array, a grid, a string or the rounds of a `repeat`";
            return Err(FormatError::at(self.quotas[quota].span.clone(), message));
        }
        Ok(())
    }

    /// Reads which values a quota counts. For a fixed word there is nothing to read. `None` for a
    /// letter or a word that a subtask's limit has taken away.
    fn counted(&mut self, slot: FieldSlot) -> ParseResult<Option<Interval>> {
        if self.names.fields[slot].is_fixed_word() {
            return Ok(Some(Interval::point(0)));
        }
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let point = |position: usize| Interval::point(position as i128);
        let (counted, expected) = match self.names.fields[slot].kind.clone() {
            FieldKind::Text(alphabet) => {
                let letter = self.cursor.quoted().unwrap_or_default().as_bytes();
                let rank = alphabet.letters.iter().position(|known| [*known] == letter);
                (rank.map(point), "one character of the class, like `\"S\"`")
            }
            FieldKind::Word(words) => {
                let word = self.cursor.quoted().unwrap_or_default();
                let position = words.iter().position(|known| known == word);
                (position.map(point), "one word of the list, like `\"add\"`")
            }
            kind => {
                let bounds = self.bounds()?;
                let range = match (bounds.low.expr, bounds.high.expr) {
                    (Expr::Constant(low), Expr::Constant(high)) if kind.is_integer() => {
                        Interval::new(low, high)
                    }
                    _ => None,
                };
                (
                    range,
                    "a constant or a range of integers, like `0` or `1..9`",
                )
            }
        };
        // The same text has passed the first parse, so in the second only a limit can be the cause.
        if counted.is_none() && self.narrowing.is_none() {
            return self.fail(start, format!("say what is counted: {expected}"));
        }
        Ok(counted)
    }
}
