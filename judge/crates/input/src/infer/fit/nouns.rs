//! Finds the fields that a sentence such as "all prices are at most 500" is about.
//!
//! A wrong choice would narrow or widen the format in silence. So where there is doubt, no field is
//! chosen, and the sentence is then reported as not understood.

use super::resolve::Resolver;
use crate::statement::{Claim, Section};

impl Resolver<'_> {
    /// The numbers that have no upper bound so far, count nothing, and go by one of these words.
    pub(super) fn described_by(&self, words: &[String]) -> Vec<usize> {
        let mut open = self.unbounded();
        open.retain(|&at| !self.fields[at].place.is_size);
        if self.sentence().section == Section::Input {
            open.retain(|&at| {
                self.sentence_of(at)
                    .is_none_or(|it| it <= self.fact.sentence)
            });
        }
        if words.iter().any(|word| word == "coordinate") {
            open.retain(|&at| self.is_coordinate(at));
            return open;
        }
        let has_word = |at: &usize| {
            self.description(*at)
                .any(|it| words.iter().any(|word| it.contains(word)))
        };
        let mut described = Vec::from_iter(open.iter().copied().filter(has_word));
        if described.is_empty() && words.len() <= 1 && self.is_only_noun() {
            described = open;
        }
        // In "w and v, the weight and the value", nothing says which is which.
        let lists_nouns = |at: usize| {
            let is_enumeration = |it: &str| it.contains(" and the ") || it.contains("respectively");
            self.line_of(at).len() > 1 && self.description(at).any(is_enumeration)
        };
        described.retain(|&at| !lists_nouns(at));
        described
    }

    fn line_of(&self, field: usize) -> Vec<usize> {
        let line = self.fields[field].place.line;
        self.fields.all(|it| it.place.line == line)
    }

    /// The outlines from the sentence that introduces the field, up to that of the next values.
    fn description(&self, field: usize) -> impl Iterator<Item = &str> {
        let numbers = self.sentence_of(field).map_or(0..0, |first| {
            let mut later = (field..self.fields.len()).filter_map(|at| self.sentence_of(at));
            first..later.find(|it| *it > first).unwrap_or(first + 2)
        });
        let others = numbers.filter(|it| *it != self.fact.sentence);
        others.filter_map(|it| Some(self.reading.sentences.get(it)?.outline.as_str()))
    }

    /// Whether it is called like `x`, or lies on a line that holds only pairs of unnamed values.
    fn is_coordinate(&self, field: usize) -> bool {
        let stem_of = |at: usize| {
            self.fields[at]
                .binding
                .as_ref()
                .map_or("", |it| &it.variable.stem)
        };
        let line = self.line_of(field);
        let is_pair = line.len() == 2 || line.iter().all(|&at| stem_of(at).is_empty());
        line.len() > 1
            && (stem_of(field).starts_with(['x', 'y', 'z', 'X', 'Y', 'Z'])
                || (is_pair && line.len().is_multiple_of(2)))
    }

    fn is_only_noun(&self) -> bool {
        let facts = self.reading.facts.iter();
        facts
            .filter(|it| matches!(it.claim, Claim::Described(..) | Claim::AllNumbers(..)))
            .count()
            == 1
    }
}
