//! The kinds of input to generate, and how each has its values drawn.
//!
//! A new kind at the full size is a row in `family`, and `pattern` varies those. Any other is a
//! variant of [`Shape`], with an arm in `DrawStyle::new` and one in `DrawPlan::draw_tree_shape`.
//! `Shape::for_case` decides the bytes of stored cases, so a new shape cannot join that list
//! without a new `GENERATOR_VERSION`.

mod family;
mod pattern;
mod planner;

pub use family::Family;
pub use pattern::Pattern;

use super::graph::TreeShape;
use super::hard::{HardGraph, Sequence};
use crate::expr::FieldSlot;
use crate::random::{Distribution, Rng};
use crate::syntax::{Field, FieldKind, Format, SortOrder};
use pattern::BranchOrder;

/// A kind of input. A *size* is a count, a string's length, or a value that a `sum` adds up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Every value as low as it can be.
    Minimal,
    /// Every value as high as it can be, earlier ones first.
    Maximal,
    /// This many of the first sizes are 1, and the others as high as they can be. Sizes that
    /// compete, as `t` and `n` do under `sum n`, reach their bounds only in this way.
    Skewed(u32),
    /// Extremes of values and structure, chosen by the seed: all equal, sorted, paths, stars.
    Mixed,
    /// Every value uniform in its range.
    Random,
    /// Lengths, counts and values stay around this size, for a search that starts small.
    Sized(u32),
    /// As short as `Sized`, with values as extreme as `Mixed`: an overflow that is easy to shrink.
    Short(u32),
    /// Each size has its own random limit up to this one, and each other field its own
    /// distribution.
    Varied(u32),
    /// Like `Varied`, with every size close to this one.
    NearSize(u32),
    /// Sizes as high as they can be, and values that are known to be hard.
    Hard(Family),
}

impl Shape {
    /// The shape of a block's case number `index`, from 0, in version 1 of the generator. It does
    /// not depend on the number of cases, so asking for more keeps the earlier ones.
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

    /// The shape to use after `attempt` failed attempts. Small inputs run into fewer of the
    /// conflicts that the lookahead cannot see, so later attempts tend to be small.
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
            (Shape::NearSize(size), ..16) => Shape::NearSize(size),
            (Shape::Sized(size), ..16) => Shape::Sized(size.saturating_add(attempt / 4)),
            (Shape::Hard(_), ..3) => Shape::Hard(Family::RANDOM),
            (_, ..3) => Shape::Random,
            _ => LAST_RESORTS[attempt as usize % LAST_RESORTS.len()],
        }
    }
}

/// The random choices that hold for a whole input, made once from its shape and seed.
#[derive(Clone)]
pub struct DrawPlan {
    pub shape: Shape,
    /// Indexed by slot.
    pub styles: Vec<DrawStyle>,
    /// Whether the rounds of a repeat get equal shares of a sum, or the first may take it all.
    pub shares_evenly: bool,
    /// The shape of every tree in a hard family. Elsewhere each tree draws its own.
    pub tree: Option<TreeShape>,
    /// The hard graph to build, wherever one fits.
    pub graph: Option<HardGraph>,
    pub branches: BranchOrder,
}

/// How one field is drawn.
#[derive(Clone, Copy)]
pub struct DrawStyle {
    /// For the field's value, which for a string is its length.
    pub value: Distribution,
    /// For the rank of each letter of a string.
    pub letter: Distribution,
    /// An order to give an array even though the format does not ask for one.
    pub order: Option<SortOrder>,
    /// One value or letter in this many is drawn. The others repeat the last, or an earlier string.
    pub drawn_every: usize,
    /// These take the place of the two distributions, wherever they give a value.
    pub sequence: Option<Sequence>,
    pub letter_sequence: Option<Sequence>,
}

impl DrawStyle {
    pub fn plain(value: Distribution, letter: Distribution) -> DrawStyle {
        DrawStyle {
            value,
            letter,
            order: None,
            drawn_every: 1,
            sequence: None,
            letter_sequence: None,
        }
    }

    /// `sizes` holds the slots of all the format's sizes, in order.
    fn new(field: &Field, shape: Shape, sizes: &[FieldSlot], rng: &mut Rng) -> DrawStyle {
        use Distribution::{Almost, High, Low, OftenEnds, One, Small, Uniform};
        let plain = DrawStyle::plain;
        match shape {
            Shape::Minimal => DrawStyle {
                order: Some(SortOrder::Ascending),
                ..plain(Low, Low)
            },
            Shape::Maximal => plain(High, High),
            Shape::Skewed(small) => match sizes.binary_search(&field.slot) {
                // The remainder leaves at least one size high.
                Ok(rank) if rank < small as usize % sizes.len() => plain(One, Uniform),
                Ok(_) => plain(High, Uniform),
                Err(_) => plain(OftenEnds, Uniform),
            },
            Shape::Mixed => mixed(field, rng),
            Shape::Random | Shape::Hard(_) => plain(Uniform, Uniform),
            Shape::NearSize(size) if counts_as_size(field) => plain(Almost(size.into()), Uniform),
            Shape::Varied(size) | Shape::NearSize(size) => varied(field, size, rng),
            Shape::Short(_) if !counts_as_size(field) => mixed(field, rng),
            Shape::Sized(size) | Shape::Short(size) => {
                let reach = i128::from(size);
                let value = match field.kind {
                    FieldKind::Word(_) => Uniform,
                    _ => Small(reach * field.kind.unit()),
                };
                // Few letters give repeats and matches, but some bugs need the later letters.
                plain(value, rng.among(&[Small(1), Small(reach), Uniform]))
            }
        }
    }
}

