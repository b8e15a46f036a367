//! Changes a valid input a little, into another valid input, as a fuzzer's mutator does.
//!
//! An attempt changes a few of the parsed values, letters or edges at random, and sometimes a size
//! too. `rewrite` then repairs what depends on them, and the validator has the last word.
//!
//! A value is known by its field's *slot*, or position in the format, and by its *occurrence*, or
//! position among that field's values. A *size* is a value that counts items.

mod adjustable;

use std::ops::Range;

pub use adjustable::AdjustableNumber;

use crate::expr::{add, multiply};
use crate::random::{Distribution, Rng};
use crate::rewrite::{Cut, InputEdit, rewrite};
use crate::syntax::{Alphabet, Field, FieldKind, Format};
use crate::validate::{ParsedInput, read};

const ATTEMPTS: usize = 12;

/// Numbers and words that a program is likely to treat specially.
#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<i128>,
    pub words: Vec<Vec<u8>>,
}

/// An input that is being changed.
struct Variation<'a> {
    format: &'a Format,
    dictionary: &'a Dictionary,
    parsed: ParsedInput,
    rng: Rng,
}

pub fn vary(
    format: &Format,
    input: &[u8],
    seed: u64,
    dictionary: &Dictionary,
    most_items: i128,
) -> Option<Vec<u8>> {
    let original = read(format, input)?;
    let mut variation = Variation {
        format,
        dictionary,
        parsed: original.clone(),
        rng: Rng::new(seed),
    };
    for _ in 0..ATTEMPTS {
        variation.parsed = original.clone();
        if let Some(changed) = variation.attempt(most_items)
            && changed != input
            && format.accepts(&changed)
        {
            return Some(changed);
        }
    }
    None
}

/// The input with one value of the named field changed, and all that depends on it repaired.
pub fn with_value(format: &Format, input: &[u8], name: &str, value: i128) -> Option<Vec<u8>> {
    let parsed = read(format, input)?;
    let field = format.fields.iter().find(|field| field.name == name)?;
    let values = &parsed.values[field.slot];
    // In a sorted array, only the greatest value is free to rise, and only the least to fall.
    let numbered = values.iter().copied().zip(0..);
    let (old, occurrence) = if value > *values.first()? {
        numbered.max()?
    } else {
        numbered.min()?
    };
    let changed = rewrite(format, &parsed, &edit_to(field, occurrence, old, value, 0))?;
    read(format, &changed)?.values[field.slot]
        .contains(&value)
        .then_some(changed)
}

/// The edit that changes a value from `old` to `new`. If the value is a size, items are removed or
/// copied from position `start` on.
fn edit_to(field: &Field, occurrence: usize, old: i128, new: i128, start: usize) -> InputEdit {
    let slot = field.slot;
    if !field.is_size_or_string() {
        return InputEdit::set_one(slot, occurrence, new);
    }
    match usize::try_from(old - new) {
        Ok(length) => InputEdit::Cut(Cut::new(slot, occurrence, start, length)),
        Err(_) => InputEdit::Grow {
            slot,
            occurrence,
            start,
            value: new,
        },
    }
}

/// Chooses one of the wanted fields that the input has, and then one occurrence of that field.
fn random_value<'a>(
    format: &'a Format,
    parsed: &ParsedInput,
    rng: &mut Rng,
    is_wanted: impl Fn(&Field) -> bool,
) -> Option<(&'a Field, usize)> {
    let is_candidate = |field: &&Field| !parsed.values[field.slot].is_empty() && is_wanted(field);
    let fields: Vec<_> = format.fields.iter().filter(is_candidate).collect();
    let field = *rng.any_of(&fields)?;
    Some((field, rng.below(parsed.values[field.slot].len())))
}

