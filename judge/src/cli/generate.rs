//! `judge gen`.

use std::sync::Arc;

use super::flags::Running;
use super::{Exit, findings};
use crate::build::Cache;
use crate::load::{Loaded, Loader, Selection};
use crate::{author, report};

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
    running: Running,
}

impl Args {
    pub fn run(self) -> Exit {
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::for_authoring(cache.clone());
        let mut loaded = if self.ids.is_empty() {
            loader.select(&Selection::default())
        } else {
            Loaded::default()
        };
        for id in &self.ids {
            match loader.named(id) {
                Ok(problem) => loaded.problems.push(problem),
                Err(faults) => loaded.errors.extend(faults),
            }
        }
        let mut code = findings::print_loading(&loaded);
        let session = self.running.session(cache, &loaded.problems, false)?;
        for problem in loaded
            .problems
            .iter()
            .take_while(|_| !session.is_cancelled())
        {
            report::print_line(&problem.id);
            let found = author::generate(&session, problem, self.answers)
                .unwrap_or_else(|error| vec![error.into()]);
            code = code.max(findings::print(&found));
        }
        Ok(code)
    }
}
