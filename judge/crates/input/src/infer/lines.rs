//! Lists the ways to read the next line, which must fit that line in every input.
//!
//! Each reader stands at the next line of one input. A way to read it is a list of parts with a
//! cost, and its new columns are numbered from `first`.
//!
//! A *column* is a place that holds one value or one array, numbered in the order of reading.

use super::cost;
use super::reader::StructureReader;
use super::structure::{Column, Count, LinePart, integer};

const MAX_VALUES_ON_A_LINE: usize = 10;

/// A line that has `before` single values, then `part`, then `after` single values.
fn among_values(first: Column, before: usize, part: LinePart, after: usize) -> Vec<LinePart> {
    let mut parts: Vec<_> = (first..=first + before + after)
        .map(LinePart::Value)
        .collect();
    parts[before] = part;
    parts
}

/// The least and the greatest number of tokens on the line.
fn widths(readers: &[StructureReader]) -> (usize, usize) {
    let widths = readers.iter().map(|reader| reader.line().len());
    (widths.clone().min().unwrap_or(0), widths.max().unwrap_or(0))
}

/// The ways in which the number of tokens is known beforehand. `counts` holds the counts that
/// earlier lines offer, with their costs.
pub(super) fn counted_lines(
    first: Column,
    readers: &[StructureReader],
    counts: &[(Count, u32)],
    is_written: &dyn Fn(Count) -> bool,
) -> Vec<(Vec<LinePart>, u32)> {
    let (shortest, longest) = widths(readers);
    let mut ways = Vec::new();
    if shortest == longest
        && longest <= MAX_VALUES_ON_A_LINE
        && !readers.iter().any(StructureReader::has_ended)
    {
        let values = (first..first + longest).map(LinePart::Value).collect();
        ways.push((values, cost::VALUE * longest.max(1) as u32));
    }
    if shortest == longest && longest > 4 {
        let array = LinePart::Array(first, Count::Fixed(longest as i64));
        ways.push((vec![array], cost::FIXED_COUNT + cost::ARRAY + cost::VALUE));
    }
    for before in 0..=shortest.min(4) {
        let on_this_line = (0..before).flat_map(|place| {
            let cost = if place + 1 == before {
                cost::COUNT_JUST_BEFORE
            } else {
                cost::COUNT_ON_SAME_LINE
            };
            let others = cost::VALUE_BESIDE_COUNT * (before as u32 - 1);
            [
                (Count::Plus(first + place, 0), 0),
                (Count::Plus(first + place, 1), cost::ONE_MORE),
                (Count::Times(first + place, 2), cost::PAIRS_IN_ROW),
            ]
            .map(|(count, extra)| (count, cost + others + extra))
        });
        for (count, count_cost) in counts.iter().copied().chain(on_this_line) {
            let is_by_chance = is_short_row(first, count, readers) && !is_written(count);
            let doubt = if is_by_chance { 2 * cost::VALUE } else { 0 };
            let line = array_line(first, before, count, readers);
            ways.extend(line.map(|(parts, cost)| (parts, cost + count_cost + doubt)));
        }
    }
    ways
}

/// The length of an array whose count may be on its own line, which starts at column `first`.
fn length_of(first: Column, count: Count, reader: &StructureReader) -> Option<usize> {
    count.value_with(|column| match column.checked_sub(first) {
        Some(place) => integer(reader.line()[place]),
        None => *reader.numbers.get(column)?,
    })
}

/// A short row of one length, which only arithmetic explains, is more likely single values.
fn is_short_row(first: Column, count: Count, readers: &[StructureReader]) -> bool {
    let length = length_of(first, count, &readers[0]);
    !matches!(count, Count::Plus(_, 0))
        && length.is_some_and(|length| length <= 4)
        && readers
            .iter()
            .all(|it| length_of(first, count, it) == length)
}

/// The line as `before` values and an array, if the same few values are then left in every input.
fn array_line(
    first: Column,
    before: usize,
    count: Count,
    readers: &[StructureReader],
) -> Option<(Vec<LinePart>, u32)> {
    let length = |reader: &StructureReader| length_of(first, count, reader);
    let left =
        |reader: &StructureReader| (reader.line().len() - before).checked_sub(length(reader)?);
    let after = left(&readers[0])?;
    if after > 2 || readers.iter().any(|reader| left(reader) != Some(after)) {
        return None;
    }
    // Only a repeat's first row is seen here, and a row that gives its own length may be just `0`.
    let is_own_length = matches!(count, Count::Plus(column, 0) if column >= first) && after == 0;
    if readers.iter().filter_map(length).max()? == 0 && !is_own_length {
        return None;
    }
    let mut cost = cost::ARRAY + cost::VALUE * (before + after) as u32;
    let is_counted_on_earlier_line = || count.columns()[0] < first;
    if after > 0 || (before > 0 && is_counted_on_earlier_line()) {
        cost += cost::CROWDED_ARRAY;
    }
    let array = LinePart::Array(first + before, count);
    Some((among_values(first, before, array, after), cost))
}

/// The ways that need no count: a line of text, or a list.
pub(super) fn uncounted_lines(
    first: Column,
    readers: &[StructureReader],
) -> Vec<(Vec<LinePart>, u32)> {
    let (shortest, longest) = widths(readers);
    let mut ways = Vec::new();
    let (numbers, words): (Vec<&str>, Vec<&str>) = readers
        .iter()
        .flat_map(StructureReader::line)
        .partition(|word| word.parse::<f64>().is_ok());
    if !words.is_empty() {
        let is_sentence = longest > 2 && words.len() > 2 * numbers.len();
        let cost = if is_sentence {
            cost::SENTENCE
        } else {
            cost::LIST
        };
        ways.push((vec![LinePart::Text(first)], cost));
    }
    // Before any other value, a line is taken for a list only if its length varies.
    if shortest < longest || (longest > 0 && first > 0) {
        ways.push((vec![LinePart::List(first, None)], cost::LIST));
    }
    let is_punctuation = |byte: u8| byte.is_ascii_punctuation() && byte != b'"';
    let is_mark = |word: &&str| !word.is_empty() && word.bytes().all(is_punctuation);
    let line = readers[0].line();
    if longest > 1
        && let Some(after @ 0..=2) = line.iter().rev().position(is_mark)
    {
        let list = LinePart::List(first, Some(line[line.len() - 1 - after].to_owned()));
        let cost = cost::MARKED_LIST + cost::VALUE * after as u32;
        ways.push((among_values(first, 0, list, after), cost));
    }
    ways
}
