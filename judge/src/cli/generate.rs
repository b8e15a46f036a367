//! `judge gen`: has `setter` bring each problem's generated cases up to date.

use std::sync::Arc;

use super::exit::{self, CommandResult};
use super::flags::{BuildFlags, RunningFlags};
use crate::{report, setter};
use judge_base::cache::Cache;
use judge_layouts::{Loaded, Loader, Selection, load_named, load_selection};

/// Write the cases that [[generate]] blocks describe, with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge gen                 every problem here
  judge gen sum --answers   one problem, and refresh all of its answers")]
pub struct Args {
    /// The problems [default: all here]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Also have the reference answer all other cases anew
    #[arg(long)]
    answers: bool,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let overrides = &self.building.as_only_overrides()?;
        let mut loaded = if self.ids.is_empty() {
            load_selection(&mut loader, &Selection::default(), overrides)
        } else {
            Loaded::default()
        };
        for id in &self.ids {
            match load_named(&mut loader, id, overrides) {
                Ok(problem) => loaded.problems.push(problem),
                Err(faults) => loaded.errors.extend(faults),
            }
        }
        let mut code = exit::conclude_loading(&loaded);
        let session = self.running.session(cache, &loaded.problems, false)?;
        for problem in loaded
            .problems
            .iter()
            .take_while(|_| !session.is_cancelled())
        {
            report::print_line(problem.id());
            let found = setter::generate(&session, problem, self.answers)
                .unwrap_or_else(|error| vec![error.into()]);
            code = code.max(exit::conclude(&found));
        }
        Ok(code)
    }
}
