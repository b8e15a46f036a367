//! What the judge knows of each language's text. Nothing here touches the disk.

pub mod tokens;

pub use tokens::{Syntax, lexemes};

/// The built-in table of languages, which `layouts` reads like any `judge.toml`.
pub const BUILT_IN_LANGUAGES: &str = include_str!("languages.toml");
