//! What the statement says of one field, or of a few.

use super::fields::INDEX;
use crate::statement::{GraphClaim, Order, Sign, StatedQuota, Term};

/// A field is known by its position in `Fields`, and within a term by its name.
#[derive(Clone, PartialEq)]
pub enum Rule {
    /// The format states it with this field, which is the last that it names.
    Compare(usize, Term, Sign, Term),
    Sum(Term, Term),
    Order(usize, Order),
    /// The first field starts at the second one's value in the row before, plus this much.
    Follows(usize, usize, i128),
    DistinctRows(Vec<usize>),
    Letters(usize, Vec<u8>),
    Words(usize, Vec<String>),
    Quota(usize, StatedQuota),
    Places(usize, i128, i128),
    Rounds(i128),
    Graph(GraphClaim),
    /// Some query has this tag.
    SomeQuery(String),
    /// No query has this tag.
    NoQuery(String),
    /// The field is the first coordinate, and the text holds the polygon's options.
    Polygon(usize, &'static str),
}

impl Rule {
    /// Whether it bounds a value by its own position, as `p_i < i` does.
    pub fn is_below_index(&self) -> bool {
        matches!(self, Rule::Compare(_, _, _, high) if high.variables().iter().any(|it| it.stem == INDEX))
    }
}
