//! Merges a limit's bounds with the format's, and refuses a limit that would widen them.

use super::ONLY_NARROWS;
use crate::expr::{Expr, Interval, Op, SlotTable};
use crate::parse::{FormatParser, ParseResult};
use crate::syntax::{FieldBounds, FieldKind, Formula};

#[derive(Clone, Copy, PartialEq)]
pub enum BoundSide {
    Lower,
    Upper,
}

impl FormatParser<'_> {
    /// Reads `low..high`, of which either end may be left out, or one value that is both.
    pub(super) fn narrow_bounds(
        &mut self,
        name: &str,
        kind: &FieldKind,
        bounds: &mut FieldBounds,
    ) -> ParseResult<()> {
        let low = self.optional_bound(kind)?;
        let high = if self.cursor.eat("..") {
            self.optional_bound(kind)?
        } else {
            low.clone()
        };
        self.tighten(name, bounds, low, high)
    }

    fn optional_bound(&mut self, kind: &FieldKind) -> ParseResult<Option<Formula>> {
        if !self.starts_value() || self.cursor.rest().starts_with("..") {
            return Ok(None);
        }
        self.bound_of(kind).map(Some)
    }

    /// Adds a limit's `low` and `high` to the `bounds` of the field called `name`.
    pub(super) fn tighten(
        &self,
        name: &str,
        bounds: &mut FieldBounds,
        low: Option<Formula>,
        high: Option<Formula>,
    ) -> ParseResult<()> {
        if let (Some(low), Some(high)) = (low.clone(), high.clone()) {
            let wanted = FieldBounds { low, high };
            if wanted.widest(&self.names.ranges).is_none() {
                let message = format!("nothing lies in {wanted}; the lower bound comes first");
                return self.fail_here(message);
            }
        }
        let before = bounds.to_string();
        for (side, bound, new) in [
            (BoundSide::Lower, &mut bounds.low, low),
            (BoundSide::Upper, &mut bounds.high, high),
        ] {
            let Some(new) = new else { continue };
            if self.widens(name, side, bound, &new) {
                return self.fail_here(format!(
                    "`{name}` has {before} in the format, and {new} goes beyond that; \
                     {ONLY_NARROWS}, and an end that is left out, as in \"..100\", stays as it is"
                ));
            }
            *bound = self.stricter(side, bound.clone(), new);
        }
        Ok(())
    }

    /// Whether the `new` bound is plainly looser than the `old`, and so likely a mistake.
    ///
    /// A number is looser if the format never allows it. A formula of the same names is compared
    /// with all of them at their least and at their greatest values. It is looser if it is looser
    /// at one of those points and no stricter at the other.
    fn widens(&self, name: &str, side: BoundSide, old: &Formula, new: &Formula) -> bool {
        if let Expr::Constant(value) = new.expr {
            let allowed = self.range_before_limits(name);
            return allowed.is_some_and(|allowed| !allowed.holds(value));
        }
        let old_names = old.expr.slots();
        if !new.expr.slots().iter().all(|slot| old_names.contains(slot)) {
            return false;
        }
        let looser_by = |end: fn(Interval) -> i128| {
            let ends = self.names.fields.iter().map(|field| end(field.range));
            let values = SlotTable::from_iter(ends);
            let (old, new) = (old.expr.value(&values)?, new.expr.value(&values)?);
            match side {
                BoundSide::Lower => Some(old - new),
                BoundSide::Upper => Some(new - old),
            }
        };
        match (looser_by(|range| range.low), looser_by(|range| range.high)) {
            (Some(first), Some(last)) => first.min(last) >= 0 && first.max(last) > 0,
            _ => false,
        }
    }

    /// The bound that is always the stricter, or else the `max` or the `min` of both.
    pub(super) fn stricter(&self, side: BoundSide, old: Formula, new: Formula) -> Formula {
        let range = |formula: &Formula| Interval::of(&formula.expr, &self.names.ranges);
        let always_wins = |one, other| match (side, range(one), range(other)) {
            (BoundSide::Lower, Some(one), Some(other)) => one.low >= other.high,
            (BoundSide::Upper, Some(one), Some(other)) => one.high <= other.low,
            _ => false,
        };
        if new.expr == old.expr || always_wins(&new, &old) {
            return new;
        }
        if always_wins(&old, &new) {
            return old;
        }
        let (op, text) = match side {
            BoundSide::Lower => (Op::Max, format!("max({old},{new})")),
            BoundSide::Upper => (Op::Min, format!("min({old},{new})")),
        };
        let expr = Expr::binary(op, old.expr, new.expr);
        Formula { expr, text }
    }
}
