//! Makes inputs that put one bound of a guess to the test, for validators to rule on.

use super::assumption::Assumption::{self, LowerBound, UpperBound};
use super::guess::Guess;
use crate::generate::{Family, Shape};
use crate::syntax::Format;

/// A sample is changed if it can be, and this many are tried for that.
const SAMPLES_TRIED: usize = 4;

impl Guess {
    /// Inputs that keep to the guess, except that the bound's field has this value. The first is a
    /// changed sample, if there is one.
    pub fn inputs_with<'a>(
        &'a self,
        bound: &'a Assumption,
        value: i128,
        samples: &'a [Vec<u8>],
        stop: &'a dyn Fn() -> bool,
    ) -> impl Iterator<Item = Vec<u8>> + 'a {
        let name = match bound {
            LowerBound(name) | UpperBound(name) => name.as_str(),
            _ => "",
        };
        let changed = self.widened(name, value).and_then(|wider| {
            let mut samples = samples.iter().take(SAMPLES_TRIED);
            samples.find_map(|input| wider.with_value(input, name, value))
        });
        // Resizing a sample can break some other rule, so a size gets a second chance.
        let needs_fresh = changed.is_none() || self.format.is_size(name);
        let fresh = move || {
            if !needs_fresh || stop() {
                return None;
            }
            let format = self.pinned(name, value)?;
            if !name.starts_with("sum ") {
                let shape = Shape::Sized(value.clamp(5, 1 << 20) as u32);
                return format.generate_until(1, shape, stop).ok();
            }
            // The input shows something only if its sum is too much for the next lower limit.
            let lower = self.pinned(name, value - 1)?;
            let shapes = [Shape::Hard(Family::RANDOM), Shape::Maximal];
            let mut inputs = shapes
                .into_iter()
                .filter_map(|shape| format.generate_until(1, shape, stop).ok());
            inputs.find(|input| !lower.accepts(input))
        };
        changed
            .into_iter()
            .chain(std::iter::once_with(fresh).flatten())
            .filter(move |input| self.may_reach(bound, value, input))
    }

    /// Whether the input surely has this value for the bound's field, and none beyond the bound.
    pub fn is_at(&self, bound: &Assumption, value: i128, input: &[u8]) -> bool {
        self.format.accepts(input)
            && self
                .stopping_short(bound, value)
                .is_some_and(|it| !it.accepts(input))
    }

    /// A field whose other bound is a formula cannot be pinned, and may have got a nearer value.
    fn may_reach(&self, bound: &Assumption, value: i128, input: &[u8]) -> bool {
        self.stopping_short(bound, value)
            .is_none_or(|it| !it.accepts(input))
    }

    /// The format in which the bound stands one step short of this value.
    fn stopping_short(&self, bound: &Assumption, value: i128) -> Option<Format> {
        let step = if matches!(bound, LowerBound(_)) {
            1
        } else {
            -1
        };
        self.with_bounds_at(value + step, |other, _| other == bound)
    }

    /// The format with this value for each bound that `is_moved` chooses, given its present value.
    fn with_bounds_at(
        &self,
        value: i128,
        is_moved: impl Fn(&Assumption, i128) -> bool,
    ) -> Option<Format> {
        let bounds = self
            .written
            .assumptions
            .iter()
            .chain(&self.written.stated_bounds);
        let moved = bounds.filter(|(bound, present)| is_moved(bound, *present));
        let rulings = Vec::from_iter(moved.map(|(bound, _)| (bound.clone(), value)));
        Some(self.overruled(&rulings)?.format)
    }

    /// The format in which the named field may have this value too.
    fn widened(&self, name: &str, value: i128) -> Option<Format> {
        self.with_bounds_at(value, |bound, present| match bound {
            LowerBound(field) => field == name && value < present,
            UpperBound(field) => (field == name || is_sum_of(field, name)) && value > present,
            _ => false,
        })
    }

    /// The format in which the named field has only this value.
    fn pinned(&self, name: &str, value: i128) -> Option<Format> {
        // A graph's counts of vertices and edges depend on each other, so guessed ones grow together.
        let sizes_follow = self.format.counts_edges() && self.format.is_size(name);
        let is_guessed = |field: &String| self.fields_without_limits().contains(field);
        self.with_bounds_at(value, |bound, present| match bound {
            LowerBound(field) | UpperBound(field) if field == name => true,
            UpperBound(field) if value > present => {
                is_sum_of(field, name)
                    || (sizes_follow && self.format.is_size(field) && is_guessed(field))
            }
            _ => false,
        })
    }
}

fn is_sum_of(bound: &str, name: &str) -> bool {
    [format!("sum {name}"), format!("sum len({name})")]
        .iter()
        .any(|sum| sum == bound)
}
