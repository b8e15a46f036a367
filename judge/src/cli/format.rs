//! `judge format`: prints the input format that `stress` and `mutate` would guess from the cases.

use std::path::PathBuf;

use super::destination;
use super::exit::{CommandResult, DEFECT};
use super::loading::open_loader;
use crate::report;
use crate::search::guess_format;
use judge_base::model::Error;
use judge_base::model::text::count;
use judge_base::sys::interrupt;
use judge_layouts::load_inputs;

/// Print the input format that the cases suggest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge format          the problem or the cases here
  judge format a.cpp    the cases that `judge run a.cpp` finds
  judge format sum      a problem, by its id or its path
  judge format 1.in     one input")]
pub struct Args {
    /// A problem, a source file, a folder of cases or an input
    #[arg(default_value = ".")]
    path: PathBuf,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let (_, mut loader) = open_loader()?;
        let inputs = load_inputs(&mut loader, &self.path)?;
        let paths: Vec<_> = inputs.iter().map(PathBuf::as_path).collect();
        let guessed = guess_format(&paths, &interrupt::interrupted)?;
        for note in &guessed.notes {
            report::print_warning(note);
        }
        let cases = count(guessed.cases_read, "case");
        let Some(guess) = guessed.guess else {
            let error = Error::at(&self.path, format!("no format fits the {cases} here"));
            let remedy = "write one, as docs/input-format.md shows, or use a generator program";
            report::print_error(&error.remedy(remedy));
            return Ok(DEFECT);
        };
        destination::print(format!("{}\n", guess.text).as_bytes())?;
        report::print_note(&format!(
            "a guess from {cases}: check its bounds and rules against the statement"
        ));
        Ok(0)
    }
}
