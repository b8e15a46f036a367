//! The constraints that a subtask puts on its inputs.

/// One entry of a subtask's `limits`, such as `n = "1..100"`. It narrows a field of the input
/// format.
#[derive(Clone, Debug, PartialEq)]
// RENAME: SubtaskLimit
pub struct Limit {
    pub name: String,
    pub value: String,
}
