//! `judge merge`.

use std::path::{Path, PathBuf};

use super::Exit;
use super::reports::Reports;
use crate::engine;
use crate::load::files;
use crate::model::units::MIB;
use crate::model::{Error, RESULT_VERSION, Result, RunResult};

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

fn read(path: &Path) -> Result<RunResult> {
    let text = files::read_text(path, MAX_BYTES)?;
    let result: RunResult = serde_json::from_str(&text)
        .map_err(|cause| Error::at(path, format!("not a judge's results: {cause}")))?;
    match result.version {
        RESULT_VERSION => Ok(result),
        other => {
            Err(Error::at(path, format!("unknown format version {other}"))
                .remedy("use a newer judge"))
        }
    }
}

impl Args {
    pub fn run(self) -> Exit {
        let (mut parts, mut errors) = (Vec::new(), Vec::new());
        for path in self.files {
            match read(&path) {
                Ok(result) => parts.push((path, result)),
                Err(error) => errors.push(error),
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let result = engine::merge(parts)?;
        self.reports.terminal().replay(&result);
        Ok(self.reports.write(&result))
    }
}
