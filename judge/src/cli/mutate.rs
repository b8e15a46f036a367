//! `judge mutate`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::destination;
use super::exit::{self, COULD_NOT_JUDGE, CommandResult, DEFECT};
use super::flags::{BuildFlags, Running, parse_duration};
use crate::author::{self, Clock};
use crate::compile::Cache;
use crate::formats::{Loader, Selection, load_selection};
use crate::model::{Error, MUTATION_VERSION, MutantStatus, Mutation, Pattern, Result};
use crate::report::{self, Status, Stream};
use crate::sys::interrupt;

/// Find the wrong solutions that the cases would accept
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge mutate                            the reference of every problem here
  judge mutate sum --save secret/hole     store cases that close the holes
  judge mutate package/ --solution 'accepted/*.cpp' --time 120")]
pub struct Args {
    /// Repositories, problems (by path or id), packages or solutions [default: here]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The right solutions to mutate [default: the reference]
    #[arg(long, value_name = "GLOB")]
    solution: Vec<String>,
    /// Find the holes in this subtask: its cases, and inputs within its limits
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// End after this long [default: up to 400 mutants each, then 20 s of search]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time: Option<Duration>,
    /// Store cases that close the holes, as NAME-1, NAME-2 and so on
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// Write the results as JSON; - is stdout, and so is no FILE
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    json: Option<PathBuf>,
    #[command(flatten)]
    building: BuildFlags,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let stream = destination::probe_json(self.json.as_deref())?;
        let mut mutation = Mutation {
            version: MUTATION_VERSION,
            ..Mutation::default()
        };
        if let Err(error) = self.mutate(&mut mutation, stream) {
            fail(&mut mutation, error);
        }
        if mutation
            .solutions
            .iter()
            .any(|found| found.with_status(MutantStatus::NotTried).count() < found.mutants.len())
            || mutation.errors.is_empty()
        {
            report::print_mutation_summary(&mutation, stream);
        }
        let code = if !mutation.errors.is_empty() {
            COULD_NOT_JUDGE
        } else if mutation.count(MutantStatus::Hole) > 0 {
            DEFECT
        } else {
            0
        };
        mutation.complete =
            !interrupt::interrupted() && mutation.count(MutantStatus::NotTried) == 0;
        mutation.ok = !interrupt::interrupted() && code == 0;
        if let Some(path) = &self.json {
            destination::write(path, &report::json(&mutation))?;
        }
        Ok(code)
    }

    /// Prints as it goes.
    fn mutate(&self, mutation: &mut Mutation, stream: Stream) -> Result<()> {
        let clock = Clock::new(self.time);
        let patterns: Vec<_> = self
            .solution
            .iter()
            .map(|text| Pattern::new(text))
            .collect();
        let cache = Arc::new(Cache::open()?);
        let mut loader = Loader::new(cache.clone());
        let selection = Selection {
            paths: self.paths.clone(),
            ..Selection::default()
        };
        let loaded =
            load_selection(&mut loader, &selection, &self.building.alone()?).ready_to_judge();
        exit::conclude_loading(&loaded);
        mutation.errors = loaded.errors;
        mutation.warnings = loaded.warnings;
        let session = self.running.session(cache, &loaded.problems, false)?;
        let (mut tasks, mut warnings) = (Vec::new(), Vec::new());
        for problem in &loaded.problems {
            let chosen = author::subtask_for(problem, self.group.as_deref(), self.save.as_deref())
                .and_then(|subtask| {
                    self.save
                        .iter()
                        .try_for_each(|name| author::probe_saving(problem, name, subtask))?;
                    Ok((
                        subtask,
                        author::solutions_to_mutate(
                            &session,
                            problem,
                            &patterns,
                            subtask,
                            &mut warnings,
                        )?,
                    ))
                });
            match chosen {
                Ok((subtask, solutions)) => tasks.extend(
                    solutions
                        .into_iter()
                        .map(|solution| (problem, solution, subtask)),
                ),
                Err(error) => fail(mutation, error),
            }
        }
        warnings
            .iter()
            .for_each(|warning| report::print_warning(warning));
        mutation.warnings.extend(warnings);

        for (done, (problem, solution, subtask)) in tasks
            .iter()
            .enumerate()
            .take_while(|_| !session.is_cancelled())
        {
            let status = Status::new();
            let progress = |text: &str| status.set(&format!("{}: {text}", problem.id()));
            let found = author::mutate(
                &session,
                problem,
                solution,
                *subtask,
                clock.share(tasks.len() - done),
                self.save.is_some(),
                &progress,
            );
            drop(status);
            match found {
                Ok(mut found) => {
                    let errors = self
                        .save
                        .iter()
                        .flat_map(|name| author::save_inputs(&session, problem, name, &mut found))
                        .collect::<Vec<_>>();
                    report::print_mutated(&found, stream);
                    errors.into_iter().for_each(|error| fail(mutation, error));
                    let is_untried =
                        found.with_status(MutantStatus::NotTried).count() == found.mutants.len();
                    if is_untried && !interrupt::interrupted() {
                        fail(
                            mutation,
                            Error::at(
                                &solution.program.path,
                                "the time ran out before the first mutant was tried",
                            )
                            .remedy(
                                "raise --time, which includes building the problem's own programs",
                            ),
                        );
                    }
                    mutation.solutions.push(found);
                }
                Err(error) => fail(mutation, error),
            }
        }
        Ok(())
    }
}

fn fail(mutation: &mut Mutation, error: Error) {
    report::print_error(&error);
    mutation.errors.push(error);
}
