//! Expressions in their places in a format: as bounds, conditions, sums and quotas.
//!
//! A *slot* is a field's position in `Format::fields`, and a *round* is one pass through a loop.

use std::fmt::{self, Display};
use std::ops::Range;

use crate::expr::{CEILING, Expr, FieldSlot, Interval, SlotTable, is_saturated};

/// The most sums that a format may have. The generator keeps their totals in a fixed-size array.
pub const MAX_SUMS: usize = 7;

/// An expression with its source text, which messages quote.
#[derive(Debug, Clone)]
pub struct Formula {
    pub expr: Expr,
    pub text: String,
}

impl Formula {
    pub fn constant(value: i128) -> Formula {
        Formula {
            expr: Expr::Constant(value),
            text: value.to_string(),
        }
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

/// `low..high`, with both ends included.
#[derive(Debug, Clone)]
pub struct FieldBounds {
    pub low: Formula,
    pub high: Formula,
}

impl Display for FieldBounds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}..{}", self.low, self.high)
    }
}

impl FieldBounds {
    pub fn constant(low: i128, high: i128) -> FieldBounds {
        FieldBounds {
            low: Formula::constant(low),
            high: Formula::constant(high),
        }
    }

    /// Whether either bound uses the field in `slot`.
    pub fn uses(&self, slot: FieldSlot) -> bool {
        self.low.expr.uses(slot) || self.high.expr.uses(slot)
    }

    pub fn exactly(value: Formula) -> FieldBounds {
        FieldBounds {
            low: value.clone(),
            high: value,
        }
    }

    /// Whether both ends are the same expression, so that there is no choice.
    pub fn is_exact(&self) -> bool {
        self.low.expr == self.high.expr
    }

    /// The allowed values, given those of earlier fields. `None` if no value fits.
    pub fn given(&self, values: &SlotTable<i128>) -> Option<Interval> {
        Interval::new(self.low.expr.value(values)?, self.high.expr.value(values)?)
    }

    /// Every value that may be allowed while earlier fields are only known to lie in `ranges`.
    pub fn widest(&self, ranges: &SlotTable<Interval>) -> Option<Interval> {
        let low = Interval::of(&self.low.expr, ranges)?.low;
        Interval::new(low, Interval::of(&self.high.expr, ranges)?.high)
    }
}

/// The comparison after a `where`.
#[derive(Debug, Clone)]
pub struct Condition {
    pub left: Expr,
    pub comparison: CompareOp,
    pub right: Expr,
    pub text: String,
}

/// `>` and `>=` are stored with their sides swapped.
#[derive(Debug, Clone, Copy)]
pub enum CompareOp {
    Less,
    AtMost,
    Equal,
    Different,
}

impl Condition {
    /// `None` if a side has no value, or both are too large to compare.
    pub fn holds(&self, values: &SlotTable<i128>) -> Option<bool> {
        let (left, right) = (self.left.value(values)?, self.right.value(values)?);
        if left == right && is_saturated(left) {
            return None;
        }
        Some(self.compare(Interval::point(left), Interval::point(right)))
    }

    /// Whether the condition can hold for some values within `ranges`. It cannot if `holds` would
    /// have no answer, as after a division by zero.
    pub fn may_hold(&self, ranges: &SlotTable<Interval>) -> bool {
        let range = |side| Interval::of(side, ranges);
        let (Some(left), Some(right)) = (range(&self.left), range(&self.right)) else {
            return false;
        };
        let is_too_large = left == right && left.is_point() && is_saturated(left.low);
        !is_too_large && self.compare(left, right)
    }

    /// Whether some pair of values from the two sides meets the comparison.
    fn compare(&self, left: Interval, right: Interval) -> bool {
        match self.comparison {
            CompareOp::Less => left.low < right.high,
            CompareOp::AtMost => left.low <= right.high,
            CompareOp::Equal => left.overlap(right).is_some(),
            CompareOp::Different => !left.is_point() || left != right,
        }
    }
}

/// `sum term <= limit`: a limit on a total over the whole input.
#[derive(Debug, Clone)]
pub struct Sum {
    pub term: Formula,
    pub limit: Formula,
}

/// A rule such as `exactly 1 "S"`, on how often some values of a field occur. Its *scope*, over
/// which it counts, is one string or all rounds of a loop.
#[derive(Debug, Clone)]
pub struct Quota {
    pub slot: FieldSlot,
    /// The values that count. For a string, this is the rank of one letter.
    pub counted: Interval,
    pub rule: QuotaRule,
    pub count: Formula,
    pub is_per_string: bool,
    /// The rule as the format writes it, and where.
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy)]
pub enum QuotaRule {
    Exactly,
    AtLeast,
    AtMost,
}

impl Quota {
    /// For a quota on a string or a word: the position of what it counts, in the field's alphabet
    /// or its list of words.
    pub fn counted_position(&self) -> usize {
        self.counted.low as usize
    }

    /// The allowed numbers of occurrences, given the value of `self.count`.
    pub fn allowed(&self, count: i128) -> Interval {
        match self.rule {
            QuotaRule::Exactly => Interval::point(count),
            QuotaRule::AtLeast => Interval::between(count, CEILING),
            QuotaRule::AtMost => Interval::between(count.min(0), count),
        }
    }
}
