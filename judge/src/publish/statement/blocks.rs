//! The placeholders of a statement, and the blocks into which some of them divide it.

use std::sync::LazyLock;

use regex_lite::Regex;

/// A name in double braces.
pub static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{([A-Za-z_]\w*)\}\}").expect("the pattern is fixed"));

/// A part of a statement: rendered text, or the place for something that the problem supplies.
#[derive(Debug, PartialEq)]
pub enum Block {
    Text(String),
    Constraints,
    Subtasks,
    NextSample,
    /// The samples that have not been shown yet.
    Samples,
}

impl Block {
    /// The block that `text` stands for, if it is just a placeholder.
    pub fn written_as(text: &str) -> Option<Self> {
        match text.trim() {
            "{{constraints}}" => Some(Self::Constraints),
            "{{subtasks}}" => Some(Self::Subtasks),
            "{{nextsample}}" => Some(Self::NextSample),
            "{{samples}}" | "{{remainingsamples}}" => Some(Self::Samples),
            _ => None,
        }
    }
}
