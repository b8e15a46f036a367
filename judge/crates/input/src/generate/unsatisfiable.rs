//! Explains why no input was generated.

use super::load::MAX_BYTES;
use super::lookahead::Obstacle;

/// No input fits the format, or none was found within the limits of the search.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Unsatisfiable {
    message: String,
}

impl Unsatisfiable {
    pub(super) fn proven(obstacle: Obstacle) -> Self {
        let verdict = match obstacle {
            Obstacle::TooLarge => "its inputs are too large",
            _ => "no input fits the format",
        };
        Unsatisfiable {
            message: format!("{verdict}: {}", describe(obstacle)),
        }
    }

    pub(super) fn suspected(obstacle: Obstacle) -> Self {
        let reason = describe(obstacle);
        let message = format!(
            "found no input that fits the format: {reason}; if there is one, use a generator program"
        );
        Unsatisfiable { message }
    }
}

fn describe(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::NoValue(field) => { let name = if field.name.is_empty() { "until" } else { &field.name }; format!("`{name}` has no value in {}..{}", field.bounds.low.text, field.bounds.high.text
            )
        }
        Obstacle::TooFewValues(field) => {
            format!("`{}` has too few values to be distinct", field.name)
        }
        Obstacle::TooFewLines(repeat) | Obstacle::RepeatedLine(repeat) => {
            format!(
                "`repeat {}` has too few different lines",
                repeat.extent.count.text
            )
        }
        Obstacle::Count(count) => format!("the count `{}` is negative or has no value", count.text),
        Obstacle::Condition(text) => format!("`{text}` does not hold"),
        Obstacle::Graph(graph) => {
            format!(
                "no such graph has `{}` vertices and `{}` edges",
                graph.vertices.text, graph.edges.text
            )
        }
        Obstacle::Sum(term, limit) => {
            format!("the sum of `{}` passes its limit {}", term.text, limit.text)
        }
        Obstacle::Ambiguous => "the validator refuses what was made; see that each part of a token, and each `until`, has a clear end".to_owned(),
Obstacle::TooLarge => format!("the input could pass the cap of {} MiB", MAX_BYTES >> 20),
        Obstacle::OutOfSteps => "the search took too long".to_owned(),
    }
}
