//! The flags that ask for reports of a run, and the writing of those reports.

use std::borrow::Cow;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::destination;
use crate::report::{self, FileFormat, Stream, Terminal, Verbosity};
use judge_base::model::paths::with_slashes;
use judge_base::model::{Context, Error, Faults, RunResult};
use judge_base::sys::files::RealPath;
use judge_base::sys::interrupt;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    /// Write the results as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a self-contained web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a table with a row per solution
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Show every case and explain expected failures; for a file that you name, all that it prints
    #[arg(short, long)]
    pub verbose: bool,
    /// Show only surprises, errors and the last line
    #[arg(short, long, conflicts_with = "verbose")]
    pub quiet: bool,
}

impl Reports {
    /// The report files that were asked for. The flags are in the order of `FILE_FORMATS`.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &'static FileFormat)> {
        [&self.json, &self.junit, &self.html, &self.csv]
            .into_iter()
            .zip(&report::FILE_FORMATS)
            .filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }

    /// The stream for the text that people read, which is stderr if a report takes stdout.
    fn stream(&self) -> Stream {
        destination::stream_beside(self.files().map(|(path, _)| path))
    }

    pub fn terminal(&self) -> Terminal {
        let verbosity = match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        Terminal::new(verbosity, self.stream())
    }

    /// Fails if one of the reports could not be written.
    pub fn probe(&self) -> Result<(), Faults> {
        destination::probe(self.files().map(|(path, format)| (path, format.extensions)))
    }

    /// Writes every report that can be written, and gives the exit code.
    pub fn write(&self, result: &RunResult) -> u8 {
        interrupt::saving_results(|| self.write_all(result))
    }

    fn write_all(&self, result: &RunResult) -> u8 {
        let mut result = Cow::Borrowed(result);
        let note = |result: &mut Cow<RunResult>, error: Error| {
            report::print_error(&error);
            result.to_mut().ok = false;
            result.to_mut().errors.push(error);
        };
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
            && let Err(error) = self.tell_github(&result)
        {
            note(&mut result, error);
        }
        // The JSON comes last, so that its `ok` covers the others.
        for (path, format) in self.files().collect::<Vec<_>>().into_iter().rev() {
            if let Err(error) = destination::write(path, &(format.render)(&result)) {
                note(&mut result, error);
            }
        }
        result.exit_code()
    }

    /// Annotates the failures in a GitHub Actions run, and adds to the job's summary.
    fn tell_github(&self, result: &RunResult) -> Result<(), Error> {
        let workspace =
            std::env::var_os("GITHUB_WORKSPACE").and_then(|path| Path::new(&path).real().ok());
        let in_workspace = |path: &str| {
            if let Some(workspace) = &workspace
                && let Ok(absolute) = std::path::absolute(path)
                && let Ok(relative) = absolute.strip_prefix(workspace)
            {
                with_slashes(relative)
            } else {
                path.to_owned()
            }
        };
        // GitHub's runner reads workflow commands from both streams.
        let mut log: Box<dyn Write> = match self.stream() {
            Stream::Stdout => Box::new(std::io::stdout()),
            Stream::Stderr => Box::new(std::io::stderr()),
        };
        let _ = log.write_all(report::github_annotations(result, &in_workspace).as_bytes());
        let Some(summary) = std::env::var_os("GITHUB_STEP_SUMMARY").map(PathBuf::from) else {
            return Ok(());
        };
        let file = File::options().create(true).append(true).open(&summary);
        let text = report::github_summary(result);
        file.at(&summary)?.write_all(text.as_bytes()).at(&summary)
    }
}
