//! Gives each place the name that the format will have for it, and finds places by their variables.

use std::ops::Deref;

use super::align::Binding;
use super::places::Place;
use crate::expr::Op;
use crate::infer::structure::{Column, Count};
use crate::infer::write::{free_name, usual_names};
use crate::statement::{Term, Variable};

/// The name of the index of an array or a repeat.
pub const INDEX: &str = "i";

pub struct NamedPlace<'a> {
    pub place: Place<'a>,
    pub binding: Option<Binding>,
    pub name: String,
}

impl NamedPlace<'_> {
    pub fn is_text(&self) -> bool {
        self.place.facts.is_text() && self.place.facts.long_number().is_none()
    }

    pub fn is_decimal(&self) -> bool {
        let facts = self.place.facts;
        facts.numbers == facts.count && facts.integers < facts.count
    }

    /// The term for its value, or for its length if it is a string.
    pub fn term(&self) -> Term {
        let variable = Variable::new(&self.name, "");
        if self.is_text() {
            Term::Bars(variable)
        } else {
            Term::Variable(variable)
        }
    }

    /// The subscript of its first value. Parents in a tree start at the second vertex.
    pub fn first_index(&self) -> i128 {
        let usual = if self.place.is_one_short() { 2 } else { 1 };
        self.binding
            .as_ref()
            .and_then(|it| it.first)
            .unwrap_or(usual)
    }
}

/// The places of a structure, in the order of reading. A field is known by its position here.
pub struct Fields<'a>(Vec<NamedPlace<'a>>);

impl<'a> Deref for Fields<'a> {
    type Target = [NamedPlace<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a> Fields<'a> {
    pub fn new(places: Vec<Place<'a>>, bindings: Vec<Option<Binding>>) -> Self {
        let own_name = |binding: &Option<Binding>| {
            let name = binding.as_ref()?.variable.name();
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                .then_some(name)
        };
        let reserved = Vec::from_iter(bindings.iter().filter_map(own_name));
        let mut taken = Vec::new();
        let mut fields = Vec::new();
        for (place, binding) in places.into_iter().zip(bindings) {
            let unavailable = [&taken[..], &reserved].concat();
            let name = match own_name(&binding) {
                Some(name) if !taken.contains(&name) => name,
                Some(name) => free_name(&[&name], &unavailable),
                None => free_name(
                    usual_names(place.facts, place.is_size, place.is_array),
                    &unavailable,
                ),
            };
            taken.push(name.clone());
            fields.push(NamedPlace {
                place,
                binding,
                name,
            });
        }
        Fields(fields)
    }

    /// The positions of the fields that pass the test.
    pub fn all(&self, test: impl Fn(&NamedPlace) -> bool) -> Vec<usize> {
        (0..self.len()).filter(|&at| test(&self[at])).collect()
    }

    /// Whether the input has queries with a branch for each tag.
    pub fn has_tags(&self) -> bool {
        self.iter().any(|field| field.place.tag().is_some())
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.iter().position(|field| field.name == name)
    }

    pub fn in_column(&self, column: Column) -> Option<usize> {
        self.iter()
            .position(|field| field.place.id == (column, None))
    }

    /// The fields that hold the variable. Statements are loose with subscripts and with letter case,
    /// so a near spelling will do where there is no exact one.
    pub fn holding(&self, variable: &Variable) -> Vec<usize> {
        if *variable == Variable::all_strings() {
            return self.all(|field| field.is_text() && field.place.is_repeated());
        }
        if *variable == Variable::any_string() {
            return self.all(|field| field.is_text());
        }
        let is_generic = variable.is_indexed || variable.subscript.is_empty();
        // Any letter can number the values of a series, as the `e` of `c_e` does.
        let has_letter = variable
            .subscript
            .split(',')
            .all(|it| matches!(it.as_bytes(), [b'a'..=b'z']));
        let tests: [&dyn Fn(&Variable) -> bool; 5] = [
            &|other| other.is_same(variable),
            &|other| other.name() == variable.name(),
            &|other| is_generic && other.stem == variable.stem,
            &|other| other.name().eq_ignore_ascii_case(&variable.name()),
            &|other| has_letter && other.is_indexed && other.stem == variable.stem,
        ];
        let passing = |test: &dyn Fn(&Variable) -> bool| {
            self.all(|field| field.binding.as_ref().is_some_and(|it| test(&it.variable)))
        };
        let tried = if variable.stem.is_empty() {
            &tests[..1]
        } else {
            &tests
        };
        let mut all = tried.iter().map(|test| passing(test));
        let mut found = all.find(|found| !found.is_empty()).unwrap_or_default();
        // The bounds of `l_i` are meant for the `l` of a query too.
        let in_queries = passing(tests[2]).into_iter();
        found.extend(in_queries.filter(|&at| self[at].place.tag().is_some()));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The count as a term of these fields.
    pub fn count_term(&self, count: Count) -> Option<Term> {
        match count {
            Count::Times(column, factor) => {
                let term = self[self.in_column(column)?].term();
                Some(Term::binary(
                    Op::Multiply,
                    Term::Number(factor.into()),
                    term,
                ))
            }
            Count::Fixed(count) => Some(Term::Number(count.into())),
            Count::Plus(column, offset) => {
                Some(self[self.in_column(column)?].term().plus(offset.into()))
            }
            _ => None,
        }
    }
}
