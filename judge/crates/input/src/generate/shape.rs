//! The kinds of input to generate, and how each has its values drawn.

use super::graph::Skeleton;
use crate::Format;
use crate::expr::Expr;
use crate::pick::Pick;
use crate::rng::Rng;
use crate::syntax::{Field, Kind, Order};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Every value as low as it can be.
    Minimal,
    /// Every value as high as it can be, earlier ones first.
    Maximal,
    /// This many of the first sizes are 1 and the others as high as they can be. Sizes that
    /// compete, as `t` and `n` do under `sum n`, reach their bounds only so.
    Skewed(u32),
    /// Extremes of values and structure, chosen by the seed: all equal, sorted, paths, stars.
    Mixed,
    Random,
    /// Lengths, counts and values stay around this size, so that stress can try small inputs first.
    Sized(u32),
    /// As short as `Sized`, with values as extreme as `Mixed`: an overflow that is easy to shrink.
    Short(u32),
    /// Each size has a reach of its own up to this one, and each other field its own way to be drawn.
    Varied(u32),
    /// The same, with every size close to this one.
    Roomy(u32),
    /// Sizes as high as they can be, and values left to chance: what is slow for most slow programs.
    Full,
}

impl Shape {
    /// The shape of a block's case number `index`, from 0. It does not depend on the number of
    /// cases, so asking for more keeps the earlier ones.
    pub fn for_case(index: usize) -> Shape {
        match index {
            0 => Shape::Minimal,
            1 => Shape::Maximal,
            2 => Shape::Skewed(1),
            6 => Shape::Skewed(2),
            10 => Shape::Skewed(3),
            _ => match index % 4 {
                0 => Shape::Sized([50, 5, 15][index / 4 % 3]),
                3 => Shape::Random,
                _ => Shape::Mixed,
            },
        }
    }

    /// The shape of a later attempt. Small inputs meet fewer of the constraints that looking ahead
    /// cannot see, so the attempts drift towards them.
    pub(super) fn on_attempt(self, attempt: u32) -> Shape {
        const LAST_RESORTS: [Shape; 5] = [
            Shape::Sized(3),
            Shape::Minimal,
            Shape::Mixed,
            Shape::Sized(1000),
            Shape::Sized(30),
        ];
        match (self, attempt) {
            (_, 0) => self,
            (Shape::Minimal, ..16) => Shape::Sized(attempt),
            (Shape::Varied(size), ..16) => Shape::Varied(size.saturating_add(attempt / 4)),
            (Shape::Roomy(size), ..16) => Shape::Roomy(size),
            (Shape::Sized(size), ..16) => Shape::Sized(size.saturating_add(attempt / 4)),
            (_, ..3) => Shape::Random,
            _ => LAST_RESORTS[attempt as usize % LAST_RESORTS.len()],
        }
    }
}

/// A shape made concrete for one format and seed.
pub struct Plan {
    pub shape: Shape,
    /// By slot.
    pub styles: Vec<Style>,
    /// Whether the rounds of a repeat get equal shares of a sum, or the first may take it all.
    pub shares_evenly: bool,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub value: Pick,
    pub letter: Pick,
    /// An order that the format does not ask for.
    pub order: Option<Order>,
    /// One value or letter in this many is drawn. The others repeat the last, or an earlier string.
    pub drawn_every: usize,
}

impl Plan {
    pub fn new(format: &Format, shape: Shape, rng: &mut Rng) -> Plan {
        let sizes: Vec<_> = format
            .fields
            .iter()
            .filter(|field| is_size(field))
            .map(|field| field.slot)
            .collect();
        let plain = |value, letter| Style {
            value,
            letter,
            order: None,
            drawn_every: 1,
        };
        let style = |field: &Field| match shape {
            Shape::Minimal => Style {
                order: Some(Order::Ascending),
                ..plain(Pick::Low, Pick::Low)
            },
            Shape::Maximal => plain(Pick::High, Pick::High),
            Shape::Skewed(small) => match sizes.binary_search(&field.slot) {
                Ok(rank) if rank < small as usize % sizes.len() => plain(Pick::One, Pick::Uniform),
                Ok(_) => plain(Pick::High, Pick::Uniform),
                Err(_) => plain(Pick::OftenEnds, Pick::Uniform),
            },
            Shape::Mixed => mixed(field, rng),
            Shape::Full if is_size(field) => plain(Pick::High, Pick::Uniform),
            Shape::Random | Shape::Full => plain(Pick::Uniform, Pick::Uniform),
            Shape::Roomy(size) if is_size(field) => plain(Pick::Almost(size.into()), Pick::Uniform),
            Shape::Varied(size) | Shape::Roomy(size) => varied(field, size, rng),
            Shape::Short(_) if !is_size(field) => mixed(field, rng),
            Shape::Sized(size) | Shape::Short(size) => {
                let reach = i128::from(size);
                let value = match field.kind {
                    Kind::Word(_) => Pick::Uniform,
                    Kind::Decimal(places) => Pick::Small(reach * 10i128.pow(places.max)),
                    _ => Pick::Small(reach),
                };
                // Few letters make for repeats and matches; some bugs need the later ones.
                plain(
                    value,
                    rng.among(&[Pick::Small(1), Pick::Small(reach), Pick::Uniform]),
                )
            }
        };
        let styles = format.fields.iter().map(style).collect();
        let shares_evenly = match shape {
            Shape::Skewed(_) => false,
            Shape::Mixed | Shape::Varied(_) => rng.one_in(2),
            _ => true,
        };
        Plan {
            shape,
            styles,
            shares_evenly,
        }
    }

