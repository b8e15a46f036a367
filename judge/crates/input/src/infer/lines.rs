//! The ways to read the next line of all inputs.

use super::cost::*;
use super::layout::{Column, Count, Part, integer};
use super::walk::Walk;

const MAX_VALUES_ON_A_LINE: usize = 10;

/// `part` at the place `before` of a line whose columns start at `first`, among single values.
fn among_values(first: Column, before: usize, part: Part, after: usize) -> Vec<Part> {
    let mut parts: Vec<_> = (first..=first + before + after).map(Part::Value).collect();
    parts[before] = part;
    parts
}

fn widths(walks: &[Walk]) -> (usize, usize) {
    let widths = walks.iter().map(|walk| walk.line().len());
    (widths.clone().min().unwrap_or(0), widths.max().unwrap_or(0))
}

/// The ways to read the next line of every input, with their costs. New columns start at `first`.
pub(super) fn counted_lines(
    first: Column,
    walks: &[Walk],
    counts: &[(Count, u32)],
) -> Vec<(Vec<Part>, u32)> {
    let (shortest, longest) = widths(walks);
    let mut layouts = Vec::new();
    if shortest == longest && longest <= MAX_VALUES_ON_A_LINE && !walks.iter().any(Walk::has_ended)
    {
        layouts.push((
            (first..first + longest).map(Part::Value).collect(),
            VALUE * longest.max(1) as u32,
        ));
    }
    if shortest == longest && longest > 4 {
        layouts.push((
            vec![Part::Array(first, Count::Fixed(longest as i64))],
            FIXED_COUNT + ARRAY + VALUE,
        ));
    }
    for before in 0..=shortest.min(4) {
        let own = (0..before).map(|place| {
            let cost = if place + 1 == before {
                COUNT_JUST_BEFORE
            } else {
                COUNT_ON_SAME_LINE
            };
            (
                Count::Near(first + place, 0),
                cost + 3 * (before as u32 - 1),
            )
        });
        for (count, count_cost) in counts.iter().copied().chain(own) {
            let line = array_line(first, before, count, walks);
            layouts.extend(line.map(|(parts, cost)| (parts, cost + count_cost)));
        }
    }
    layouts
}

/// An array after `before` values, if that leaves the same few on every line.
fn array_line(
    first: Column,
    before: usize,
    count: Count,
    walks: &[Walk],
) -> Option<(Vec<Part>, u32)> {
    let length = |walk: &Walk| match count {
        Count::Near(column, _) if column >= first => {
            usize::try_from(integer(walk.line()[column - first])?).ok()
        }
        _ => count.value(&walk.numbers),
    };
    let left = |walk: &Walk| (walk.line().len() - before).checked_sub(length(walk)?);
    let after = left(&walks[0])
        .filter(|after| *after <= 2 && walks.iter().all(|walk| left(walk) == Some(*after)))?;
    let most = walks
        .iter()
        .filter_map(length)
        .max()
        .filter(|most| *most > 0)?;
    let mut cost = ARRAY + VALUE * (before + after) as u32;
    if after > 0 || before > 0 && count.columns()[0] < first {
        cost += CROWDED_ARRAY;
    }
    // A short row of one length, which only arithmetic explains, is more likely a record.
    if most <= 4
        && !matches!(count, Count::Near(_, 0))
        && walks.iter().all(|walk| length(walk) == Some(most))
    {
        cost += 2 * VALUE;
    }
    Some((
        among_values(first, before, Part::Array(first + before, count), after),
        cost,
    ))
}

/// The ways to read it that need no count.
pub(super) fn loose_lines(first: Column, walks: &[Walk]) -> Vec<(Vec<Part>, u32)> {
    let (shortest, longest) = widths(walks);
    let mut layouts = Vec::new();
    let (numbers, words): (Vec<&str>, Vec<&str>) = walks
        .iter()
        .flat_map(Walk::line)
        .partition(|word| word.parse::<f64>().is_ok());
    if !words.is_empty() {
        let is_sentence = longest > 2 && words.len() > 2 * numbers.len();
        layouts.push((
            vec![Part::Text(first)],
            if is_sentence { SENTENCE } else { LIST },
        ));
    }
    if longest > 0 && first > 0 || shortest < longest {
        layouts.push((vec![Part::List(first, None)], LIST));
    }
    let is_mark = |word: &&str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| byte.is_ascii_punctuation() && byte != b'"')
    };
    let line = walks[0].line();
    if let Some(after @ 0..=2) = line.iter().rev().position(is_mark) {
        let list = Part::List(first, Some(line[line.len() - 1 - after].to_owned()));
        layouts.push((
            among_values(first, 0, list, after),
            MARKED_LIST + VALUE * after as u32,
        ));
    }
    layouts
}
