//! Why an input cannot be completed, and the error that the caller sees.
//!
//! A *round* is one pass through a repeat, and a *quota* is a rule such as `exactly 1 "S"`.

use super::totals::MAX_BYTES;
use crate::syntax::{Field, Formula, Graph, Repeat, Sum};

/// What stands in the way of a valid input. It borrows from the format, so that the many conflicts
/// that a retry cures cost no message.
#[derive(Debug, Clone, Copy)]
pub enum Conflict<'a> {
    NoValue(&'a Field),
    /// A distinct array is longer than it has values to choose from.
    TooFewValues(&'a Field),
    /// An array with unequal neighbours has no second value.
    EqualNeighbours(&'a Field),
    /// A distinct repeat has more rounds than there are different lines.
    TooFewLines(&'a Repeat),
    /// One round came out like an earlier one, which another try may cure.
    RepeatedLine(&'a Repeat),
    Count(&'a Formula),
    /// The `where` or the quota with this text does not hold.
    Condition(&'a str),
    Graph(&'a Graph),
    /// The polygon with this count has fewer than three vertices.
    NoPolygon(&'a Formula),
    /// The polygon with this count has more vertices than the generator can fit within the bounds.
    /// A few more may be possible, so this proves nothing.
    SmallBox(&'a Formula),
    Sum(&'a Sum),
    /// The validator would split the text into other values than were meant.
    Ambiguous,
    TooLarge,
    /// The generator has used all the steps that it may, or the caller wants to stop.
    OutOfSteps,
}

pub type Checked<'a, T = ()> = Result<T, Conflict<'a>>;

impl Conflict<'_> {
    /// What the conflict amounts to once retries have not helped.
    pub fn after_retries(self) -> Self {
        match self {
            Self::RepeatedLine(repeat) => Self::TooFewLines(repeat),
            other => other,
        }
    }

    fn reason(self) -> String {
        match self {
            Self::NoValue(Field { name, bounds, .. }) => {
                // The count of a `repeat ... until` is a field with no name.
                let name = if name.is_empty() { "until" } else { name };
                format!("`{name}` has no value in {bounds}")
            }
            Self::TooFewValues(field) => {
                format!("`{}` has too few values to be distinct", field.name)
            }
            Self::EqualNeighbours(field) => {
                format!("`{}` has too few values for unequal neighbours", field.name)
            }
            Self::NoPolygon(count) => format!("`polygon {count}` has fewer than 3 vertices"),
            Self::SmallBox(count) => {
                format!("`polygon {count}` has too many vertices for the bounds of its coordinates")
            }
            Self::TooFewLines(repeat) | Self::RepeatedLine(repeat) => {
                let count = &repeat.header.count;
                format!("`repeat {count}` has too few different lines")
            }
            Self::Count(count) => format!("the count `{count}` is negative or has no value"),
            Self::Condition(text) => format!("`{text}` does not hold"),
            Self::Graph(graph) => {
                let (vertices, edges) = (&graph.vertex_count, &graph.edge_count);
                format!("no such graph has `{vertices}` vertices and `{edges}` edges")
            }
            Self::Sum(Sum { term, limit }) => {
                format!("the sum of `{term}` passes its limit {limit}")
            }
            Self::Ambiguous => "the validator refuses what was made; see that each part of a \
                token, and each `until`, has a clear end"
                .to_owned(),
            Self::TooLarge => format!("the input could pass the cap of {} MiB", MAX_BYTES >> 20),
            Self::OutOfSteps => "the search took too long".to_owned(),
        }
    }
}

/// No input fits the format, or none was found within the limits of the search.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unsatisfiable(String);

impl Unsatisfiable {
    pub(super) fn proven(conflict: Conflict) -> Self {
        let verdict = match conflict {
            Conflict::TooLarge => "its inputs are too large",
            Conflict::SmallBox(_) => return Self::suspected(conflict),
            _ => "no input fits the format",
        };
        Self(format!("{verdict}: {}", conflict.reason()))
    }

    pub(super) fn suspected(conflict: Conflict) -> Self {
        let reason = conflict.reason();
        Self(format!(
            "found no input that fits the format: {reason}; \
             if there is one, use a generator program"
        ))
    }
}