impl DrawPlan {
    pub fn new(format: &Format, shape: Shape, rng: &mut Rng) -> DrawPlan {
        if let Shape::Hard(family) = shape {
            return family.plan(format, rng);
        }
        let sizes = format.fields.iter().filter(|field| counts_as_size(field));
        let sizes: Vec<_> = sizes.map(|field| field.slot).collect();
        let style = |field| DrawStyle::new(field, shape, &sizes, rng);
        let styles = format.fields.iter().map(style).collect();
        let shares_evenly = match shape {
            Shape::Skewed(_) => false,
            Shape::Mixed | Shape::Varied(_) => rng.one_in(2),
            _ => true,
        };
        DrawPlan::of(shape, styles, shares_evenly)
    }

    pub fn of(shape: Shape, styles: Vec<DrawStyle>, shares_evenly: bool) -> DrawPlan {
        DrawPlan {
            shape,
            styles,
            shares_evenly,
            tree: None,
            graph: None,
            branches: BranchOrder::Random,
        }
    }

    pub fn draw_tree_shape(&self, rng: &mut Rng) -> TreeShape {
        use TreeShape::{Binary, Broom, Bushy, Caterpillar, Deep, Path, Star};
        match self.shape {
            Shape::Minimal | Shape::Maximal => Path,
            Shape::Skewed(_) => Star,
            Shape::Mixed => rng.among(&[Path, Star, Binary, Caterpillar, Broom, Deep]),
            Shape::Hard(_) => self.tree.unwrap_or(Bushy),
            Shape::Random | Shape::Sized(_) | Shape::Short(_) => rng.among(&[Bushy, Bushy, Deep]),
            Shape::Varied(_) | Shape::NearSize(_) => {
                rng.among(&[Bushy, Bushy, Bushy, Deep, Deep, Path, Star, Caterpillar])
            }
        }
    }
}

/// Whether a shape treats the field as a size. Beyond `Field::is_size`, that takes in summed values
/// and the strings whose length can vary.
pub fn counts_as_size(field: &Field) -> bool {
    match field.kind {
        FieldKind::Index => false,
        FieldKind::Text(_) => !field.bounds.is_exact(),
        _ => field.is_size || !field.sums.is_empty(),
    }
}

/// A random extreme style.
fn mixed(field: &Field, rng: &mut Rng) -> DrawStyle {
    use Distribution::{AnyMagnitude, Ends, High, Low, NearEnds, OftenEnds, Uniform};
    use SortOrder::{Ascending, Descending};
    let salt = rng.bits();
    let few = |count| Distribution::Few { salt, count };
    let value = if counts_as_size(field) {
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
    let letter = rng.among(&[Low, Ends, Uniform, AnyMagnitude, few(1), few(3)]);
    DrawStyle {
        order: rng.among(&[None, None, Some(Ascending), Some(Descending)]),
        ..DrawStyle::plain(value, letter)
    }
}

/// A random style, which mostly gives small values.
fn varied(field: &Field, size: u32, rng: &mut Rng) -> DrawStyle {
    use Distribution::{Few, NearLow, Small, Uniform};
    let extreme = mixed(field, rng);
    let (size, unit, salt) = (i128::from(size), field.kind.unit(), rng.bits());
    let value = if counts_as_size(field) {
        Small(rng.among(&[size, size, size, size / 2 + 1, 2]))
    } else if let FieldKind::Word(_) = field.kind {
        rng.among(&[Uniform, Uniform, extreme.value])
    } else {
        let reach = rng.among(&[1, 2, size, size, 2 * size, 10, 30, 100, 1000]);
        let near = if !field.bounds.low.expr.is_constant() && rng.one_in(2) {
            NearLow(rng.among(&[0, 1, 2, 4, reach]) * unit)
        } else {
            Small(reach * unit)
        };
        let magnitude = Small(1 << rng.below(field.range.size().ilog2() as usize + 2));
        rng.among(&[near, near, near, Uniform, magnitude, extreme.value])
    };
    let few = Few { salt, count: 7 };
    let letter = rng.among(&[Uniform, Uniform, Small(1), Small(2), few, extreme.letter]);
    DrawStyle {
        order: rng.among(&[None, None, extreme.order]),
        drawn_every: rng.among(&[1, 1, 1, 1, 2, 3, 8]),
        ..DrawStyle::plain(value, letter)
    }
}
