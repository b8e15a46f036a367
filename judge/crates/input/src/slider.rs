//! One number of a valid input, free to take other values.

use super::Format;
use super::pick::Pick;
use super::record::Record;
use super::rewrite::{Edit, is_plain_number, replay};
use super::rng::Rng;
use super::table::Slot;
use super::validate::read;

/// Chance alone tries most values of a narrower range.
const LEAST_RANGE: i128 = 100;

pub struct Slider<'a> {
    format: &'a Format,
    record: Record,
    slot: Slot,
    occurrence: usize,
    /// Two values to look between.
    pub ends: (i128, i128),
}

impl<'a> Slider<'a> {
    pub(super) fn new(format: &'a Format, input: &[u8], seed: u64) -> Option<Self> {
        let (record, mut rng) = (read(format, input)?, Rng::new(seed));
        let wide = format
            .fields
            .iter()
            .filter(|field| is_plain_number(field) && field.range.size() >= LEAST_RANGE);
        let fields: Vec<_> = wide
            .filter(|field| !record.values[field.slot].is_empty())
            .collect();
        let field = fields.get(rng.below(fields.len()))?;
        let occurrence = rng.below(record.values[field.slot].len());
        let [one, other] = [(); 2].map(|()| {
            rng.among(&[Pick::Uniform, Pick::Uniform, Pick::AnyMagnitude])
                .draw(field.range, &mut rng)
        });
        Some(Slider {
            format,
            record,
            slot: field.slot,
            occurrence,
            ends: (one, other),
        })
    }

    /// The input with that value, or the nearest that is allowed, if it is valid.
    pub fn at(&self, value: i128) -> Option<Vec<u8>> {
        let edit = Edit::Set {
            slot: self.slot,
            run: self.occurrence..self.occurrence + 1,
            value,
        };
        replay(self.format, &self.record, &edit).filter(|input| self.format.accepts(input))
    }
}
