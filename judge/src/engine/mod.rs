//! Judges. `case` leads from one case to its verdict; `schedule` judges programs against cases with
//! it, and `score` makes a result of their verdicts. `generate` makes the cases that are not stored.

mod attached;
mod boundaries;
mod case;
mod crew;
pub mod generate;
mod keys;
mod membership;
mod output;
mod rehearsal;
mod run;
mod schedule;
mod score;
mod scratch;
mod session;
mod shard;
mod test_case;
mod tool;
mod worker;

pub use attached::run_attached;
pub use case::{Answered, Entrant, Jury};
pub use crew::Crew;
pub use membership::{Membership, SubtaskFormats, flaw};
pub use output::Output;
pub use rehearsal::Rehearsals;
pub use run::{RunScope, run};
pub use schedule::{
    Assignment, Cases, Extent, Listener, Settings, Silent, StoppingRule, Surprise, judge,
};
pub use scratch::ScratchFile;
pub use session::{Options, Session};
pub use shard::merge;
pub use tool::{run_tool, tool_failure};
pub use worker::Worker;
