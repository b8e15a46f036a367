//! Decides which of the statement's variables each place holds.
//!
//! A statement names the values in the order of the input, but it also names other things, and
//! leaves some values without a name. So this is a beam search over the two lists, in which either
//! may skip an item. A pair scores by how well the samples bear out what is said of the variable.

use super::places::Place;

use crate::infer::structure::{Column, Count};
use crate::statement::{Claim, GraphClaim, Mention, Reading, Variable};

const BEAM_WIDTH: usize = 8;
/// At most this many mentions in a row are of other things than the input's values.
const MAX_SKIPPED: usize = 12;

/// What a match adds to the score. The scale is that of `infer::cost`.
const DECLARED: i32 = 10;
const MENTIONED: i32 = 4;
const IN_QUERY: i32 = 18;
const AGREES: i32 = 6;
const DISAGREES: i32 = -10;
const CONTRADICTS: i32 = -16;
const SKIPPED: i32 = -5;
const UNNAMED: i32 = -9;

/// The variable of one place.
#[derive(Clone)]
pub struct Binding {
    pub variable: Variable,
    /// The position of the sentence that introduces it.
    pub sentence: usize,
    /// The subscript of its first value.
    pub first: Option<i128>,
    pub is_string: bool,
}

pub struct Alignment {
    /// By place.
    pub bindings: Vec<Option<Binding>>,
    pub score: i32,
}

#[derive(Clone, Default)]
struct PartialAlignment {
    /// By place: the position of its mention.
    matches: Vec<Option<usize>>,
    /// The position of the first mention that is still free.
    next: usize,
    score: i32,
}

pub fn align(reading: &Reading, places: &[Place]) -> Alignment {
    let aligner = Aligner { reading, places };
    let mentions = &reading.mentions;
    let mut beam = vec![PartialAlignment::default()];
    for place in places {
        let scores = Vec::from_iter(mentions.iter().map(|it| aligner.score_alone(it, place)));
        let grown = beam.iter().flat_map(|it| aligner.grown(it, place, &scores));
        beam = grown.collect();
        beam.sort_by_key(|partial| -partial.score);
        beam.truncate(BEAM_WIDTH);
    }
    for partial in &mut beam {
        partial.score += aligner.cost_of_skipping(&mentions[partial.next..]);
    }
    let best = beam.into_iter().min_by_key(|partial| -partial.score);
    let PartialAlignment {
        matches, mut score, ..
    } = best.unwrap_or_default();

    let mut bindings = Vec::new();
    for (place, found) in places.iter().zip(matches) {
        let of_query = aligner.in_query(place);
        if of_query.is_some() {
            score += IN_QUERY;
        }
        bindings.push(of_query.or(found.map(|at| Binding {
            variable: mentions[at].variable.clone(),
            sentence: mentions[at].at.sentence,
            first: mentions[at].first,
            is_string: mentions[at].is_string,
        })));
    }
    score +=
        score_of_counts(reading, places, &bindings) + score_of_tags(reading, places, &bindings);
    score += score_of_whole(reading, places, &bindings);
    Alignment { bindings, score }
}

/// The penalty for each thing that the statement says of the whole input, and the structure lacks.
fn score_of_whole(reading: &Reading, places: &[Place], bindings: &[Option<Binding>]) -> i32 {
    let has = |test: fn(&Place) -> bool| places.iter().any(test);
    let has_lone_first = matches!(places, [first, second, ..] if first.line != second.line);
    let contradictions = [
        has(|it| it.is_repeated() && it.count.is_none()) && !reading.speaks_of_open_ends(),
        reading.has_bounds_by_kind() && !has(|it| it.tag().is_some()),
        reading.has_test_count() && has_lone_first && !has(|it| it.counted_by.contains(&0)),
        !unused_counts(reading, places.iter().zip(bindings)).is_empty(),
    ];
    3 * CONTRADICTS * contradictions.into_iter().filter(|it| *it).count() as i32
}

