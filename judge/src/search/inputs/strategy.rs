//! The kinds of input that a search makes from a format, and the share that each kind gets.
//!
//! A search numbers its inputs from 0. An input is made by the first strategy in the table whose
//! share holds its index. To add a strategy, add a row above those that it should take inputs from.

use judge_input::Shape;

/// This many tiny inputs open a search, since a failure on one of them is the easiest to read.
pub const OPENING_INPUTS: u64 = 8;
/// The index of the first input that uses the format's full range.
pub const FIRST_FULL_RANGE: u64 = 56;

pub const STRATEGIES: &[Strategy] = &[
    generated("tiny", Share::First(OPENING_INPUTS), Shape::Sized),
    Strategy {
        name: "full range",
        share: Share::Dwindling {
            first: FIRST_FULL_RANGE,
            gap: 8,
        },
        shapes: Shapes::FullRange(&[
            Shape::Maximal,
            Shape::Full,
            Shape::Skewed(1),
            Shape::Mixed,
            Shape::Random,
            Shape::Mixed,
            Shape::Skewed(2),
        ]),
        method: Method::Generate,
    },
    generated("small values", Share::Every(8, &[0]), Shape::Sized),
    generated("extreme values", Share::Every(16, &[6]), Shape::Short),
    generated("mixed values", Share::Every(8, &[1, 4, 6]), Shape::Varied),
    Strategy {
        method: Method::VaryGenerated,
        ..generated("varied fresh input", Share::Every(8, &[3]), Shape::Varied)
    },
    Strategy {
        method: Method::VaryKnown,
        ..generated("varied known input", Share::Rest, Shape::Varied)
    },
];

/// The table for a search whose inputs all have one size, as those of `mutate --save` do.
pub const FIXED_SIZE_STRATEGIES: &[Strategy] = &[
    generated("small values", Share::Every(4, &[1]), Shape::Sized),
    generated("mixed values", Share::Rest, Shape::NearSize),
];

/// A strategy that generates inputs of one shape, in the sizes that the schedule chooses.
const fn generated(name: &'static str, share: Share, shape: fn(u32) -> Shape) -> Strategy {
    Strategy {
        name,
        share,
        shapes: Shapes::Scaled(shape),
        method: Method::Generate,
    }
}

pub struct Strategy {
    pub name: &'static str,
    pub share: Share,
    pub shapes: Shapes,
    pub method: Method,
}

/// The indices that a strategy takes, unless an earlier row of the table has taken them.
pub enum Share {
    First(u64),
    /// A period and some remainders: `Every(8, &[1, 4])` is 1, 4, 9, 12, 17, 20 and so on.
    Every(u64, &'static [u64]),
    /// Ever rarer indices, for slow inputs: they lie one `gap` apart, then two, three and so on.
    Dwindling {
        first: u64,
        gap: u64,
    },
    Rest,
}

/// What a strategy asks of the format's generator.
pub enum Shapes {
    /// A shape of whichever size the schedule has chosen for the index.
    Scaled(fn(u32) -> Shape),
    /// Shapes that are as large as the format allows. They take turns and then repeat, since a
    /// guessed format may have been widened meanwhile.
    FullRange(&'static [Shape]),
}

pub enum Method {
    Generate,
    /// Generates an input and then changes it a little.
    VaryGenerated,
    /// Changes an input from the corpus a little, or a generated one while the corpus is empty.
    VaryKnown,
}

impl Share {
    /// If the share holds the index, how often the share has come round before. With
    /// `Every(8, &[1, 4])`, that is 0 for the index 4, and 1 for 9 and for 12.
    pub fn turn(&self, index: u64) -> Option<u64> {
        match *self {
            Self::First(count) => (index < count).then_some(index),
            Self::Every(period, remainders) => remainders
                .contains(&(index % period))
                .then_some(index / period),
            Self::Dwindling { first, gap } => {
                // Turn t comes after 1 + 2 + … + t gaps.
                let distance = index.checked_sub(first)?;
                let turn = (2 * distance / gap).isqrt();
                (distance == gap * turn * (turn + 1) / 2).then_some(turn)
            }
            Self::Rest => Some(index),
        }
    }
}
