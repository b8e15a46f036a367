//! `judge add`: reads a new case from files or from the terminal, and has `setter` store it.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exit::{self, CommandResult};
use super::flags::{BuildFlags, RunningFlags};
use super::loading::{existing, open_loader, open_or_stdin, without_tools};
use crate::report;
use crate::setter::{self, CheckerTestFiles, NewCase};
use judge_base::cache::Cache;
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Context, Error, Faults, Problem, Result};
use judge_base::sys::terminal::END_OF_INPUT;
use judge_base::sys::{folders, interrupt, shell};
use judge_engine::Output;
use judge_layouts::{Loader, Overrides, load_around, load_named, source_files};

const MAX_BYTES: u64 = 1024 * MIB;

/// Store a case beside a source file or in a problem, and say what fails on it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge add a.cpp                                    asks for the input, then for the answer
  echo '2 3' | judge add sum sample/2                the reference gives the answer
  judge add sum secret/big --input in --answer out   the reference checks this one
  echo '{\"20 0 0\"}' | judge add outline-squares one  Topcoder literals, given a [signature]")]
pub struct Args {
    /// The problem, or a source file
    #[arg(value_name = "ID|FILE")]
    id: String,
    /// The case's name, such as secret/big [default for a file: the next number]
    name: Option<String>,
    /// The input [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer [default: the reference's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Store this output as a test of the checker, named valid_output/… or invalid_output/…
    #[arg(long, value_name = "FILE", requires = "name")]
    output: Option<PathBuf>,
    /// The same for a damaged output that `judge check` has shown, with its case
    #[arg(long, value_name = "CASE:NUMBER", requires = "name", conflicts_with_all = ["input", "answer", "output"])]
    damage: Option<String>,
    /// Replace a case of that name, and keep a copy of it
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: RunningFlags,
}

fn read(path: &Path, prompt: &str) -> Result<Output> {
    let source = open_or_stdin(path, prompt)?;
    let mut text = Output::new(None, &folders::scratch_parent()?);
    if std::io::copy(&mut source.take(MAX_BYTES + 1), &mut text).at(path)? > MAX_BYTES {
        let message = format!("larger than the limit of {}", show_size(MAX_BYTES));
        return Err(Error::at(path, message));
    }
    Ok(text)
}

fn prompt_for(what: &str) -> String {
    format!("type or paste the {what}, and end with {END_OF_INPUT}")
}

fn stdin_twice_error(second: &str) -> Error {
    Error::new(format!(
        "the input and the {second} cannot both come from stdin"
    ))
    .remedy("give one of them as a file")
}

fn is_blank(text: &Output) -> bool {
    text.bytes(MIB)
        .is_ok_and(|start| start.trim_ascii().is_empty())
}

/// The problem that a source file belongs to, or the loose cases beside it.
fn problem_around(
    loader: &mut Loader,
    source: &Path,
    overrides: &Overrides,
) -> Result<Problem, Faults> {
    load_around(loader, source, overrides).or_else(|faults| {
        // Nothing is run on a case that is stored beside a file, so a missing checker is no
        // obstacle.
        let problem = load_around(loader, source, &without_tools())?;
        if problem.origin().name.is_none() {
            Ok(problem)
        } else {
            Err(faults)
        }
    })
}

impl Args {
    pub fn run(self) -> CommandResult {
        let (cache, mut loader) = open_loader()?;
        let overrides = self.building.as_only_overrides()?;
        let path = Path::new(&self.id);
        let is_source =
            path.is_file() && source_files::is_source(path, &*loader.languages(&existing(path)?)?);
        let problem = if is_source {
            problem_around(&mut loader, &existing(path)?, &overrides)?
        } else {
            load_named(&mut loader, &self.id, &overrides)?
        };
        if self.output.is_some() || self.damage.is_some() {
            return self.add_checker_test(cache, &problem);
        }
        // Loose cases beside a source file make a problem that has no name.
        if problem.origin().name.is_none() {
            return self.add_beside(&problem, path);
        }
        let name = match &self.name {
            Some(name) => name.clone(),
            None if is_source => setter::next_case_in_mine(&problem)?.1.to_string(),
            None => {
                let remedy = format!("as in `judge add {} secret/big`", shell::path(path));
                return Err(Error::new("the case needs a name").remedy(remedy).into());
            }
        };
        // A contestant is asked for the answer. A setter's comes from the reference.
        let new = self.new_case(name, is_source)?;
        interrupt::catch_interruptions();
        let problems = std::slice::from_ref(&problem);
        let session = self.running.session(cache, problems)?;
        let found = setter::add(&session, &problem, new)?;
        report::print_line(problem.id());
        Ok(exit::conclude(&found))
    }

    fn add_checker_test(&self, cache: Arc<Cache>, problem: &Problem) -> CommandResult {
        let name = self.name.clone().unwrap_or_default();
        let session = self.running.session(cache, std::slice::from_ref(problem))?;
        let new = if let Some(damage) = &self.damage {
            let (input, answer, output) = setter::damaged_output(&session, problem, damage)?;
            let case = NewCase {
                name,
                input,
                answer,
                has_blank_answer: false,
                force: self.force,
            };
            CheckerTestFiles { case, output }
        } else {
            let path = self.output.clone().unwrap_or_default();
            if path == Path::new("-") && self.input.as_ref().is_none_or(|it| *it == path) {
                return Err(stdin_twice_error("output").into());
            }
            let case = self.new_case(name, false)?;
            let output = read(&path, &prompt_for("output"))?;
            CheckerTestFiles { case, output }
        };
        interrupt::catch_interruptions();
        let found = setter::add_checker_test(&session, problem, new)?;
        report::print_line(problem.id());
        Ok(exit::conclude(&found))
    }

    fn add_beside(&self, problem: &Problem, source: &Path) -> CommandResult {
        let paths = setter::paths_beside(problem.origin(), self.name.as_deref())?;
        // A taken name is refused now, before the user has typed the case.
        if !self.force {
            setter::refuse_taken(&paths)?;
        }
        // The paths name the case already, and there is no reference to give the answer.
        let (name, asks_for_answer) = (String::new(), true);
        let new = self.new_case(name, asks_for_answer)?;
        if is_blank(&new.input) && new.answer.is_none() {
            let error = Error::new("the input is empty, so nothing was stored");
            let remedy = "type it, pipe it, or give --input FILE";
            return Err(error.remedy(remedy).into());
        }
        let code = exit::conclude(&setter::add_beside(problem, &paths, new)?);
        if code == 0 {
            report::print_note(&format!("try it: judge run {}", shell::path(source)));
        }
        Ok(code)
    }

    fn new_case(&self, name: String, asks_for_answer: bool) -> Result<NewCase> {
        let stdin = Path::new("-");
        let input = self.input.as_deref().unwrap_or(stdin);
        let is_typed = std::io::stdin().is_terminal();
        if input == stdin && self.answer.as_deref() == Some(stdin) && !is_typed {
            return Err(stdin_twice_error("answer"));
        }
        let asks_for_answer = asks_for_answer && is_typed && input == stdin;
        let input = read(input, &prompt_for("input"))?;
        let mut answer = None;
        if let Some(path) = &self.answer {
            answer = Some(read(path, &prompt_for("answer"))?);
        } else if asks_for_answer {
            let prompt = format!(
                "now the answer and {END_OF_INPUT}, or only {END_OF_INPUT} if you have none"
            );
            answer = Some(read(stdin, &prompt)?).filter(|text| !is_blank(text));
        }
        Ok(NewCase {
            has_blank_answer: false,
            name,
            input,
            answer,
            force: self.force,
        })
    }
}
