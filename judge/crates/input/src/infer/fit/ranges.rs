//! Works out each field's two bounds from all the comparisons.
//!
//! A format can only look back. So `1 ≤ l ≤ r ≤ n` gives `l` the bounds `1..n`, by way of `r`, and
//! gives `r` the bounds `l..n`.

use super::fields::{Fields, INDEX};
use super::rule::Rule;
use crate::expr::Op;
use crate::infer::structure::Count;
use crate::statement::{Sign, Term};

/// A chain of comparisons is followed this far, which also ends a circle of them.
const MAX_CHAIN: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
}

impl Side {
    /// The step that makes a bound on this side tighter.
    fn inwards(self) -> i128 {
        match self {
            Side::Low => 1,
            Side::High => -1,
        }
    }

    /// Whether the first bound makes the second needless, as `n-1` does for `n`.
    fn implies(self, one: &Term, other: &Term) -> bool {
        one == other || *one == other.plus(self.inwards())
    }

    /// Whether the first constant allows no more than the second does.
    fn is_as_tight(self, one: &Term, other: &Term) -> bool {
        match (one.as_real(), other.as_real(), self) {
            (Some(one), Some(other), Side::Low) => one >= other,
            (Some(one), Some(other), Side::High) => one <= other,
            _ => false,
        }
    }
}

pub struct Ranges<'a> {
    pub fields: &'a Fields<'a>,
    pub rules: &'a [Rule],
}

