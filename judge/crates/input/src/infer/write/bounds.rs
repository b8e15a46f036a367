//! Writes the bounds of a column of integers or of lengths, and how it compares with other columns.
//!
//! Values from 7 to 41 give `7..41` within the samples, `7..50` near them, and `1..50` at the usual
//! reach. They give `1..n` if they look like indices into something of size `n`.
//!
//! A *column* is one place in the inputs' structure, and its *facts* sum up every token seen there.

use super::{ColumnUse, FormatWriter};
use crate::expr::{brief, round_numbers};
use crate::infer::assumption::{Assumption, Reach};
use crate::infer::facts::{ColumnFacts, MinMax};
use crate::infer::stated::StatedField;
use crate::infer::structure::Column;

/// The limits that contests choose most often.
const LARGE_VALUE: i128 = 1_000_000_000;
const HUGE_VALUE: i128 = LARGE_VALUE * LARGE_VALUE;
const LARGE_SIZE: i128 = 200_000;

/// A bound at each reach, in their order.
type ByReach = [i128; 5];

/// An upper bound that is an earlier value.
struct RelativeBound {
    /// `n`, or `n-1` for an index that counts from 0.
    text: String,
    is_from_zero: bool,
}

/// An earlier size that a column's values never pass.
struct Ceiling {
    column: Column,
    /// `n` or `len(s)`.
    text: String,
    sizes: MinMax<i64>,
    /// How near the values come to it.
    gap: i64,
}

/// The first round number that is at least `value` and at least `floor`.
pub fn round_up(value: i128, floor: i128) -> i128 {
    round_numbers()
        .find(|step| *step >= value.max(floor))
        .unwrap_or(value)
}

