//! Parses what follows the colon: an integer range, a decimal, a string or a list of words.

use super::{Parsed, Parser};
use crate::expr::{Expr, Op, power};
use crate::interval::Interval;
use crate::syntax::{Alphabet, Bounds, Formula, Kind, Places};
use judge_base::model::Constants;

const MAX_PLACES: u32 = 18;
const LARGEST_DECIMAL: i128 = 10i128.pow(18);
const DECIMAL_REMEDY: &str =
    "a decimal looks like `decimal(0..1,2)`, where 2 is its number of places";

/// A decimal's bound, and how many places its expression is already scaled by.
struct Scaled {
    formula: Formula,
    places: u32,
}

impl Parser<'_> {
    /// A character class that gives no length has `default_length`.
    pub(super) fn kind(&mut self, default_length: Formula) -> Parsed<(Kind, Bounds)> {
        if self.cursor.peek() == Some('[') {
            return self.string(default_length);
        }
        if self.cursor.eat("decimal(") {
            return self.decimal();
        }
        if self.cursor.eat("digits(") {
            return self.padded();
        }
        let start = self.cursor.at;
        let mut ahead = self.cursor;
        let token = ahead.take_while(|next| !next.is_whitespace() && next != '}');
        if !token.contains('|') {
            return Ok((Kind::Integer, self.bounds()?));
        }
        self.cursor = ahead;
        let mut words: Vec<String> = Vec::new();
        for word in token.split('|') {
            if word.is_empty() || words.iter().any(|earlier| earlier == word) {
                let message = "a word is empty or listed twice; a list looks like `add|remove`";
                return Err(self.cursor.error_since(start, message));
            }
            words.push(word.to_owned());
        }
        Ok(word_list(words))
    }

    fn string(&mut self, default_length: Formula) -> Parsed<(Kind, Bounds)> {
        let alphabet = self.alphabet()?;
        let mut length = Bounds::exactly(default_length);
        if self.cursor.eat("{") {
            length = self.bounds()?;
            self.cursor
                .expect("}", "a length looks like `{n}` or `{1..n}`")?;
        }
        self.names.mark_sizes(&length.low.expr);
        self.names.mark_sizes(&length.high.expr);
        Ok((Kind::Text(alphabet), length))
    }

    pub(super) fn alphabet(&mut self) -> Parsed<Alphabet> {
        let start = self.cursor.at;
        self.cursor.advance();
        if self.cursor.eat("^") {
            let message =
                "a class cannot be negated; list its characters, with `\\^` for the caret";
            return Err(self.cursor.error_since(start, message));
        }
        let mut letters = Vec::new();
        while !self.cursor.eat("]") {
            let range_start = self.cursor.at;
            let first = self.letter(start)?;
            let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.eat("-");
            let last = if is_range { self.letter(start)? } else { first };
            if last < first {
                let message = "this range runs backwards; swap its ends, or write `\\-` for a dash";
                return Err(self.cursor.error_since(range_start, message));
            }
            letters.extend(first..=last);
        }
        if letters.is_empty() {
            return Err(self.cursor.error_since(
                start,
                "this class is empty; list its characters, like `[a-z]`",
            ));
        }
        Ok(Alphabet::new(&letters, self.cursor.since(start).to_owned()))
    }

    fn letter(&mut self, class_start: usize) -> Parsed<u8> {
        self.cursor.eat("\\");
        let start = self.cursor.at;
        if matches!(self.cursor.peek(), None | Some('\n')) {
            return Err(self
                .cursor
                .error_since(class_start, "this class is never closed; add `]`"));
        }
        match self.cursor.advance() {
            Some(letter @ ' '..='~') => Ok(letter as u8),
            _ => Err(self.cursor.error_since(
                start,
                "a class holds printable ASCII only; for other text list words, like `é|ü`",
            )),
        }
    }

    fn padded(&mut self) -> Parsed<(Kind, Bounds)> {
        const REMEDY: &str =
            "a number with leading zeros looks like `digits(0..59,2)`, where 2 is its width";
        let start = self.cursor.at;
        let bounds = self.bounds()?;
        self.cursor.expect(",", REMEDY)?;
        let Expr::Constant(width @ 1..=36) = self.formula()?.expr else {
            return Err(self.cursor.error_since(start, REMEDY));
        };
        let is_too_wide = |range: Interval| range.high >= power(10, width);
        if bounds.widest(&self.names.ranges).is_some_and(is_too_wide) {
            return Err(self
                .cursor
                .error_since(start, "the upper bound has more digits than this width"));
        }
        self.cursor.expect(")", REMEDY)?;
        Ok((Kind::Digits(width as usize), bounds))
    }

    fn decimal(&mut self) -> Parsed<(Kind, Bounds)> {
        let start = self.cursor.at;
        let low = self.decimal_bound()?;
        self.cursor.expect("..", DECIMAL_REMEDY)?;
        let high = self.decimal_bound()?;
        self.cursor.expect(",", DECIMAL_REMEDY)?;
        let places = self.places()?;
        let bounds = Bounds {
            low: self.scaled(start, low, places)?,
            high: self.scaled(start, high, places)?,
        };
        let largest = LARGEST_DECIMAL * 10i128.pow(places.max);
        if bounds
            .widest(&self.names.ranges)
            .is_some_and(|range| range.magnitude() > largest)
        {
            return Err(self
                .cursor
                .error_since(start, "keep the bounds of a decimal within -1e18..1e18"));
        }
        self.cursor.expect(")", DECIMAL_REMEDY)?;
        Ok((Kind::Decimal(places), bounds))
    }

    fn scaled(&self, start: usize, bound: Scaled, places: Places) -> Parsed<Formula> {
        let Some(missing) = places.max.checked_sub(bound.places) else {
            let message = "a bound has more places than the value may; allow more places";
            return Err(self.cursor.error_since(start, message));
        };
        Ok(Formula {
            expr: Expr::binary(
                Op::Multiply,
                bound.formula.expr,
                Expr::Constant(10i128.pow(missing)),
            ),
            text: bound.formula.text,
        })
    }

    /// One bound of a value of this kind.
    pub(super) fn bound_of(&mut self, kind: &Kind) -> Parsed<Formula> {
        let Kind::Decimal(places) = kind else {
            return self.formula();
        };
        let start = self.cursor.at;
        let bound = self.decimal_bound()?;
        self.scaled(start, bound, *places)
    }

    fn places(&mut self) -> Parsed<Places> {
        let start = self.cursor.at;
        let bounds = self.bounds()?;
        match (bounds.low.expr, bounds.high.expr) {
            (Expr::Constant(min), Expr::Constant(max))
                if 0 <= min && min <= max && max <= MAX_PLACES.into() =>
            {
                Ok(Places {
                    min: min as u32,
                    max: max as u32,
                })
            }
            _ => {
                let message = format!(
                    "give 0 to {MAX_PLACES} places: a number like `2`, or a range like `0..6`"
                );
                Err(self.cursor.error_since(start, message))
            }
        }
    }

    /// A number with a fraction, the name of an earlier decimal, or an integer expression.
    fn decimal_bound(&mut self) -> Parsed<Scaled> {
        let before = self.cursor;
        if let Some((expr, places)) = self.fractional()? {
            let text = self.cursor.since(before.at).to_owned();
            return Ok(Scaled {
                formula: Formula { expr, text },
                places,
            });
        }
        self.cursor = before;
        Ok(Scaled {
            formula: self.formula()?,
            places: 0,
        })
    }

    fn fractional(&mut self) -> Parsed<Option<(Expr, u32)>> {
        if let Some(name) = self.cursor.name() {
            if let Some(value) = self.constants.get(name) {
                return Ok(Parser::new(value, &Constants::new())
                    .fractional()
                    .unwrap_or_default());
            }
            if let Ok(slot) = self.names.single_value(name)
                && let Kind::Decimal(places) = self.names.fields[slot].kind
            {
                self.names.fields[slot].is_mentioned = true;
                return Ok(Some((Expr::Name(slot), places.max)));
            }
            return Ok(None);
        }
        let sign = if self.cursor.eat("-") { -1 } else { 1 };
        if !self.cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
            return Ok(None);
        }
        let number = self.number()?;
        Ok((number.places > 0).then_some((Expr::Constant(sign * number.digits), number.places)))
    }
}

pub fn word_list(words: Vec<String>) -> (Kind, Bounds) {
    let bounds = Bounds {
        low: Formula::constant(0),
        high: Formula::constant(words.len() as i128 - 1),
    };
    (Kind::Word(words), bounds)
}
