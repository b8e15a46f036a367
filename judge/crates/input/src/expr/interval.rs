//! Interval arithmetic: the values that an expression can have while some fields are undecided.
//!
//! With `n` in 1..5, `2*n+1` lies in 3..11. The result may be too wide, since each use of a name is
//! treated separately: `n-n` gives -4..4. It is never too narrow.

use super::table::SlotTable;
use super::{CEILING, Expr, Op, power};

/// Both ends are included, and `low <= high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    /// `None` if the interval would be empty.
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

    /// The smallest interval that holds all the values, if there are any.
    pub fn around(values: impl IntoIterator<Item = i128>) -> Option<Interval> {
        values
            .into_iter()
            .map(Interval::point)
            .reduce(Interval::hull)
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    /// How many integers the interval holds.
    pub fn size(self) -> i128 {
        self.high - self.low + 1
    }

    /// The member that is nearest to `value`.
    pub fn nearest(self, value: i128) -> i128 {
        value.clamp(self.low, self.high)
    }

    /// The part of the interval from `low` up, if there is any.
    pub fn at_least(self, low: i128) -> Option<Interval> {
        Interval::new(self.low.max(low), self.high)
    }

    pub fn holds(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn overlap(self, other: Interval) -> Option<Interval> {
        Interval::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The smallest interval that holds both intervals.
    pub fn hull(self, other: Interval) -> Interval {
        Interval::between(self.low.min(other.low), self.high.max(other.high))
    }

    /// The greatest absolute value of a member.
    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// An interval that holds every value of `expr`. It is exact once all the names are points, and
    /// `None` if the expression has no value at all.
    pub fn of(expr: &Expr, ranges: &SlotTable<Interval>) -> Option<Interval> {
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
                Some(elements) => elements.extreme(*op).map(Interval::point),
                None => Some(ranges[*slot]),
            },
            Expr::Binary(op, left, right) => {
                combine(*op, Self::of(left, ranges)?, Self::of(right, ranges)?)
            }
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
        Op::Divide if right.holds(0) => around_zero(left.magnitude()),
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
        let (one, other) = (
            op.saturating(left, right.low)?,
            op.saturating(left, right.high)?,
        );
        Some(Interval::between(one, other))
    };
    Some(row(left.low)?.hull(row(left.high)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_holds_every_result_of_its_operands() {
        use Op::{Add, Divide, Max, Min, Multiply, Power, Remainder, Subtract};
        let ends = [(-3, -1), (-2, 3), (0, 0), (0, 2), (1, 4)];
        let ranges = ends.map(|(low, high)| Interval { low, high });
        for op in [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max] {
            for (left, right) in ranges
                .iter()
                .flat_map(|&one| ranges.map(|other| (one, other)))
            {
                let all = combine(op, left, right);
                for one in left.low..=left.high {
                    for value in (right.low..=right.high).filter_map(|other| op.apply(one, other)) {
                        let is_held = all.is_some_and(|all| all.holds(value));
                        assert!(is_held, "{left:?} {op:?} {right:?}");
                    }
                }
            }
        }
    }
}
