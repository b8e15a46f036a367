//! Generates the rounds of a loop, retrying those that fail, and shares the limits among them.
//!
//! Under `sum n <= 100`, the first of four rounds must not take all 100. With `n:1..100` it has to
//! leave at least 3, and if the plan shares evenly it takes at most 25. What a round must leave for
//! later is *reserved*.

use super::FormatGenerator;
use super::conflict::{Checked, Conflict};
use super::hard::LoopPosition;
use super::totals::{BYTES, MAX_BYTES, Totals};
use crate::expr::{add, multiply};
use crate::support::StringSet;
use crate::syntax::{LoopHeader, Node, Repeat};

const MAX_ROUND_RETRIES: usize = 8;
/// All attempts together get this much work: a few times what the largest input takes.
const MAX_STEPS: u64 = 400_000_000;

impl<'a> FormatGenerator<'a> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat, rest: &'a [Node]) -> Checked<'a> {
        if let Some(polygon) = repeat.polygon {
            return self.polygon(repeat, polygon);
        }
        let count = self.lookahead.count(&repeat.header.count)?.low;
        if count == 0 {
            return self.check_quotas(&repeat.header.quotas);
        }
        let each = self.lookahead.round(repeat)?;
        let first = self.first_position(&repeat.header);
        let mut seen_lines = StringSet::default();
        let mut seen_keys = Vec::from_iter(repeat.keys.iter().map(|_| StringSet::default()));
        self.begin_rounds(&repeat.header)?;
        self.rounds(count, &each, rest, |this, done| {
            let start = this.out.checkpoint();
            this.begin_round(&repeat.header, first + done, count - done - 1);
            // As in `Lookahead::round`, a round counts as one byte more than it writes.
            this.spent.add_bytes(1);
            this.block(&repeat.body)?;
            let text = this.out.since(start);
            if let Some(until) = &repeat.until
                && until.would_end_at(text)
            {
                return Err(Conflict::Ambiguous);
            }
            // No key is added until all are known to be new, since the round may be retried.
            // Spaces can make two keys look alike, but stored cases depend on that needless retry.
            let key = |slots: &Vec<_>| this.key_values.key(slots, b' ');
            let keys = Vec::from_iter(repeat.keys.iter().map(key));
            let repeats_key = seen_keys.iter().zip(&keys).any(|(seen, key)| seen.has(key));
            if repeats_key || (repeat.distinct && seen_lines.add(text).is_err()) {
                return Err(Conflict::RepeatedLine(repeat));
            }
            for (seen, key) in seen_keys.iter_mut().zip(&keys) {
                let _ = seen.add(key);
            }
            repeat.header.carry(&mut this.lookahead.ranges);
            Ok(())
        })?;
        self.check_quotas(&repeat.header.quotas)
    }

    /// The value of a loop's index in its first round.
    pub(super) fn first_position(&self, header: &LoopHeader) -> i128 {
        let Some(index) = header.index else {
            return 1;
        };
        let positions = self.lookahead.values(&self.format.fields[index]);
        positions.map_or(1, |positions| positions.low)
    }

    /// Checks the size cap. It must pass before anything is looped over or allocated `count` times.
    pub(super) fn check_size(&self, count: i128, each: &Totals) -> Checked<'a> {
        let needed = multiply(count, each.amounts[BYTES]);
        if add(self.spent.amounts[BYTES], needed) > MAX_BYTES {
            return Err(Conflict::TooLarge);
        }
        Ok(())
    }

    /// Runs `part` while the least that `rest` needs is reserved.
    pub(super) fn reserving_for(
        &mut self,
        rest: &'a [Node],
        part: impl FnOnce(&mut Self) -> Checked<'a>,
    ) -> Checked<'a> {
        let outer = (self.reserved, self.retries);
        let reserved = self.lookahead.block(rest, &mut self.reserved);
        let outcome = reserved.and_then(|()| part(self));
        (self.reserved, self.retries) = outer;
        outcome
    }

    /// Calls `round` with 0 to `count - 1`, undoing and retrying a round that fails. `each` is the
    /// least that one round adds to the totals.
    pub(super) fn rounds(
        &mut self,
        count: i128,
        each: &Totals,
        rest: &'a [Node],
        mut round: impl FnMut(&mut Self, i128) -> Checked<'a>,
    ) -> Checked<'a> {
        self.check_size(count, each)?;
        self.reserving_for(rest, |this| {
            let (for_rest, outer_retries, outer_round) = (this.reserved, this.retries, this.round);
            for done in 0..count {
                let (start, spent, quotas) =
                    (this.out.checkpoint(), this.spent, this.quotas.clone());
                for retry in 0.. {
                    this.check_stop()?;
                    this.retries = outer_retries + retry;
                    this.reserve(&for_rest, each, count - done - 1, retry);
                    this.round = LoopPosition {
                        position: done,
                        count,
                    };
                    let outcome = round(this, done);
                    this.round = outer_round;
                    if this.lookahead.steps > MAX_STEPS {
                        return Err(Conflict::OutOfSteps);
                    }
                    let Err(conflict) = outcome else { break };
                    if retry >= retries_for(conflict, done) {
                        return Err(conflict.after_retries());
                    }
                    this.out.rewind(start);
                    this.spent = spent;
                    this.quotas.clone_from(&quotas);
                }
            }
            Ok(())
        })
    }

    /// Reserves the least that `later` more rounds need. If the plan shares evenly, a round's first
    /// try also leaves them their share of what is spare.
    fn reserve(&mut self, for_rest: &Totals, each: &Totals, later: i128, retry: usize) {
        let shares = self.plan.shares_evenly && retry == 0;
        for entry in (0..self.format.sums.len()).chain([BYTES]) {
            let per_round = each.amounts[entry];
            let mut needed = add(for_rest.amounts[entry], multiply(per_round, later));
            let spare =
                self.lookahead.limit(entry) - self.spent.amounts[entry] - needed - per_round;
            if shares && spare > 0 {
                needed = add(needed, spare - spare / (later + 1));
            }
            self.reserved.amounts[entry] = needed;
        }
    }
}

fn retries_for(conflict: Conflict, rounds_done: i128) -> usize {
    match conflict {
        Conflict::OutOfSteps => 0,
        // Finding the last unused line by chance takes about as many tries as there are lines.
        Conflict::RepeatedLine(_) => 64 + 16 * rounds_done as usize,
        _ => MAX_ROUND_RETRIES,
    }
}
