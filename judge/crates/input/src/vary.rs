//! Changes a valid input a little, into another valid one.

use std::ops::Range;

use super::Format;
use super::expr::{add, multiply};
use super::pick::Pick;
use super::record::Record;
use super::rewrite::{Cut, Edit, replay};
use super::rng::Rng;
use super::syntax::{Alphabet, Field, Kind};
use super::validate::read;

const ATTEMPTS: usize = 12;

/// Numbers and words that a program is likely to treat specially.
#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<i128>,
    pub words: Vec<Vec<u8>>,
}

struct Variation<'a> {
    format: &'a Format,
    dictionary: &'a Dictionary,
    record: Record,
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
        record: original.clone(),
        rng: Rng::new(seed),
    };
    for _ in 0..ATTEMPTS {
        variation.record = original.clone();
        if let Some(changed) = variation.attempt(most_items)
            && changed != input
            && format.accepts(&changed)
        {
            return Some(changed);
        }
    }
    None
}

/// The input with one value of the named field changed, and what depends on it mended.
pub fn with_value(format: &Format, input: &[u8], name: &str, value: i128) -> Option<Vec<u8>> {
    let record = read(format, input)?;
    let field = format.fields.iter().find(|field| field.name == name)?;
    let values = &record.values[field.slot];
    // The greatest or the least is the one that an order lets move.
    let places = values.iter().enumerate().map(|(place, old)| (old, place));
    let (&old, place) = if value > *values.first()? {
        places.max()?
    } else {
        places.min()?
    };
    let changed = replay(format, &record, &resized(field, place, old, value, 0))?;
    read(format, &changed)?.values[field.slot]
        .contains(&value)
        .then_some(changed)
}

/// The edit that changes a size, or any other value, from `old` to `new`.
fn resized(field: &Field, occurrence: usize, old: i128, new: i128, start: usize) -> Edit {
    let slot = field.slot;
    match usize::try_from(old - new) {
        _ if !field.has_extent() => Edit::Set {
            slot,
            run: occurrence..occurrence + 1,
            value: new,
        },
        Ok(length) => Edit::Cut(Cut {
            slot,
            occurrence,
            start,
            length,
            renumbers: true,
        }),
        Err(_) => Edit::Grow {
            slot,
            occurrence,
            start,
            value: new,
        },
    }
}

impl<'a> Variation<'a> {
    fn attempt(&mut self, most_items: i128) -> Option<Vec<u8>> {
        let resizes = self.rng.one_in(3);
        if resizes && let Some(edit) = self.resize(most_items) {
            self.record = read(self.format, &replay(self.format, &self.record, &edit)?)?;
        }
        let changes = if resizes {
            self.rng.among(&[0, 1, 2, 4])
        } else {
            self.rng.among(&[1, 1, 1, 2, 2, 3, 6])
        };
        for _ in 0..changes {
            if !self.record.edges.is_empty() && self.rng.one_in(2) {
                self.change_edge();
            } else {
                self.change_field();
            }
        }
        replay(self.format, &self.record, &Edit::Mend)
    }

    /// One of the wanted fields, and one of its values.
    fn place(&mut self, is_wanted: impl Fn(&Field) -> bool) -> Option<(&'a Field, usize)> {
        let fields = self
            .format
            .fields
            .iter()
            .filter(|field| !self.record.values[field.slot].is_empty());
        let fields: Vec<_> = fields.filter(|field| is_wanted(field)).collect();
        let field = *fields.get(self.rng.below(fields.len()))?;
        Some((field, self.rng.below(self.record.values[field.slot].len())))
    }

    fn resize(&mut self, most_items: i128) -> Option<Edit> {
        let is_size = |field: &Field| match field.kind {
            Kind::Text(_) => field.bounds.low.expr != field.bounds.high.expr,
            _ => field.is_size,
        };
        let (field, occurrence) = self.place(is_size)?;
        let old = self.record.values[field.slot][occurrence];
        let hinted = self
            .hinted_number()
            .filter(|number| *number <= most_items)
            .unwrap_or(old + 1);
        let new = self.rng.among(&[
            old - 1,
            old - 1,
            old / 2,
            old + 1,
            old + 1,
            old + 2,
            old * 2,
            hinted,
        ]);
        let start = self.rng.below(old.clamp(1, u32::MAX.into()) as usize);
        Some(resized(
            field,
            occurrence,
            old,
            field.range.nearest(new.min(most_items.max(old))),
            start,
        ))
    }

    fn hinted_number(&mut self) -> Option<i128> {
        let number = self
            .dictionary
            .numbers
            .get(self.rng.below(self.dictionary.numbers.len()))?;
        Some(number + self.rng.among(&[0, 0, 1, -1]))
    }

