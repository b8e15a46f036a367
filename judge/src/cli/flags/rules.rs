//! The flags that override a problem's limits and its way of checking outputs.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cli::loading::existing;
use judge_base::model::paths::{as_argument, name_of};
use judge_base::model::units::{MIB, parse_size, parse_time, parse_tolerance, show_number};
use judge_base::model::{Error, Protocol, Result, Tool};
use judge_base::read;
use judge_layouts::Overrides;

/// The flags that override how solutions are run.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits and checking")]
pub struct LimitFlags {
    /// CPU time per case: 2, 0.5, 500ms
    #[arg(short, long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory per case: 256, 1GB
    #[arg(short, long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// The solution reads this file, not stdin
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    input_file: Option<String>,
    /// The solution writes this file, not stdout
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    output_file: Option<String>,
    /// Build solutions with sanitizers and library assertions, and show the line of a crash or a timeout
    #[arg(long)]
    pub debug: bool,
}

fn parse_file_name(text: &str) -> Result<String, String> {
    if text.is_empty() || name_of(Path::new(text)) != text {
        return Err("use the name that the solution opens, without a folder".to_owned());
    }
    Ok(text.to_owned())
}

impl LimitFlags {
    pub fn overrides(&self) -> Overrides {
        Overrides {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            ..Overrides::default()
        }
    }
}

/// The flags that override how solutions are run and how their outputs are checked.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits and checking")]
pub struct RuleFlags {
    #[command(flatten)]
    pub run: LimitFlags,
    /// Compare tokens, with numbers matching within this absolute or relative error
    #[arg(long, value_name = "E", value_parser = parse_tolerance, conflicts_with_all = ["checker", "interactor"])]
    tolerance: Option<f64>,
    /// Compare tokens, whatever their letter case
    #[arg(long, conflicts_with_all = ["checker", "interactor"])]
    ignore_case: bool,
    /// Check output with this program
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Have solutions talk to this program
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How to call it: icpc, testlib, cms or atcoder [default: testlib if it includes testlib.h, else icpc]
    #[arg(long, value_name = "NAME")]
    protocol: Option<Protocol>,
}

impl RuleFlags {
    pub fn overrides(&self) -> Result<Overrides> {
        if self.protocol.is_some() && self.checker.is_none() && self.interactor.is_none() {
            return Err(Error::new("--protocol goes with --checker or --interactor"));
        }
        let tool = |path: &Option<PathBuf>| path.as_ref().map(|path| self.tool(path)).transpose();
        Ok(Overrides {
            tolerance: self.tolerance,
            ignore_case: self.ignore_case,
            checker: tool(&self.checker)?,
            interactor: tool(&self.interactor)?,
            ..self.run.overrides()
        })
    }

    /// The checker or interactor at this path, with the protocol that the flag or its source
    /// suggests.
    fn tool(&self, path: &Path) -> Result<Tool> {
        let includes_testlib = |line: &str| line.contains("include") && line.contains("testlib.h");
        let source = read::read_text(path, 16 * MIB).unwrap_or_default();
        let uses_testlib = source.lines().any(includes_testlib);
        let protocol = self.protocol.unwrap_or(if uses_testlib {
            Protocol::Testlib
        } else {
            Protocol::Icpc
        });
        Ok(Tool::new(existing(path)?, protocol))
    }

    /// These flags, as a rerun command must repeat them.
    pub fn rerun_flags(&self) -> Vec<String> {
        let run = &self.run;
        let seconds = |limit: Duration| format!("{}s", show_number(limit.as_secs_f64(), 6));
        let mebibytes = |bytes: u64| format!("{}MiB", bytes as f64 / MIB as f64);
        let tolerance = self.tolerance.map(|error| format!("{error:e}"));
        let protocol = self.protocol.map(|name| format!("{name:?}").to_lowercase());
        let values = [
            ("time-limit", run.time_limit.map(seconds)),
            ("memory-limit", run.memory_limit.map(mebibytes)),
            ("tolerance", tolerance),
            ("checker", self.checker.as_deref().map(as_argument)),
            ("interactor", self.interactor.as_deref().map(as_argument)),
            ("protocol", protocol),
            ("input-file", run.input_file.clone()),
            ("output-file", run.output_file.clone()),
        ];
        let mut flags = Vec::new();
        for (name, value) in values {
            if let Some(value) = value {
                flags.push(format!("--{name}={value}"));
            }
        }
        if self.ignore_case {
            flags.push("--ignore-case".to_owned());
        }
        if run.debug {
            flags.push("--debug".to_owned());
        }
        flags
    }
}
