//! The groups of flags that several commands share, and the settings that they turn into. This file
//! has the group "Running".

mod building;
mod format;
mod rules;

use std::sync::Arc;
use std::time::Duration;

pub use building::{BuildFlags, as_own_solution, parse_variable, variable_flags};
pub use format::{FormatFlags, take_rules};
pub use rules::{LimitFlags, RuleFlags};

use crate::report;
use judge_base::cache::Cache;
use judge_base::model::units::parse_time;
use judge_base::model::{
    Error, FileAccess, Pattern, Problem, Result, Solution, Warning, WarningKind,
};
use judge_base::sys::SYSTEM;
use judge_engine::{Options, Session};
use judge_exec::{HAS_SANDBOX, sandbox_features};

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunningFlags {
    /// Runs at a time [default: one per physical core, as far as memory allows]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Multiply time limits by X, for a slower machine
    #[arg(long, value_name = "X", default_value = "1", value_parser = parse_factor)]
    time_factor: f64,
    /// Take stored cases as they are, even if their recipes give others
    #[arg(long)]
    as_stored: bool,
    /// Let programs use your files, network and environment; limits still hold
    #[arg(long)]
    no_sandbox: bool,
    /// Refuse to run where the system cannot enforce the whole sandbox
    #[arg(long, conflicts_with = "no_sandbox")]
    require_sandbox: bool,
}

pub const NOTHING_REUSED: &str =
    "--incremental reuses nothing, since no sandbox limits what programs read";

pub fn patterns(texts: &[String]) -> Vec<Pattern> {
    texts.iter().map(|text| Pattern::new(text)).collect()
}

fn parse_factor(text: &str) -> Result<f64, String> {
    match text.parse() {
        Ok(factor) if (0.01..=1000.0).contains(&factor) => Ok(factor),
        _ => Err("use a number from 0.01 to 1000".to_owned()),
    }
}

/// Whether other people's submissions are judged.
fn has_submissions(problems: &[Problem]) -> bool {
    let is_submission =
        |solution: &Solution| matches!(solution.program.file_access, FileAccess::Submission(_));
    let mut solutions = problems.iter().flat_map(Problem::chosen_solutions);
    solutions.any(is_submission)
}

impl RunningFlags {
    pub fn options(&self) -> Options {
        Options {
            jobs: self.jobs.map(usize::from),
            sandbox: HAS_SANDBOX && !self.no_sandbox,
            debug: false,
            time_factor: self.time_factor,
            trusts_stored: self.as_stored,
            remembers: false,
            kept_output: None,
            generation_progress: Some(&report::GenerationCounter),
            cancel: Arc::default(),
        }
    }

    /// The warning for a system that has no sandbox at all.
    fn lack_of_sandbox(&self, problems: &[Problem]) -> Result<Option<Warning>> {
        let lack = format!("this judge has no sandbox on {SYSTEM}");
        if self.require_sandbox {
            return Err(Error::new(lack).remedy("judge on Linux, or leave out --require-sandbox"));
        }
        if self.no_sandbox || !has_submissions(problems) {
            return Ok(None);
        }
        let message = format!(
            "{lack}, so these submissions can read the answers, change your files and use the \
             network; judge other people's code on Linux"
        );
        Ok(Some(Warning::new(WarningKind::Machine, message)))
    }

    /// The warning to give if the system lacks the sandbox, or a part of it, and other people's
    /// submissions are judged. Under `--require-sandbox` the lack is always an error.
    pub fn sandbox_warning(&self, problems: &[Problem]) -> Result<Option<Warning>> {
        if !HAS_SANDBOX {
            return self.lack_of_sandbox(problems);
        }
        let missing = sandbox_features().into_iter().filter(|it| !it.available);
        let missing = Vec::from_iter(missing.map(|it| it.guards));
        let unguarded = missing.join(", or ");
        let lack = format!("the sandbox cannot guard {unguarded} on this kernel");
        if missing.is_empty() || self.no_sandbox {
            Ok(None)
        } else if self.require_sandbox {
            Err(Error::new(lack).remedy("`judge doctor` says what it needs"))
        } else if has_submissions(problems) {
            let message = format!("{lack}; `judge doctor` says what it needs");
            Ok(Some(Warning::new(WarningKind::Machine, message)))
        } else {
            Ok(None)
        }
    }

    /// Starts a session with these flags, after printing any warning about the sandbox.
    pub fn session(&self, cache: Arc<Cache>, problems: &[Problem]) -> Result<Session> {
        self.print_sandbox_warning(problems)?;
        Session::new(cache, problems, self.options())
    }

    /// The same as [`Self::session`], for one problem and a command that has the flag `--debug`.
    pub fn session_for(
        &self,
        cache: Arc<Cache>,
        problem: &Problem,
        debug: bool,
    ) -> Result<Session> {
        let problems = std::slice::from_ref(problem);
        self.print_sandbox_warning(problems)?;
        let mut options = self.options();
        options.debug = debug;
        Session::new(cache, problems, options)
    }

    fn print_sandbox_warning(&self, problems: &[Problem]) -> Result<()> {
        let warning = self.sandbox_warning(problems)?;
        warning.iter().for_each(report::print_warning);
        Ok(())
    }

    /// These flags, as a rerun command must repeat them.
    pub fn rerun_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if self.time_factor != 1.0 {
            flags.push(format!("--time-factor={}", self.time_factor));
        }
        if self.as_stored {
            flags.push("--as-stored".to_owned());
        }
        if self.no_sandbox {
            flags.push("--no-sandbox".to_owned());
        }
        flags
    }
}

/// Reads how long a search may take. Unlike in a time limit, a large bare number can only mean
/// seconds here.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    parse_time(text).or_else(|cause| parse_time(&format!("{text}s")).or(Err(cause)))
}
