//! Judges. `case` leads from one case to its verdict; `schedule` judges programs against cases with
//! it, and `score` makes a result of their verdicts. `generate` makes the cases that are not stored.

mod attached;
mod boundaries;
mod case;
mod forked_runs;
pub mod generate;
mod keys;
mod membership;
mod output;
mod pool;
mod run;
mod schedule;
mod score;
mod scratch;
mod session;
mod shard;
mod test_case;
mod tool;
mod validate;
mod worker;

pub use attached::run_attached;
pub use case::{Answered, BuiltSolution, Jury};
pub use forked_runs::ForkedRuns;
pub use membership::{Membership, SubtaskFormats, flaw};
pub use output::Output;
pub use pool::Pool;
pub use run::{RunScope, run};
pub use schedule::{
    Assignment, Cases, Extent, Listener, Settings, Silent, StoppingRule, Surprise, judge,
};
pub use scratch::ScratchFile;
pub use session::{GenerationProgress, Options, Session, Tick};
pub use shard::merge;
pub use tool::{run_tool, tool_failure};
pub use validate::Validation;
pub use worker::Worker;
