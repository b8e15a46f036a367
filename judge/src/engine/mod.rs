//! Judges: one case at a time for the authoring commands, or whole problems in one pipeline.

mod assess;
mod board;
mod case;
mod checker;
mod diagnose;
mod excerpts;
mod grade;
mod infer;
mod output;
mod pipeline;
mod plan;
mod prepare;
mod protocol;
mod reuse;
mod session;
mod shard;
mod verdict;
mod walk;
mod worker;

use std::path::PathBuf;

pub use case::{Judged, Trial};
pub use output::Output;
pub use pipeline::run;
pub use prepare::Prepared;
pub use session::{Options, Session};
pub use shard::merge;
pub use verdict::tool_failure;
pub use worker::Worker;

use crate::load::Pattern;
use crate::model::Shard;

/// What to run, and when to stop.
#[derive(Clone, Default)]
pub struct Settings {
    /// Only the cases that match one of these, if there are any.
    pub cases: Vec<Pattern>,
    pub all: bool,
    pub fail_fast: bool,
    /// A solution that should fail goes on until a second case catches it.
    pub seek_second_failure: bool,
    /// This case goes first, and ends the solution if it still fails.
    pub suspect: Option<String>,
    pub shard: Option<Shard>,
    pub incremental: bool,
    pub keep_output: Option<PathBuf>,
    /// A skipped solution is an error.
    pub strict: bool,
    /// Solutions that the user named, and that may therefore not be skipped.
    pub named: Vec<PathBuf>,
    /// The flags that a rerun must repeat to get the same result.
    pub rerun_flags: Vec<String>,
}
