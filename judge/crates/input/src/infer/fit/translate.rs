//! Puts rules into the words of a format. A function returns `None` if a format cannot say one.

use super::fields::{Fields, INDEX};
use super::graphs;
use super::ranges::{Ranges, Side};
use super::rule::Rule;
use crate::infer::stated::{ROUNDS, Stated, StatedBound, StatedField, StatedRows};
use crate::statement::{Order, Sign, Term};

pub fn stated(fields: &Fields, rules: &[Rule]) -> Option<Stated> {
    let names = fields
        .iter()
        .map(|it| (it.place.id.clone(), it.name.clone()));
    let mut translator = Translator {
        fields,
        ranges: Ranges { fields, rules },
        stated: Stated {
            names: names.collect(),
            ..Stated::default()
        },
    };
    for field in 0..fields.len() {
        translator.bounds(field)?;
    }
    for rule in rules {
        translator.rule(rule)?;
    }
    graphs::add(&translator.ranges, &mut translator.stated)?;
    Some(translator.stated)
}

struct Translator<'a> {
    fields: &'a Fields<'a>,
    ranges: Ranges<'a>,
    stated: Stated,
}

impl Translator<'_> {
    fn field(&mut self, field: usize) -> &mut StatedField {
        let name = self.fields[field].name.clone();
        self.stated.fields.entry(name).or_default()
    }

    /// The innermost repeat around the field.
    fn rows(&mut self, field: usize) -> Option<&mut StatedRows> {
        let first = *self.fields[field].place.repeats.last()?;
        Some(self.stated.rows.entry(first).or_default())
    }

    /// The term as an expression beside this field. `own` is how the field itself is written there.
    fn expression(&mut self, field: usize, term: &Term, own: &str) -> Option<String> {
        let fields = self.fields;
        let here = &fields[field];
        // In `-1 ≤ p_i < i`, the -1 stands for none because the rows count from 0.
        let has_first = here.binding.as_ref().is_some_and(|it| it.first.is_some());
        let first = match self.ranges.bound(field, Side::Low) {
            Some(Term::Number(-1))
                if !has_first && term.as_shifted() == Some((INDEX.to_owned(), -1)) =>
            {
                0
            }
            _ => here.first_index(),
        };
        let text = term.written(&mut |part| {
            let variable = part.variable()?;
            let mut name = variable.stem.clone();
            if name == here.name {
                name = own.to_owned();
            } else if variable.is_indexed {
                // Each array counts from 1, unless it declares an index.
                name += &format!("[{}]", shifted(1 - first));
            }
            Some(if matches!(part, Term::Bars(_)) {
                format!("len({name})")
            } else {
                name
            })
        })?;
        let uses_index = term
            .variables()
            .iter()
            .any(|it| it.is_indexed || it.stem == INDEX);
        if (uses_index && fields.named(INDEX).is_none()) || own != here.name {
            let first = Some(first);
            if here.place.is_array {
                self.field(field).first_index = first;
            } else {
                self.rows(field)?.first_index = first;
            }
        }
        Some(text)
    }

    fn bound(&mut self, field: usize, term: &Term) -> Option<StatedBound> {
        if let Term::Number(value) = term {
            return Some(StatedBound::Constant(*value));
        }
        let own = &self.fields[field].name;
        self.expression(field, term, own)
            .map(StatedBound::Expression)
    }

    fn bounds(&mut self, field: usize) -> Option<()> {
        let [low, high] = [Side::Low, Side::High].map(|side| self.ranges.bound(field, side));
        // Such an array is written as strings, for which the bound of a value would be a length.
        let place = &self.fields[field].place;
        if place.is_array && place.facts.long_number().is_some() && high.is_some() {
            return None;
        }
        if let Some(Term::Huge(digits)) = high {
            self.field(field).digits = Some(digits);
            return matches!(low, None | Some(Term::Number(..=1))).then_some(());
        }
        if let Some(low) = low {
            self.field(field).low = Some(self.bound(field, &low)?);
        }
        if let Some(high) = high {
            self.field(field).high = Some(self.bound(field, &high)?);
        }
        Some(())
    }

    fn rule(&mut self, rule: &Rule) -> Option<()> {
        match rule {
            Rule::Compare(field, left, sign, right) => {
                if !self.ranges.is_bound(*field, left, *sign, right) {
                    self.condition(*field, left, *sign, right)?;
                }
            }
            Rule::Sum(term, limit) => {
                let last = self.fields.named(&term.variables().last()?.stem)?;
                let term = self.expression(last, term, &self.fields[last].name)?;
                let limit = self.bound(last, limit)?;
                self.stated.sums.push((term, limit));
            }
            &Rule::Order(field, order) => self.order(field, order)?,
            &Rule::Follows(field, earlier, step) => {
                let first = self.least(field)?;
                let earlier = &self.fields[earlier].name;
                self.field(field).low = Some(after_previous(earlier, first, step));
            }
            Rule::DistinctRows(row) => self.key(row)?,
            Rule::Letters(field, letters) => {
                let known = self
                    .field(*field)
                    .letters
                    .get_or_insert_with(|| letters.clone());
                known.retain(|letter| letters.contains(letter));
            }
            Rule::Words(field, words) => self.field(*field).words = Some(words.clone()),
            Rule::Quota(field, quota) => self.field(*field).options.push(quota.to_string()),
            &Rule::Places(field, least, most) => self.field(field).places = Some((least, most)),
            &Rule::Polygon(field, options) => {
                let polygon = &mut self.rows(field)?.polygon;
                if polygon.replace(options).is_some() {
                    return None;
                }
            }
            &Rule::Rounds(most) => {
                let rounds = self.stated.fields.entry(ROUNDS.to_owned()).or_default();
                rounds.high = Some(StatedBound::Constant(most));
            }
            Rule::SomeQuery(tag) => self.stated.needed_tags.push(tag.clone()),
            Rule::NoQuery(tag) => self.stated.unused_tags.push(tag.clone()),
            Rule::Graph(_) => {}
        }
        Some(())
    }

    fn condition(&mut self, field: usize, left: &Term, sign: Sign, right: &Term) -> Option<()> {
        let here = &self.fields[field];
        let mut own = here.name.clone();
        if here.place.is_array {
            own += &format!("[{INDEX}]");
        }
        let sign = match sign {
            Sign::Less => "<",
            Sign::AtMost => "<=",
            Sign::Equal => "==",
            Sign::Unequal => "!=",
        };
        let (left, right) = (
            self.expression(field, left, &own)?,
            self.expression(field, right, &own)?,
        );
        self.field(field)
            .conditions
            .push(format!("{left}{sign}{right}"));
        Some(())
    }

    fn key(&mut self, row: &[usize]) -> Option<()> {
        let names = Vec::from_iter(row.iter().map(|&at| self.fields[at].name.clone()));
        self.rows(row[0])?.keys.push(names);
        Some(())
    }

    fn order(&mut self, field: usize, order: Order) -> Option<()> {
        let here = &self.fields[field];
        let option = match order {
            Order::Distinct | Order::Permutation => "distinct",
            Order::Sorted => "sorted",
            Order::Descending => "descending",
            Order::UnequalNeighbours => "unequal-neighbours",
        };
        if here.place.is_array || (here.is_text() && order == Order::UnequalNeighbours) {
            self.field(field).options.push(option.to_owned());
            return Some(());
        }
        // A value of a row is compared with that of the row before.
        let (name, rules) = (&here.name, self.ranges.rules);
        let is_strict = rules.contains(&Rule::Order(field, Order::Distinct));
        let is_sorted = |order| rules.contains(&Rule::Order(field, order));
        let step = i128::from(is_strict);
        match order {
            Order::Sorted => {
                let first = self.least(field)?;
                self.field(field).low = Some(after_previous(name, first, step));
            }
            Order::Descending => {
                let Some(StatedBound::Constant(first)) = self.field(field).high else {
                    return None;
                };
                self.field(field).high = Some(after_previous(name, first, -step));
            }
            Order::UnequalNeighbours => return None,
            Order::Distinct | Order::Permutation => {
                // The bounds of sorted values keep them distinct already.
                if !is_sorted(Order::Sorted) && !is_sorted(Order::Descending) {
                    self.key(&[field])?;
                }
            }
        }
        Some(())
    }

    /// The field's lower bound if that is a constant. Where none is stated, the samples give one.
    fn least(&mut self, field: usize) -> Option<i128> {
        match self.field(field).low {
            Some(StatedBound::Constant(least)) => Some(least),
            Some(StatedBound::Expression(_)) => None,
            None => {
                let span = self.fields[field].place.facts.all_integers()?;
                Some(span.least.min(1).into())
            }
        }
    }
}

/// The bound that is `first` in the first row, and then the named value of the row before plus `step`.
fn after_previous(name: &str, first: i128, step: i128) -> StatedBound {
    StatedBound::Expression(match step {
        0 => format!("prev({name},{first})"),
        _ => format!("prev({name},{}){step:+}", first - step),
    })
}

fn shifted(offset: i128) -> String {
    if offset == 0 {
        INDEX.to_owned()
    } else {
        format!("{INDEX}{offset:+}")
    }
}
