//! Turning a language's `build` and `run` into the commands for one program.
//!
//! `dialect.rs` and `flags.rs` first edit a copy of the language. `placeholders.rs` then fills in
//! the paths and limits. `configured_paths.rs` finds the user's files that the commands point at.

mod configured_paths;
pub mod dialect;
pub mod flags;
mod placeholders;

pub use configured_paths::ConfiguredPaths;
pub use placeholders::{BINARY, Placeholders, ProgramLayout, WorkingFile, environment};
