//! `judge run`.

mod args;
mod interest;
mod rerun;
mod round;
mod watch;

use std::sync::Arc;

pub use args::Args;

use super::exit::CommandResult;
use round::Round;

impl Args {
    pub fn run(&self) -> CommandResult {
        self.reports.probe()?;
        if self.watch {
            return watch::run(self);
        }
        let result = Round::load(self).judge(None, Arc::default()).result;
        Ok(self.reports.write(&result))
    }
}