    fn change_field(&mut self) {
        let is_free = |field: &Field| {
            matches!(field.kind, Kind::Text(_)) || !field.is_size && !field.range.is_point()
        };
        let Some((field, occurrence)) = self.place(is_free) else {
            return;
        };
        if let Kind::Text(alphabet) = &field.kind {
            return self.change_letters(field, alphabet, occurrence);
        }
        let value = field
            .range
            .nearest(self.new_value(field, self.record.values[field.slot][occurrence]));
        let values = &mut self.record.values[field.slot];
        let other = self.rng.below(values.len());
        let run = occurrence.min(other)..=occurrence.max(other);
        match self.rng.below(14) {
            0 | 1 => values.swap(occurrence, other),
            2 => values[run].fill(value),
            3 => values[run].reverse(),
            4 => values[run].sort_unstable(),
            // Values that compare as before, at another scale.
            5 if !matches!(field.kind, Kind::Word(_)) => {
                let largest = values
                    .iter()
                    .map(|value| value.abs())
                    .max()
                    .unwrap_or(1)
                    .max(1);
                let factor = self
                    .rng
                    .among(&[2, 10, (field.range.magnitude() / largest).max(1)]);
                values
                    .iter_mut()
                    .for_each(|value| *value = field.range.nearest(multiply(*value, factor)));
            }
            _ => values[occurrence] = value,
        }
    }

    fn new_value(&mut self, field: &Field, old: i128) -> i128 {
        let unit = match field.kind {
            Kind::Word(_) => return self.rng.within(field.range),
            Kind::Decimal(places) => 10i128.pow(places.max),
            _ => 1,
        };
        let elsewhere = self
            .place(|other| other.kind.is_integer())
            .map(|(other, at)| self.record.values[other.slot][at]);
        let elsewhere = multiply(elsewhere.unwrap_or(0), unit);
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
            6 => Pick::NearEnds.draw(field.range, &mut self.rng),
            7 => Pick::AnyMagnitude.draw(field.range, &mut self.rng),
            8 => Pick::Small(multiply(old.abs() + 2 * unit, 2)).draw(field.range, &mut self.rng),
            _ => match self.hinted_number() {
                Some(number) => multiply(number, unit * self.rng.among(&[1, 1, 1, 1, 2, -1])),
                None => self.rng.within(field.range),
            },
        }
    }

    /// Where a string lies among its field's letters.
    fn string_at(&self, field: &Field, occurrence: usize) -> Range<usize> {
        let lengths = &self.record.values[field.slot];
        let start = lengths[..occurrence].iter().sum::<i128>() as usize;
        start..start + lengths[occurrence] as usize
    }

    /// Makes a string the same as another, as a name that is used twice. Says whether it could.
    fn copy_string(&mut self, field: &Field, occurrence: usize) -> bool {
        let Some((other, at)) = self.place(|other| matches!(other.kind, Kind::Text(_))) else {
            return false;
        };
        let (own, copy) = (
            self.string_at(field, occurrence),
            self.record.letters[other.slot][self.string_at(other, at)].to_vec(),
        );
        if (other.slot, at) == (field.slot, occurrence)
            || field.is_mentioned && copy.len() != own.len()
        {
            return false;
        }
        self.record.values[field.slot][occurrence] = copy.len() as i128;
        self.record.letters[field.slot].splice(own, copy);
        true
    }

    fn change_letters(&mut self, field: &Field, alphabet: &Alphabet, occurrence: usize) {
        if self.rng.one_in(3) && self.copy_string(field, occurrence) {
            return;
        }
        let own = self.string_at(field, occurrence);
        let lengths = &mut self.record.values[field.slot];
        let letters = &mut self.record.letters[field.slot];
        let fitting = self
            .dictionary
            .words
            .iter()
            .filter(|word| word.iter().all(|&byte| alphabet.contains(byte)));
        let fitting: Vec<_> = fitting.collect();
        let piece = match (
            self.rng.below(6),
            fitting.get(self.rng.below(fitting.len())),
        ) {
            (0 | 1, Some(word)) => word.to_vec(),
            (2, _) if !letters.is_empty() => {
                let from = self.rng.below(letters.len());
                letters[from..letters.len().min(from + 1 + self.rng.below(own.len()))].to_vec()
            }
            (3, _) if !letters.is_empty() => {
                let [one, other] = [(); 2].map(|()| self.rng.below(letters.len()));
                return letters.swap(one, other);
            }
            (4, _) => vec![self.rng.among(&alphabet.letters); 1 + self.rng.below(own.len())],
            _ => vec![self.rng.among(&alphabet.letters)],
        };
        let is_resizable = !field.is_mentioned && field.bounds.low.expr != field.bounds.high.expr;
        if is_resizable && self.rng.one_in(2) {
            let at = own.start + self.rng.below(own.len() + 1);
            let replaced = if self.rng.one_in(2) { own } else { at..at };
            lengths[occurrence] += piece.len() as i128 - replaced.len() as i128;
            letters.splice(replaced, piece);
        } else {
            let length = piece.len().min(own.len());
            let at = own.start + self.rng.below(own.len() - length + 1);
            letters[at..at + length].copy_from_slice(&piece[..length]);
        }
    }

    fn change_edge(&mut self) {
        let edges = &mut self.record.edges;
        let [one, other] = [(); 2].map(|()| self.rng.below(edges.len()));
        let vertex = self.rng.among(&[edges[other].0, edges[other].1]);
        match self.rng.below(4) {
            0 => edges.swap(one, other),
            1 => edges[one] = (edges[one].1, edges[one].0),
            2 => edges[one].0 = vertex,
            _ => edges[one].1 = vertex,
        }
    }
}