impl FormatWriter<'_> {
    /// Writes a bound that is an assumption: its value at its reach, unless it has been overruled.
    fn bound(&mut self, assumption: Assumption, by_reach: ByReach) -> String {
        let guessed = by_reach[self.leeway.reach_of(&assumption) as usize];
        let value = *self.leeway.overruled.get(&assumption).unwrap_or(&guessed);
        self.written.assumptions.push((assumption, value));
        brief(value)
    }

    /// The bounds that the statement gives. Without an upper one, the field's limits are unknown.
    pub(super) fn stated_bounds(&mut self, name: &str) -> (Option<String>, Option<String>) {
        let StatedField { low, high, .. } = self.stated_field(name);
        if high.is_none() {
            self.written.without_limits.push(name.to_owned());
        }
        (
            low.map(|low| self.stated_bound(Assumption::LowerBound(name.to_owned()), &low)),
            high.map(|high| self.stated_bound(Assumption::UpperBound(name.to_owned()), &high)),
        )
    }

    /// The bounds of a string's length, or of the number of rounds before an end.
    pub(super) fn length_bounds(
        &mut self,
        name: &str,
        least: i128,
        most: i128,
    ) -> (String, String) {
        let (low, high) = (least.min(1), round_up(most, 5));
        let lows = [least, least, low, low, low];
        let highs = [most, high, high, high, high.max(LARGE_SIZE)];
        let (low, high) = self.stated_bounds(name);
        (
            low.unwrap_or_else(|| self.bound(Assumption::LowerBound(name.to_owned()), lows)),
            high.unwrap_or_else(|| self.bound(Assumption::UpperBound(name.to_owned()), highs)),
        )
    }

    /// The lower and the upper bound of a column of integers.
    pub(super) fn integer_bounds(
        &mut self,
        name: &str,
        facts: &ColumnFacts,
        span: MinMax<i64>,
        column_use: ColumnUse,
    ) -> (String, String) {
        let (least, most) = (i128::from(span.least), i128::from(span.most));
        // A few small values that each come often, such as 0 and 1, are all that there are.
        let is_choice = !matches!(column_use, ColumnUse::Size(_))
            && least >= -1
            && most <= 3
            && least < most
            && facts.count as i128 >= 3 * (most - least + 1);
        let (mut lows, highs) = if is_choice {
            ([least; 5], [most; 5])
        } else {
            self.constant_bounds(least, most, column_use)
        };
        let (stated_low, stated_high) = self.stated_bounds(name);
        if let Some(high) = stated_high {
            // A size goes down to 1, but how far below zero a value goes is open.
            if stated_low.is_none() && !matches!(column_use, ColumnUse::Size(_)) {
                self.written.without_limits.push(name.to_owned());
            }
            let guessed = || self.bound(Assumption::LowerBound(name.to_owned()), lows);
            return (stated_low.unwrap_or_else(guessed), high);
        }
        let is_flag = is_choice && most <= 1;
        let mut relative = None;
        if !is_flag
            && let Some(bound) = self.relative_bound(facts, least, column_use)
            && self.assume(name, "bounded")
        {
            self.counts_from_zero |= bound.is_from_zero;
            // An index can be any item's, wherever the samples happen to point.
            lows = [if bound.is_from_zero { 0 } else { least.min(1) }; 5];
            relative = Some(bound.text);
        }
        let low = match (stated_low, &relative) {
            (Some(low), _) => low,
            (None, Some(limit)) if least < 0 => format!("-{limit}"),
            _ => self.bound(Assumption::LowerBound(name.to_owned()), lows),
        };
        let high =
            relative.unwrap_or_else(|| self.bound(Assumption::UpperBound(name.to_owned()), highs));
        match self.range_start(facts, column_use) {
            Some(start) if self.assume(name, "ordered") => (start, high),
            _ => (low, high),
        }
    }

    /// The lower and the upper bounds for values from `least` to `most`.
    fn constant_bounds(
        &self,
        least: i128,
        most: i128,
        column_use: ColumnUse,
    ) -> (ByReach, ByReach) {
        let high = round_up(most.max(-least), 10);
        let ColumnUse::Size(column) = column_use else {
            let large = if high > LARGE_VALUE {
                HUGE_VALUE.max(high)
            } else {
                LARGE_VALUE
            };
            let lows = match least {
                ..0 => [least, -high, -high, -large, -large],
                0 => [0; 5],
                _ => [least, least, 1, 1, 1],
            };
            return (lows, [most, high, high, large, large]);
        };
        if self.test_count == Some(column) {
            // One test is always allowed, and it is the one that a bound on a sum lets be largest.
            return ([least.min(1); 5], [most, high, high, high, 1]);
        }
        // A graph of one vertex is often forbidden, so it is allowed only if one was seen.
        let usual = if self.vertex_counts.contains(&column) {
            2
        } else {
            1
        };
        let low = least.min(usual);
        let highs = [most, high, high, high, high.max(LARGE_SIZE)];
        ([least, least, low, low, low], highs)
    }

    /// The `where` conditions by which a single value compares with the one before it on its line,
    /// or with an earlier size, as it does in all the samples. `bounds` may say so already.
    pub(super) fn comparisons(
        &mut self,
        column: Column,
        name: &str,
        facts: &ColumnFacts,
        bounds: [&String; 2],
    ) -> String {
        let mut text = String::new();
        for (&other, relation) in &facts.relations {
            let is_neighbour = other + 1 == column && self.facts(other).count >= facts.count;
            let (Some(known), Some(excess)) = (self.names.get(&other), relation.excess) else {
                continue;
            };
            let is_related = is_neighbour || (self.sizes.contains(&other) && excess.most <= 0);
            if !is_related || self.test_count == Some(other) {
                continue;
            }
            // With few examples, a value that is never equal to another says nothing.
            let is_index = self.counts_from_zero
                && self.vertex_counts.contains(&other)
                && !self.sizes.contains(&column);
            let is_strict = !relation.was_equal && (is_index || (is_neighbour && facts.count >= 3));
            let sign = match (excess.least >= 0, excess.most <= 0, is_strict) {
                // Two sizes that agree in several inputs may be the sides of a square.
                (true, true, _) if facts.count >= 2 && is_neighbour => "==",
                (true, true, _) | (false, false, false) => continue,
                (true, _, true) => ">",
                (_, true, true) => "<",
                (false, false, true) => "!=",
                _ if bounds.contains(&known) => continue,
                (true, _, false) => ">=",
                (_, true, false) => "<=",
            };
            let comparison = format!("{name}{sign}{known}");
            if self.assume_up_to(Reach::Near, Assumption::Comparison(comparison.clone())) {
                text += &format!(" where {comparison}");
            }
        }
        text
    }

    /// The name of the value just before this one, if the two look like `l:1..n r:l..n`.
    fn range_start(&self, facts: &ColumnFacts, column_use: ColumnUse) -> Option<String> {
        let ColumnUse::Value(column) = column_use else {
            return None;
        };
        let before = column.checked_sub(1)?;
        let start = self.names.get(&before)?;
        let excess = facts.relations.get(&before)?.excess?;
        // Being positions in the same thing is evidence too, so fewer examples will do.
        let are_positions = self.relative_bound(facts, 1, column_use).is_some();
        let examples = if are_positions { 3 } else { 6 };
        let is_likely = excess.least >= 0
            && excess.most > 1
            && !self.sizes.contains(&before)
            && facts.count >= examples;
        is_likely.then(|| start.clone())
    }

    /// The earlier sizes, and the lengths of earlier strings, that the values never pass.
    fn ceilings(&self, facts: &ColumnFacts) -> Vec<Ceiling> {
        let mut ceilings = Vec::new();
        for (&column, relation) in &facts.relations {
            let is_outer = facts.count >= 5 && self.facts(column).count < facts.count;
            if (self.sizes.contains(&column) || is_outer)
                && self.test_count != Some(column)
                && let (Some(known), Some(excess)) = (self.names.get(&column), relation.excess)
                && let Some(sizes) = self.facts(column).integer_span
            {
                let (text, gap) = (known.clone(), excess.most.saturating_neg());
                ceilings.push(Ceiling {
                    column,
                    text,
                    sizes,
                    gap,
                });
            }
        }
        for (&column, name) in &self.strings {
            // A number that comes once with each string is more likely a count than a position.
            if let Some(excess) = facts.over_length.get(&column)
                && let Some(MinMax { least, most }) = self.facts(column).lengths
                && self.facts(column).count < facts.count
            {
                let sizes = MinMax {
                    least: least as i64,
                    most: most as i64,
                };
                let (text, gap) = (format!("len({name})"), excess.most.saturating_neg());
                ceilings.push(Ceiling {
                    column,
                    text,
                    sizes,
                    gap,
                });
            }
        }
        ceilings.retain(|ceiling| ceiling.gap >= 0);
        ceilings
    }

    /// The earlier size that the values are likely indices into, or parts of.
    fn relative_bound(
        &self,
        facts: &ColumnFacts,
        least: i128,
        column_use: ColumnUse,
    ) -> Option<RelativeBound> {
        // The nearest wins, except that rows rarely refer to other rows.
        let rank = |it: &Ceiling| (self.round_count == Some(it.column), it.gap, it.column);
        let Ceiling {
            mut text,
            sizes,
            gap,
            ..
        } = self.ceilings(facts).into_iter().min_by_key(rank)?;
        let is_near = gap <= sizes.most / 2 + 1;
        let is_within = least >= 0 || least >= -i128::from(sizes.least);
        let has_examples = !matches!(column_use, ColumnUse::Size(_)) || facts.count >= 6;
        if !is_near || !is_within || !has_examples {
            return None;
        }
        let is_from_zero = gap > 0 && (least == 0 || (least > 0 && self.counts_from_zero));
        if is_from_zero {
            text += "-1";
        }
        Some(RelativeBound { text, is_from_zero })
    }
}
