//! `judge run`. `once` loads and judges what the flags select, `watch` repeats that on every
//! change, and `keys` acts on what is typed in between. `rerun` spells the command that repeats a
//! failure, and `heuristic` has what only a problem with an objective needs.

mod args;
mod heuristic;
mod keys;
mod once;
mod rerun;
mod watch;
mod watch_list;

pub use args::Args;

use super::exit::{self, CommandResult};
use crate::report::events;
use judge_base::cache::{Cache, CacheEntry, Key};
use judge_base::sys::env;
use once::{LoadedRun, ThisRun};

impl Args {
    pub fn run(&self) -> CommandResult {
        if self.events {
            events::open();
        }
        self.reports.probe()?;
        if self.watch {
            return watch::run(self);
        }
        let run = LoadedRun::load(self);
        if self.list {
            events::start(&run.list(), None);
            return Ok(exit::conclude_loading(&run.loaded));
        }
        let outputs = if self.events {
            self.own_output_folder()
        } else {
            None
        };
        let this_run = ThisRun {
            outputs: outputs.as_ref(),
            ..ThisRun::default()
        };
        Ok(self.reports.write(&run.judge(this_run).result))
    }

    /// A folder in the cache for the outputs of the named sources, unless the flags say otherwise.
    /// The next run of the same sources uses it again.
    fn own_output_folder(&self) -> Option<CacheEntry> {
        // A result that is reused has no output.
        if self.keep_output.is_some() || self.incremental {
            return None;
        }
        let selection = (env::working_folder().ok()?, &self.paths, &self.problem);
        let key = Key::of("outputs").with_value(selection);
        Cache::open().ok()?.unshared_folder(key).ok()
    }
}
