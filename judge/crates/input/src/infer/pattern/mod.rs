//! What holds in all the samples, hardly by chance, and cannot be said in a format.
//!
//! `find` lists the patterns of some samples. Any input can be tested for one, and `mend` changes
//! an input so that it has it. A failure on an input that lacks one says little against a solution.
//!
//! A statement may promise a pattern too, or promise something for which one is [`Sufficient`].

mod find;
mod intervals;
mod maze;
mod mend;
mod parents;
mod paths;
mod queries;
mod values;

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use crate::support::is_prime;
use crate::syntax::Format;
use crate::validate::{self, ParsedInput};
pub use find::{is_explained, patterns_in};
use values::FieldValues;

#[derive(Clone, Debug, PartialEq)]
pub struct SamplePattern {
    field: String,
    kind: Kind,
    /// A sentence of the statement promises it too.
    pub is_stated: bool,
}

/// Patterns that together keep a sentence which the format lacks. The samples need not have them.
#[derive(Clone)]
pub struct Sufficient {
    pub sentence: String,
    pub patterns: Vec<SamplePattern>,
}

impl Sufficient {
    pub fn holds(&self, format: &Format, input: &[u8]) -> bool {
        let input = validate::read(format, input);
        input.is_some_and(|input| self.patterns.iter().all(|it| it.holds_in(format, &input)))
    }

    /// Whether every input that keeps the sentence has the patterns.
    pub(super) fn is_necessary(&self) -> bool {
        let is_exact = |it: &SamplePattern| {
            matches!(
                it.kind,
                Kind::Prime
                    | Kind::PowerOfTwo
                    | Kind::Element { .. }
                    | Kind::Placed { .. }
                    | Kind::Above { .. }
            )
        };
        self.patterns.iter().all(is_exact)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Symmetric,
    ZeroDiagonal,
    /// The edge of a grid has only this letter.
    Border(u8),
    Balanced,
    /// Each string has one capital letter, at its start.
    Capitalised,
    /// Every value that is allowed occurs.
    Covering,
    /// Each string is one of this other field's.
    Among(String),
    /// The values add up to that of this other field.
    Total(String),
    /// Each array holds the parents in one rooted tree, in any order.
    Parents,
    /// Each value starts an interval that this other field ends, and no two of those share a point.
    Disjoint(String),
    /// The strings have a form that letters and lengths do not describe, as `C#4` has.
    OneOf(Vec<Vec<u8>>),
    /// This word never comes.
    Without(String),
    Prime,
    PowerOfTwo,
    /// In each array, the element at this position has the value, or has any other. With no
    /// position, it is the last.
    Element {
        position: Option<usize>,
        is_equal: bool,
        value: i128,
    },
    /// The graph has a path to this vertex from that of this other field.
    ReachedFrom(String),
    /// In each grid, all cells but the walls are connected.
    OneRegion,
    /// The graph has an edge from each value to that of this other field.
    EdgeTo(String),
    /// In each grid, this letter is only on the edge, or never there.
    Placed {
        letter: u8,
        is_on_edge: bool,
    },
    /// In each test case, the value is at least `gap` above all those of the other field.
    Above {
        values: String,
        gap: i128,
    },
}

impl SamplePattern {
    pub(super) fn stated(field: &str, kind: Kind) -> SamplePattern {
        SamplePattern {
            field: field.to_owned(),
            kind,
            is_stated: true,
        }
    }

    pub fn holds(&self, format: &Format, input: &[u8]) -> bool {
        validate::read(format, input).is_some_and(|input| self.holds_in(format, &input))
    }

