//! `judge check`.

use std::path::PathBuf;
use std::sync::Arc;

use super::flags::Running;
use super::{Exit, findings};
use crate::author::{self, Finding, Level};
use crate::build::Cache;
use crate::load::{Loader, Selection};
use crate::model::text::count;
use crate::report::{self, Status};

/// Audit problems: inputs, answers, generated cases, checkers, solutions and time limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge check               every problem here
  judge check sum           one problem
  judge check package.zip   an ICPC or Polygon package")]
pub struct Args {
    /// Repositories, problems (by path or id) or packages [default: here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(self) -> Exit {
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let loaded = loader.select(&Selection {
            paths: self.paths,
            ..Selection::default()
        });
        let mut code = findings::print_loading(&loaded);
        let session = self.running.session(cache, &loaded.problems, false)?;
        let (mut defects, mut advice) = (0, 0);
        for problem in loaded
            .problems
            .iter()
            .take_while(|_| !session.is_cancelled())
        {
            report::print_line(&problem.id);
            let busy = || Some(Status::new()).inspect(|status| status.set("checking"));
            let mut status = busy();
            let mut show = |found: Vec<Finding>| {
                drop(status.take());
                advice += found
                    .iter()
                    .filter(|finding| finding.level == Level::Advice)
                    .count();
                defects += found
                    .iter()
                    .filter(|finding| matches!(finding.level, Level::Defect | Level::Failure))
                    .count();
                code = code.max(findings::print(&found));
                status = busy();
            };
            if let Err(error) = author::audit(&session, problem, &mut show) {
                show(vec![error.into()]);
            }
        }
        let checked = count(loaded.problems.len(), "problem");
        report::print_line("");
        report::print_line(&format!(
            "{checked} checked: {}, {}",
            count(defects + loaded.errors.len(), "defect"),
            count(advice, "suggestion")
        ));
        Ok(code)
    }
}