    pub fn skeleton(&self, rng: &mut Rng) -> Skeleton {
        use Skeleton::{Binary, Broom, Bushy, Caterpillar, Deep, Path, Star};
        match self.shape {
            Shape::Minimal | Shape::Maximal => Path,
            Shape::Skewed(_) => Star,
            Shape::Mixed => rng.among(&[Path, Star, Binary, Caterpillar, Broom, Deep]),
            Shape::Random | Shape::Full | Shape::Sized(_) | Shape::Short(_) => {
                rng.among(&[Bushy, Bushy, Deep])
            }
            Shape::Varied(_) | Shape::Roomy(_) => {
                rng.among(&[Bushy, Bushy, Bushy, Deep, Deep, Path, Star, Caterpillar])
            }
        }
    }
}

fn is_size(field: &Field) -> bool {
    match field.kind {
        Kind::Index => false,
        Kind::Text(_) => field.bounds.low.expr != field.bounds.high.expr,
        _ => field.is_size || !field.sums.is_empty(),
    }
}

fn mixed(field: &Field, rng: &mut Rng) -> Style {
    use Pick::{AnyMagnitude, Ends, High, Low, NearEnds, OftenEnds, Uniform};
    let salt = rng.bits();
    let few = |count| Pick::Few { salt, count };
    let value = if is_size(field) {
        rng.among(&[High, High, High, NearEnds, AnyMagnitude])
    } else {
        rng.among(&[
            Low,
            High,
            Ends,
            NearEnds,
            OftenEnds,
            Uniform,
            AnyMagnitude,
            few(1),
            few(3),
        ])
    };
    Style {
        value,
        letter: rng.among(&[Low, Ends, Uniform, AnyMagnitude, few(1), few(3)]),
        order: rng.among(&[None, None, Some(Order::Ascending), Some(Order::Descending)]),
        drawn_every: 1,
    }
}

fn varied(field: &Field, size: u32, rng: &mut Rng) -> Style {
    let extreme = mixed(field, rng);
    let unit = match field.kind {
        Kind::Decimal(places) => 10i128.pow(places.max),
        _ => 1,
    };
    let (size, salt) = (i128::from(size), rng.bits());
    let value = match field.kind {
        _ if is_size(field) => Pick::Small(rng.among(&[size, size, size, size / 2 + 1, 2])),
        Kind::Word(_) => rng.among(&[Pick::Uniform, Pick::Uniform, extreme.value]),
        _ => {
            let reach = rng.among(&[1, 2, size, size, 2 * size, 10, 30, 100, 1000]);
            let is_relative = !matches!(field.bounds.low.expr, Expr::Constant(_)) && rng.one_in(2);
            let near = if is_relative {
                Pick::NearLow(rng.among(&[0, 1, 2, 4, reach]) * unit)
            } else {
                Pick::Small(reach * unit)
            };
            let magnitude = Pick::Small(1 << rng.below(field.range.size().ilog2() as usize + 2));
            rng.among(&[near, near, near, Pick::Uniform, magnitude, extreme.value])
        }
    };
    Style {
        value,
        letter: rng.among(&[
            Pick::Uniform,
            Pick::Uniform,
            Pick::Small(1),
            Pick::Small(2),
            Pick::Few { salt, count: 7 },
            extreme.letter,
        ]),
        order: rng.among(&[None, None, extreme.order]),
        drawn_every: rng.among(&[1, 1, 1, 1, 2, 3, 8]),
    }
}
