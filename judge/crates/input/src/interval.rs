//! Interval arithmetic: what an expression can come to while some names are still undecided.

use super::expr::{CEILING, Expr, Op, power};
use super::table::Table;

/// Both ends are included, and `low <= high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn new(low: i128, high: i128) -> Option<Interval> {
        (low <= high).then_some(Interval { low, high })
    }

    pub fn point(value: i128) -> Interval {
        Interval {
            low: value,
            high: value,
        }
    }

    /// The smallest interval that holds both values.
    pub fn between(one: i128, other: i128) -> Interval {
        Interval {
            low: one.min(other),
            high: one.max(other),
        }
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn size(self) -> i128 {
        self.high - self.low + 1
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.clamp(self.low, self.high)
    }

    pub fn at_least(self, low: i128) -> Option<Interval> {
        Interval::new(self.low.max(low), self.high)
    }

    pub fn holds(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn overlap(self, other: Interval) -> Option<Interval> {
        Interval::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::between(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// Holds every value of `expr`, and is exact once all its names are points. `None` if it has
    /// no value at all.
    pub fn of(expr: &Expr, ranges: &Table<Interval>) -> Option<Interval> {
        match expr {
            Expr::Constant(value) => Some(Interval::point(*value)),
            Expr::Name(slot) => Some(ranges[*slot]),
            Expr::Element(slot, position) => {
                match (ranges.elements(*slot), Interval::of(position, ranges)?) {
                    (Some(elements), position) if position.is_point() => {
                        elements.at(position.low).map(Interval::point)
                    }
                    _ => Some(ranges[*slot]),
                }
            }
            Expr::Extreme(op, slot) => match ranges.elements(*slot) {
                Some(elements) => elements
                    .extremes()
                    .and_then(|(least, most)| op.apply(least, most))
                    .map(Interval::point),
                None => Some(ranges[*slot]),
            },
            Expr::Binary(op, left, right) => combine(
                *op,
                Interval::of(left, ranges)?,
                Interval::of(right, ranges)?,
            ),
        }
    }
}

fn combine(op: Op, left: Interval, right: Interval) -> Option<Interval> {
    if left.is_point() && right.is_point() {
        return op.apply(left.low, right.low).map(Interval::point);
    }
    let around_zero = |reach: i128| Some(Interval::between(-reach, reach));
    match op {
        Op::Divide if right.low == 0 => corners(op, left, right.at_least(1)?),
        Op::Divide if right.nearest(0) == 0 => around_zero(left.magnitude()),
        Op::Remainder if right.low >= 0 => Interval::new(0, right.high - 1),
        Op::Remainder => around_zero(CEILING),
        Op::Power if left.low < 0 => around_zero(power(left.magnitude(), right.at_least(0)?.high)),
        Op::Power => corners(op, left, right.at_least(0)?),
        _ => corners(op, left, right),
    }
}

/// For operations that are monotonic in each operand, the extremes lie at the corners.
fn corners(op: Op, left: Interval, right: Interval) -> Option<Interval> {
    let row = |left| {
        Some(Interval::between(
            op.apply(left, right.low)?,
            op.apply(left, right.high)?,
        ))
    };
    let (first, last) = (row(left.low)?, row(left.high)?);
    Interval::new(first.low.min(last.low), first.high.max(last.high))
}
