//! `judge mutate`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::destination;
use super::exit::{self, COULD_NOT_JUDGE, CommandResult, DEFECT};
use super::flags::{BuildFlags, Running, parse_duration};
use crate::report::{self, Status, Stream};
use crate::search;
use crate::search::Clock;
use judge_base::cache::Cache;
use judge_base::model::{
    Error, MUTATION_VERSION, MutantStatus, MutatedSolution, Mutation, Pattern, Problem, Result,
    Solution, Subtask,
};
use judge_base::sys::interrupt;
use judge_engine::Session;
use judge_layouts::{Loader, Selection, load_selection};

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

struct Task<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    subtask: Option<&'a Subtask>,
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
        if mutation.solutions.iter().any(has_tried_any) || mutation.errors.is_empty() {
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
        mutation.warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        let session = self.running.session(cache, &loaded.problems, false)?;
        let (mut tasks, mut warnings) = (Vec::new(), Vec::new());
        for problem in &loaded.problems {
            match self.tasks(&session, problem, &mut warnings) {
                Ok(own) => tasks.extend(own),
                Err(error) => fail(mutation, error),
            }
        }
        warnings
            .iter()
            .for_each(|warning| report::print_warning(warning));
        mutation.warnings.extend(warnings);

        for (done, task) in tasks
            .iter()
            .enumerate()
            .take_while(|_| !session.is_cancelled())
        {
            let share = clock.share(tasks.len() - done);
            if let Err(error) = self.perform(&session, task, share, mutation, stream) {
                fail(mutation, error);
            }
        }
        Ok(())
    }

    fn tasks<'a>(
        &self,
        session: &Session,
        problem: &'a Problem,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Task<'a>>> {
        let subtask = search::subtask_for(problem, self.group.as_deref(), self.save.as_deref())?;
        if let Some(name) = &self.save {
            search::probe_saving(problem, name, subtask)?;
        }
        let patterns: Vec<_> = self
            .solution
            .iter()
            .map(|text| Pattern::new(text))
            .collect();
        let solutions =
            search::solutions_to_mutate(session, problem, &patterns, subtask, warnings)?;
        let task = |solution| Task {
            problem,
            solution,
            subtask,
        };
        Ok(solutions.into_iter().map(task).collect())
    }

    fn perform(
        &self,
        session: &Session,
        task: &Task,
        clock: Clock,
        mutation: &mut Mutation,
        stream: Stream,
    ) -> Result<()> {
        let Task {
            problem,
            solution,
            subtask,
        } = *task;
        let status = Status::new();
        let progress = |text: &str| status.set(&format!("{}: {text}", problem.id()));
        let is_saving = self.save.is_some();
        let mut found = search::mutate(
            session, problem, solution, subtask, clock, is_saving, &progress,
        )?;
        drop(status);
        let mut errors = match &self.save {
            Some(name) => search::save_inputs(session, problem, name, &mut found),
            None => Vec::new(),
        };
        report::print_mutated(&found, stream);
        if !has_tried_any(&found) && !interrupt::interrupted() {
            let message = "the time ran out before the first mutant was tried";
            let remedy = "raise --time, which includes building the problem's own programs";
            errors.push(Error::at(&solution.program.path, message).remedy(remedy));
        }
        for error in errors {
            fail(mutation, error);
        }
        mutation.solutions.push(found);
        Ok(())
    }
}

fn has_tried_any(found: &MutatedSolution) -> bool {
    found.with_status(MutantStatus::NotTried).count() < found.mutants.len()
}

fn fail(mutation: &mut Mutation, error: Error) {
    report::print_error(&error);
    mutation.errors.push(error);
}
