//! Parses numbers, expressions, ranges and conditions.

use super::{Parsed, Parser};
use crate::expr::{CEILING, Expr, Op, multiply, power};
use crate::interval::Interval;
use crate::syntax::{Bounds, Comparison, Condition, Formula, Kind};
use crate::table::Slot;

/// Bounds the depth of an expression, and so of every recursion over it.
const MAX_OPERANDS: usize = 64;
const LARGEST_CONSTANT: i128 = CEILING / 10;
const TOO_LARGE: &str =
    "this is beyond 1e36; declare a longer number as a string, like `[0-9]{1..100}`";

/// The number `digits / 10^places`, with no more places than it needs.
pub struct Number {
    pub digits: i128,
    pub places: u32,
}

/// The state of one expression.
struct Reading {
    operands: usize,
    is_summed: bool,
    names_constant: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn formula(&mut self) -> Parsed<Formula> {
        self.whole_formula(false)
    }

    pub(super) fn summed_formula(&mut self) -> Parsed<Formula> {
        self.whole_formula(true)
    }

    /// `low..high`, or one value that is both.
    pub(super) fn bounds(&mut self) -> Parsed<Bounds> {
        let low = self.formula()?;
        if !self.cursor.eat("..") {
            return Ok(Bounds::exactly(low));
        }
        Ok(Bounds {
            low,
            high: self.formula()?,
        })
    }

    pub(super) fn condition(&mut self) -> Parsed<Condition> {
        const OPERATORS: [(&str, Comparison); 6] = [
            ("<=", Comparison::AtMost),
            (">=", Comparison::AtMost),
            ("<", Comparison::Less),
            (">", Comparison::Less),
            ("==", Comparison::Equal),
            ("!=", Comparison::Different),
        ];
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let mut left = self.formula()?.expr;
        self.cursor.skip_spaces();
        let Some((symbol, comparison)) = OPERATORS
            .into_iter()
            .find(|(symbol, _)| self.cursor.eat(symbol))
        else {
            return Err(self
                .cursor
                .error_here("expected a comparison: `==`, `!=`, `<`, `<=`, `>` or `>=`"));
        };
        self.cursor.skip_spaces();
        let mut right = self.formula()?.expr;
        if symbol.starts_with('>') {
            std::mem::swap(&mut left, &mut right);
        }
        let text = self.cursor.since(start).to_owned();
        Ok(Condition {
            left,
            comparison,
            right,
            text,
        })
    }

    /// An unsigned number such as `12`, `2.5e5` or `1e-9`. The cursor must be on a digit.
    pub(super) fn number(&mut self) -> Parsed<Number> {
        let start = self.cursor.at;
        let whole = self.digits_after("");
        let fraction = self.digits_after(".");
        let exponent = match self.digits_after("e-") {
            "" => saturating_value(self.digits_after("e")),
            digits => -saturating_value(digits),
        };
        let mut digits = saturating_value(&format!("{whole}{fraction}"));
        let shift = exponent - fraction.len() as i128;
        digits = multiply(digits, power(10, shift.max(0)));
        if digits > LARGEST_CONSTANT {
            return Err(self.cursor.error_since(start, TOO_LARGE));
        }
        let mut places = (-shift).clamp(0, 100) as u32;
        while places > 0 && digits % 10 == 0 {
            digits /= 10;
            places -= 1;
        }
        Ok(Number { digits, places })
    }