/// The positions of the sentences that say "n lines", where `n` counts nothing.
pub fn unused_counts<'a>(
    reading: &Reading,
    places: impl Iterator<Item = (&'a Place<'a>, &'a Option<Binding>)>,
) -> Vec<usize> {
    let (sizes, others): (Vec<_>, Vec<_>) = places.partition(|(place, _)| place.is_size);
    let name = |(_, binding): &(&Place, &Option<Binding>)| Some(binding.as_ref()?.variable.name());
    // A letter may be used again, for another value.
    let used = Vec::from_iter(sizes.iter().filter_map(name));
    let unused = others
        .iter()
        .filter_map(name)
        .filter(|it| !used.contains(it));
    unused
        .filter_map(|it| reading.sentence_of_lines(&it))
        .collect()
}

/// Any rows of one length fit as tagged lines, so that is penalised unless the statement suggests
/// several kinds of row.
fn score_of_tags(reading: &Reading, places: &[Place], bindings: &[Option<Binding>]) -> i32 {
    let tagged = Vec::from_iter(
        places
            .iter()
            .zip(bindings)
            .filter(|(place, _)| place.tag().is_some()),
    );
    let rows = Vec::from_iter(tagged.chunk_by(|one, other| one.0.line == other.0.line));
    let is_named = tagged.iter().any(|(_, binding)| binding.is_some());
    let is_even = rows.iter().all(|row| row.len() == rows[0].len());
    if rows.is_empty() || is_named || !is_even || reading.speaks_of_kinds() {
        return 0;
    }
    3 * CONTRADICTS
}

/// A count such as `n+1` may fit by chance, unless the statement has it too.
fn score_of_counts(reading: &Reading, places: &[Place], bindings: &[Option<Binding>]) -> i32 {
    let mut counts = Vec::from_iter(places.iter().filter_map(|place| place.count));
    counts.dedup();
    let score = |count: Count| {
        let column = *count.columns().first()?;
        let (_, binding) = places
            .iter()
            .zip(bindings)
            .find(|(place, _)| place.id == (column, None))?;
        let name = binding.as_ref().map(|it| it.variable.name());
        Some(
            if reading.has_arithmetic(count.arithmetic()?, name.as_deref()) {
                AGREES
            } else {
                2 * DISAGREES
            },
        )
    };
    counts.into_iter().filter_map(score).sum()
}

/// How well the statement and the structure agree on what two successive values share.
fn score_of_neighbours(
    (previous, previous_place): (&Mention, &Place),
    (mention, place): (&Mention, &Place),
) -> i32 {
    let share_line = previous_place.line == place.line;
    let mut score = match (previous.list == mention.list, share_line) {
        (true, true) => AGREES / 2,
        (true, false) => DISAGREES,
        (false, true) => -1,
        (false, false) => 0,
    };
    // "n lines, and then n more lines" is not "n pairs of lines".
    let are_counted = !previous.line_counts.is_empty() && !mention.line_counts.is_empty();
    let share_repeat =
        !place.is_array && !previous_place.is_array && place.repeats == previous_place.repeats;
    if are_counted && previous.block != mention.block && share_repeat {
        score += CONTRADICTS;
    }
    score
}

/// How well the place bears out that the variable `name`, which is in `column`, counts the mention.
fn score_of_count(mention: &Mention, name: &String, place: &Place, column: Column) -> i32 {
    let counts_lines = mention.line_counts.contains(name);
    let counts_values = mention.value_counts.contains(name);
    let uses = place.counted_by.iter().filter(|it| **it == column).count();
    let is_only_innermost =
        uses <= 1 && place.count.is_some_and(|it| it.columns().contains(&column));
    let mut score = 0;
    if is_miscounted(mention, name, place, column) {
        score += CONTRADICTS;
    }
    if is_only_innermost && counts_lines && !counts_values && place.is_row {
        score += DISAGREES;
    } else if is_only_innermost && counts_values && !counts_lines && !place.is_row {
        // "n integers" mostly share a line.
        score += AGREES / 3;
    } else if uses > 0 {
        score += AGREES;
    } else if !place.facts.length_columns().contains(&column) {
        score += DISAGREES;
    }
    score
}

