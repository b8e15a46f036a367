//! Changes one number of a valid input and nothing else. The search uses this to bisect for a value
//! at which a program starts to behave differently.

use crate::expr::FieldSlot;
use crate::random::{Distribution, Rng};
use crate::rewrite::{InputEdit, rewrite};
use crate::syntax::Format;
use crate::validate::{ParsedInput, read};

/// A narrower range needs no bisection, since random inputs try most of its values.
const LEAST_RANGE: i128 = 100;

/// One number in a valid input.
pub struct AdjustableNumber<'a> {
    format: &'a Format,
    parsed: ParsedInput,
    slot: FieldSlot,
    occurrence: usize,
    /// Two random values of the number to search between, in no particular order.
    pub ends: (i128, i128),
}

impl<'a> AdjustableNumber<'a> {
    pub(crate) fn choose(format: &'a Format, input: &[u8], seed: u64) -> Option<Self> {
        let parsed = read(format, input)?;
        let mut rng = Rng::new(seed);
        let (field, occurrence) = super::random_value(format, &parsed, &mut rng, |field| {
            field.is_plain_number() && field.range.size() >= LEAST_RANGE
        })?;
        let mut draw_end = || {
            use Distribution::{AnyMagnitude, Uniform};
            let distribution = rng.among(&[Uniform, Uniform, AnyMagnitude]);
            distribution.draw(field.range, &mut rng)
        };
        Some(AdjustableNumber {
            format,
            parsed,
            slot: field.slot,
            occurrence,
            ends: (draw_end(), draw_end()),
        })
    }

    /// The input with the number set to the allowed value nearest to `value`, if that is valid.
    pub fn at(&self, value: i128) -> Option<Vec<u8>> {
        let edit = InputEdit::set_one(self.slot, self.occurrence, value);
        rewrite(self.format, &self.parsed, &edit).filter(|input| self.format.accepts(input))
    }
}
