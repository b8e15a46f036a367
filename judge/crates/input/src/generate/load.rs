//! What a part of the input adds to each limited total.
//!
//! The size of the input is one more such total, so a format that allows more than the size cap is
//! scaled down just as if it had a `sum`.

use crate::expr::{add, multiply};
use crate::interval::Interval;
use crate::syntax::{Field, Graph, Kind, MAX_SUMS};

pub const MAX_BYTES: i128 = 64 << 20;

/// A distinct or sorted array is held in memory, so its elements count as at least this long.
const HELD_ELEMENT_BYTES: i128 = 8;

/// Entry 0 is an upper estimate of bytes, and entry `i + 1` belongs to sum `i`.
#[derive(Clone, Copy, Default)]
pub struct Load(pub [i128; MAX_SUMS + 1]);

impl Load {
    pub fn add_bytes(&mut self, bytes: i128) {
        self.0[0] = add(self.0[0], bytes);
    }

    pub fn add_to_sum(&mut self, sum: usize, amount: i128) {
        self.0[sum + 1] = add(self.0[sum + 1], amount);
    }

    /// Adds the least that `count` rounds of `each` can come to.
    pub fn add_rounds(&mut self, each: &Load, count: Interval) {
        for (total, &amount) in self
            .0
            .iter_mut()
            .zip(&each.0)
            .filter(|(_, amount)| **amount != 0)
        {
            *total = add(
                *total,
                multiply(amount, if amount < 0 { count.high } else { count.low }),
            );
        }
    }

    /// Distinct numbers are drawn alike and then raised by 0, 1, 2 and so on. This adds that part.
    pub fn add_steps(&mut self, field: &Field, count: i128) {
        if field.is_distinct() && field.kind.is_integer() {
            for &sum in &field.sums {
                self.add_to_sum(sum, multiply(count, count - 1) / 2);
            }
        }
    }
}

/// The most that a value of `field` takes with its separator. `value` matters for strings only.
pub fn value_bytes(field: &Field, value: i128) -> i128 {
    let number = || digits(field.range.magnitude()) + i128::from(field.range.low < 0);
    let spelling = match &field.kind {
        Kind::Text(_) => value,
        Kind::Word(words) => words.iter().map(String::len).max().unwrap_or(0) as i128,
        Kind::Decimal(places) => number().max(i128::from(places.max) + 2) + 1,
        Kind::Digits(width) => *width as i128,
        Kind::Integer | Kind::Index | Kind::Rounds => number(),
    };
    match &field.array {
        Some(array) if array.distinct || array.order.is_some() => {
            HELD_ELEMENT_BYTES.max(spelling + 1)
        }
        _ => spelling + 1,
    }
}

/// The most that the two ends of an edge take.
pub fn edge_bytes(graph: &Graph, vertices: i128) -> i128 {
    (2 * (digits(vertices) + 1)).max(if graph.rules.simple {
        HELD_ELEMENT_BYTES
    } else {
        0
    })
}

fn digits(magnitude: i128) -> i128 {
    // An `i128` logarithm is slow, and this runs for every value.
    let log =
        u64::try_from(magnitude).map_or_else(|_| magnitude.checked_ilog10(), u64::checked_ilog10);
    i128::from(log.unwrap_or(0)) + 1
}
