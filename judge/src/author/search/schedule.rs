//! Which shape each input of a search has: those whose failures are easiest to read come first.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::input::Shape;

/// From this input on, one in `EXTREME_EVERY` is short but has extreme values.
const FIRST_EXTREME: u64 = 80;
const EXTREME_EVERY: u64 = 4;
/// From this input on, one in `LONG_EVERY` uses the format's full range.
const FIRST_LONG: u64 = 200;
const LONG_EVERY: u64 = 16;
/// The first input with every value at its upper bound.
const FIRST_MAXIMAL: u64 = FIRST_LONG + LONG_EVERY;

/// A brute force often cannot cope with the whole format, so it remembers what to leave out.
#[derive(Default)]
pub struct Schedule {
    no_long_inputs: AtomicBool,
    no_extreme_values: AtomicBool,
}

impl Schedule {
    pub fn shape(&self, index: u64) -> Shape {
        let small = 2 + (index % 9) as u32;
        let is_extreme = index >= FIRST_EXTREME && index % EXTREME_EVERY == 1;
        match index.checked_sub(FIRST_LONG) {
            _ if is_extreme && !self.no_extreme_values.load(Relaxed) => Shape::Short(small),
            None => Shape::Sized(1 + (index / 20) as u32),
            Some(_) if self.no_long_inputs.load(Relaxed) => Shape::Sized(small),
            Some(later) if later % LONG_EVERY == 0 => {
                Shape::for_case((later / LONG_EVERY) as usize)
            }
            Some(later) => Shape::Sized(2 + (later % (10 + later / 50).min(60)) as u32),
        }
    }

    /// Whether there are easier inputs than this one to fall back on.
    pub fn can_give_up(index: u64, shape: Shape) -> bool {
        index >= FIRST_LONG || matches!(shape, Shape::Short(_))
    }

    /// Leaves out inputs of this shape, and harder ones, from now on.
    pub fn give_up(&self, shape: Shape) {
        if matches!(shape, Shape::Short(_)) {
            self.no_extreme_values.store(true, Relaxed);
        }
        self.no_long_inputs.store(true, Relaxed);
    }

    /// What a search of this many inputs has not tried.
    pub fn left_out(&self, inputs: u64, has_sizes: bool) -> Option<&'static str> {
        if self.no_extreme_values.load(Relaxed) {
            Some("the reference cannot cope with large values, so only small ones were tried")
        } else if self.no_long_inputs.load(Relaxed) {
            Some("the reference cannot cope with long inputs, so only short ones were tried")
        } else {
            (has_sizes && inputs <= FIRST_MAXIMAL)
                .then_some("it ended before the largest inputs; raise --time or --runs")
        }
    }
}
