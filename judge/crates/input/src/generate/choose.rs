//! Chooses one value so that the rest of the input stays possible.

use super::Generator;
use super::load::Load;
use super::lookahead::{Checked, Obstacle};
use crate::interval::Interval;
use crate::syntax::{Field, Kind, Node};

/// Enough to cross any range and close in on a single value.
const MAX_PROBES: usize = 600;

/// A value being chosen, and what follows it in its block.
#[derive(Clone, Copy)]
struct Choice<'a> {
    field: &'a Field,
    rest: &'a [Node],
}

/// Whether the choice of a value can affect anything that follows.
pub fn has_consequences(field: &Field) -> bool {
    field.is_mentioned || matches!(field.kind, Kind::Text(_))
}

impl<'a> Generator<'a> {
    /// Draws from `range` and accounts for the value drawn.
    pub(super) fn choose(
        &mut self,
        field: &'a Field,
        range: Interval,
        rest: &'a [Node],
    ) -> Checked<'a, i128> {
        let choice = Choice { field, rest };
        // A string's quotas count its letters, not its length.
        let has_quotas = !field.quotas.is_empty() && !matches!(field.kind, Kind::Text(_));
        let mut range = self.within_trend(field, range);
        if has_quotas {
            range = self.within_quotas(field, range, self.values_per_round(field));
        }
        let pick = self.plan.styles[field.slot].value.loosened(self.retries);
        let repeated = self.latest[field.slot]
            .filter(|latest| range.nearest(*latest) == *latest && self.repeats(field));
        let mut value = repeated.unwrap_or_else(|| pick.draw(range, &mut self.rng));
        // Most draws are fine as they are, so the range is narrowed only after a miss.
        if has_consequences(field)
            && let Err(obstacle) = self.check(choice, value, value)
        {
            let allowed = self.narrow(choice, range).ok_or(obstacle)?;
            value = pick.draw(allowed, &mut self.rng);
            value = self
                .first_allowed(choice, value, allowed.high)
                .unwrap_or(allowed.high);
        }
        self.latest[field.slot] = Some(value);
        if has_quotas {
            self.count_towards_quotas(field, value);
        }
        self.ahead
            .assume(field, Interval::point(value), &mut self.spent)?;
        Ok(value)
    }

    /// Whether the next value or letter is to be like an earlier one.
    pub(super) fn repeats(&mut self, field: &Field) -> bool {
        let every = self.plan.styles[field.slot].drawn_every;
        every > 1 && self.retries == 0 && self.rng.below(every) > 0
    }

    fn check(&mut self, choice: Choice<'a>, from: i128, to: i128) -> Result<(), Obstacle<'a>> {
        let mut load = Load::default();
        self.ahead
            .assume(choice.field, Interval::between(from, to), &mut load)?;
        self.ahead.block(choice.rest, &mut load)?;
        self.ahead
            .check_limits(&[&self.spent, &self.reserved, &load])
    }

    /// The lowest and the highest value that look possible.
    fn narrow(&mut self, choice: Choice<'a>, range: Interval) -> Option<Interval> {
        let low = self.first_allowed(choice, range.low, range.high)?;
        // The highest changes little from round to round, so the search starts from the last one.
        let hint = self.highest[choice.field.slot].clamp(low, range.high);
        let mut margin = 1;
        while hint + margin <= range.high && self.check(choice, hint + margin, range.high).is_ok() {
            margin *= 2;
        }
        let high = self
            .first_allowed(choice, range.nearest(hint + margin - 1), low)
            .unwrap_or(low);
        self.highest[choice.field.slot] = high;
        Interval::new(low, high)
    }

    /// Searches from `from` towards `to`, up or down, skipping ever longer impossible stretches.
    fn first_allowed(&mut self, choice: Choice<'a>, mut from: i128, to: i128) -> Option<i128> {
        let direction = if to < from { -1 } else { 1 };
        let mut stretch: i128 = 1;
        for _ in 0..MAX_PROBES {
            stretch = stretch.min((to - from).abs() + 1);
            let end = from + direction * (stretch - 1);
            match self.check(choice, from, end) {
                Ok(()) if stretch == 1 => return Some(from),
                Ok(()) => stretch /= 2,
                Err(_) if end == to => return None,
                Err(_) => (from, stretch) = (end + direction, stretch * 2),
            }
        }
        None
    }
}
