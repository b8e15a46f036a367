//! Values that follow from their position in an array, a repeat or a string.

use std::collections::{HashMap, HashSet};

use super::collisions::HashTable;
use crate::expr::{Interval, multiply};
use crate::support::is_prime;

/// With this many different primes, a program gains little by remembering its last results.
const MAX_PRIMES: usize = 300;

/// A position within a loop of `count` rounds, from 0.
#[derive(Clone, Copy)]
pub struct LoopPosition {
    pub position: i128,
    pub count: i128,
}

impl LoopPosition {
    /// The place of a value that is in no loop.
    pub const ONLY: LoopPosition = LoopPosition {
        position: 0,
        count: 1,
    };
}

#[derive(Clone, Copy)]
pub enum Sequence {
    /// Evenly from the lowest value to the highest.
    Rising,
    Falling,
    /// Up in steps of 1, from this far above the lowest value.
    Consecutive(i128),
    /// This many values from the lowest to the highest, again and again.
    Periodic(i128),
    /// The lowest, the highest, the second lowest, the second highest, and so on.
    Zigzag,
    /// Up to the highest in the middle, and down again.
    Mountain,
    /// As in `aaab`, where every comparison of two parts reads them to the end.
    EqualButLast,
    /// The two lowest values, by the parity of the position's bits. Polynomial hashes modulo 2^64
    /// take a stretch of 2048 for its complement.
    ThueMorse,
    /// For parents within `1..i-1`: a path with a leaf on each vertex.
    Caterpillar,
    /// For such parents: two paths from the root, which grow by turns.
    TwoPaths,
    /// The highest primes.
    Primes,
    Collisions(HashTable),
    /// The weights that came with the edges of a hard graph.
    EdgeWeights,
}

/// The values of a sequence that has to be worked out as a whole.
#[derive(Clone, Default)]
pub struct ValueList {
    pub values: Vec<i128>,
    /// The range and the number of rounds that `values` suit.
    made_for: Option<(Interval, i128)>,
}

impl Sequence {
    /// The position in the sequence at which a loop's string of this number starts. The shift makes
    /// a periodic grid a chessboard, and every second Thue-Morse string the first's complement.
    pub fn start_of_string(self, string: i128, length: i128) -> i128 {
        match self {
            Sequence::Periodic(_) | Sequence::Consecutive(_) => string,
            Sequence::ThueMorse => (string % 2) * (2 << length.max(1).ilog2()),
            _ => 0,
        }
    }

    /// The value for this round, or `None` if it should be drawn as usual.
    pub fn value(self, range: Interval, round: LoopPosition, list: &mut ValueList) -> Option<i128> {
        let LoopPosition { position, count } = round;
        // A single value cannot follow a pattern, but it can be a prime.
        if count == 1 && !matches!(self, Sequence::Primes) {
            return None;
        }
        let spread =
            |step, steps: i128| range.low + multiply(range.size() - 1, step) / steps.max(1);
        let last = count - 1;
        let value = match self {
            Sequence::Primes => list.cycled(range, round, || highest_primes(range, count))?,
            Sequence::Rising => spread(position, last),
            Sequence::Falling => spread(last - position, last),
            Sequence::Consecutive(start) => range.low + (start + position) % range.size(),
            Sequence::Periodic(period) => spread(position % period, period - 1),
            Sequence::Zigzag if position % 2 == 0 => spread(position / 2, last),
            Sequence::Zigzag => spread(last - position / 2, last),
            Sequence::Mountain => spread((2 * position).min(2 * (last - position) + 1), last),
            Sequence::EqualButLast => range.low + i128::from(position == last),
            Sequence::ThueMorse => range.low + i128::from(position.count_ones() % 2),
            Sequence::Caterpillar => range.high - position % 2,
            Sequence::TwoPaths => range.high - 1,
            Sequence::Collisions(table) => {
                list.cycled(range, round, || table.keys(range, count))?
            }
            Sequence::EdgeWeights => *list.values.get(position as usize)?,
        };
        Some(range.nearest(value))
    }
}

impl ValueList {
    /// The list's value for this round. The list is made in a loop's first round, and starts again
    /// where it ends.
    fn cycled(
        &mut self,
        range: Interval,
        round: LoopPosition,
        make: impl FnOnce() -> Vec<i128>,
    ) -> Option<i128> {
        let purpose = Some((range, round.count));
        if round.position == 0 && self.made_for != purpose {
            (self.values, self.made_for) = (make(), purpose);
        }
        Some(self.values[(round.position as usize).checked_rem(self.values.len())?])
    }
}

/// Raises the second use of a value by 1, the third by 2 and so on, so that keys which collide go on
/// doing so. If the raised value is taken or out of range, the lowest unused value comes instead.
/// The range must hold enough values.
pub fn make_distinct(values: &mut [i128], range: Interval) {
    let mut used = HashSet::with_capacity(values.len());
    let repeats = Vec::from_iter(values.iter_mut().filter(|value| !used.insert(**value)));
    let (mut steps, mut unplaced) = (HashMap::new(), Vec::new());
    for value in repeats {
        let step = steps.entry(*value).or_insert(0);
        *step += 1;
        *value += *step;
        if !range.holds(*value) || !used.insert(*value) {
            unplaced.push(value);
        }
    }
    let unused = (range.low..=range.high).filter(|value| !used.contains(value));
    for (repeat, value) in unplaced.into_iter().zip(unused) {
        *repeat = value;
    }
}

fn highest_primes(range: Interval, count: i128) -> Vec<i128> {
    let candidates = (range.low.max(2)..=range.high.min(u64::MAX.into())).rev();
    let primes = candidates.filter(|&number| is_prime(number as u128));
    primes.take(MAX_PRIMES.min(count as usize)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sequence_has_its_form() {
        for (sequence, expected) in [
            (Sequence::Rising, [1, 2, 3, 4, 5, 6]),
            (Sequence::Falling, [6, 5, 4, 3, 2, 1]),
            (Sequence::Consecutive(1), [2, 3, 4, 5, 6, 1]),
            (Sequence::Periodic(2), [1, 6, 1, 6, 1, 6]),
            (Sequence::Zigzag, [1, 6, 2, 5, 3, 4]),
            (Sequence::Mountain, [1, 3, 5, 6, 4, 2]),
            (Sequence::EqualButLast, [1, 1, 1, 1, 1, 2]),
            (Sequence::ThueMorse, [1, 2, 2, 1, 2, 1]),
            (Sequence::Primes, [5, 3, 2, 5, 3, 2]),
        ] {
            let (range, list) = (Interval::between(1, 6), &mut ValueList::default());
            let value = |position| sequence.value(range, LoopPosition { position, count: 6 }, list);
            assert_eq!([0, 1, 2, 3, 4, 5].map(value), expected.map(Some));
        }
    }

    #[test]
    fn the_highest_primes_are_the_known_ones() {
        let highest = |high: i128| highest_primes(Interval::between(1, high), 1);
        assert_eq!(highest(1_000_000_000), [999_999_937]);
        assert_eq!(highest(10i128.pow(18)), [10i128.pow(18) - 11]);
        // This number passes the test for the bases 2, 3, 5 and 7.
        assert!(!is_prime(3_215_031_751));
        assert_eq!(highest(1), [0; 0]);
    }
}
