//! Finds the fields that a claim about order or distinct values is meant for.

use super::fields::NamedPlace;
use super::resolve::{Attempt, Resolver};
use super::rule::Rule;
use crate::statement::{Order, Section, Sign, Term, Variable};

impl Resolver<'_> {
    /// The named fields that have many values, or else those of the line that was described last.
    fn series(&self, variables: &[Variable]) -> Vec<usize> {
        let is_series = |field: &NamedPlace| field.place.is_repeated() && !field.place.is_size;
        let mut all = self.holding_any(variables);
        all.retain(|&at| is_series(self.field(at)));
        if all.is_empty() {
            all = self.fields.all(is_series);
            if self.reading.sentences[self.fact.sentence].section == Section::Input {
                let binding_of = |at: usize| self.field(at).binding.as_ref();
                let is_before = |&&at: &&usize| {
                    binding_of(at).is_some_and(|it| it.sentence <= self.fact.sentence)
                };
                let line = all
                    .iter()
                    .rfind(is_before)
                    .map(|&at| self.field(at).place.line);
                all.retain(|&at| line.is_none_or(|line| self.field(at).place.line == line));
            }
        }
        // In a test case, every value is repeated, but an array is what has an order.
        if all.iter().any(|&at| self.field(at).place.is_array) {
            all.retain(|&at| self.field(at).place.is_array);
        }
        all
    }

    pub(super) fn orders(&self, variables: &[Variable], order: Order) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        let mut singles = self.holding_any(variables);
        singles.retain(|&at| !self.field(at).place.is_array && !self.field(at).place.is_size);
        // "Two distinct cities a and b" compares them with each other.
        if let ([.., one, other], Order::Distinct) = (&singles[..], order)
            && self.field(*one).place.line == self.field(*other).place.line
            && !self.field(*one).is_text()
        {
            let (left, right) = (self.field(*one).term(), self.field(*other).term());
            attempts.push(vec![Rule::Compare(*other, left, Sign::Unequal, right)]);
            if !self.reading.sentences[self.fact.sentence].speaks_of_all() {
                return attempts;
            }
        }
        let mut series = self.series(variables);
        if order == Order::UnequalNeighbours {
            series.extend(
                self.fields
                    .all(|field| field.is_text() && !field.place.is_repeated()),
            );
        }
        let is_about_text = self.reading.sentences[self.fact.sentence].speaks_of_text();
        if is_about_text && series.iter().any(|&at| self.field(at).is_text()) {
            series.retain(|&at| self.field(at).is_text());
        }
        if order == Order::Distinct && series.len() > 1 {
            attempts.extend(self.distinct_rows(variables));
        }
        for field in series {
            if order != Order::Permutation {
                attempts.push(vec![Rule::Order(field, order)]);
                continue;
            }
            let count = self
                .field(field)
                .place
                .count
                .and_then(|it| self.fields.count_term(it));
            for (count, first) in count.iter().flat_map(|count| [(count, 1), (count, 0)]) {
                let mut rules = self.range(
                    field,
                    Some(Term::Number(first)),
                    Some(count.plus(first - 1)),
                );
                rules.push(Rule::Order(field, Order::Distinct));
                attempts.push(rules);
            }
        }
        attempts
    }

    pub(super) fn distinct_rows(&self, variables: &[Variable]) -> Vec<Attempt> {
        let mut series = self.series(variables);
        // Points on several lines of one test case differ from each other, which no key can say.
        series.retain(|&at| {
            let place = &self.field(at).place;
            let is_on_other_line =
                |it: &NamedPlace| it.place.repeats == place.repeats && it.place.line != place.line;
            place.is_array || self.fields.all(is_on_other_line).is_empty()
        });
        let lines = series
            .chunk_by(|one, other| self.field(*one).place.line == self.field(*other).place.line);
        let rule = |row: &[usize]| match row {
            [field] => Rule::Order(*field, Order::Distinct),
            _ if matches!(self.coordinates(row).len(), 2 | 3) && self.is_about_places() => {
                Rule::DistinctRows(self.coordinates(row))
            }
            // A point's weight does not make it another point.
            [mark, x, y] | [x, y, mark]
                if self.field(*mark).is_text() && !self.field(*x).is_text() =>
            {
                Rule::DistinctRows(vec![*x, *y])
            }
            [x, y, _] if variables.is_empty() => Rule::DistinctRows(vec![*x, *y]),
            _ => Rule::DistinctRows(row.to_vec()),
        };
        lines.map(|row| vec![rule(row)]).collect()
    }

    fn coordinates(&self, row: &[usize]) -> Vec<usize> {
        let is_coordinate = |at: &usize| {
            let field = self.field(*at);
            field.binding.is_some() && field.name.starts_with(['x', 'y', 'z', 'X', 'Y', 'Z'])
        };
        row.iter().copied().filter(is_coordinate).collect()
    }

    fn is_about_places(&self) -> bool {
        self.reading.sentences[self.fact.sentence].speaks_of_places()
    }
}
