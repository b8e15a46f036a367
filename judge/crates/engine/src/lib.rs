//! Judges programs against cases.
//!
//! Start at `case/`, which takes one solution and one case to a verdict. `schedule/` does that for
//! many solutions and cases in parallel, `score/` turns the verdicts into a solution's result, and
//! `run.rs` wraps them up as `judge run`. `generate/` makes the cases that are not stored, `shard/`
//! splits a run between machines, and `multitest/` finds the failing test of many in one input.
//! `record/` keeps the runs of heuristic problems.
//!
//! All of them work within a [`Session`], and run programs on the [`Worker`]s of a [`Pool`].

mod attached;
mod boundaries;
mod case;
mod forked_runs;
pub mod generate;
mod guess;
mod keys;
mod membership;
mod multitest;
mod output;
mod parameters;
mod picture;
mod pool;
mod record;
mod remembered;
mod run;
mod schedule;
mod score;
mod scratch;
mod session;
mod shard;
mod statement;
mod tool;
mod validate;
mod worker;

pub use attached::run_attached;
pub use case::{Answered, BuiltSolution, Jury};
pub use forked_runs::{Fork, ForkedRuns};
pub use guess::guess_format;
pub use membership::{Membership, SubtaskFormats, format_violation};
pub use output::Output;
pub use picture::Visualiser;
pub use pool::Pool;
pub use record::{RecordSettings, Records, StoredRun, record_joined};
pub use run::{RunScope, run};
pub use schedule::{
    Assignment, Cases, JudgingSettings, Listener, RunExtent, Silent, StoppingRule,
    UnexpectedResult, judge,
};
pub use scratch::ScratchFile;
pub use session::{GenerationProgress, Options, Session, Tick};
pub use shard::merge;
pub use statement::NamedStatement;
pub use validate::Validation;
pub use worker::Worker;
