//! Finds patterns that are enough for an input to keep a sentence which the format lacks.
//!
//! "The stack is not empty when query 2 comes" holds of every input without that query. Such inputs
//! are only some of those allowed, but a failure on one is the solution's own.

use super::fields::{Fields, NamedPlace};
use crate::infer::pattern::{Kind, SamplePattern};
use crate::statement::{Claim, Fact, Promise, Reading, Variable};

pub struct Finder<'a> {
    pub reading: &'a Reading,
    pub fields: &'a Fields<'a>,
    /// The first words of the samples' queries.
    pub tags: &'a [&'a String],
}

impl Finder<'_> {
    /// The patterns for a sentence, of which the format lacks these facts.
    pub fn patterns(&self, sentence: usize, lost: &[&Fact]) -> Option<Vec<SamplePattern>> {
        let each: Option<Vec<_>> = lost.iter().map(|it| self.for_claim(&it.claim)).collect();
        let patterns = each.map(|it| it.concat());
        patterns
            .filter(|it| !it.is_empty())
            .or_else(|| self.without_queries(sentence))
    }

    fn for_claim(&self, claim: &Claim) -> Option<Vec<SamplePattern>> {
        let promise = match claim {
            Claim::Unwritable(promise) => promise,
            Claim::Graph("connected" | "connected-both-ways" | "reachable" | "reaches-last") => {
                &Promise::Reachable
            }
            _ => return None,
        };
        let (field, kind) = match promise {
            Promise::Prime(variable) => return self.each_holding(variable, &Kind::Prime),
            Promise::PowerOfTwo(variable) => return self.each_holding(variable, &Kind::PowerOfTwo),
            &Promise::Element {
                ref variable,
                is_equal,
                value,
            } => {
                let field = self.holding(variable)?;
                let subscript = variable.subscript.parse::<i128>().ok();
                let position = match subscript {
                    Some(number) => Some(usize::try_from(number - field.first_index()).ok()?),
                    None => None,
                };
                field.place.is_array.then_some(())?;
                (
                    field,
                    Kind::Element {
                        position,
                        is_equal,
                        value,
                    },
                )
            }
            Promise::Path(from, to) => (
                self.holding(to)?,
                Kind::ReachedFrom(self.holding(from)?.name.clone()),
            ),
            Promise::Reachable => (self.only(self.fields.all(is_maze))?, Kind::OneRegion),
            Promise::Apart => {
                let starts = (0..self.fields.0.len()).filter(|at| self.other_end(*at).is_some());
                let [start] = Vec::from_iter(starts)[..] else {
                    return None;
                };
                (
                    &self.fields.0[start],
                    Kind::Disjoint(self.other_end(start)?.name.clone()),
                )
            }
        };
        Some(vec![SamplePattern::stated(&field.name, kind)])
    }

    fn only(&self, fields: Vec<usize>) -> Option<&NamedPlace<'_>> {
        (fields.len() == 1).then(|| &self.fields.0[fields[0]])
    }

    fn holding(&self, variable: &Variable) -> Option<&NamedPlace<'_>> {
        self.only(self.fields.holding(variable))
    }

    fn each_holding(&self, variable: &Variable, kind: &Kind) -> Option<Vec<SamplePattern>> {
        let fields = self.fields.holding(variable);
        let pattern = |at: &usize| SamplePattern::stated(&self.fields.0[*at].name, kind.clone());
        (!fields.is_empty()).then(|| fields.iter().map(pattern).collect())
    }

    /// In a row such as `x1 y1 x2 y2` or `l r`, the field where the thing that starts at this one ends.
    /// Things that are apart along one axis are apart altogether.
    fn other_end(&self, start: usize) -> Option<&NamedPlace<'_>> {
        let own = &self.fields.0[start];
        let letter = |it: &NamedPlace| it.name.to_lowercase().chars().next();
        let wanted = match letter(own)? {
            'x' => 'x',
            'l' => 'r',
            _ => return None,
        };
        let row = self
            .fields
            .0
            .iter()
            .filter(|it| it.place.line == own.place.line);
        let ends = row.filter(|it| letter(it) == letter(own) || letter(it) == Some(wanted));
        match Vec::from_iter(ends)[..] {
            [first, last] if first.name == own.name && letter(last) == Some(wanted) => {
                (own.place.is_repeated() && own.binding.is_some()).then_some(last)
            }
            _ => None,
        }
    }

    fn without_queries(&self, sentence: usize) -> Option<Vec<SamplePattern>> {
        let mut tags = self.reading.queries_restricted_by(sentence, self.tags);
        tags.sort_unstable();
        tags.dedup();
        let pattern =
            |tag: &String| SamplePattern::stated(&format!("\"{tag}\""), Kind::Without(tag.clone()));
        (!tags.is_empty() && tags.len() < self.tags.len())
            .then(|| tags.into_iter().map(pattern).collect())
    }
}

/// Whether it is a grid of free cells and walls, with at most a few letters such as `S`.
fn is_maze(field: &NamedPlace) -> bool {
    let facts = field.place.facts;
    let is_rare = |(letter, count): (&u8, &usize)| {
        b".#".contains(letter) || (letter.is_ascii_alphabetic() && *count <= facts.count)
    };
    field.place.is_repeated()
        && facts.letter_counts.contains_key(&b'.')
        && facts.letter_counts.iter().all(is_rare)
}
