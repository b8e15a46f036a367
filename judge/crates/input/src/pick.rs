//! The ways to draw one value from a range.

use super::rng::Rng;
use crate::expr::{multiply, power};
use crate::interval::Interval;

#[derive(Debug, Clone, Copy)]
pub enum Pick {
    Low,
    High,
    /// As near to 1 as allowed: the least count that still shows what it counts.
    One,
    Ends,
    NearEnds,
    /// An end half of the time, else uniform.
    OftenEnds,
    Uniform,
    /// Every number of digits is about as likely.
    AnyMagnitude,
    /// One of `count` values, which `salt` fixes.
    Few {
        salt: u64,
        count: usize,
    },
    /// Within this distance of the value nearest to zero.
    Small(i128),
    /// Within this distance of the lower bound: a short interval, where that is its start.
    NearLow(i128),
    /// From half of this up to it, as far as allowed.
    Almost(i128),
}

impl Pick {
    pub fn draw(self, range: Interval, rng: &mut Rng) -> i128 {
        let Interval { low, high } = range;
        match self {
            Pick::Low => low,
            Pick::High => high,
            Pick::One => range.nearest(1),
            Pick::Ends => rng.among(&[low, high]),
            Pick::NearEnds => {
                range.nearest(rng.among(&[low, low + 1, low + 2, high - 2, high - 1, high]))
            }
            Pick::OftenEnds => rng.among(&[Pick::Ends, Pick::Uniform]).draw(range, rng),
            Pick::Uniform => rng.within(range),
            Pick::AnyMagnitude => {
                let bits = rng.below(range.size().ilog2() as usize + 2);
                Pick::Small(1 << bits).draw(range, rng)
            }
            Pick::Few { salt, count } => Rng::new(salt ^ rng.below(count) as u64).within(range),
            Pick::Almost(most) => rng.within(Interval::between(
                range.nearest(most / 2),
                range.nearest(most),
            )),
            Pick::NearLow(reach) => rng.within(Interval::between(low, range.nearest(low + reach))),
            Pick::Small(reach) => {
                let centre = range.nearest(0);
                rng.within(Interval::between(
                    range.nearest(centre - reach),
                    range.nearest(centre + reach),
                ))
            }
        }
    }

    /// What to use after `retries` dead ends, since the same pick may well fail again.
    pub fn loosened(self, retries: usize) -> Pick {
        match (self, retries) {
            (_, 0) => self,
            (Pick::Small(reach), _) => {
                Pick::Small(multiply(reach + 1, power(2, retries as i128 / 2)))
            }
            _ => Pick::Uniform,
        }
    }
}
