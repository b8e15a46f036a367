//! `judge mutate`: turns its flags into a `MutateJob` for each solution, and runs them in turn.
//! A *mutant* is a right solution with one mistake put in, and a *hole* is a wrong mutant that the
//! cases accept.

use std::path::PathBuf;
use std::time::Duration;

use super::destination;
use super::exit::{self, COULD_NOT_JUDGE, CommandResult, DEFECT};
use super::flags::{BuildFlags, RunningFlags, parse_duration, patterns};
use super::loading::{load_paths, open_loader};
use crate::report::{self, Status, Stream};
use crate::search::{self, MutateJob, TimeBudget};
use judge_base::model::{
    Error, MUTATION_VERSION, MutantStatus, MutatedSolution, Mutation, Problem, Result,
};
use judge_base::sys::interrupt;
use judge_engine::Session;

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
    running: RunningFlags,
}

impl Args {
    pub fn run(self) -> CommandResult {
        let stream = destination::probe_json_and_html(self.json.as_deref(), None)?;
        let mut mutation = Mutation {
            version: MUTATION_VERSION,
            ..Mutation::default()
        };
        if let Err(error) = self.run_all_jobs(&mut mutation, stream) {
            record_error(&mut mutation, error);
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

    /// Prints each job's results when it ends. An error in one job does not stop the others.
    fn run_all_jobs(&self, mutation: &mut Mutation, stream: Stream) -> Result<()> {
        let time = TimeBudget::starting_now(self.time);
        let (cache, mut loader) = open_loader()?;
        let overrides = self.building.as_only_overrides()?;
        let loaded = load_paths(&mut loader, &self.paths, &overrides).ready_to_judge();
        exit::conclude_loading(&loaded);
        mutation.errors = loaded.errors;
        mutation.warnings = loaded.warnings.iter().map(ToString::to_string).collect();
        let session = self.running.session(cache, &loaded.problems)?;

        let mut jobs = Vec::new();
        let mut warnings = Vec::new();
        for problem in &loaded.problems {
            match self.jobs_for(&session, problem, &mut warnings) {
                Ok(more) => jobs.extend(more),
                Err(error) => record_error(mutation, error),
            }
        }
        for warning in warnings {
            report::print_warning(&warning);
            mutation.warnings.push(warning);
        }

        for (done, job) in jobs.iter().enumerate() {
            if session.is_cancelled() {
                break;
            }
            let share = time.share(jobs.len() - done);
            if let Err(error) = run_job(job, &session, share, mutation, stream) {
                record_error(mutation, error);
            }
        }
        Ok(())
    }

    fn jobs_for<'a>(
        &'a self,
        session: &Session,
        problem: &'a Problem,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<MutateJob<'a>>> {
        let save_as = self.save.as_deref();
        let subtask = search::subtask_for(problem, self.group.as_deref(), save_as)?;
        if let Some(name) = save_as {
            search::check_save_name(problem, name, subtask)?;
        }
        let patterns = patterns(&self.solution);
        let solutions =
            search::solutions_to_mutate(session, problem, &patterns, subtask, warnings)?;
        let job = |solution| MutateJob {
            problem,
            solution,
            subtask,
            save_as,
        };
        Ok(solutions.into_iter().map(job).collect())
    }
}

fn run_job(
    job: &MutateJob,
    session: &Session,
    time: TimeBudget,
    mutation: &mut Mutation,
    stream: Stream,
) -> Result<()> {
    let mut solution = {
        let status = Status::new();
        let progress = |text: &str| status.set(&format!("{}: {text}", job.problem.id()));
        job.run(session, time, &progress)?
    };
    let mut errors = match job.save_as {
        Some(name) => search::save_inputs(session, job.problem, name, &mut solution),
        None => Vec::new(),
    };
    report::print_mutated(&solution, stream);
    if !has_tried_any(&solution) && !interrupt::interrupted() {
        let message = "the time ran out before the first mutant was tried";
        let remedy = "raise --time, which includes building the problem's own programs";
        errors.push(Error::at(&job.solution.program.path, message).remedy(remedy));
    }
    for error in errors {
        record_error(mutation, error);
    }
    mutation.solutions.push(solution);
    Ok(())
}

fn has_tried_any(solution: &MutatedSolution) -> bool {
    solution.with_status(MutantStatus::NotTried).count() < solution.mutants.len()
}

fn record_error(mutation: &mut Mutation, error: Error) {
    report::print_error(&error);
    mutation.errors.push(error);
}
