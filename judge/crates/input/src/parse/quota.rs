//! Parses `exactly`, `at-least` and `at-most`: how often a value occurs.

use super::{FormatError, Parsed, Parser};
use crate::expr::Expr;
use crate::interval::Interval;
use crate::syntax::{Extent, Kind, Quota, QuotaRule};
use crate::table::Slot;

const QUOTA_RULES: [(&str, QuotaRule); 3] = [
    ("exactly", QuotaRule::Exactly),
    ("at-least", QuotaRule::AtLeast),
    ("at-most", QuotaRule::AtMost),
];

impl Parser<'_> {
    /// Those that follow the declaration of `slot`, by their numbers. The caller gives them a scope.
    pub(super) fn quotas(&mut self, slot: Slot) -> Parsed<Vec<usize>> {
        loop {
            let mut ahead = self.cursor;
            ahead.skip_spaces();
            let start = ahead.at;
            let Some((_, rule)) = QUOTA_RULES
                .into_iter()
                .find(|(word, _)| ahead.keyword(word))
            else {
                return Ok(self.names.fields[slot].quotas.clone());
            };
            self.cursor = ahead;
            self.cursor.skip_spaces();
            let count = self.formula()?;
            let counted = self.counted(slot)?;
            if self.names.fields[slot].is_distinct() {
                return Err(self
                    .cursor
                    .error_since(start, "a distinct array cannot also count its values"));
            }
            if count.expr.names().iter().any(|&used| used >= slot) {
                return Err(self
                    .cursor
                    .error_since(start, "this count may only use earlier names"));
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

    /// Reads those of `slot`. They count over its grid, its array or its string, or else wait for a `repeat`.
    pub(super) fn scope_quotas(&mut self, slot: Slot, rows: Option<&mut Extent>) -> Parsed<()> {
        let quotas = self.quotas(slot)?;
        let field = &mut self.names.fields[slot];
        match rows.or(field.array.as_mut().map(|array| &mut array.extent)) {
            Some(extent) => extent.quotas = quotas,
            None if matches!(field.kind, Kind::Text(_)) => {
                for quota in quotas {
                    self.quotas[quota].is_per_string = true;
                }
            }
            None => self.open_quotas.extend(quotas),
        }
        Ok(())
    }

    /// From number `first` on, none may be waiting for a scope.
    pub(super) fn refuse_open_quotas(&self, first: usize) -> Parsed<()> {
        match self.open_quotas.iter().find(|&&quota| quota >= first) {
            Some(&quota) => Err(FormatError {
                span: self.quotas[quota].span.clone(),
                message: "this counts in an array, a grid, a string or the rounds of a `repeat`"
                    .to_owned(),
            }),
            None => Ok(()),
        }
    }

    /// A fixed word counts itself, and so names nothing.
    fn counted(&mut self, slot: Slot) -> Parsed<Interval> {
        let kind = self.names.fields[slot].kind.clone();
        if matches!(&kind, Kind::Word(words) if words.len() == 1) {
            return Ok(Interval::point(0));
        }
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let (counted, expected) = match &kind {
            Kind::Text(alphabet) => {
                let letter = self.quoted().unwrap_or_default().as_bytes();
                (
                    position(alphabet.letters.iter().map(|known| [*known] == letter)),
                    "one character of the class, like `\"S\"`",
                )
            }
            Kind::Word(words) => {
                let word = self.quoted().unwrap_or_default();
                (
                    position(words.iter().map(|known| known == word)),
                    "one word of the list, like `\"add\"`",
                )
            }
            _ => {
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
        counted.ok_or_else(|| {
            self.cursor
                .error_since(start, format!("say what is counted: {expected}"))
        })
    }
}

fn position(mut matches: impl Iterator<Item = bool>) -> Option<Interval> {
    matches
        .position(|is_it| is_it)
        .map(|position| Interval::point(position as i128))
}
