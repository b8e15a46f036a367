//! A formula's commands and characters.

use std::sync::LazyLock;

use regex_lite::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let placeholder = r"\{\{[A-Za-z_]\w*\}\}";
    let environment = r"\\(?:begin|end) ?\{[A-Za-z]+\*?\}";
    let new_row = r"\\\\\[[-\d.]+[a-z]{2}\]";
    let pattern = format!(r"(?s){placeholder}|{environment}|{new_row}|\\[A-Za-z]+|\\?.");
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// Why a formula cannot be shown.
#[derive(Debug)]
pub struct BadMaths {
    pub cause: String,
    /// The line of the formula, from 0.
    pub line: usize,
}

impl BadMaths {
    /// `before` is the formula up to the fault.
    pub fn after(before: &str, cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            line: before.matches('\n').count(),
        }
    }
}

/// Splits a formula. `{{N}}`, `\begin{cases}` and `\\[2pt]` are each one token.
pub fn tokens(formula: &str) -> Vec<&str> {
    TOKEN.find_iter(formula).map(|it| it.as_str()).collect()
}
