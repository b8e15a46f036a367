//! Changes an input as little as it takes to have a pattern.

use std::collections::HashSet;

use super::values::{FieldValues, spans};
use super::{Kind, SamplePattern, intervals, is_small_prime, maze, parents, paths, queries, total};
use crate::expr::multiply;
use crate::rewrite::{InputEdit, rewrite};
use crate::syntax::Format;
use crate::validate::{self, ParsedInput};

impl SamplePattern {
    /// A valid input like this one that has the pattern, if one is found.
    pub fn mended(&self, format: &Format, input: &[u8]) -> Option<Vec<u8>> {
        let old = validate::read(format, input)?;
        if self.holds_in(format, &old) {
            return Some(input.to_vec());
        }
        let new = self.changed(format, &old)?;
        let own = FieldValues::named(&self.field, format, &new)?;
        let mended = match own.numbers {
            // What a size counts has to be cut to match.
            &[size] if own.field.is_size => {
                rewrite(format, &old, &InputEdit::set_one(own.field.slot, 0, size))?
            }
            _ => rewrite(format, &new, &InputEdit::Repair)?,
        };
        self.holds(format, &mended).then_some(mended)
    }

    fn changed(&self, format: &Format, old: &ParsedInput) -> Option<ParsedInput> {
        let own = FieldValues::named(&self.field, format, old)?;
        let (mut new, slot) = (old.clone(), own.field.slot);
        let mut cells = own.cells();
        match &self.kind {
            Kind::Symmetric => {
                let (side, _) = own.square(format)?;
                for (row, column) in (0..side).flat_map(|row| (0..row).map(move |it| (row, it))) {
                    cells[row * side + column] = cells[column * side + row];
                }
            }
            Kind::ZeroDiagonal => {
                let (side, _) = own.square(format)?;
                cells
                    .iter_mut()
                    .step_by(side + 1)
                    .for_each(|it| *it = own.zero());
            }
            &Kind::Border(letter) => {
                for (cell, is_on_edge) in cells.iter_mut().zip(own.on_edge(format)?) {
                    if is_on_edge {
                        *cell = letter.into();
                    }
                }
            }
            Kind::Balanced => spans(own.numbers).for_each(|it| balance(&mut cells[it])),
            Kind::Capitalised => {
                let mut letters = own.letters.to_ascii_lowercase();
                for word in spans(own.numbers) {
                    letters[word].first_mut()?.make_ascii_uppercase();
                }
                cells = letters.into_iter().map(i128::from).collect();
            }
            Kind::Covering => {
                let mut seen = HashSet::new();
                let repeats = cells.iter_mut().filter(|it| !seen.insert(**it));
                repeats
                    .zip(own.missing()?)
                    .for_each(|(cell, value)| *cell = value);
            }
            Kind::Total(other) => {
                let totals = FieldValues::named(other, format, old)?.numbers;
                for (array, wanted) in own.arrays().into_iter().zip(totals) {
                    scale(&mut cells[array], own.field.range.low, *wanted)?;
                }
            }
            Kind::Parents => parents::join(&own, &mut cells)?,
            Kind::Disjoint(ends) => {
                let ends = FieldValues::named(ends, format, old)?;
                (cells, new.values[ends.field.slot]) =
                    intervals::set_apart(own.numbers, ends.numbers, ends.field.range.high);
            }
            Kind::Among(other) => {
                let words = FieldValues::named(other, format, old)?.strings();
                return with_words(new, &own, &words);
            }
            Kind::OneOf(words) => {
                return with_words(new, &own, &Vec::from_iter(words.iter().map(Vec::as_slice)));
            }
            Kind::Without(word) => return queries::without(format, own.field, word, old),
            Kind::Prime => {
                for cell in &mut cells {
                    let start = (*cell).clamp(2, u64::MAX.into());
                    *cell = (2..=start).rfind(|it| is_small_prime(*it))?;
                }
            }
            Kind::PowerOfTwo => cells
                .iter_mut()
                .for_each(|it| *it = 1 << (*it).max(1).ilog2()),
            &Kind::Element {
                position,
                is_equal,
                value,
            } => {
                let other = if value < own.field.range.high {
                    value + 1
                } else {
                    value - 1
                };
                for at in own.elements_at(position) {
                    if (cells[at] == value) != is_equal {
                        cells[at] = if is_equal { value } else { other };
                    }
                }
            }
            Kind::ReachedFrom(start) => {
                let start = FieldValues::named(start, format, old)?;
                cells.fill(*paths::reached(format, old, &start)?.last()?);
            }
            Kind::OneRegion => {
                cells = maze::joined(format, &own)?
                    .into_iter()
                    .map(i128::from)
                    .collect();
            }
            Kind::EdgeTo(other) => {
                let other = FieldValues::named(other, format, old)?;
                let edges = paths::edges(format, old)?;
                // The old values choose the edge, so that equal queries stay equal.
                let choose = |(from, to): (&i128, &i128)| {
                    let sum = from.unsigned_abs() + to.unsigned_abs();
                    Some(edges[sum.checked_rem(edges.len() as u128)? as usize])
                };
                let pairs = own.numbers.iter().zip(other.numbers);
                (cells, new.values[other.field.slot]) = pairs.map(choose).collect::<Option<_>>()?;
            }
            &Kind::Placed { letter, is_on_edge } => {
                let allowed =
                    Vec::from_iter(own.on_edge(format)?.iter().map(|it| *it == is_on_edge));
                move_letter(&mut cells, letter.into(), &allowed);
            }
            Kind::Above { values, gap } => {
                let other = FieldValues::named(values, format, old)?;
                for (array, ceiling) in other.lists(format).into_iter().zip(&mut cells) {
                    let values = &mut new.values[other.field.slot][array];
                    let needed = values.iter().max().map_or(*ceiling, |most| most + gap);
                    *ceiling = needed.max(*ceiling).min(own.field.range.high);
                    values
                        .iter_mut()
                        .for_each(|it| *it = (*it).min(*ceiling - gap));
                }
            }
        }
        if own.field.kind.is_text() {
            new.letters[slot] = cells.into_iter().map(|it| it as u8).collect();
        } else {
            new.values[slot] = cells;
        }
        Some(new)
    }
}