impl<'a> Variation<'a> {
    fn attempt(&mut self, most_items: i128) -> Option<Vec<u8>> {
        let resizes = self.rng.one_in(3);
        if resizes && let Some(edit) = self.resize(most_items) {
            self.parsed = read(self.format, &rewrite(self.format, &self.parsed, &edit)?)?;
        }
        let changes = if resizes {
            self.rng.among(&[0, 1, 2, 4])
        } else {
            self.rng.among(&[1, 1, 1, 2, 2, 3, 6])
        };
        for _ in 0..changes {
            if !self.parsed.edges.is_empty() && self.rng.one_in(2) {
                self.change_edge();
            } else {
                self.change_field();
            }
        }
        rewrite(self.format, &self.parsed, &InputEdit::Repair)
    }

    fn random_value(&mut self, is_wanted: impl Fn(&Field) -> bool) -> Option<(&'a Field, usize)> {
        random_value(self.format, &self.parsed, &mut self.rng, is_wanted)
    }

    fn resize(&mut self, most_items: i128) -> Option<InputEdit> {
        let (field, occurrence) = self.random_value(|field| match field.kind {
            FieldKind::Text(_) => !field.bounds.is_exact(),
            _ => field.is_size,
        })?;
        let old = self.parsed.values[field.slot][occurrence];
        let hinted = match self.dictionary_number() {
            Some(number) if number <= most_items => number,
            _ => old + 1,
        };
        let (less, more) = (old - 1, old + 1);
        let sizes = [less, less, old / 2, more, more, old + 2, old * 2, hinted];
        let new = self.rng.among(&sizes).min(most_items.max(old));
        let new = field.range.nearest(new);
        let start = self.rng.below(old.clamp(1, u32::MAX.into()) as usize);
        Some(edit_to(field, occurrence, old, new, start))
    }

    /// A number from the dictionary, or one of its neighbours.
    fn dictionary_number(&mut self) -> Option<i128> {
        let number = self.rng.any_of(&self.dictionary.numbers)?;
        Some(number + self.rng.among(&[0, 0, 1, -1]))
    }

    fn change_field(&mut self) {
        // Only `resize` changes a size. A string's letters can change even if its length cannot.
        let is_fixed = |field: &Field| field.is_size || field.range.is_point();
        let is_free = |field: &Field| field.kind.is_text() || !is_fixed(field);
        let Some((field, occurrence)) = self.random_value(is_free) else {
            return;
        };
        if let FieldKind::Text(alphabet) = &field.kind {
            return self.change_letters(field, alphabet, occurrence);
        }
        let old = self.parsed.values[field.slot][occurrence];
        let value = field.range.nearest(self.new_value(field, old));
        let values = &mut self.parsed.values[field.slot];
        let other = self.rng.below(values.len());
        let run = occurrence.min(other)..=occurrence.max(other);
        match self.rng.below(14) {
            0 | 1 => values.swap(occurrence, other),
            2 => values[run].fill(value),
            3 => values[run].reverse(),
            4 => values[run].sort_unstable(),
            // Scaling all values keeps the way they compare.
            5 if !matches!(field.kind, FieldKind::Word(_)) => {
                let largest = values.iter().map(|value| value.abs()).fold(1, i128::max);
                let to_the_bound = (field.range.magnitude() / largest).max(1);
                let factor = self.rng.among(&[2, 10, to_the_bound]);
                for value in values {
                    *value = field.range.nearest(multiply(*value, factor));
                }
            }
            _ => values[occurrence] = value,
        }
    }

    /// A value related to the old one, to another in the input, to a bound or to the dictionary.
    fn new_value(&mut self, field: &Field, old: i128) -> i128 {
        if let FieldKind::Word(_) = field.kind {
            return self.rng.within(field.range);
        }
        let unit = field.kind.unit();
        let elsewhere = match self.random_value(|other| other.kind.is_integer()) {
            Some((other, at)) => multiply(self.parsed.values[other.slot][at], unit),
            None => 0,
        };
        let step = self.rng.among(&[1, -1, 1, -1, 2, -2, 3, -3]) * self.rng.among(&[1, unit]);
        match self.rng.below(12) {
            0..=2 => old + step,
            3 => elsewhere,
            4 => self.rng.among(&[
                elsewhere + step,
                add(old, elsewhere),
                multiply(old, elsewhere),
            ]),
            5 => self
                .rng
                .among(&[0, unit, -old, multiply(old, 2), old / 2, multiply(old, old)]),
            6 => Distribution::NearEnds.draw(field.range, &mut self.rng),
            7 => Distribution::AnyMagnitude.draw(field.range, &mut self.rng),
            8 => Distribution::Small(multiply(old.abs() + 2 * unit, 2))
                .draw(field.range, &mut self.rng),
            _ => match self.dictionary_number() {
                Some(number) => multiply(number, unit * self.rng.among(&[1, 1, 1, 1, 2, -1])),
                None => self.rng.within(field.range),
            },
        }
    }

