//! The random generator, and the distributions that values are drawn from.
//!
//! Stored cases depend on every detail here, so the code uses only integers, and nothing whose size
//! varies by platform. For the same reason, callers must not add, drop or reorder draws.

mod distribution;

pub use distribution::Distribution;

use crate::expr::Interval;

/// A counter passed through the SplitMix64 mixing function.
pub struct Rng {
    state: u64,
}

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng { state: seed }
    }

    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 to `count - 1`. The bias, at most `count / 2^64`, is harmless in test data.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of the choices. Listing a choice twice makes it twice as likely.
    pub fn among<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of the items, or `None` if there are none. Makes one draw either way.
    pub(crate) fn any_of<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// A uniform value. A range of more than 48 bits takes two draws, which keeps the bias small.
    pub(crate) fn within(&mut self, range: Interval) -> i128 {
        let size = range.size() as u128;
        let offset = if size <= 1 << 48 {
            (u128::from(self.bits()) * size) >> 64
        } else {
            (u128::from(self.bits()) << 64 | u128::from(self.bits())) % size
        };
        range.low + offset as i128
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
