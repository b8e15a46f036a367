//! The constraints that a subtask puts on its inputs.

/// One entry of a subtask's `limits`, such as `n = "1..100"`. It narrows a field of the input
/// format.
#[derive(Clone, Debug, PartialEq)]
pub struct SubtaskLimit {
    pub name: String,
    pub value: String,
}
