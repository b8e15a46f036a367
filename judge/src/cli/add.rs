//! `judge add`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exit::{self, CommandResult};
use super::flags::Running;
use crate::author::{self, NewCase};
use crate::compile::Cache;
use crate::engine::Output;
use crate::formats::{Loader, Overrides, load_named};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Error, Result};
use crate::report;
use crate::sys::{folders, interrupt};

const MAX_BYTES: u64 = 1024 * MIB;

/// Validate a case, store it, and say which solutions it catches
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  echo '2 3' | judge add sum sample/2                the reference gives the answer
  judge add sum secret/big --input in --answer out   the reference checks this one
  echo '{\"20 0 0\"}' | judge add outline-squares one  Topcoder literals, given a [signature]")]
pub struct Args {
    /// The problem
    id: String,
    /// The case's name, such as secret/big
    name: String,
    /// The input [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer [default: the reference's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Replace a case of that name, and keep a copy of it
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    running: Running,
}

/// Pipes are welcome here, as in `--input <(./gen)`.
fn read(path: &Path) -> Result<Output> {
    let source: Box<dyn Read> = if path == "-" {
        Box::new(std::io::stdin())
    } else {
        Box::new(std::fs::File::open(path).at(path)?)
    };
    if path == "-" && std::io::stdin().is_terminal() {
        report::print_note("type it, and end with Ctrl-D");
    }
    let mut text = Output::new(None, &folders::scratch_parent()?);
    if std::io::copy(&mut source.take(MAX_BYTES + 1), &mut text).at(path)? > MAX_BYTES {
        return Err(Error::at(
            path,
            format!("larger than the limit of {}", show_size(MAX_BYTES)),
        ));
    }
    Ok(text)
}

impl Args {
    pub fn run(self) -> CommandResult {
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let problem = load_named(&mut loader, &self.id, &Overrides::default())?;
        let input = self.input.as_deref().unwrap_or("-".as_ref());
        if input == "-" && self.answer.as_deref().is_some_and(|answer| answer == "-") {
            return Err(
                Error::new("the input and the answer cannot both come from stdin")
                    .remedy("give one of them as a file")
                    .into(),
            );
        }
        let input = read(input)?;
        let answer = self.answer.as_deref().map(read).transpose()?;
        interrupt::catch_interruptions();
        let session = self
            .running
            .session(cache, std::slice::from_ref(&problem), false)?;
        let found = author::add(
            &session,
            &problem,
            NewCase {
                name: self.name,
                input,
                answer,
                force: self.force,
            },
        )?;
        report::print_line(problem.id());
        Ok(exit::conclude(&found))
    }
}
