//! Finds patterns that are enough for an input to keep a sentence which the format lacks.
//!
//! "The exit can be reached" holds of every maze whose free cells are connected. Such inputs are only
//! some of those allowed, but a failure on one is the solution's own.

use super::fields::{Fields, NamedPlace};
use crate::infer::pattern::{Kind, SamplePattern};
use crate::infer::structure::Count;
use crate::statement::{Claim, Fact, GraphClaim, Promise, Reading, Sign, Term, Variable};

pub struct PatternFinder<'a> {
    pub reading: &'a Reading,
    pub fields: &'a Fields<'a>,
}

impl PatternFinder<'_> {
    /// The patterns for a sentence, of which the format lacks these facts.
    pub fn patterns(&self, lost: &[&Fact]) -> Option<Vec<SamplePattern>> {
        let each: Option<Vec<_>> = lost.iter().map(|it| self.for_fact(it)).collect();
        each.map(|it| it.concat()).filter(|it| !it.is_empty())
    }

    fn for_fact(&self, fact: &Fact) -> Option<Vec<SamplePattern>> {
        let promise = match &fact.claim {
            Claim::Unwritable(promise) => promise,
            Claim::Graph(GraphClaim::ReachesLast) => &Promise::Reachable,
            Claim::Compare(
                Term::Variable(values),
                sign @ (Sign::Less | Sign::AtMost),
                Term::Variable(ceiling),
            ) => {
                let (values, ceiling) = (self.holding(values)?, self.holding(ceiling)?);
                return above_all(ceiling, values, *sign == Sign::Less);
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
                let position = self.position(field, variable)?;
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
            Promise::Reachable if self.reading.is_plain_walk(fact.sentence) => {
                (self.only(self.fields.all(is_maze))?, Kind::OneRegion)
            }
            Promise::Reachable => return None,
            Promise::Edge(one, other) => {
                let in_query = |variable| {
                    let mut fields = self.fields.holding(variable);
                    fields.retain(|at| self.fields[*at].place.tag() == fact.tag.as_deref());
                    self.only(fields)
                };
                (in_query(one)?, Kind::EdgeTo(in_query(other)?.name.clone()))
            }
            &Promise::Placed { letter, is_on_edge } => {
                let has_letter = |it: &NamedPlace| {
                    it.place.is_repeated() && it.place.facts.letter_counts.contains_key(&letter)
                };
                let grid = self.only(self.fields.all(has_letter))?;
                (grid, Kind::Placed { letter, is_on_edge })
            }
            Promise::AboveAll {
                nouns: [ceiling, values],
                is_strict,
            } => return above_all(self.called(ceiling)?, self.called(values)?, *is_strict),
            Promise::Apart => {
                let starts = (0..self.fields.len()).filter(|at| self.other_end(*at).is_some());
                let [start] = Vec::from_iter(starts)[..] else {
                    return None;
                };
                (
                    &self.fields[start],
                    Kind::Disjoint(self.other_end(start)?.name.clone()),
                )
            }
        };
        Some(vec![SamplePattern::stated(&field.name, kind)])
    }

    /// Where the element is in its array, counted from 0. The inner `None` stands for the last.
    fn position(&self, array: &NamedPlace, element: &Variable) -> Option<Option<usize>> {
        // Without a first subscript, the series may run backwards, as `a_n, …, a_0` does.
        let first = array.binding.as_ref()?.first?;
        let (true, Some(Count::Plus(column, offset))) = (array.place.is_array, array.place.count)
        else {
            return None;
        };
        if let Ok(subscript) = element.subscript.parse::<i128>() {
            return usize::try_from(subscript - first).ok().map(Some);
        }
        let count = &self.fields[self.fields.in_column(column)?].name;
        let last = match first + i128::from(offset) - 1 {
            0 => count.clone(),
            shift => format!("{count}{shift:+}"),
        };
        (element.subscript == last).then_some(None)
    }

    fn only(&self, fields: Vec<usize>) -> Option<&NamedPlace<'_>> {
        (fields.len() == 1).then(|| &self.fields[fields[0]])
    }

    fn holding(&self, variable: &Variable) -> Option<&NamedPlace<'_>> {
        self.only(self.fields.holding(variable))
    }

    /// The only field that is introduced by a sentence with this noun.
    fn called(&self, noun: &str) -> Option<&NamedPlace<'_>> {
        let has_noun = |field: &NamedPlace| {
            let sentence = field.binding.as_ref().map(|it| it.sentence);
            let outline = sentence.map_or("", |it| &self.reading.sentences[it].outline);
            outline
                .split(' ')
                .any(|it| it.trim_end_matches('s') == noun)
        };
        self.only(self.fields.all(has_noun))
    }

    fn each_holding(&self, variable: &Variable, kind: &Kind) -> Option<Vec<SamplePattern>> {
        let fields = self.fields.holding(variable);
        let pattern = |at: &usize| SamplePattern::stated(&self.fields[*at].name, kind.clone());
        (!fields.is_empty()).then(|| fields.iter().map(pattern).collect())
    }

    /// In a row such as `x1 y1 x2 y2` or `l r`, the field where the thing that starts at this one ends.
    /// Things that are apart along one axis are apart altogether.
    fn other_end(&self, start: usize) -> Option<&NamedPlace<'_>> {
        let own = &self.fields[start];
        let letter = |it: &NamedPlace| it.name.to_lowercase().chars().next();
        let wanted = match letter(own)? {
            'x' => 'x',
            'l' => 'r',
            _ => return None,
        };
        let row = self
            .fields
            .iter()
            .filter(|it| it.place.line == own.place.line);
        let ends = row.filter(|it| letter(it) == letter(own) || letter(it) == Some(wanted));
        match Vec::from_iter(ends)[..] {
            [first, last] if first.name == own.name && letter(last) == Some(wanted) => {
                let (start, end) = (own.binding.as_ref()?, last.binding.as_ref()?);
                // `l r` may also be a location and a radius.
                let is_interval =
                    wanted == 'x' || self.reading.puts_in_order(&start.variable, &end.variable);
                (is_interval && self.is_in_only_rows(own) && !self.reading.has_circular_axis())
                    .then_some(last)
            }
            _ => None,
        }
    }

    /// Whether the field is in the only list of rows, which a sentence about such things must then mean.
    fn is_in_only_rows(&self, field: &NamedPlace) -> bool {
        let depth = field.place.repeats.len();
        let is_elsewhere =
            |it: &NamedPlace| it.place.repeats.len() >= depth && it.place.line != field.place.line;
        depth > 0 && self.fields.all(is_elsewhere).len() < 2
    }
}

/// A format can bound many values by an earlier one, but not by one that follows them.
fn above_all(
    ceiling: &NamedPlace,
    values: &NamedPlace,
    is_strict: bool,
) -> Option<Vec<SamplePattern>> {
    let are_many =
        values.place.is_array || values.place.repeats.len() > ceiling.place.repeats.len();
    let are_integers = [ceiling, values]
        .iter()
        .all(|it| it.place.facts.is_integer());
    let kind = Kind::Above {
        values: values.name.clone(),
        gap: is_strict.into(),
    };
    (are_many && are_integers && !ceiling.place.is_array && !ceiling.place.is_size)
        .then(|| vec![SamplePattern::stated(&ceiling.name, kind)])
}

/// Whether it is a grid of free cells and walls, in which two letters mark the start and the goal.
fn is_maze(field: &NamedPlace) -> bool {
    let mut marks = field.place.facts.letter_counts.clone();
    let has_walls = marks.remove(&b'#').is_some() && marks.remove(&b'.').is_some();
    let comes_equally_often =
        matches!(Vec::from_iter(marks.values())[..], [one, other] if one == other);
    field.place.is_repeated()
        && has_walls
        && comes_equally_often
        && marks.keys().all(u8::is_ascii_alphabetic)
}
