//! What a statement suggests about the structure of the input.

use super::sections::Section;
use super::sentence::{Piece, Sentence};
use super::{Claim, Fact, Reading, Term};
use crate::expr::Op;

/// How a count follows from a variable `n`.
#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Plus(i64),
    Times(i64),
    /// `2^n`.
    PowerOfTwo,
    Square,
}

impl Arithmetic {
    /// Whether the term is written so, of any variable.
    fn is_form_of(self, term: &Term) -> bool {
        let Term::Binary(op, left, right) = term else {
            return false;
        };
        let is = |side: &Term, constant: i64| *side == Term::Number(constant.into());
        match (self, op) {
            (Self::Plus(offset), Op::Add) | (Self::Times(offset), Op::Multiply) => {
                is(left, offset) || is(right, offset)
            }
            (Self::Plus(offset), Op::Subtract) => is(right, -offset),
            (Self::PowerOfTwo, Op::Power) => is(left, 2),
            (Self::Square, Op::Power) => is(right, 2),
            _ => false,
        }
    }
}

impl Reading {
    /// How many values the description of the input has. Queries count as one.
    pub fn number_of_values(&self) -> usize {
        self.mentions.len() + usize::from(!self.query_kinds.is_empty())
    }

    /// The likely positions, among the input's values, of those that count lines or other values.
    pub fn places_of_counts(&self) -> Vec<usize> {
        // The first value may count test cases.
        [vec![0], self.places_of(|name| self.is_count(name))].concat()
    }

    /// The same, for those that count the values on a line.
    pub fn places_of_lengths(&self) -> Vec<usize> {
        let uses = |names: &[String], name: &String| names.iter().filter(|it| *it == name).count();
        self.places_of(|name| {
            let mut mentions = self.mentions.iter();
            mentions.any(|it| uses(&it.counts, name) > uses(&it.line_counts, name))
        })
    }

    /// The position of the first sentence in which this variable counts lines.
    pub fn sentence_of_lines(&self, name: &str) -> Option<usize> {
        let counts_lines = |sentence: &Sentence| {
            let phrases = regex!(r"[VE] (following |next |more )?(lines|queries|test cases)")
                .find_iter(&sentence.outline);
            let mut pieces = phrases.map(|it| sentence.piece(it.start()));
            sentence.section != Section::Output
                && pieces.any(|piece| piece.variables().iter().any(|it| it.name() == name))
        };
        self.sentences.iter().position(counts_lines)
    }

    fn is_count(&self, name: &String) -> bool {
        self.mentions.iter().any(|it| it.counts.contains(name))
            || self.sentence_of_lines(name).is_some()
    }

    fn places_of(&self, is_wanted: impl Fn(&String) -> bool) -> Vec<usize> {
        let mut values = Vec::from_iter(&self.mentions);
        values.retain(|it| it.is_declared || self.is_count(&it.variable.name()));
        let mut places = Vec::new();
        for (at, mention) in values.iter().enumerate() {
            if is_wanted(&mention.variable.name()) {
                places.push(at);
                // The two ends of an edge may have come before it, without names.
                if mention.at.sentence > values[0].at.sentence + 2 {
                    places.push(at + 2);
                }
            }
        }
        places
    }

    fn input_sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.sentences
            .iter()
            .filter(|it| it.section == Section::Input)
    }

    fn terms_of_input(&self) -> Vec<Term> {
        self.input_sentences()
            .flat_map(|it| &it.pieces)
            .flat_map(Piece::terms)
            .collect()
    }

    /// Whether the description of the input has this operation on the named variable, or on any, as
    /// `n-1` and `2n` are.
    pub fn has_arithmetic(&self, arithmetic: Arithmetic, name: Option<&str>) -> bool {
        let has_it = |part: &Term| match part {
            Term::Binary(..) => {
                let has_name =
                    name.is_none_or(|name| part.variables().iter().any(|it| it.name() == name));
                arithmetic.is_form_of(part) && has_name
            }
            // A series may end in `a_{n-1}` or `a_{2n}`.
            Term::Variable(it)
                if it.is_indexed && it.subscript.len() > 1 && arithmetic != Arithmetic::Square =>
            {
                it.subscript.contains(['-', '+', '2', '3', '^'])
                    && name.is_none_or(|name| it.subscript.contains(name))
            }
            _ => false,
        };
        // A series that ends in `a_n` may start at `a_2` or `a_0`.
        let starts_at = |first: i64| {
            self.mentions
                .iter()
                .any(|it| it.first == Some(first.into()))
        };
        let is_shifted = matches!(arithmetic, Arithmetic::Plus(offset) if starts_at(1 - offset));
        is_shifted
            || self
                .terms_of_input()
                .iter()
                .flat_map(Term::parts)
                .any(has_it)
    }

    pub fn has_count_of_two_variables(&self) -> bool {
        self.mentions
            .iter()
            .any(|it| it.counts.iter().any(|count| *count != it.counts[0]))
    }

    /// Whether the input is said to have lines of several kinds.
    pub fn speaks_of_kinds(&self) -> bool {
        let words = regex!(r"\b(types?|kinds?|either|one of|forms?)\b");
        let mut input = self.input_sentences();
        !self.query_kinds.is_empty() || input.any(|it| words.is_match(&it.outline))
    }

    /// Whether some kind of query has bounds of its own.
    pub fn has_bounds_by_kind(&self) -> bool {
        let is_conditional = |fact: &&Fact| self.sentences[fact.sentence].condition().is_some();
        let mut facts = self.facts.iter().filter(is_conditional);
        !self.query_kinds.is_empty()
            && facts.any(|it| !it.is_aside && matches!(it.claim, Claim::Compare(..)))
    }

    /// Whether the first value is said to be the number of test cases.
    pub fn has_test_count(&self) -> bool {
        let first = self
            .mentions
            .first()
            .map(|it| &self.sentences[it.at.sentence].outline);
        first.is_some_and(|it| regex!(r"number of (test ?cases|tests|data ?sets)\b").is_match(it))
            || self
                .input_sentences()
                .any(|it| it.outline.starts_with("each test"))
    }

    /// Whether anything suggests that some part of the input has no count.
    pub fn speaks_of_open_ends(&self) -> bool {
        let words = regex!(
            r"\b(end of|until|terminated|eof|ends|several|multiple|one or more|a number of|up to|at most|between|sequence of|list of|some|per line|each line)\b"
        );
        self.input_sentences().any(|it| words.is_match(&it.outline))
    }
}
