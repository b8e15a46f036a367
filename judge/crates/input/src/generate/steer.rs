//! Narrows the range of a value so that later rounds can still meet a trend or a quota. `lookahead`
//! cannot do this, since it treats all rounds of a loop alike.
//!
//! **Trends.** In `a[5]:prev(a,0)+1..100`, a first value of 99 would leave no room for the other
//! four. So the first is drawn from 1..96, or from 1..20 if the plan shares evenly.
//!
//! **Quotas.** In `s:[.S]{10} exactly 1 "S"`, a letter is forced to be `S` with a chance of 1 in
//! the number of letters left, so the last is forced if no `S` has come. Once the quota is full,
//! `S` is cut out of the range.
//!
//! A *round* is one pass through a repeat, or one element of an array. A *carry* is one use of
//! `prev`. A quota is known by its *number*, which is its position in `Format::quotas`, and its
//! *scope* is the string or the loop over which it counts.

use super::FormatGenerator;
use super::conflict::{Checked, Conflict};
use crate::expr::{Interval, add, multiply};
use crate::syntax::{Field, LoopHeader, SortOrder, Trend};

/// How far a quota has got in its current scope.
#[derive(Clone, Copy, Default)]
pub struct QuotaProgress {
    /// How many values have counted so far.
    found: i128,
    /// How many rounds of the scope follow the current one.
    later_rounds: i128,
    /// How many values the current round has had.
    drawn_in_round: i128,
}

impl<'a> FormatGenerator<'a> {
    /// Gives each `prev` of a loop its value for the first round.
    pub(super) fn begin_rounds(&mut self, header: &LoopHeader) -> Checked<'a> {
        for carry in &header.carried {
            let first = Interval::of(&carry.first, &self.lookahead.ranges);
            self.lookahead.ranges[carry.slot] =
                first.ok_or(Conflict::NoValue(&self.format.fields[carry.source]))?;
        }
        Ok(())
    }

    /// Starts the round whose index is `position`, which `later` more rounds will follow.
    pub(super) fn begin_round(&mut self, header: &LoopHeader, position: i128, later: i128) {
        if let Some(index) = header.index {
            self.lookahead.ranges[index] = Interval::point(position);
        }
        for carry in &header.carried {
            self.later_rounds[carry.slot] = later;
        }
        for &quota in &header.quotas {
            self.quotas[quota].later_rounds = later;
            self.quotas[quota].drawn_in_round = 0;
        }
    }

    /// Checks these quotas at the end of their scope, and resets their progress.
    pub(super) fn check_quotas(&mut self, quotas: &[usize]) -> Checked<'a> {
        for &number in quotas {
            if !self.allowed(number).holds(self.quotas[number].found) {
                return Err(Conflict::Condition(&self.format.quotas[number].text));
            }
            self.quotas[number] = QuotaProgress::default();
        }
        Ok(())
    }

    /// The numbers of occurrences that a quota allows. A count that has no value is taken as -1,
    /// which no `exactly` or `at-most` can meet.
    fn allowed(&self, number: usize) -> Interval {
        let quota = &self.format.quotas[number];
        let count = Interval::of(&quota.count.expr, &self.lookahead.ranges);
        quota.allowed(count.map_or(-1, |count| count.low))
    }

    /// Whether a quota has no room for any value beyond those that it still needs.
    pub(super) fn is_full(&self, number: usize) -> bool {
        let allowed = self.allowed(number);
        allowed.high <= self.quotas[number].found.max(allowed.low)
    }

    /// The quota, if any, that the field's next value must count for. The chance of each is what it
    /// still needs, divided by the number of values left. Each round has `per_round` values.
    pub(super) fn draw_due_quota(&mut self, field: &Field, per_round: i128) -> Option<usize> {
        let progress = self.quotas[*field.quotas.first()?];
        let left = multiply(progress.later_rounds + 1, per_round) - progress.drawn_in_round;
        let mut draw = self.rng.within(Interval::between(0, (left - 1).max(0)));
        for &quota in &field.quotas {
            let needed = (self.allowed(quota).low - self.quotas[quota].found).max(0);
            if draw < needed {
                return Some(quota);
            }
            draw -= needed;
        }
        None
    }

    /// Draws the part of `range` for the next value or letter: the values of a quota that is due,
    /// or else one of the stretches between the values of the full quotas.
    pub(super) fn within_quotas(
        &mut self,
        field: &Field,
        range: Interval,
        per_round: i128,
    ) -> Interval {
        let counted = |quota: usize| self.format.quotas[quota].counted;
        if let Some(quota) = self.draw_due_quota(field, per_round) {
            return range.overlap(counted(quota)).unwrap_or(range);
        }
        let full = field.quotas.iter().filter(|&&quota| self.is_full(quota));
        let mut forbidden: Vec<_> = full.map(|&quota| counted(quota)).collect();
        forbidden.sort_by_key(|values| values.low);
        let (mut gaps, mut low) = (Vec::new(), range.low);
        for values in forbidden {
            gaps.extend(Interval::new(low, range.high.min(values.low - 1)));
            low = low.max(values.high + 1);
        }
        gaps.extend(Interval::new(low, range.high));
        if gaps.is_empty() {
            range
        } else {
            self.rng.among(&gaps)
        }
    }

    pub(super) fn count_towards_quotas(&mut self, field: &Field, value: i128) {
        for &quota in &field.quotas {
            self.quotas[quota].drawn_in_round += 1;
            if self.format.quotas[quota].counted.holds(value) {
                self.quotas[quota].found += 1;
            }
        }
    }

    /// How many of the field's values there are in one round of its quotas' scope: a row's length
    /// in a grid, and otherwise 1.
    pub(super) fn values_per_round(&self, field: &'a Field) -> i128 {
        match &field.array {
            // An array that is not the scope of its own quotas is a row of a grid.
            Some(row) if row.header.quotas.is_empty() => {
                let length = self.lookahead.count(&row.header.count);
                length.map_or(1, |length| length.low)
            }
            _ => 1,
        }
    }

    /// The part of `range` that leaves room for the later values of a rising or falling series.
    pub(super) fn within_trend(&self, field: &Field, range: Interval) -> Interval {
        let Some(Trend { previous, order }) = field.trend else {
            return range;
        };
        let later = self.later_rounds[previous];
        let previous = self.lookahead.ranges[previous].low;
        let (near, far) = match order {
            SortOrder::Ascending => (range.low, range.high),
            SortOrder::Descending => (range.high, range.low),
        };
        let furthest = if self.plan.shares_evenly {
            previous + (far - previous) / (later + 1)
        } else {
            // Each later round needs a step as long as the least step of this round.
            add(far, multiply(previous - near, later))
        };
        Interval::between(near, range.nearest(furthest))
    }
}