    /// Reads `prefix` only if digits follow, which tells `1.5` from `1..5`.
    fn digits_after(&mut self, prefix: &str) -> &'a str {
        let mut ahead = self.cursor;
        if !ahead.eat(prefix) {
            return "";
        }
        let digits = ahead.take_while(|next| next.is_ascii_digit());
        if !digits.is_empty() {
            self.cursor = ahead;
        }
        digits
    }

    fn whole_formula(&mut self, is_summed: bool) -> Parsed<Formula> {
        let start = self.cursor.at;
        let mut reading = Reading {
            operands: 0,
            is_summed,
            names_constant: false,
        };
        let expr = self.terms(&mut reading)?;
        if Interval::of(&expr, &self.names.ranges).is_none() {
            let message = "this has no value; avoid dividing by zero and negative exponents";
            return Err(self.cursor.error_since(start, message));
        }
        if matches!(expr, Expr::Constant(value) if value.abs() > LARGEST_CONSTANT) {
            return Err(self.cursor.error_since(start, TOO_LARGE));
        }
        Ok(match expr {
            // A message is clearer with the value than with the constant's name.
            Expr::Constant(value) if reading.names_constant => Formula::constant(value),
            expr => Formula {
                expr,
                text: self.cursor.since(start).to_owned(),
            },
        })
    }

    fn operator(&mut self, choices: &[(&str, Op)]) -> Option<Op> {
        choices
            .iter()
            .find(|(symbol, _)| self.cursor.eat(symbol))
            .map(|&(_, op)| op)
    }

    fn terms(&mut self, reading: &mut Reading) -> Parsed<Expr> {
        let mut left = self.factors(reading)?;
        while let Some(op) = self.operator(&[("+", Op::Add), ("-", Op::Subtract)]) {
            left = Expr::binary(op, left, self.factors(reading)?);
        }
        Ok(left)
    }

    fn factors(&mut self, reading: &mut Reading) -> Parsed<Expr> {
        let mut left = self.operand(reading)?;
        while let Some(op) =
            self.operator(&[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)])
        {
            left = Expr::binary(op, left, self.operand(reading)?);
        }
        Ok(left)
    }

    fn operand(&mut self, reading: &mut Reading) -> Parsed<Expr> {
        reading.operands += 1;
        if reading.operands > MAX_OPERANDS {
            let message = format!("an expression may have {MAX_OPERANDS} parts; simplify this one");
            return Err(self.cursor.error_here(message));
        }
        if self.cursor.eat("-") {
            return Ok(Expr::binary(
                Op::Subtract,
                Expr::Constant(0),
                self.operand(reading)?,
            ));
        }
        let base = self.atom(reading)?;
        if self.cursor.eat("^") {
            return Ok(Expr::binary(Op::Power, base, self.operand(reading)?));
        }
        Ok(base)
    }

    fn atom(&mut self, reading: &mut Reading) -> Parsed<Expr> {
        const CLOSE: &str = "close the bracket, and use no spaces in an expression";
        let start = self.cursor.at;
        if self.cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
            let number = self.number()?;
            if number.places > 0 {
                let message =
                    "this is not an integer; declare a decimal like `x:decimal(0.5..9.5,2)`";
                return Err(self.cursor.error_since(start, message));
            }
            return Ok(Expr::Constant(number.digits));
        }
        let inner = if let Some(op) = self.operator(&[("min(", Op::Min), ("max(", Op::Max)]) {
            if let Some(slot) = self.whole_array() {
                return Ok(Expr::Extreme(op, slot));
            }
            let mut extreme = self.terms(reading)?;
            while self.cursor.eat(",") {
                extreme = Expr::binary(op, extreme, self.terms(reading)?);
            }
            extreme
        } else if self.cursor.eat("prev(") {
            return self.previous(start, reading);
        } else if self.cursor.eat("last(") {
            self.last()?
        } else if self.cursor.eat("len(") {
            self.mention(reading, true)?
        } else if self.cursor.eat("(") {
            self.terms(reading)?
        } else {
            return self.mention(reading, false);
        };
        self.cursor.expect(")", CLOSE)?;
        Ok(inner)
    }

    /// Reads `a)`, if `a` is an array of integers.
    fn whole_array(&mut self) -> Option<Slot> {
        let mut ahead = self.cursor;
        let slot = self
            .names
            .array(ahead.name().filter(|_| ahead.eat(")"))?)
            .ok()?;
        self.cursor = ahead;
        self.names.fields[slot].is_mentioned = true;
        self.names.fields[slot].is_indexed = true;
        Some(slot)
    }

    fn last(&mut self) -> Parsed<Expr> {
        let start = self.cursor.at;
        let slot = self
            .cursor
            .name()
            .and_then(|name| self.names.last_value(name));
        let slot = slot.ok_or_else(|| {
            self.cursor.error_since(
                start,
                "`last` takes an integer of an earlier `repeat` that has at least one round",
            )
        })?;
        self.names.fields[slot].is_mentioned = true;
        Ok(Expr::Name(slot))
    }

    fn previous(&mut self, start: usize, reading: &mut Reading) -> Parsed<Expr> {
        const REMEDY: &str =
            "a previous value looks like `prev(x,0)`, where 0 stands before the first";
        let name = self
            .cursor
            .name()
            .ok_or_else(|| self.cursor.error_here(REMEDY))?;
        self.cursor.expect(",", REMEDY)?;
        let first = self.terms(reading)?;
        self.cursor.expect(")", REMEDY)?;
        self.open_carry(start, name, first)
    }

    fn element(&mut self, start: usize, name: &str, reading: &mut Reading) -> Parsed<Expr> {
        let slot = self
            .names
            .array(name)
            .map_err(|message| self.cursor.error_since(start, message))?;
        self.cursor.advance();
        let position = self.terms(reading)?;
        self.cursor.expect("]", "an element looks like `a[i]`")?;
        let field = &mut self.names.fields[slot];
        field.is_mentioned = true;
        if matches!(self.element, Some((array, index)) if array == slot && position == Expr::Name(index))
        {
            return Ok(Expr::Name(slot));
        }
        field.is_indexed = true;
        Ok(Expr::Element(slot, Box::new(position)))
    }

    fn mention(&mut self, reading: &mut Reading, as_length: bool) -> Parsed<Expr> {
        let start = self.cursor.at;
        let Some(name) = self.cursor.name() else {
            return Err(self
                .cursor
                .error_here("expected a number or a name; use no spaces in an expression"));
        };
        if !as_length && self.cursor.peek() == Some('[') {
            return self.element(start, name, reading);
        }
        let error = |message| self.cursor.error_since(start, message);
        if self.cursor.peek() == Some('(') {
            return Err(error(format!(
                "unknown function `{name}`; use `min`, `max`, `len`, `prev` or `last`"
            )));
        }
        if let Some(value) = self.constants.get(name).filter(|_| !as_length) {
            reading.names_constant = true;
            let value = value
                .parse()
                .ok()
                .filter(|value: &i128| value.unsigned_abs() <= LARGEST_CONSTANT.unsigned_abs())
                .ok_or_else(|| {
                    error(format!(
                        "the constant `{name}` is `{value}`, which is no integer"
                    ))
                })?;
            return Ok(Expr::Constant(value));
        }
        let slot = if reading.is_summed {
            self.names.summed(name)
        } else {
            self.names.single_value(name)
        };
        let field = &mut self.names.fields[slot.map_err(error)?];
        let mistake = match field.kind {
            Kind::Text(_) if as_length || reading.is_summed => None,
            Kind::Text(_) => Some(format!("`{name}` is a string; its length is `len({name})`")),
            _ if as_length => Some(format!("`{name}` is not a string; drop the `len`")),
            Kind::Integer | Kind::Digits(_) | Kind::Index | Kind::Rounds => None,
            Kind::Decimal(_) | Kind::Word(_) => Some(format!(
                "`{name}` is not an integer; declare it as a range, like `{name}:1..9`"
            )),
        };
        field.is_mentioned = true;
        mistake.map_or(Ok(Expr::Name(field.slot)), |message| Err(error(message)))
    }
}

fn saturating_value(digits: &str) -> i128 {
    digits.bytes().fold(0, |value, digit| {
        multiply(value, 10) + i128::from(digit - b'0')
    })
}