/// Whether the place has `n-1` values or `n` rows, where the statement says `n` values.
/// The `column` holds `name`.
fn is_miscounted(mention: &Mention, name: &str, place: &Place, column: Column) -> bool {
    let stated = mention.offsets.iter().filter(|(other, _)| other == name);
    let stated = Vec::from_iter(stated.map(|(_, offset)| Count::Plus(column, *offset)));
    let is_unstated =
        |it: &Count| matches!(it, Count::Plus(own, _) if *own == column) && !stated.contains(it);
    let uses = place.counted_by.iter().filter(|it| **it == column).count();
    let is_square_for_row = uses > 1 && mention.counts == [name] && mention.line_counts.is_empty();
    is_square_for_row || (!stated.is_empty() && place.counts.iter().any(is_unstated))
}

struct Aligner<'a> {
    reading: &'a Reading,
    places: &'a [Place<'a>],
}

impl Aligner<'_> {
    /// Every way to go on at this place. `scores` has each mention's own score there.
    fn grown(
        &self,
        partial: &PartialAlignment,
        place: &Place,
        scores: &[i32],
    ) -> Vec<PartialAlignment> {
        let with = |found: Option<usize>, gain: i32| PartialAlignment {
            matches: [&partial.matches[..], &[found]].concat(),
            next: found.map_or(partial.next, |at| at + 1),
            score: partial.score + gain,
        };
        // The values of a query go by its tag.
        if place.tag().is_some() {
            return vec![with(None, 0)];
        }
        let mentions = &self.reading.mentions;
        // "The edges of the tree follow" is a whole description of two values.
        let is_described = place.is_in_tree
            && self
                .reading
                .facts
                .iter()
                .any(|it| it.claim == Claim::Graph(GraphClaim::Tree));
        let mut all = vec![with(None, if is_described { AGREES } else { UNNAMED })];
        for at in partial.next..mentions.len().min(partial.next + MAX_SKIPPED) {
            let skipping = self.cost_of_skipping(&mentions[partial.next..at]);
            let gain = scores[at] + self.score_in_context(partial, &mentions[at], place);
            all.push(with(Some(at), skipping + gain));
        }
        // "Four integers a_i" is one mention for several places.
        if let Some(&Some(at)) = partial.matches.last()
            && self.places[partial.matches.len() - 1].line == place.line
            && mentions[at].is_series()
        {
            let doubt = match (&mentions[at].counts[..], &mentions[at].value_counts[..]) {
                ([], _) => -1,
                (_, []) => DISAGREES / 2,
                _ => CONTRADICTS,
            };
            all.push(with(Some(at), scores[at].min(0) + doubt));
        }
        all
    }

    fn cost_of_skipping(&self, mentions: &[Mention]) -> i32 {
        let has_queries = self.places.iter().any(|place| place.tag().is_some());
        let of_queries = self.reading.query_kinds.iter().flat_map(|it| &it.variables);
        let is_of_query = |it: &Variable| {
            has_queries
                && (of_queries.clone().any(|other| other.is_same(it))
                    || self.reading.is_condition(it))
        };
        let is_missed = |it: &&Mention| it.is_declared && !is_of_query(&it.variable);
        SKIPPED * mentions.iter().filter(is_missed).count() as i32
    }

    /// The part of a pair's score that does not depend on the other pairs.
    fn score_alone(&self, mention: &Mention, place: &Place) -> i32 {
        let facts = place.facts;
        let mut score = if mention.is_declared {
            DECLARED
        } else {
            MENTIONED
        };
        // The values of a query are for the branch that has its tag.
        let has_branch = |tag: &str| self.places.iter().any(|place| place.tag() == Some(tag));
        let mut kinds = self.reading.query_kinds.iter();
        if kinds.any(|kind| kind.sentence == mention.at.sentence && has_branch(&kind.tag))
            && !mention.is_series()
        {
            score = 0;
        }
        let (low, high) = self.reading.constant_bounds(&mention.variable);
        let is_number = facts.numbers == facts.count || facts.has_only(u8::is_ascii_digit);
        if low.is_some() || high.is_some() {
            let is_within = facts.number_span.is_none_or(|span| {
                low.is_none_or(|low| low <= span.least) && high.is_none_or(|high| span.most <= high)
            });
            score += match (is_number, is_within) {
                (true, true) => AGREES,
                (true, false) => CONTRADICTS,
                (false, _) => 2 * CONTRADICTS,
            };
        } else if mention.is_string {
            let is_long = facts.lengths.is_some_and(|lengths| lengths.most > 1);
            if facts.is_text() {
                score += AGREES;
            } else if place.is_size || !is_long {
                score += DISAGREES;
            }
        }
        // A line of text with spaces is what a structure falls back on where it explains nothing.
        if facts.letter_counts.contains_key(&b' ') && !mention.is_string {
            score += DISAGREES;
        }
        if mention.is_single && place.is_row {
            score += CONTRADICTS;
        }
        // "n lines with x and y" says nothing that would make a row of either.
        let is_plain = !mention.is_series() && !mention.counts.is_empty();
        if place.is_row && is_plain && mention.counts == mention.line_counts {
            score += DISAGREES;
        }
        if mention.is_series() {
            score += if place.is_repeated() {
                AGREES / 2
            } else {
                DISAGREES
            };
        } else if place.is_array && mention.counts.is_empty() {
            score += DISAGREES / 2;
        }
        score
    }

    /// How well a pair goes with those before it.
    fn score_in_context(
        &self,
        partial: &PartialAlignment,
        mention: &Mention,
        place: &Place,
    ) -> i32 {
        let earlier = partial.matches.iter().zip(self.places);
        let earlier =
            earlier.filter_map(|(at, place)| Some((&self.reading.mentions[(*at)?], place)));
        let earlier = Vec::from_iter(earlier);
        let mut score = match earlier.last() {
            Some(&previous) => score_of_neighbours(previous, (mention, place)),
            None => 0,
        };
        let column_of = |name: &String| {
            let found = earlier
                .iter()
                .rfind(|(other, _)| other.variable.name() == *name);
            found.map(|(_, place)| place.column())
        };
        let mut counts = Vec::from_iter(mention.counts.iter().filter_map(column_of));
        counts.dedup();
        // "m lines of n values" is not "n lines of m values".
        if counts.len() > 1 && place.counted_by.ends_with(&counts[..2]) {
            score += AGREES / 2;
        }
        for &(other, other_place) in &earlier {
            let column = other_place.column();
            if counts.contains(&column) {
                score += score_of_count(mention, &other.variable.name(), place, column);
            }
            if let Some(relation) = place.facts.relations.get(&column)
                && let Some(excess) = relation.excess
                && self.is_said_to_be_at_most(&mention.variable, &other.variable)
            {
                score += if excess.most <= 0 {
                    AGREES / 2
                } else {
                    DISAGREES
                };
            }
        }
        score
    }

    fn is_said_to_be_at_most(&self, one: &Variable, other: &Variable) -> bool {
        let mut pairs = self.reading.ordered_pairs();
        pairs.any(|(less, more)| less.is_same(one) && more.is_same(other))
    }

    /// The variable at this position in the statement's query of the same tag and length.
    fn in_query(&self, place: &Place) -> Option<Binding> {
        let tag = place.tag()?;
        let row = Vec::from_iter(self.places.iter().filter(|other| other.line == place.line));
        let kinds = self.reading.query_kinds.iter();
        // The story and the description of the input may use different letters.
        let unbounded = |it: &&Variable| !self.reading.is_number(it);
        let kind = kinds
            .filter(|kind| kind.tag == tag && kind.variables.len() == row.len())
            .min_by_key(|kind| kind.variables.iter().filter(unbounded).count())?;
        Some(Binding {
            variable: kind.variables[place.column() - row[0].column()].clone(),
            sentence: kind.sentence,
            first: None,
            is_string: false,
        })
    }
}
