//! `judge stress`. `args` turns the flags into a `StressJob`. `one_file` runs it on the file that is
//! named, and without a file `attack` runs one on each solution of the problem. `found` writes the
//! failing input. The *suspect* is the solution that a search tries to break.

mod args;
mod attack;
mod found;
mod one_file;

pub use args::Args;

use super::exit::CommandResult;
use crate::report::events;

impl Args {
    pub fn run(&self) -> CommandResult {
        if self.events {
            events::open();
        }
        match &self.file {
            Some(file) => one_file::run(self, file),
            None => attack::run(self),
        }
    }
}
