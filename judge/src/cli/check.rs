//! `judge check`: has `setter` check each problem, prints the findings, and sums them up.

use std::path::PathBuf;

use super::contest::{CheckOrder, contest_title};
use super::destination;
use super::exit::{self, CommandResult, DEFECT};
use super::flags::{BuildFlags, NOTHING_REUSED, RunningFlags};
use super::loading::{load_paths, open_loader};
use crate::report::{self, Mark, Status, Stream};
use crate::setter;
use judge_base::model::{AUDIT_VERSION, Audit, Finding, ProblemAudit, Result};
use judge_base::sys::interrupt;

/// Audit problems: their cases, checkers, solutions and time limits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge check                     every problem here
  judge check sum                 one problem
  judge check package.zip         an ICPC or Polygon package
  judge check --incremental       only what has changed
  judge check --strict --json -   for CI")]
pub struct Args {
    /// Repositories, problems (by path or id) or packages [default: here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on suggestions and warnings too
    #[arg(long)]
    strict: bool,
    /// Write the findings as JSON; - is stdout, and so is no FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
    /// Write the table and the findings as a self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Do again only what an edit has touched since the last check with this flag
    #[arg(long)]
    incremental: bool,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let stream = destination::probe_json_and_html(self.json.as_deref(), self.html.as_deref())?;
        let mut audit = Audit {
            version: AUDIT_VERSION,
            ..Audit::default()
        };
        if let Err(error) = self.audit(&mut audit, stream) {
            report::print_error(&error);
            audit.errors.push(error);
        }
        report::print_audit_summary(&audit, stream);
        let mut code = exit::code_for(audit.worst());
        if self.strict && (audit.suggestions() > 0 || !audit.warnings.is_empty()) {
            let reason = "under --strict, suggestions and warnings fail the check";
            stream.print_item(Mark::Bad, reason);
            code = code.max(DEFECT);
        }
        audit.complete = !interrupt::interrupted();
        audit.ok = audit.complete && code == 0;
        if let Some(path) = &self.json {
            destination::write(path, &report::json(&audit))?;
        }
        if let Some(path) = &self.html {
            destination::write(path, &report::audit_html(&audit))?;
        }
        Ok(code)
    }

    /// Checks the problems, and both prints the findings and adds them to `audit`.
    fn audit(&self, audit: &mut Audit, stream: Stream) -> Result<()> {
        let (cache, mut loader) = open_loader()?;
        let overrides = self.building.as_only_overrides()?;
        let loaded = load_paths(&mut loader, &self.paths, &overrides).ready_to_judge();
        exit::conclude_loading(&loaded);
        let order = CheckOrder::of(&loaded.problems, &self.paths, loaded.errors.is_empty());
        order.faults.iter().for_each(report::print_error);
        audit.errors = [loaded.errors.clone(), order.faults].concat();
        audit.warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        (audit.title, audit.listed) = (contest_title(&loaded.problems), order.listed);
        let mut session = self.running.session(cache, &loaded.problems)?;
        session.options.remembers = self.incremental;
        if self.incremental && !session.remembers() {
            report::print_warning(NOTHING_REUSED);
        }
        for (letter, problem) in order.lettered {
            if session.is_cancelled() {
                break;
            }
            stream.print_line(problem.id());
            let status = Status::new();
            status.set("checking");
            let mut findings = Vec::new();
            let mut show = |found: Vec<Finding>| {
                report::print_findings(&found, stream);
                findings.extend(found);
            };
            let overview = setter::check(&session, problem, &mut show);
            audit.problems.push(ProblemAudit {
                id: problem.id().to_string(),
                about: problem.description().about.clone(),
                letter,
                overview,
                findings,
            });
        }
        Ok(())
    }
}