/// Replaces each string with one of the words, which its own letters choose.
fn with_words(mut input: ParsedInput, own: &FieldValues, words: &[&[u8]]) -> Option<ParsedInput> {
    let choose = |string: &[u8]| {
        let mix =
            |hash: usize, letter: &u8| hash.wrapping_mul(31).wrapping_add(usize::from(*letter));
        Some(words[string.iter().fold(0, mix).checked_rem(words.len())?])
    };
    let chosen: Vec<_> = own
        .strings()
        .into_iter()
        .map(choose)
        .collect::<Option<_>>()?;
    input.values[own.field.slot] = chosen.iter().map(|it| it.len() as i128).collect();
    input.letters[own.field.slot] = chosen.concat();
    Some(input)
}

/// Moves the letter from where it is not allowed to free cells where it is, as long as there are any.
fn move_letter(cells: &mut [i128], letter: i128, is_allowed: &[bool]) {
    let free = b'.'.into();
    let places = |cell, wanted| {
        Vec::from_iter(
            (0..cells.len()).filter(|at| cells[*at] == cell && is_allowed[*at] == wanted),
        )
    };
    let (misplaced, targets) = (places(letter, false), places(free, true));
    // Other letters may have to move too, so they are left some room.
    for at in targets.into_iter().step_by(2).take(misplaced.len()) {
        cells[at] = letter;
    }
    misplaced.into_iter().for_each(|at| cells[at] = free);
}

/// Turns each bracket round that closes nothing, or that could not be closed any more.
fn balance(brackets: &mut [i128]) {
    let (mut depth, length) = (0, brackets.len());
    for (at, bracket) in brackets.iter_mut().enumerate() {
        let opens = depth == 0 || (*bracket == b'('.into() && depth < length - at);
        *bracket = if opens { b'(' } else { b')' }.into();
        depth = if opens { depth + 1 } else { depth - 1 };
    }
}

/// Makes the values add up to `wanted`, in about the proportions that they have.
fn scale(values: &mut [i128], least: i128, wanted: i128) -> Option<()> {
    let base = multiply(least, values.len() as i128);
    let (spare, had) = (wanted - base, total(values) - base);
    for value in values.iter_mut() {
        *value = least + multiply(*value - least, spare.max(0)) / had.max(1);
    }
    let (rest, count) = (wanted - total(values), values.len() as i128);
    for (value, at) in values.iter_mut().zip(0..) {
        *value += rest / count + i128::from(at < rest % count);
    }
    (spare >= 0).then_some(())
}
