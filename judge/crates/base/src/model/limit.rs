//! What a subtask asks of its inputs.

/// Narrows one of the input format's names.
#[derive(Clone, Debug, PartialEq)]
pub struct Limit {
    pub name: String,
    pub value: String,
}
