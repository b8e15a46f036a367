//! `judge merge`: reads results from JSON, joins them if they are shards (the parts of one run
//! that was split between machines), and draws the reports.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::exit::{COULD_NOT_JUDGE, CommandResult};
use super::recorded;
use super::reports::Reports;
use crate::report;
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Context, Error, RESULT_VERSION, Result, RunResult, ok_if_no_faults};
use judge_base::read;
use judge_base::sys::env;
use judge_base::sys::files::RealPath;
use judge_engine::{Records, record_joined};
use judge_layouts::enclosing_problem;

const MAX_BYTES: u64 = 8192 * MIB;

/// Join the results of shards into one, or draw reports from a stored result
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge merge shard-*.json --csv results.csv
  judge merge results.json --html report.html")]
pub struct Args {
    /// The files that `judge run --shard I/N --json FILE` wrote
    #[arg(value_name = "JSON", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reports: Reports,
}

/// The one field that results of every version have.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Reads the file as a stream, so that a huge file which is no result takes no memory.
fn read(path: &Path) -> Result<RunResult> {
    if path.metadata().at(path)?.len() > MAX_BYTES {
        let message = format!("larger than the limit of {}", show_size(MAX_BYTES));
        return Err(Error::at(path, message));
    }
    let text = || read::stored_text(path, false).map(BufReader::new);
    let unreadable = |cause| Error::at(path, format!("not a judge's results: {cause}"));
    let Versioned { version } = serde_json::from_reader(text()?).map_err(unreadable)?;
    if version != RESULT_VERSION {
        let error = Error::at(path, format!("unknown format version {version}"));
        return Err(error.remedy("use a newer judge"));
    }
    serde_json::from_reader(text()?).map_err(unreadable)
}

/// Records the joined runs of heuristic problems: with the problem if that is here, and otherwise in
/// the current folder.
fn record(result: &mut RunResult) -> Result<()> {
    let here = env::working_folder()?;
    let problems = result.problems.iter_mut();
    for solution in problems.flat_map(|problem| &mut problem.solutions) {
        if solution.run.is_some() {
            let source = here.join(&solution.path).real().unwrap_or(here.clone());
            let beside = || Records::around(&source).map(|records| records.home);
            let home = enclosing_problem(&source).or_else(beside);
            let home = home.unwrap_or_else(|| {
                report::print_note(&format!(
                    "{} is not here, so its run is recorded in this folder",
                    solution.path
                ));
                here.clone()
            });
            record_joined(&Records { home }, solution)?;
        }
    }
    Ok(())
}

impl Args {
    pub fn run(self) -> CommandResult {
        self.reports.probe()?;
        let (mut parts, mut errors) = (Vec::new(), Vec::new());
        for path in self.files {
            match read(&path) {
                Ok(result) => parts.push((path, result)),
                Err(error) => errors.push(error),
            }
        }
        let are_shards = parts.iter().any(|(_, part)| part.shard.is_some());
        let mut result = judge_engine::merge(ok_if_no_faults(errors, parts)?)?;
        if are_shards {
            record(&mut result)?;
        }
        let mut terminal = self.reports.terminal();
        terminal.replay(&result);
        recorded::conclude(&result, &mut terminal);
        terminal.finish(&result);
        Ok(match self.reports.write(&result) {
            // An interrupted run has not passed, however well it was going.
            0 if !result.complete => COULD_NOT_JUDGE,
            code => code,
        })
    }
}
