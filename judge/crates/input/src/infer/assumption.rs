//! The parts of a guess that the problem may not demand, and how far a guess goes beyond them.

use std::collections::BTreeMap;

/// Something that holds in all the samples, but that the problem may not demand.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// A bound of the named value, or of the named string's length.
    LowerBound(String),
    UpperBound(String),
    /// The name of a field or a graph, and a rule such as `sorted`.
    Rule(String, &'static str),
    /// A comparison of two values, such as `k<=n`.
    Comparison(String),
}

/// How far a guess goes beyond its samples. Each level allows all that the earlier ones do, and is
/// likelier to allow something that the statement forbids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Only what all the samples have in common.
    Samples,
    /// Upper bounds are rounded up, and rules that easily hold by chance are dropped.
    Near,
    /// Lower bounds are the usual 1 or 0, and only rules beyond likely chance are kept.
    Usual,
    /// Values go as high as contests usually let them.
    LargeValues,
    /// So do sizes.
    LargeSizes,
}

impl Reach {
    /// The next narrower reach, if there is one.
    pub fn before(self) -> Reach {
        match self {
            Reach::Samples | Reach::Near => Reach::Samples,
            Reach::Usual => Reach::Near,
            Reach::LargeValues => Reach::Usual,
            Reach::LargeSizes => Reach::LargeValues,
        }
    }
}

/// The assumptions that have been overruled. A bound takes the value given here. Any other is
/// dropped, and its value is ignored.
pub type Overruled = BTreeMap<Assumption, i128>;

/// How a guess treats each of its assumptions.
#[derive(Clone)]
pub struct Leeway {
    pub reach: Reach,
    /// The assumptions that have a reach of their own.
    pub exceptions: BTreeMap<Assumption, Reach>,
    pub overruled: Overruled,
    /// The guess has its narrower format, if there is one.
    pub is_narrowed: bool,
}

impl Leeway {
    pub fn of(reach: Reach) -> Leeway {
        Leeway {
            reach,
            exceptions: BTreeMap::new(),
            overruled: Overruled::new(),
            is_narrowed: false,
        }
    }

    pub fn reach_of(&self, assumption: &Assumption) -> Reach {
        *self.exceptions.get(assumption).unwrap_or(&self.reach)
    }
}