    /// Where a string lies among its field's letters.
    fn string_at(&self, field: &Field, occurrence: usize) -> Range<usize> {
        let lengths = &self.parsed.values[field.slot];
        let start = lengths[..occurrence].iter().sum::<i128>() as usize;
        start..start + lengths[occurrence] as usize
    }

    /// Makes a string equal to another, like a name that is used twice. Returns whether it could.
    fn copy_string(&mut self, field: &Field, occurrence: usize) -> bool {
        let Some((other, at)) = self.random_value(|other| other.kind.is_text()) else {
            return false;
        };
        let string = self.string_at(field, occurrence);
        let copy = self.parsed.letters[other.slot][self.string_at(other, at)].to_vec();
        let changes_used_length = field.is_referenced && copy.len() != string.len();
        if (other.slot, at) == (field.slot, occurrence) || changes_used_length {
            return false;
        }
        self.parsed.values[field.slot][occurrence] = copy.len() as i128;
        self.parsed.letters[field.slot].splice(string, copy);
        true
    }

    fn change_letters(&mut self, field: &Field, alphabet: &Alphabet, occurrence: usize) {
        if self.rng.one_in(3) && self.copy_string(field, occurrence) {
            return;
        }
        let string = self.string_at(field, occurrence);
        let lengths = &mut self.parsed.values[field.slot];
        let letters = &mut self.parsed.letters[field.slot];
        let fits = |word: &&Vec<u8>| word.iter().all(|&byte| alphabet.contains(byte));
        let fitting: Vec<_> = self.dictionary.words.iter().filter(fits).collect();
        // The new piece is a dictionary word, a copy of other letters, a run or a single letter.
        let piece = match (self.rng.below(6), self.rng.any_of(&fitting)) {
            (0 | 1, Some(word)) => word.to_vec(),
            (2, _) if !letters.is_empty() => {
                let from = self.rng.below(letters.len());
                letters[from..letters.len().min(from + 1 + self.rng.below(string.len()))].to_vec()
            }
            (3, _) if !letters.is_empty() => {
                let (one, other) = (self.rng.below(letters.len()), self.rng.below(letters.len()));
                return letters.swap(one, other);
            }
            (4, _) => vec![self.rng.among(&alphabet.letters); 1 + self.rng.below(string.len())],
            _ => vec![self.rng.among(&alphabet.letters)],
        };
        let is_resizable = !field.is_referenced && !field.bounds.is_exact();
        if is_resizable && self.rng.one_in(2) {
            let at = string.start + self.rng.below(string.len() + 1);
            let replaced = if self.rng.one_in(2) { string } else { at..at };
            lengths[occurrence] += piece.len() as i128 - replaced.len() as i128;
            letters.splice(replaced, piece);
        } else {
            let length = piece.len().min(string.len());
            let at = string.start + self.rng.below(string.len() - length + 1);
            letters[at..at + length].copy_from_slice(&piece[..length]);
        }
    }

    fn change_edge(&mut self) {
        let edges = &mut self.parsed.edges;
        let (one, other) = (self.rng.below(edges.len()), self.rng.below(edges.len()));
        let vertex = self.rng.among(&[edges[other].0, edges[other].1]);
        match self.rng.below(4) {
            0 => edges.swap(one, other),
            1 => edges[one] = (edges[one].1, edges[one].0),
            2 => edges[one].0 = vertex,
            _ => edges[one].1 = vertex,
        }
    }
}
