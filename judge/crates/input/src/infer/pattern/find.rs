//! Lists the patterns that samples have. One that might hold by chance needs the statement's word.

use super::values::FieldValues;
use super::{Kind, SamplePattern};

use crate::infer::doubts::Unread;
use crate::statement::{Statement, Topic, topics_of};
use crate::syntax::{Field, FieldKind, Format};
use crate::validate;

/// Words by which a query undoes an earlier one, which must then have come.
const REMOVALS: [&str; 10] = [
    "-", "pop", "remove", "delete", "del", "erase", "leave", "undo", "cut", "dequeue",
];

/// The patterns that all the samples have. `without_letters` names the text fields whose letters
/// are unknown.
pub fn patterns_in(
    samples: &[&[u8]],
    format: &Format,
    without_letters: &[String],
    statement: Option<&Statement>,
    unread: &[Unread],
) -> Vec<SamplePattern> {
    // An array is taken for the parents in a tree only if the format lacks a promised tree.
    let lacks_tree = unread
        .iter()
        .any(|it| !it.forbids_nothing && topics_of(&it.sentence).contains(&Topic::Tree));
    let inputs = Vec::from_iter(samples.iter().filter_map(|it| validate::read(format, it)));
    let promised = statement
        .map(Statement::promised_topics)
        .unwrap_or_default();
    let denied = statement.map(Statement::denied_topics).unwrap_or_default();
    let mut patterns = Vec::new();
    for field in format.fields.iter().filter(|it| !it.name.is_empty()) {
        let all = Vec::from_iter(inputs.iter().map(|input| FieldValues::of(field, input)));
        let mut kinds = candidates(format, field, &all);
        if without_letters.contains(&field.name) {
            kinds.extend(odd_words(field, &all).map(|kind| (kind, true)));
        }
        if lacks_tree {
            kinds.push((Kind::Parents, true));
        }
        if let Some(end) = end_of_interval(format, field) {
            // Where there is a statement, it would have told of such a promise.
            let is_likely = statement.is_none() && all.iter().any(|it| it.numbers.len() >= 2);
            kinds.push((Kind::Disjoint(end.name.clone()), is_likely));
        }
        for (kind, is_likely) in kinds {
            let is_likely = is_likely && kind.topic().is_none_or(|it| !denied.contains(&it));
            let pattern = SamplePattern {
                field: field.name.clone(),
                is_stated: kind.topic().is_some_and(|it| promised.contains(&it)),
                kind,
            };
            if (is_likely || pattern.is_stated)
                && inputs.iter().all(|it| pattern.holds_in(format, it))
            {
                patterns.push(pattern);
            }
        }
        // A statement would have told of such a promise.
        if let (FieldKind::Word(words), None) = (&field.kind, statement) {
            let removals = words.iter().filter(|word| is_removal(format, field, word));
            patterns.extend(removals.map(|word| SamplePattern {
                field: field.name.clone(),
                kind: Kind::Without(word.clone()),
                is_stated: false,
            }));
        }
    }
    patterns
}

/// Whether the sentence promises only what these patterns hold.
pub fn is_explained(sentence: &str, patterns: &[SamplePattern]) -> bool {
    let topics = topics_of(sentence);
    let is_held = |topic: &Topic| patterns.iter().any(|it| it.kind.topic() == Some(*topic));
    !topics.is_empty() && topics.iter().all(is_held)
}

impl Kind {
    fn topic(&self) -> Option<Topic> {
        Some(match self {
            Kind::Symmetric => Topic::Symmetry,
            Kind::ZeroDiagonal => Topic::Diagonal,
            Kind::Border(_) => Topic::Border,
            Kind::Balanced => Topic::Brackets,
            Kind::Capitalised => Topic::Capitalised,
            Kind::Covering => Topic::EveryValue,
            Kind::Among(_) => Topic::KnownNames,
            Kind::Total(_) => Topic::Total,
            Kind::Parents => Topic::Tree,
            Kind::Disjoint(_) => Topic::DisjointIntervals,
            _ => return None,
        })
    }
}

