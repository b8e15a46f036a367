//! `judge exec`: runs a solution once, attached to the terminal or to pipes, and checks nothing.

use std::fs::File;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::debugger;
use super::exit::{CommandResult, DEFECT};
use super::flags::{BuildFlags, LimitFlags, RunningFlags};
use super::source::{LoadedSource, SourceArgs};
use crate::report::{self, Mark, Stream};
use judge_base::model::units::{show_size, show_time};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::process;
use judge_base::sys::terminal::END_OF_INPUT;
use judge_engine::generate::Reference;
use judge_engine::run_attached;
use judge_layouts::Overrides;

/// Build a solution and run it on what you type, paste or pipe
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge exec a.cpp                     type the input, or play the interactor
  judge exec a.cpp -DLOCAL --input 1.in
  judge exec a.cpp --debugger --input 1.in
  python3 gen.py | judge exec a.cpp --debug")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Read this file [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Start it in gdb, lldb or pdb, built as for --debug, with no limits and no sandbox
    #[arg(long, requires = "input")]
    debugger: bool,
    #[command(flatten)]
    rules: LimitFlags,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let overrides = Overrides {
            needs_no_tools: true,
            ..self.rules.overrides()
        };
        let (building, running) = (&self.building, &self.running);
        let debug = self.rules.debug || self.debugger;
        let source = self.source.load(&overrides, building, running, debug)?;
        if self.debugger
            && let Some(input) = &self.input
        {
            return start_debugger(source, input);
        }
        let (session, problem) = (&source.session, &source.problem);
        let input = self.input.as_deref().filter(|path| *path != "-");
        let input = input.map(|path| open_input(path, &source)).transpose()?;
        let Some(built) = source.build()? else {
            return Ok(DEFECT);
        };
        if input.is_none() && std::io::stdin().is_terminal() {
            report::print_note(&format!(
                "it is running: type its input, and end with {END_OF_INPUT}"
            ));
        }
        let time_limit = Reference::time_limit(session, problem);
        let finished = run_attached(session, problem, &built, time_limit, input)?;
        if session.is_cancelled() {
            return Ok(0);
        }
        let (time, memory) = (finished.outcome.cpu, finished.outcome.peak_memory);
        let figures = format!("{}, {}", show_time(time), show_size(memory));
        if std::io::stdout().is_terminal() {
            // The program's last line may lack its line feed.
            report::print_note("");
        }
        let Some(failure) = finished.failure else {
            report::print_note(&figures);
            return Ok(0);
        };
        Stream::Stderr.print_item(Mark::Bad, &format!("{failure} ({figures})"));
        report::print_compiler_warnings(built.warnings(), Stream::Stderr);
        if !built.debug && !built.language().debug_flags.is_empty() {
            let advice = "--debug adds run-time checks, and shows the line";
            Stream::Stderr.print_item(Mark::Advice, advice);
        }
        Ok(DEFECT)
    }
}

fn start_debugger(source: LoadedSource, input: &Path) -> CommandResult {
    let Some(built) = source.build()? else {
        return Ok(DEFECT);
    };
    let command = debugger::command(&source, &built, input)?;
    // Nothing is cleaned up once the debugger has taken the judge's place.
    drop(source);
    process::hand_over(command)
        .map_err(|cause| Error::new(format!("cannot start the debugger: {cause}")).into())
}

/// Opens the input. A file is cleaned as a stored case would be, and a pipe is passed on as it is.
fn open_input(path: &Path, source: &LoadedSource) -> Result<File> {
    if path.is_file() || path.is_dir() {
        let scratch = &source.session.scratch;
        return Ok(scratch.cleaned_file(path, source.problem.is_raw())?.file);
    }
    File::open(path).at(path)
}
