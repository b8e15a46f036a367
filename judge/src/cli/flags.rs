//! Flags that several commands share, and what they change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::compile::{Cache, unknown_placeholder};
use crate::engine::{Options, Session};
use crate::exec::sandbox_features;
use crate::formats::{BuildOverrides, Overrides, reading, with_full_paths};
use crate::model::paths::{as_argument, name_of};
use crate::model::units::{MIB, parse_size, parse_time, parse_tolerance, show_number};
use crate::model::{Context, Error, OwnFlags, Problem, Program, Protocol, Reach, Result, Tool};
use crate::report;
use crate::sys::env;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Runs at a time [default: one per physical core, as far as memory allows]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Multiply time limits by X, for a slower machine
    #[arg(long, value_name = "X", default_value = "1", value_parser = parse_factor)]
    time_factor: f64,
    /// Let programs use your files, network and environment; limits still hold
    #[arg(long)]
    no_sandbox: bool,
    /// Refuse to run where the kernel cannot enforce the whole sandbox
    #[arg(long, conflicts_with = "no_sandbox")]
    require_sandbox: bool,
}

fn parse_factor(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|factor| (0.01..=1000.0).contains(factor))
        .ok_or("use a number from 0.01 to 1000".to_owned())
}

impl Running {
    pub fn options(&self, debug: bool) -> Options {
        Options {
            jobs: self.jobs.map(usize::from),
            sandbox: !self.no_sandbox,
            debug,
            time_factor: self.time_factor,
            kept_output: None,
            cancel: Arc::default(),
        }
    }

    /// The warning to give where the kernel lacks part of the sandbox.
    pub fn sandbox_gaps(&self) -> Result<Option<String>> {
        let features = sandbox_features();
        let missing: Vec<_> = features
            .iter()
            .filter(|feature| !feature.available)
            .map(|feature| feature.guards)
            .collect();
        let gaps = format!(
            "the sandbox cannot guard {} on this kernel",
            missing.join(", or ")
        );
        if missing.is_empty() || self.no_sandbox {
            Ok(None)
        } else if self.require_sandbox {
            Err(Error::new(gaps).remedy("`judge doctor` says what it needs"))
        } else {
            Ok(Some(format!("{gaps}; `judge doctor` says what it needs")))
        }
    }

    /// A session for a command that prints as it goes.
    pub fn session(&self, cache: Arc<Cache>, problems: &[Problem], debug: bool) -> Result<Session> {
        if let Some(warning) = self.sandbox_gaps()? {
            report::print_warning(&warning);
        }
        Session::new(cache, problems, self.options(debug))
    }

