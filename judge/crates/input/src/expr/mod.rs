//! Integer expressions and their exact values.
//!
//! An expression refers to fields by slot, and is evaluated against a table that gives each slot a
//! value. `interval` evaluates the same expressions where only a range is known for each slot.

mod interval;
mod table;

pub use interval::Interval;
pub use table::{Elements, FieldSlot, SlotTable};

/// Arithmetic saturates at this size, so that `min(2^n,1e9)` works for any `n`. It is far beyond 64
/// bits, yet a few such values still add up without overflowing an `i128`.
pub const CEILING: i128 = 10i128.pow(37);

/// A saturated value that is divided by no more than this is still far beyond 64 bits.
const SMALL_DIVISOR: i128 = 1_000_000_000;

pub fn is_saturated(value: i128) -> bool {
    value.abs() >= CEILING
}

pub fn add(left: i128, right: i128) -> i128 {
    left.saturating_add(right).clamp(-CEILING, CEILING)
}

pub fn multiply(left: i128, right: i128) -> i128 {
    left.saturating_mul(right).clamp(-CEILING, CEILING)
}

/// The numbers that setters choose as limits: 1, 2, 5, 10, 20, 50 and so on.
pub fn round_numbers() -> impl Iterator<Item = i128> {
    (0..36).flat_map(|exponent| [1, 2, 5].map(|digit| digit * 10i128.pow(exponent)))
}

/// Writes a number with many zeros briefly: `2e5` for 200000.
pub fn brief(value: i128) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    match text.len() - digits.len() {
        zeros @ 4.. => format!("{digits}e{zeros}"),
        _ => text,
    }
}

/// `exponent` must not be negative.
pub fn power(base: i128, exponent: i128) -> i128 {
    // Past 128 everything has saturated, and only the parity still matters.
    let exponent = exponent.min(128 + exponent % 2) as u32;
    base.saturating_pow(exponent).clamp(-CEILING, CEILING)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Op {
    /// The result for two values. A saturated value stands for any that is at least as large, so it
    /// stays saturated, and the result is `None` where it would depend on how large that is.
    pub fn apply(self, left: i128, right: i128) -> Option<i128> {
        let result = self.saturating(left, right)?;
        match (self, is_saturated(left), is_saturated(right)) {
            (_, false, false) | (Op::Multiply | Op::Power | Op::Min | Op::Max, ..) => Some(result),
            (Op::Add | Op::Subtract, ..) => (result != 0).then(|| result.signum() * CEILING),
            (Op::Divide, true, _) => {
                (right.abs() <= SMALL_DIVISOR).then(|| result.signum() * CEILING)
            }
            (Op::Remainder, true, _) => None,
            (Op::Divide | Op::Remainder, false, _) => Some(result),
        }
    }

    /// Division rounds down, as in Python. `None` for a division by zero or a negative exponent.
    fn saturating(self, left: i128, right: i128) -> Option<i128> {
        Some(match self {
            Op::Add => add(left, right),
            Op::Subtract => add(left, -right),
            Op::Multiply => multiply(left, right),
            Op::Divide if right < 0 => (-left).div_euclid(-right),
            Op::Divide => left.checked_div_euclid(right)?,
            Op::Remainder => left - right * Op::Divide.saturating(left, right)?,
            Op::Power if right < 0 => return None,
            Op::Power => power(left, right),
            Op::Min => left.min(right),
            Op::Max => left.max(right),
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    Constant(i128),
    Name(FieldSlot),
    /// `a[i]`: the element of an array at a position.
    Element(FieldSlot, Box<Expr>),
    /// `min(a)` or `max(a)`: the least or the greatest element of an array.
    Extreme(Op, FieldSlot),
    Binary(Op, Box<Expr>, Box<Expr>),
}

impl Expr {
    /// Folds constants, because bounds are evaluated once for every value of an input.
    pub fn binary(op: Op, left: Expr, right: Expr) -> Expr {
        if let (Expr::Constant(left), Expr::Constant(right)) = (&left, &right)
            && let Some(value) = op.apply(*left, *right)
        {
            return Expr::Constant(value);
        }
        Expr::Binary(op, Box::new(left), Box::new(right))
    }

    /// `None` if an operation has no result, or a position lies outside its array.
    pub fn value(&self, values: &SlotTable<i128>) -> Option<i128> {
        match self {
            Expr::Constant(value) => Some(*value),
            Expr::Name(slot) => Some(values[*slot]),
            Expr::Element(slot, position) => values.elements(*slot)?.at(position.value(values)?),
            Expr::Extreme(op, slot) => values.elements(*slot)?.extreme(*op),
            Expr::Binary(op, left, right) => op.apply(left.value(values)?, right.value(values)?),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Expr::Constant(_))
    }

    pub fn uses(&self, slot: FieldSlot) -> bool {
        self.slots().contains(&slot)
    }

    /// Whether the expression uses the field in `slot`, or any declared after it.
    pub fn uses_slots_from(&self, slot: FieldSlot) -> bool {
        self.slots().iter().any(|&used| used >= slot)
    }

    /// The slots of all fields that the expression uses.
    pub fn slots(&self) -> Vec<FieldSlot> {
        match self {
            Expr::Constant(_) => Vec::new(),
            Expr::Name(slot) | Expr::Extreme(_, slot) => vec![*slot],
            Expr::Element(slot, position) => [vec![*slot], position.slots()].concat(),
            Expr::Binary(_, left, right) => [left.slots(), right.slots()].concat(),
        }
    }
}
