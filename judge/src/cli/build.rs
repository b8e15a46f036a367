//! `judge build`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::destination;
use super::exit::{CommandResult, DEFECT};
use super::flags::{BuildFlags, Running};
use super::source::{SourceArgs, refuse_source, wrote};
use judge_base::read;
use judge_layouts::Overrides;

use crate::report::{self, Stream};
use judge_base::model::units::MIB;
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
    running: Running,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let overrides = Overrides {
            needs_no_tools: true,
            ..Overrides::default()
        };
        let mut source = self
            .source
            .load(&overrides, &self.building, &self.running, self.debug)?;
        Arc::make_mut(&mut source.program.own_flags).keeps_symbols = !self.debug;
        if let Some(out) = &self.out {
            refuse_source(out, &source.problem, "-o takes a name for the binary")?;
            source.refuse_own_file(out)?;
        }
        let Some(built) = source.build()? else {
            return Ok(DEFECT);
        };
        report::print_compiler_warnings(built.warnings(), Stream::Stderr);
        let (words, variables) = built.free_command(source.problem.memory_limit());
        let launch = Launch { words, variables };
        let command = match &self.out {
            Some(out) => {
                let out = write_program(out, &launch)?;
                shell::command(&[shell::path(
                    &Path::new(".").join(out.strip_prefix(".").unwrap_or(&out)),
                )])
            }
            None => launch.line(),
        };
        destination::print(format!("{command}\n").as_bytes())?;
        Ok(0)
    }
}

/// Gives the file's name, which on Windows needs an extension that fits.
fn write_program(out: &Path, launch: &Launch) -> Result<PathBuf> {
    let (content, extension) = match &launch.words[..] {
        [binary] => {
            let binary = programs::at(Path::new(binary)).unwrap_or(binary.into());
            (std::fs::read(&binary).at(&binary)?, "exe")
        }
        _ => (launch.script().into_bytes(), "cmd"),
    };
    let out = &programs::name_for(out, extension);
    let is_built = files::is_compiled(out)
        || read::read_text(out, MIB).is_ok_and(|text| Launch::is_script(&text));
    let backups = write::write_named(
        out,
        &content,
        if is_built {
            Existing::Discard
        } else {
            Existing::Keep
        },
    )?;
    if let Some(file) = write::named_file(out) {
        files::make_executable(&file).at(out)?;
    }
    wrote(out, backups);
    Ok(out.clone())
}
