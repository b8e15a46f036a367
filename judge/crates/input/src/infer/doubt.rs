//! The parts of a guess that only a validator can confirm.

use std::collections::BTreeMap;

/// Something that all the inputs show, and that the problem need not demand.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// Of the named value, or of a string's length.
    LowerBound(String),
    UpperBound(String),
    /// The name, and a rule such as `sorted`.
    Rule(String, &'static str),
}

/// What has been overruled: a bound by this value, a rule by its absence.
pub type Rulings = BTreeMap<Doubt, i128>;
