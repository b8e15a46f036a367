//! `judge format`: prints the input format that `stress` and `mutate` would take from the cases and
//! the statement, and can keep it in the problem's settings.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::destination::{self, report_written};
use super::exit::{CommandResult, DEFECT};
use super::flags::{FormatFlags, take_rules};
use super::loading::open_loader;
use crate::report;
use judge_base::model::text::count;
use judge_base::model::{Context, Error, GuessedFormat, Problem, Result};
use judge_base::read;
use judge_base::sys::interrupt;
use judge_engine::{NamedStatement, guess_format};
use judge_input::{Coverage, Format, SEVERAL_OUTPUTS, tidied};
use judge_layouts::{Overrides, load_inputs, save_format, settings_file};

/// Print the input format that the cases and the statement suggest
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge format          the problem or the cases here
  judge format a.cpp    the cases that `judge run a.cpp` finds
  judge format sum      a problem, by its id or its path
  judge format 1.in     one input
  judge format a.cpp --statement - --save
  judge format a.cpp --format 'n:1..100; a[n]:-9..9' --save")]
pub struct Args {
    /// A problem, a source file, a folder of cases or an input
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    source: FormatFlags,
    /// Keep the format in the problem's TOML file, where every command finds it
    #[arg(long)]
    save: bool,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let (_, mut loader) = open_loader()?;
        let (inputs, problem) = load_inputs(&mut loader, &self.path)?;
        let paths: Vec<_> = inputs.iter().map(PathBuf::as_path).collect();
        let problem = problem.as_ref();
        let has_format = problem.is_some_and(|it| it.authoring().format.is_some());
        if self.save && has_format && !self.source.is_given() {
            let error = Error::at(&self.path, "has a format, which a guess is not to replace");
            return Err(error.remedy("give --statement or --format").into());
        }
        let mut save_in = None;
        if self.save {
            let Some(problem) = problem else {
                let error = Error::at(&self.path, "is no problem");
                return Err(error
                    .remedy("--save needs a source file or a problem")
                    .into());
            };
            save_in = Some((problem, settings_file(problem)?));
        }

        let statement = self.source.statement(problem)?;
        let text = if let Some((text, format)) = self.source.format(problem)? {
            refuse_misfits(&format, &paths, problem)?;
            destination::print(format!("{}\n", text.trim_end()).as_bytes())?;
            text
        } else {
            let Some(guess) = self.guess(&paths, problem, statement.clone())? else {
                return Ok(DEFECT);
            };
            destination::print(format!("{}\n", guess.text).as_bytes())?;
            let doubts = report::doubts_about(&guess);
            doubts.iter().for_each(|doubt| report::print_note(doubt));
            // The doubts go with the format, and `stress` heeds them until the user deletes them.
            let comments = doubts.iter().map(|doubt| format!("# {doubt}\n"));
            String::from_iter(comments) + &guess.text
        };
        if let Some((problem, path)) = save_in {
            save(problem, &path, text, statement.as_ref())?;
        }
        Ok(0)
    }

    fn guess(
        &self,
        inputs: &[&Path],
        problem: Option<&Problem>,
        mut statement: Option<NamedStatement>,
    ) -> Result<Option<GuessedFormat>> {
        if let (None, Some(problem)) = (&statement, problem) {
            statement = NamedStatement::of_problem(problem)?;
        }
        let result = guess_format(inputs, statement.as_ref(), &interrupt::interrupted)?;
        for note in &result.notes {
            report::print_warning(note);
        }
        if result.guess.is_none() {
            let cases = count(inputs.len(), "case");
            let error = Error::at(&self.path, format!("no format fits the {cases} here"));
            let remedy =
                "write one, as docs/reference/input-format.md shows, or use a generator program";
            report::print_error(&error.remedy(remedy));
        }
        Ok(result.guess.map(|(_, summary)| summary))
    }
}

/// Writes the format into the problem's settings at `path`, with the rules that the statement adds.
fn save(
    problem: &Problem,
    path: &Path,
    mut text: String,
    statement: Option<&NamedStatement>,
) -> Result<()> {
    let mut rules = Overrides::default();
    take_rules(statement, problem, &mut rules)?;
    if let Some(sentence) = statement.and_then(|it| it.any_answer_lacking_in(problem)) {
        text = format!("# {SEVERAL_OUTPUTS}{sentence}\n{text}");
    }
    report_written(path, save_format(path, &text, &rules)?);
    let blocks = &problem.authoring().generate;
    if blocks.iter().any(|block| block.is_by_format()) {
        report::print_note("run `judge gen`, since the generated cases follow the format");
    }
    Ok(())
}

/// Fails if one of the inputs does not fit the format.
fn refuse_misfits(format: &Format, inputs: &[&Path], problem: Option<&Problem>) -> Result<()> {
    for path in inputs {
        let is_raw = problem.is_some_and(Problem::is_raw);
        let mut text = Vec::new();
        read::stored_text(path, is_raw)?
            .read_to_end(&mut text)
            .at(path)?;
        // A sample that was pasted from a page may have spaces at the ends of its lines.
        if problem.is_none_or(|it| it.origin().name.is_none()) {
            text = tidied(&text);
        }
        let checked = format.validate(text.as_slice(), &mut Coverage::default());
        checked.map_err(|flaw| Error::at(path, format!("does not fit the format: {flaw}")))?;
    }
    Ok(())
}
