//! `judge build`: builds a solution, and prints the command that starts it without the judge.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination::{self, report_written};
use super::exit::{CommandResult, DEFECT};
use super::flags::{BuildFlags, RunningFlags};
use super::loading::without_tools;
use super::source::{SourceArgs, refuse_source};
use crate::report::{self, Stream};
use judge_base::cache::{Cache, WrittenFiles};
use judge_base::model::{Context, Result};
use judge_base::sys::launch::Launch;
use judge_base::sys::write::{self, Existing};
use judge_base::sys::{files, programs, shell};

/// Build a solution for a debugger or a testing tool, and print how to start it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge build a.cpp -o a --debug && gdb ./a
  python3 testing_tool.py -f 1.in $(judge build a.java)")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// Put the binary here, or a script that starts the interpreter [default: leave it in the cache]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Build without optimisation, with sanitizers and library assertions
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let mut source =
            self.source
                .load(&without_tools(), &self.building, &self.running, self.debug)?;
        Arc::make_mut(&mut source.program.user_flags).keeps_symbols = !self.debug;
        if let Some(out) = &self.out {
            refuse_source(out, &source.problem, "-o takes a name for the binary")?;
            source.refuse_own_file(out)?;
        }
        let Some(built) = source.build()? else {
            return Ok(DEFECT);
        };
        report::print_compiler_warnings(built.warnings(), Stream::Stderr);
        let (words, variables) = built.standalone_command(source.problem.memory_limit());
        let launch = Launch { words, variables };
        let command = match &self.out {
            Some(out) => {
                let out = write_program(out, &launch, source.session.builder.cache())?;
                // A shell starts a program in the working folder only if its path begins with `./`.
                let out = Path::new(".").join(out.strip_prefix(".").unwrap_or(&out));
                shell::command(&[shell::path(&out)])
            }
            None => launch.line(),
        };
        destination::print(format!("{command}\n").as_bytes())?;
        Ok(0)
    }
}

/// Writes the binary, or a script that starts the program. Returns the file's path, to which
/// Windows needs `.exe` or `.cmd` added.
fn write_program(out: &Path, launch: &Launch, cache: &Cache) -> Result<PathBuf> {
    let (content, extension) = match &launch.words[..] {
        [binary] => {
            let binary = programs::at(Path::new(binary)).unwrap_or(binary.into());
            (std::fs::read(&binary).at(&binary)?, "exe")
        }
        _ => (launch.script().into_bytes(), "cmd"),
    };
    let out = &programs::name_for(out, extension);
    let written = WrittenFiles::open(cache, out);
    let existing = match write::named_file(out) {
        Some(_) => written.existing(out),
        None => Existing::Keep,
    };
    let backups = write::write_named(out, &content, existing)?;
    if let Some(file) = write::named_file(out) {
        files::make_executable(&file).at(out)?;
        written.record(out);
    }
    report_written(out, backups);
    Ok(out.clone())
}
