//! `judge run`. `once` loads and judges what the flags select, and `watch` repeats that on every
//! change. `rerun` spells the command that repeats a failure.

mod args;
mod once;
mod rerun;
mod watch;
mod watch_list;

use std::sync::Arc;

pub use args::Args;

use super::exit::CommandResult;
use once::LoadedRun;

impl Args {
    pub fn run(&self) -> CommandResult {
        self.reports.probe()?;
        if self.watch {
            return watch::run(self);
        }
        let result = LoadedRun::load(self).judge(None, Arc::default()).result;
        Ok(self.reports.write(&result))
    }
}