impl Ranges<'_> {
    pub fn bound(&self, field: usize, side: Side) -> Option<Term> {
        let own = self.fields[field].term();
        if let Some(value) = self.exact_value(field) {
            return Some(value.clone());
        }
        let mut all = self.bounds(field, side, field, MAX_CHAIN);
        if all.is_empty() && side == Side::High {
            all.extend(
                self.ceiling_from_total(&own)
                    .or_else(|| self.ceiling_from_lengths(field)),
            );
        }
        let (constants, mut terms): (Vec<_>, Vec<_>) = all.into_iter().partition(Term::is_constant);
        let tighter = |one: Term, other: Term| {
            if side.is_as_tight(&one, &other) {
                one
            } else {
                other
            }
        };
        if let Some(constant) = constants.into_iter().reduce(tighter) {
            // Beside `l..n`, the `1` of `1 ≤ l, r` says nothing.
            let mut implied = terms
                .iter()
                .flat_map(|term| self.loosened(term, side, 0, MAX_CHAIN));
            if !implied.any(|it| side.is_as_tight(&it, &constant)) {
                terms.push(constant);
            }
        }
        let op = if side == Side::Low { Op::Max } else { Op::Min };
        let mut kept: Vec<Term> = Vec::new();
        for term in terms {
            let is_implied = |it: &Term| side.implies(it, &term);
            if !kept.iter().any(is_implied) {
                kept.retain(|it| !side.implies(&term, it));
                kept.push(term);
            }
        }
        kept.into_iter()
            .reduce(|one, other| Term::binary(op, one, other))
    }

    /// Whether the two bounds of the field say all that this comparison does.
    pub fn is_bound(&self, field: usize, left: &Term, sign: Sign, right: &Term) -> bool {
        let own = &self.fields[field];
        // With `b = a+1` for both bounds, `b ≤ 9` has to be a condition.
        let is_displaced = sign != Sign::Equal
            && !own.is_text()
            && self.exact_value(field).is_some_and(|it| !it.is_constant());
        sign != Sign::Unequal && !is_displaced && other_side(&own.term(), left, right).is_some()
    }

    /// What an equation says that the field is.
    fn exact_value(&self, field: usize) -> Option<&Term> {
        let own = self.fields[field].term();
        self.rules.iter().find_map(|rule| match rule {
            Rule::Compare(last, left, Sign::Equal, right) if *last == field => {
                other_side(&own, left, right)
            }
            _ => None,
        })
    }

    /// The bounds of a field that name only what can be seen from the field `from`.
    fn bounds(&self, field: usize, side: Side, from: usize, steps: usize) -> Vec<Term> {
        let own = self.fields[field].term();
        let mut all = Vec::new();
        for rule in self.rules {
            let Rule::Compare(_, left, sign, right) = rule else {
                continue;
            };
            let Some(other) = other_side(&own, left, right) else {
                continue;
            };
            let is_on_side = (*left == own) == (side == Side::High);
            let bound = match sign {
                Sign::Equal => other.clone(),
                Sign::AtMost if is_on_side => other.clone(),
                Sign::Less if is_on_side => self.within(field, other, side),
                _ => continue,
            };
            all.extend(self.loosened(&bound, side, from, steps));
        }
        all
    }

    /// The nearest value that a strict bound allows.
    fn within(&self, field: usize, bound: &Term, side: Side) -> Term {
        let stated_places = self.rules.iter().find_map(|rule| match *rule {
            Rule::Places(other, _, most) if other == field => Some(most as usize),
            _ => None,
        });
        let (field, sign) = (&self.fields[field], side.inwards());
        if !field.is_decimal() {
            return bound.plus(sign);
        }
        let places = stated_places.or(field.place.facts.places.map(|it| it.most));
        let unit = 10f64.powi(places.unwrap_or(0) as i32);
        let moved = bound
            .as_real()
            .map(|value| ((value * unit).round() + sign as f64) / unit);
        moved.map_or(bound.clone(), Term::real)
    }

    /// The term, with a field that `from` cannot see replaced by each of that field's own bounds.
    fn loosened(&self, term: &Term, side: Side, from: usize, steps: usize) -> Vec<Term> {
        let is_hidden = |&(at, _): &(usize, &Term)| {
            at >= from || !self.fields[from].place.sees(&self.fields[at].place)
        };
        let parts = term.parts().into_iter();
        let mut named = parts.filter_map(|it| Some((self.fields.named(&it.variable()?.stem)?, it)));
        let Some((hidden, part)) = named.find(is_hidden) else {
            let has_index = term.variables().iter().any(|it| it.stem == INDEX);
            let is_repeated = self.fields[from].place.is_repeated();
            let is_meaningful = !has_index || is_repeated || self.fields.named(INDEX).is_some();
            return if is_meaningful {
                vec![term.clone()]
            } else {
                Vec::new()
            };
        };
        if steps == 0
            || !term.rises_with(part)
            || (side == Side::Low && self.may_be_absent(hidden, from))
        {
            return Vec::new();
        }
        let with =
            |bound: Term| term.replaced(&|it| Some(if it == part { &bound } else { it }.clone()));
        let replaced = self
            .bounds(hidden, side, from, steps - 1)
            .into_iter()
            .filter_map(with);
        // Two bounds are enough, and keep the work small on any text.
        replaced
            .take(2)
            .flat_map(|it| self.loosened(&it, side, from, steps - 1))
            .collect()
    }

    /// Whether the rows of a field may be none, as `n-1` rows may. They then say nothing of `from`.
    fn may_be_absent(&self, field: usize, from: usize) -> bool {
        let (place, from) = (&self.fields[field].place, &self.fields[from].place);
        let may_be_zero = |column| {
            let count = self
                .fields
                .in_column(column)
                .map(|at| self.fields[at].term());
            self.rules.iter().any(|rule| {
                matches!(rule, Rule::Compare(_, Term::Number(0), Sign::AtMost, it) if Some(it) == count.as_ref())
            })
        };
        match place.count {
            Some(Count::Plus(column, -1)) => column == from.column(),
            Some(Count::Plus(column, 0)) => !from.is_repeated() && may_be_zero(column),
            _ => false,
        }
    }

    /// There are no more strings than they have letters in all.
    fn ceiling_from_lengths(&self, field: usize) -> Option<Term> {
        let count = Some(Count::Plus(self.fields[field].place.column(), 0));
        let mut counted = self
            .fields
            .iter()
            .filter(|it| it.is_text() && it.place.count == count);
        counted.find_map(|it| self.ceiling_from_total(&it.term()))
    }

    /// A limit on a sum or a product of positive values is a limit on each of them.
    fn ceiling_from_total(&self, own: &Term) -> Option<Term> {
        self.rules.iter().find_map(|rule| match rule {
            Rule::Sum(total, limit) | Rule::Compare(_, total, Sign::AtMost, limit)
                if limit.is_constant() && total.rises_with(own) =>
            {
                Some(limit.clone())
            }
            _ => None,
        })
    }
}

/// What `own` is compared with, if it is one whole side and no part of the other.
fn other_side<'t>(own: &Term, left: &'t Term, right: &'t Term) -> Option<&'t Term> {
    let other = match (left == own, right == own) {
        (true, _) => right,
        (_, true) => left,
        _ => return None,
    };
    (!other.parts().contains(&own)).then_some(other)
}