    fn holds_in(&self, format: &Format, input: &ParsedInput) -> bool {
        let values_of = |name: &String| FieldValues::named(name, format, input);
        let Some(own) = values_of(&self.field) else {
            return false;
        };
        match &self.kind {
            Kind::Symmetric => own.square(format).is_some_and(|(side, cells)| {
                (0..cells.len()).all(|at| cells[at] == cells[at % side * side + at / side])
            }),
            Kind::ZeroDiagonal => own.square(format).is_some_and(|(side, cells)| {
                cells.iter().step_by(side + 1).all(|it| *it == own.zero())
            }),
            Kind::Border(letter) => own.on_edge(format).is_some_and(|on_edge| {
                let mut cells = own.letters.iter().zip(on_edge);
                cells.all(|(cell, is_on_edge)| cell == letter || !is_on_edge)
            }),
            Kind::Balanced => own.strings().iter().all(|it| is_balanced(it)),
            Kind::Capitalised => own.strings().iter().all(|it| {
                matches!(it, [b'A'..=b'Z', rest @ ..] if rest.iter().all(u8::is_ascii_lowercase))
            }),
            Kind::Covering => own.missing().is_some_and(|it| it.is_empty()),
            Kind::Among(other) => values_of(other).is_some_and(|other| {
                let known: HashSet<_> = other.strings().into_iter().collect();
                own.strings().iter().all(|it| known.contains(it))
            }),
            Kind::Total(other) => values_of(other).is_some_and(|other| {
                let totals = own.arrays().into_iter().map(|it| total(&own.numbers[it]));
                totals.eq(other.numbers.iter().copied())
            }),
            Kind::Parents => {
                let mut mended = own.numbers.to_vec();
                parents::join(&own, &mut mended).is_some() && mended == own.numbers
            }
            Kind::Disjoint(ends) => values_of(ends)
                .is_some_and(|ends| intervals::are_disjoint(own.numbers, ends.numbers)),
            Kind::OneOf(words) => {
                let known: HashSet<_> = words.iter().map(Vec::as_slice).collect();
                own.strings().iter().all(|it| known.contains(it))
            }
            Kind::Without(word) => !own.strings().contains(&word.as_bytes()),
            Kind::Prime => own.numbers.iter().all(|it| is_small_prime(*it)),
            Kind::PowerOfTwo => own.numbers.iter().all(|it| *it > 0 && it.count_ones() == 1),
            &Kind::Element {
                position,
                is_equal,
                value,
            } => {
                let mut places = own.elements_at(position).into_iter();
                places.all(|at| (own.numbers[at] == value) == is_equal)
            }
            Kind::ReachedFrom(start) => values_of(start)
                .and_then(|start| paths::reached(format, input, &start))
                .map(HashSet::<i128>::from_iter)
                .is_some_and(|reached| own.numbers.iter().all(|it| reached.contains(it))),
            Kind::OneRegion => maze::joined(format, &own).is_some_and(|it| it == own.letters),
            Kind::EdgeTo(other) => values_of(other)
                .zip(paths::edges(format, input))
                .is_some_and(|(other, edges)| {
                    let edges: HashSet<_> = edges.into_iter().collect();
                    let mut pairs = own.numbers.iter().zip(other.numbers);
                    pairs.all(|(from, to)| edges.contains(&(*from, *to)))
                }),
            &Kind::Placed { letter, is_on_edge } => own.on_edge(format).is_some_and(|on_edge| {
                let mut cells = own.letters.iter().zip(on_edge);
                cells.all(|(cell, on_edge)| *cell != letter || on_edge == is_on_edge)
            }),
            Kind::Above { values, gap } => values_of(values).is_some_and(|other| {
                let arrays = other.lists(format);
                let is_above = |(array, ceiling): (&Range<usize>, &i128)| {
                    other.numbers[array.clone()].iter().all(|it| it + gap <= *ceiling)
                };
                arrays.len() == own.numbers.len() && arrays.iter().zip(own.numbers).all(is_above)
            }),
        }
    }

    /// A clause to follow "if", for an input that lacks the pattern.
    pub fn departure(&self) -> String {
        match &self.kind {
            Kind::Without(word) => format!("`{word}` may come where this input has it"),
            _ => format!("it need not hold that {self}"),
        }
    }
}

impl fmt::Display for SamplePattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = &self.field;
        match &self.kind {
            Kind::Symmetric => write!(out, "{name} is symmetric"),
            Kind::ZeroDiagonal => write!(out, "the diagonal of {name} is 0"),
            Kind::Border(letter) => {
                write!(out, "the edge of {name} is all `{}`", char::from(*letter))
            }
            Kind::Balanced => write!(out, "the brackets of {name} are balanced"),
            Kind::Capitalised => write!(out, "only the first letter of {name} is a capital"),
            Kind::Covering => write!(out, "{name} has each of its values"),
            Kind::Among(other) => write!(out, "each {name} is also some {other}"),
            Kind::Total(other) => write!(out, "{name} adds up to {other}"),
            Kind::Parents => write!(out, "{name} holds the parents in a tree"),
            Kind::Disjoint(ends) => write!(out, "the intervals from {name} to {ends} are disjoint"),
            Kind::OneOf(_) => write!(out, "{name} has the form that the samples show"),
            Kind::Without(word) => write!(out, "`{word}` has something to remove"),
            Kind::Prime => write!(out, "{name} is prime"),
            Kind::PowerOfTwo => write!(out, "{name} is a power of two"),
            Kind::Element {
                position,
                is_equal,
                value,
            } => {
                let verb = if *is_equal { "is" } else { "is not" };
                match position {
                    Some(0) => write!(out, "the first element of {name} {verb} {value}"),
                    Some(at) => write!(out, "element {} of {name} {verb} {value}", at + 1),
                    None => write!(out, "the last element of {name} {verb} {value}"),
                }
            }
            Kind::ReachedFrom(start) => write!(out, "a path leads from {start} to {name}"),
            Kind::OneRegion => write!(out, "the free cells of {name} are connected"),
            Kind::EdgeTo(other) => write!(out, "{name} and {other} are the ends of an edge"),
            Kind::Placed { letter, is_on_edge } => {
                let when = if *is_on_edge { "only" } else { "never" };
                let letter = char::from(*letter);
                write!(out, "`{letter}` is {when} on the edge of {name}")
            }
            Kind::Above { values, gap: 0 } => write!(out, "{name} is at least every {values}"),
            Kind::Above { values, .. } => write!(out, "{name} is above every {values}"),
        }
    }
}

/// The test for primes is exact only below 2^64.
fn is_small_prime(number: i128) -> bool {
    u64::try_from(number).is_ok_and(|it| it > 1 && is_prime(it.into()))
}

fn total(numbers: &[i128]) -> i128 {
    numbers.iter().fold(0, |sum, it| it.saturating_add(sum))
}

fn is_balanced(brackets: &[u8]) -> bool {
    let step = |depth: usize, bracket: &u8| match bracket {
        b'(' => Some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => None,
    };
    brackets.iter().try_fold(0, step) == Some(0)
}