/// The patterns that the field may have, each with whether there is too much data for chance.
fn candidates(format: &Format, field: &Field, all: &[FieldValues]) -> Vec<(Kind, bool)> {
    let count: usize = all.iter().map(|it| it.numbers.len()).sum();
    let letters = Vec::from_iter(all.iter().flat_map(|it| it.letters).copied());
    let others = || format.fields.iter().filter(|it| it.slot != field.slot);
    let (rows, is_repeated) = (format.rows_of_grid(field), count > all.len());
    let mut kinds = Vec::new();
    if rows.is_some_and(|it| it.expr == field.row_length().expr)
        && (field.array.is_some() || field.kind.is_text())
    {
        // The cells above the diagonal of the first two rows show whether the values vary at all.
        let is_varied = |(side, cells): (usize, Vec<i128>)| {
            let mut above = (1..side).chain(side + 2..2 * side);
            side >= 3 && above.any(|at| cells[at] != cells[1])
        };
        let is_likely = letters.iter().all(u8::is_ascii_digit)
            && all.iter().filter_map(|it| it.square(format)).any(is_varied);
        kinds.extend([Kind::Symmetric, Kind::ZeroDiagonal].map(|kind| (kind, is_likely)));
    }
    if is_repeated && !field.is_size && (field.array.is_some() || letters.len() == count) {
        kinds.push((Kind::Covering, false));
    }
    if let Some(&first) = letters.first() {
        let has_inside = |it: &FieldValues| it.numbers.len() >= 4 && it.numbers[0] >= 4;
        if rows.is_some() {
            kinds.push((
                Kind::Border(first),
                first == b'#' && all.iter().any(has_inside),
            ));
        }
        kinds.push((Kind::Balanced, letters.len() >= 8));
        kinds.push((Kind::Capitalised, false));
        let names = others().filter(|it| it.kind.is_text());
        let is_likely = count >= 3 && letters.len() >= 2 * count;
        kinds.extend(names.map(|it| (Kind::Among(it.name.clone()), is_likely)));
    } else if let Some(array) = &field.array
        && field.range.low >= 0
    {
        let is_length = |it: &&Field| array.header.count.expr.slots().contains(&it.slot);
        let totals =
            others().filter(|it| it.array.is_none() && it.kind.is_integer() && !is_length(it));
        let is_likely = count >= 8 && all.iter().map(|it| it.arrays().len()).sum::<usize>() >= 2;
        kinds.extend(totals.map(|it| (Kind::Total(it.name.clone()), is_likely)));
    }
    kinds
}

/// The next field, if it starts at this one as the `r` of `l:1..n r:l..n` does.
fn end_of_interval<'a>(format: &'a Format, start: &Field) -> Option<&'a Field> {
    let mut from_start = format.fields.iter().skip_while(|it| it.slot != start.slot);
    let is_end = |it: &&Field| {
        it.array.is_none() && it.kind.is_integer() && it.bounds.low.expr.slots() == [start.slot]
    };
    from_start.nth(1).filter(is_end)
}

/// Strings that mix letters with other characters mostly follow some grammar.
fn odd_words(field: &Field, all: &[FieldValues]) -> Option<Kind> {
    let strings = Vec::from_iter(
        all.iter()
            .flat_map(FieldValues::strings)
            .map(<[u8]>::to_vec),
    );
    let is_mixed = |string: &Vec<u8>| {
        let class = |letter: &u8| (letter.is_ascii_alphabetic(), letter.is_ascii_digit());
        string
            .iter()
            .any(|letter| class(letter) != class(&string[0]))
    };
    let has_own_length = field.kind.is_text() && !field.bounds.is_exact();
    (has_own_length && strings.iter().any(is_mixed)).then_some(Kind::OneOf(strings))
}

/// A numbered query with no values at all mostly takes something back too.
fn is_removal(format: &Format, field: &Field, word: &str) -> bool {
    REMOVALS.contains(&&*word.to_lowercase())
        || (word.parse::<u8>().is_ok() && format.is_whole_branch(field))
}
