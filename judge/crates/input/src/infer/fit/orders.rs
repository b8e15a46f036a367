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
        all.retain(|&at| is_series(&self.fields[at]));
        if all.is_empty() {
            all = self.fields.all(is_series);
            if self.sentence().section == Section::Input {
                let is_before = |&&at: &&usize| {
                    self.sentence_of(at)
                        .is_some_and(|it| it <= self.fact.sentence)
                };
                let line = all
                    .iter()
                    .rfind(is_before)
                    .map(|&at| self.fields[at].place.line);
                all.retain(|&at| line.is_none_or(|line| self.fields[at].place.line == line));
            }
        }
        // In a test case, every value is repeated, but an array is what has an order.
        if all.iter().any(|&at| self.fields[at].place.is_array) {
            all.retain(|&at| self.fields[at].place.is_array);
        }
        all
    }

    pub(super) fn orders(&self, variables: &[Variable], order: Order) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        let mut singles = self.holding_any(variables);
        singles.retain(|&at| !self.fields[at].place.is_array && !self.fields[at].place.is_size);
        // "Two distinct cities a and b" compares them with each other.
        if let ([.., one, other], Order::Distinct) = (&singles[..], order)
            && self.fields[*one].place.line == self.fields[*other].place.line
            && !self.fields[*one].is_text()
        {
            let (left, right) = (self.fields[*one].term(), self.fields[*other].term());
            attempts.push(vec![Rule::Compare(*other, left, Sign::Unequal, right)]);
            if !self.sentence().speaks_of_all() {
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
        let is_about_text = self.sentence().speaks_of_text();
        if is_about_text && series.iter().any(|&at| self.fields[at].is_text()) {
            series.retain(|&at| self.fields[at].is_text());
        }
        if order == Order::Distinct && series.len() > 1 {
            attempts.extend(self.distinct_rows(variables));
        }
        for field in series {
            if order == Order::Permutation {
                attempts.extend(self.permutations(field));
            } else {
                attempts.push(vec![Rule::Order(field, order)]);
            }
        }
        attempts
    }

    /// A permutation may start at 1 or at 0.
    fn permutations(&self, field: usize) -> Vec<Attempt> {
        let count = self.fields[field].place.count;
        let Some(count) = count.and_then(|it| self.fields.count_term(it)) else {
            return Vec::new();
        };
        let starting_at = |first| {
            let mut rules = self.range(
                field,
                Some(Term::Number(first)),
                Some(count.plus(first - 1)),
            );
            rules.push(Rule::Order(field, Order::Distinct));
            rules
        };
        vec![starting_at(1), starting_at(0)]
    }

    pub(super) fn distinct_rows(&self, variables: &[Variable]) -> Vec<Attempt> {
        let mut series = self.series(variables);
        // Points on several lines of one test case differ from each other, which no key can say.
        series.retain(|&at| {
            let place = &self.fields[at].place;
            let is_on_other_line =
                |it: &NamedPlace| it.place.repeats == place.repeats && it.place.line != place.line;
            place.is_array || self.fields.all(is_on_other_line).is_empty()
        });
        let lines = series
            .chunk_by(|one, other| self.fields[*one].place.line == self.fields[*other].place.line);
        lines
            .map(|row| vec![self.distinct_row(row, variables)])
            .collect()
    }

    /// Chooses the fields of a row that tell it from the other rows.
    fn distinct_row(&self, row: &[usize], variables: &[Variable]) -> Rule {
        let coordinates = self.coordinates(row);
        if matches!(coordinates.len(), 2 | 3) && self.sentence().speaks_of_places() {
            return Rule::DistinctRows(coordinates);
        }
        match *row {
            [field] => Rule::Order(field, Order::Distinct),
            // A point's letter or weight does not make it another point.
            [mark, x, y] | [x, y, mark]
                if self.fields[mark].is_text() && !self.fields[x].is_text() =>
            {
                Rule::DistinctRows(vec![x, y])
            }
            [x, y, _] if variables.is_empty() => Rule::DistinctRows(vec![x, y]),
            _ => Rule::DistinctRows(row.to_vec()),
        }
    }

    fn coordinates(&self, row: &[usize]) -> Vec<usize> {
        let is_coordinate = |at: &usize| {
            let field = &self.fields[*at];
            field.binding.is_some() && field.name.starts_with(['x', 'y', 'z', 'X', 'Y', 'Z'])
        };
        row.iter().copied().filter(is_coordinate).collect()
    }
}
