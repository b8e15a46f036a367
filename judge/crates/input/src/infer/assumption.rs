//! The parts of a guess that only a validator can confirm.

use std::collections::BTreeMap;

/// Something that holds in all the inputs, but that the problem may not demand.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// A bound of the named value, or of the named string's length.
    LowerBound(String),
    UpperBound(String),
    /// The name of a field or a graph, and a rule such as `sorted`.
    Rule(String, &'static str),
}

/// The assumptions that have been overruled. A bound takes the value given here. A rule is dropped,
/// and its value is ignored.
pub type Overruled = BTreeMap<Assumption, i128>;
