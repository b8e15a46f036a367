//! Where results go.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::print;
use crate::author::store;
use crate::load::files;
use crate::model::{Context, Error, RunResult};
use crate::report::{self, Terminal, Verbosity};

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
    /// Show every case, and explain expected failures too
    #[arg(short, long)]
    verbose: bool,
    /// Show only surprises, errors and the last line
    #[arg(short, long, conflicts_with = "verbose")]
    quiet: bool,
}

pub struct Format {
    extensions: &'static [&'static str],
    render: fn(&RunResult) -> Vec<u8>,
}

/// In the order of the flags in [`Reports::files`].
static FORMATS: [Format; 4] = [
    Format {
        extensions: &["json"],
        render: report::json,
    },
    Format {
        extensions: &["xml"],
        render: report::junit,
    },
    Format {
        extensions: &["html", "htm"],
        render: report::html,
    },
    Format {
        extensions: &["csv"],
        render: report::csv,
    },
];

/// All reports of one format begin with the same bytes, at least this many.
const OPENING_BYTES: u64 = 12;

/// `judge run --json a.py`, with the flag taken for a switch, must not cost the solution.
fn is_other_work(path: &Path, format: &Format) -> bool {
    let extension = files::extension_of(path);
    if !store::would_overwrite(path) || format.extensions.contains(&extension.as_str()) {
        return false;
    }
    let mut opening = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
    let opens = |format: &Format| (format.render)(&RunResult::default()).starts_with(&opening);
    read.is_err() || !FORMATS.iter().any(opens)
}

impl Reports {
    pub fn files(&self) -> impl Iterator<Item = (&Path, &'static Format)> {
        [&self.json, &self.junit, &self.html, &self.csv]
            .into_iter()
            .zip(&FORMATS)
            .filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }

    fn uses_stdout(&self) -> bool {
        self.files()
            .any(|(path, _)| path == "-" || path == "/dev/stdout")
    }

    pub fn terminal(&self) -> Terminal {
        let verbosity = match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        Terminal::new(verbosity, self.uses_stdout())
    }

    /// Hours of judging must not end in finding that the results have nowhere to go.
    pub fn probe(&self) -> Result<(), Vec<Error>> {
        let mut taken = HashSet::new();
        let fault = |(path, format): (&Path, &Format)| {
            let place = path.canonicalize().or_else(|_| std::path::absolute(path));
            if path != "/dev/null" && !taken.insert(place.unwrap_or_default()) {
                Some(Error::at(path, "is named for two reports").remedy("give each its own file"))
            } else if path == "-" {
                None
            } else if is_other_work(path, format) {
                let remedy = "the flag takes the report's own name, or - for stdout";
                Some(Error::at(path, "is not a report, and would be overwritten").remedy(remedy))
            } else {
                store::probe_named(path).err()
            }
        };
        let errors: Vec<_> = self.files().filter_map(fault).collect();
        errors.is_empty().then_some(()).ok_or(errors)
    }

    /// Writes every report that can be written, and gives the exit code.
    pub fn write(&self, result: &RunResult) -> u8 {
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
        for (path, Format { render, .. }) in self.files().collect::<Vec<_>>().into_iter().rev() {
            let errors = match path == "-" {
                true => print(&render(&result)).err().unwrap_or_default(),
                false => Vec::from_iter(store::write_named(path, &render(&result)).err()),
            };
            errors
                .into_iter()
                .for_each(|error| note(&mut result, error));
        }
        result.exit_code()
    }

    fn tell_github(&self, result: &RunResult) -> Result<(), Error> {
        let workspace = std::env::var_os("GITHUB_WORKSPACE")
            .and_then(|path| Path::new(&path).canonicalize().ok());
        let in_workspace = |path: &str| {
            let relative = || {
                Some(
                    std::path::absolute(path)
                        .ok()?
                        .strip_prefix(workspace.as_ref()?)
                        .ok()?
                        .display()
                        .to_string(),
                )
            };
            relative().unwrap_or(path.to_owned())
        };
        // The runner reads commands from both streams.
        let mut log: Box<dyn Write> = if self.uses_stdout() {
            Box::new(std::io::stderr())
        } else {
            Box::new(std::io::stdout())
        };
        let _ = log.write_all(report::github_annotations(result, &in_workspace).as_bytes());
        let Some(summary) = std::env::var_os("GITHUB_STEP_SUMMARY").map(PathBuf::from) else {
            return Ok(());
        };
        let file = std::fs::File::options()
            .create(true)
            .append(true)
            .open(&summary);
        file.and_then(|mut file| file.write_all(report::github_summary(result).as_bytes()))
            .at(&summary)
    }
}
