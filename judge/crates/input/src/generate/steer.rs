//! Keeps a value from using up what later rounds need: room to rise or fall, and quotas.

use super::Generator;
use super::lookahead::{Checked, Obstacle};
use crate::expr::{add, multiply};
use crate::interval::Interval;
use crate::syntax::{Extent, Field, Order};

/// How a quota stands in its scope.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    found: i128,
    /// Rounds of the scope after this one, and the values that this one has had.
    later_rounds: i128,
    drawn_in_round: i128,
}

impl<'a> Generator<'a> {
    pub(super) fn begin_rounds(&mut self, extent: &Extent) -> Checked<'a> {
        for carry in &extent.carried {
            let first = Interval::of(&carry.first, &self.ahead.ranges);
            self.ahead.ranges[carry.slot] =
                first.ok_or(Obstacle::NoValue(&self.format.fields[carry.source]))?;
        }
        Ok(())
    }

    /// `later` more rounds will follow the one at `position`.
    pub(super) fn begin_round(&mut self, extent: &Extent, position: i128, later: i128) {
        if let Some(index) = extent.index {
            self.ahead.ranges[index] = Interval::point(position);
        }
        for carry in &extent.carried {
            self.later_rounds[carry.slot] = later;
        }
        for &quota in &extent.quotas {
            self.tallies[quota] = Tally {
                later_rounds: later,
                drawn_in_round: 0,
                ..self.tallies[quota]
            };
        }
    }

    /// Ends their scope.
    pub(super) fn check_quotas(&mut self, quotas: &[usize]) -> Checked<'a> {
        for &number in quotas {
            let (needed, room) = self.standing(number);
            if needed > 0 || room < 0 {
                return Err(Obstacle::Condition(&self.format.quotas[number].text));
            }
            self.tallies[number] = Tally::default();
        }
        Ok(())
    }

    /// How many more a quota needs, and how many it has room for beyond those.
    pub(super) fn standing(&self, number: usize) -> (i128, i128) {
        let (quota, found) = (&self.format.quotas[number], self.tallies[number].found);
        let count =
            Interval::of(&quota.count.expr, &self.ahead.ranges).map_or(-1, |count| count.low);
        let allowed = quota.allowed(count);
        (
            (allowed.low - found).max(0),
            allowed.high - found.max(allowed.low),
        )
    }

    /// The quota, if any, that the field's next value must count for, if each round has `width` values.
    /// What is needed is spread evenly over the values that are left.
    pub(super) fn due_quota(&mut self, field: &Field, width: i128) -> Option<usize> {
        let tally = self.tallies[*field.quotas.first()?];
        let left = multiply(tally.later_rounds + 1, width) - tally.drawn_in_round;
        let mut lot = self.rng.within(Interval::between(0, (left - 1).max(0)));
        field.quotas.iter().copied().find(|&quota| {
            lot -= self.standing(quota).0;
            lot < 0
        })
    }

    /// The part of `range` that the quotas leave for the next value, or the next letter.
    pub(super) fn within_quotas(
        &mut self,
        field: &Field,
        mut range: Interval,
        width: i128,
    ) -> Interval {
        if let Some(quota) = self.due_quota(field, width) {
            return range
                .overlap(self.format.quotas[quota].counted)
                .unwrap_or(range);
        }
        let full = field
            .quotas
            .iter()
            .filter(|&&quota| self.standing(quota).1 <= 0);
        let mut full: Vec<_> = full
            .map(|&quota| self.format.quotas[quota].counted)
            .collect();
        full.sort_by_key(|counted| counted.low);
        let mut gaps = Vec::new();
        let whole = range;
        for counted in full {
            gaps.extend(Interval::new(range.low, range.high.min(counted.low - 1)));
            range.low = range.low.max(counted.high + 1);
        }
        gaps.extend(Interval::new(range.low, range.high));
        if gaps.is_empty() {
            whole
        } else {
            self.rng.among(&gaps)
        }
    }

    pub(super) fn count_towards_quotas(&mut self, field: &Field, value: i128) {
        for &quota in &field.quotas {
            self.tallies[quota].drawn_in_round += 1;
            self.tallies[quota].found += i128::from(self.format.quotas[quota].counted.holds(value));
        }
    }

    /// How many of the field's values one round of its quotas' scope has.
    pub(super) fn values_per_round(&self, field: &'a Field) -> i128 {
        match &field.array {
            Some(row) if row.extent.quotas.is_empty() => self
                .ahead
                .count(&row.extent.count)
                .map_or(1, |count| count.low),
            _ => 1,
        }
    }

    /// The part of `range` that leaves room for the later values of a rising or falling series.
    pub(super) fn within_trend(&self, field: &Field, range: Interval) -> Interval {
        let Some((previous, order)) = field.trend else {
            return range;
        };
        let (later, previous) = (self.later_rounds[previous], self.ahead.ranges[previous].low);
        let (near, far) = match order {
            Order::Ascending => (range.low, range.high),
            Order::Descending => (range.high, range.low),
        };
        let furthest = if self.plan.shares_evenly {
            previous + (far - previous) / (later + 1)
        } else {
            add(far, multiply(previous - near, later))
        };
        Interval::between(near, range.nearest(furthest))
    }
}
