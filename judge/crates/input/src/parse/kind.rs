//! Parses what follows a declaration's colon: an integer range, a string, a number with leading
//! zeros, a decimal or a list of words.

use judge_base::model::Constants;

use super::{FormatParser, ParseResult};
use crate::expr::{Expr, Interval, Op, power};
use crate::syntax::{Alphabet, FieldBounds, FieldKind, Formula, Places};

const MAX_PLACES: u32 = 18;
const LARGEST_DECIMAL: i128 = 10i128.pow(18);
const DECIMAL_REMEDY: &str =
    "a decimal looks like `decimal(0..1,2)`, where 2 is its number of places";

/// A decimal's bound as an integer expression: 2.5 is 25, scaled by one place.
struct ScaledBound {
    formula: Formula,
    places: u32,
}

impl FormatParser<'_> {
    /// Reads a field's kind and bounds. A character class that gives no length has
    /// `default_length`.
    pub(super) fn kind(
        &mut self,
        default_length: Formula,
    ) -> ParseResult<(FieldKind, FieldBounds)> {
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
            return Ok((FieldKind::Integer, self.bounds()?));
        }
        self.cursor = ahead;
        let mut words: Vec<String> = Vec::new();
        for word in token.split('|') {
            if word.is_empty() || words.iter().any(|earlier| earlier == word) {
                let message = "a word is empty or listed twice; a list looks like `add|remove`";
                return self.fail(start, message);
            }
            words.push(word.to_owned());
        }
        Ok(word_list(words))
    }

    fn string(&mut self, default_length: Formula) -> ParseResult<(FieldKind, FieldBounds)> {
        let alphabet = self.alphabet()?;
        let mut length = FieldBounds::exactly(default_length);
        if self.cursor.eat("{") {
            length = self.bounds()?;
            self.cursor
                .expect("}", "a length looks like `{n}` or `{1..n}`")?;
        }
        self.names.mark_sizes(&length.low.expr);
        self.names.mark_sizes(&length.high.expr);
        Ok((FieldKind::Text(alphabet), length))
    }

    /// Reads a character class. The cursor must be on its `[`.
    pub(super) fn alphabet(&mut self) -> ParseResult<Alphabet> {
        let start = self.cursor.at;
        self.cursor.advance();
        if self.cursor.eat("^") {
            let message =
                "a class cannot be negated; list its characters, with `\\^` for the caret";
            return self.fail(start, message);
        }
        let mut letters = Vec::new();
        while !self.cursor.eat("]") {
            let range_start = self.cursor.at;
            let first = self.letter(start)?;
            let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.eat("-");
            let last = if is_range { self.letter(start)? } else { first };
            if last < first {
                let message = "this range runs backwards; swap its ends, or write `\\-` for a dash";
                return self.fail(range_start, message);
            }
            letters.extend(first..=last);
        }
        if letters.is_empty() {
            let message = "this class is empty; list its characters, like `[a-z]`";
            return self.fail(start, message);
        }
        Ok(Alphabet::new(&letters, self.cursor.since(start).to_owned()))
    }

    fn letter(&mut self, class_start: usize) -> ParseResult<u8> {
        self.cursor.eat("\\");
        let start = self.cursor.at;
        if matches!(self.cursor.peek(), None | Some('\n')) {
            return self.fail(class_start, "this class is never closed; add `]`");
        }
        match self.cursor.advance() {
            Some(letter @ ' '..='~') => Ok(letter as u8),
            _ => Err(self.cursor.error_since(
                start,
                "a class holds printable ASCII only; for other text list words, like `é|ü`",
            )),
        }
    }

    /// Reads the rest of `digits(0..59,2)`.
    fn padded(&mut self) -> ParseResult<(FieldKind, FieldBounds)> {
        const REMEDY: &str =
            "a number with leading zeros looks like `digits(0..59,2)`, where 2 is its width";
        let start = self.cursor.at;
        let bounds = self.bounds()?;
        self.cursor.expect(",", REMEDY)?;
        let Expr::Constant(width @ 1..=36) = self.formula()?.expr else {
            return self.fail(start, REMEDY);
        };
        let is_too_wide = |range: Interval| range.high >= power(10, width);
        if bounds.widest(&self.names.ranges).is_some_and(is_too_wide) {
            return self.fail(start, "the upper bound has more digits than this width");
        }
        self.cursor.expect(")", REMEDY)?;
        Ok((FieldKind::Digits(width as usize), bounds))
    }

    /// Reads the rest of `decimal(0..1,2)`.
    fn decimal(&mut self) -> ParseResult<(FieldKind, FieldBounds)> {
        let start = self.cursor.at;
        let low = self.decimal_bound()?;
        self.cursor.expect("..", DECIMAL_REMEDY)?;
        let high = self.decimal_bound()?;
        self.cursor.expect(",", DECIMAL_REMEDY)?;
        let places = self.places()?;
        let bounds = FieldBounds {
            low: self.scaled(start, low, places)?,
            high: self.scaled(start, high, places)?,
        };
        let largest = LARGEST_DECIMAL * 10i128.pow(places.max);
        let is_too_large = |range: Interval| range.magnitude() > largest;
        if bounds.widest(&self.names.ranges).is_some_and(is_too_large) {
            return self.fail(start, "keep the bounds of a decimal within -1e18..1e18");
        }
        self.cursor.expect(")", DECIMAL_REMEDY)?;
        Ok((FieldKind::Decimal(places), bounds))
    }

    /// Scales a bound to the last place that the decimal may have.
    fn scaled(&self, start: usize, bound: ScaledBound, places: Places) -> ParseResult<Formula> {
        let Some(missing) = places.max.checked_sub(bound.places) else {
            let message = "a bound has more places than the value may; allow more places";
            return self.fail(start, message);
        };
        let Formula { expr, text } = bound.formula;
        let expr = Expr::binary(Op::Multiply, expr, Expr::Constant(10i128.pow(missing)));
        Ok(Formula { expr, text })
    }

    /// Reads one bound for a field of this kind.
    pub(super) fn bound_of(&mut self, kind: &FieldKind) -> ParseResult<Formula> {
        let FieldKind::Decimal(places) = kind else {
            return self.formula();
        };
        let start = self.cursor.at;
        let bound = self.decimal_bound()?;
        self.scaled(start, bound, *places)
    }

    fn places(&mut self) -> ParseResult<Places> {
        let start = self.cursor.at;
        let bounds = self.bounds()?;
        if let (Expr::Constant(min), Expr::Constant(max)) = (bounds.low.expr, bounds.high.expr)
            && 0 <= min
            && min <= max
            && max <= MAX_PLACES.into()
        {
            let (min, max) = (min as u32, max as u32);
            return Ok(Places { min, max });
        }
        let message =
            format!("give 0 to {MAX_PLACES} places: a number like `2`, or a range like `0..6`");
        self.fail(start, message)
    }

    /// Reads a number with a fraction, the name of an earlier decimal, or an integer expression.
    fn decimal_bound(&mut self) -> ParseResult<ScaledBound> {
        let before = self.cursor;
        if let Some((expr, places)) = self.fractional()? {
            let text = self.cursor.since(before.at).to_owned();
            let formula = Formula { expr, text };
            return Ok(ScaledBound { formula, places });
        }
        self.cursor = before;
        let formula = self.formula()?;
        Ok(ScaledBound { formula, places: 0 })
    }

    /// Reads a bound that is not an integer, and returns it with the places that it is scaled by.
    /// After `None`, the caller must move the cursor back.
    fn fractional(&mut self) -> ParseResult<Option<(Expr, u32)>> {
        if let Some(name) = self.cursor.name() {
            if let Some(value) = self.constants.get(name) {
                // A constant such as `0.5` is read as if it stood here. Any other is left to
                // `formula`, which reads an integer or reports the mistake.
                let bound = FormatParser::new(value, &Constants::new()).fractional();
                return Ok(bound.unwrap_or_default());
            }
            if let Ok(slot) = self.names.single_value(name)
                && let FieldKind::Decimal(places) = self.names.fields[slot].kind
            {
                self.names.fields[slot].is_referenced = true;
                return Ok(Some((Expr::Name(slot), places.max)));
            }
            return Ok(None);
        }
        let sign = if self.cursor.eat("-") { -1 } else { 1 };
        if !self.cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
            return Ok(None);
        }
        let number = self.number()?;
        if number.places == 0 {
            return Ok(None);
        }
        Ok(Some((Expr::Constant(sign * number.digits), number.places)))
    }
}

pub fn word_list(words: Vec<String>) -> (FieldKind, FieldBounds) {
    let bounds = FieldBounds::constant(0, words.len() as i128 - 1);
    (FieldKind::Word(words), bounds)
}