    pub fn rerun_flags(&self) -> Vec<String> {
        let factor =
            (self.time_factor != 1.0).then(|| format!("--time-factor={}", self.time_factor));
        factor
            .into_iter()
            .chain(self.no_sandbox.then(|| "--no-sandbox".to_owned()))
            .collect()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Building")]
pub struct BuildFlags {
    /// Define a macro, and set it as an environment variable; may be repeated
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<(String, Option<String>)>,
    /// More flags for the solution's compiler or interpreter
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    flags: Vec<String>,
    /// Use this language for the files that it fits, such as pypy; `judge doctor` lists them
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

fn parse_define(text: &str) -> Result<(String, Option<String>), String> {
    let (name, value) = text
        .split_once('=')
        .map_or((text, None), |(name, value)| (name, Some(value.to_owned())));
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name
        .then(|| (name.to_owned(), value))
        .ok_or("use a name of letters, digits and `_`, as in -DLOCAL".to_owned())
}

impl BuildFlags {
    pub fn overrides(&self) -> Result<BuildOverrides> {
        let words = shlex::split(&self.flags.join(" "))
            .ok_or_else(|| Error::new("--flags: a quote is not closed"))?;
        if let Some(complaint) = words
            .iter()
            .chain(self.defines.iter().flat_map(|(_, value)| value))
            .find_map(|word| unknown_placeholder(word))
        {
            return Err(Error::new(format!("-D or --flags: {complaint}")));
        }
        let flags = OwnFlags {
            defines: self.defines.clone(),
            words: with_full_paths(words, &env::working_folder()?),
            keeps_symbols: false,
        };
        Ok(BuildOverrides {
            flags: Arc::new(flags),
            language: self.language.clone(),
        })
    }

    /// The user's own solution to the problem, built with these flags.
    pub fn program_at(&self, file: PathBuf, problem: &Problem) -> Result<Program> {
        let (overrides, mut program) = (self.overrides()?, as_own_solution(file, problem));
        if !overrides.apply_to(&mut program, problem.languages())? {
            return Err(overrides.misfit(&program.path));
        }
        Ok(program)
    }

    pub fn rerun_flags(&self) -> Vec<String> {
        let defines = self.defines.iter().map(|(name, value)| {
            value
                .as_ref()
                .map_or(format!("-D{name}"), |value| format!("-D{name}={value}"))
        });
        let flags = self.flags.iter().map(|text| format!("--flags={text}"));
        defines
            .chain(flags)
            .chain(
                self.language
                    .iter()
                    .map(|name| format!("--language={name}")),
            )
            .collect()
    }
}

pub fn as_own_solution(file: PathBuf, problem: &Problem) -> Program {
    Program {
        reach: Reach::Own,
        ..problem.description().solution_at(file)
    }
}

/// Overrides of how a problem has its solutions run.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits and checking")]
pub struct RunRules {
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
    (!text.is_empty() && name_of(Path::new(text)) == text)
        .then(|| text.to_owned())
        .ok_or("use the name that the solution opens, without a folder".to_owned())
}

impl RunRules {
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

/// Those, and overrides of how it checks them.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits and checking")]
pub struct RuleFlags {
    #[command(flatten)]
    pub run: RunRules,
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
    /// How to call it: icpc, testlib or cms [default: testlib if it includes testlib.h, else icpc]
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

    fn tool(&self, path: &Path) -> Result<Tool> {
        let uses_testlib = reading::read_text(path, 16 * MIB).is_ok_and(|text| {
            text.lines()
                .any(|line| line.contains("include") && line.contains("testlib.h"))
        });
        let protocol = self.protocol.unwrap_or(if uses_testlib {
            Protocol::Testlib
        } else {
            Protocol::Icpc
        });
        path.metadata().at(path)?;
        Ok(Tool::new(std::path::absolute(path).at(path)?, protocol))
    }

    pub fn rerun_flags(&self) -> Vec<String> {
        let flags = [
            self.run
                .time_limit
                .map(|limit| format!("--time-limit={}s", show_number(limit.as_secs_f64(), 6))),
            self.run
                .memory_limit
                .map(|bytes| format!("--memory-limit={}MiB", bytes as f64 / MIB as f64)),
            self.tolerance
                .map(|tolerance| format!("--tolerance={tolerance:e}")),
            self.ignore_case.then(|| "--ignore-case".to_owned()),
            self.checker
                .as_ref()
                .map(|path| format!("--checker={}", as_argument(path))),
            self.interactor
                .as_ref()
                .map(|path| format!("--interactor={}", as_argument(path))),
            self.protocol
                .map(|protocol| format!("--protocol={protocol:?}").to_lowercase()),
            self.run
                .input_file
                .as_ref()
                .map(|name| format!("--input-file={name}")),
            self.run
                .output_file
                .as_ref()
                .map(|name| format!("--output-file={name}")),
            self.run.debug.then(|| "--debug".to_owned()),
        ];
        flags.into_iter().flatten().collect()
    }
}

/// Unlike in a time limit, a large bare number can only mean seconds here.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    parse_time(text).or_else(|cause| parse_time(&format!("{text}s")).or(Err(cause)))
}
