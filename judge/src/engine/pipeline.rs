//! A whole run: builds and cases of all problems in one queue, and results in their fixed order.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use super::assess::{self, Findings};
use super::board::{Board, Job};
use super::infer::{PROVISIONAL_LIMIT, finish_calibration, note_slowest};
use super::plan::{self, Plan, Solve, Task};
use super::reuse::Memory;
use super::walk::Walk;
use super::{Prepared, Session, Settings, Worker, case, diagnose, shard};
use crate::build::{BuildError, Style, language_of};
use crate::exec::machine;
use crate::model::units::{millis, show_size};
use crate::model::{Error, Event, Problem, RunResult, SolutionResult, Verdict};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

struct Pipeline<'a> {
    session: &'a Session,
    settings: &'a Settings,
    plans: &'a [Plan<'a>],
    tasks: &'a [Task<'a>],
    board: Board<'a>,
    next_task: AtomicUsize,
    tasks_done: AtomicUsize,
    cases_done: AtomicU64,
    /// Under `--fail-fast`, the rank of the first surprise; all that comes after it is dropped.
    last_rank: &'a AtomicUsize,
}

/// Judges the problems and adds the outcome to `result`, which may hold earlier errors.
pub fn run(
    session: &Session,
    problems: &[Problem],
    settings: &Settings,
    result: &mut RunResult,
    report: &mut dyn FnMut(Event),
) {
    let (started, known_errors) = (Instant::now(), result.errors.len());
    let (plans, tasks) = plan::make(
        problems,
        settings,
        session.options.time_factor,
        &mut result.errors,
    );
    result.shard = settings
        .shard
        .map(|part| shard::describe(part, session, problems, settings));
    let memory = problems.iter().map(|problem| problem.memory_limit).max();
    if let Some(ceiling) = machine::stack_ceiling().filter(|ceiling| Some(*ceiling) < memory) {
        let warning = format!(
            "the stack cannot grow past {} here (ulimit -Hs), so deep recursion may crash",
            show_size(ceiling)
        );
        report(Event::Warning(&warning));
        result.warnings.push(warning);
    }

    let last_rank = AtomicUsize::new(usize::MAX);
    let pipeline = Pipeline {
        session,
        settings,
        plans: &plans,
        tasks: &tasks,
        board: Board::default(),
        next_task: AtomicUsize::new(0),
        tasks_done: AtomicUsize::new(0),
        cases_done: AtomicU64::new(0),
        last_rank: &last_rank,
    };
    let (sender, finished) = mpsc::channel();
    let work = |worker: &mut Worker| pipeline.work(worker, &|news| drop(sender.send(news)));
    let total: usize = plans
        .iter()
        .map(|plan| plan.order.len() * plan.solutions.len())
        .sum();
    let collected = session.on_workers(total.max(tasks.len()), work, || {
        pipeline.collect(&finished, total as u64, result, report)
    });
    result.errors.extend(collected.err());

    result.complete = !session.is_cancelled() && last_rank.load(Relaxed) == usize::MAX;
    result.machines = vec![machine::describe()];
    result.wall_ms = millis(started.elapsed());
    shard::conclude(result);
    result.errors[known_errors..]
        .iter()
        .for_each(|error| report(Event::Error(error)));
}

/// A reported solution's rank and result; nothing if only a time limit has become known.
type News = Option<(usize, SolutionResult)>;

impl<'a> Pipeline<'a> {
    /// Reports results in their order, as soon as all before them are in.
    fn collect(
        &self,
        finished: &Receiver<News>,
        total: u64,
        result: &mut RunResult,
        report: &mut dyn FnMut(Event),
    ) {
        let mut arrived = HashMap::new();
        let wait = |arrived: &mut HashMap<_, _>, report: &mut dyn FnMut(Event)| match finished
            .recv_timeout(PROGRESS_INTERVAL)
        {
            Ok(news) => arrived.extend(news),
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                report(Event::Progress {
                    done: self.cases_done.load(Relaxed),
                    total,
                });
            }
        };
        for plan in self.plans {
            while plan.time_limit.get().is_none() {
                wait(&mut arrived, report);
            }
            let mut problem = plan.blank_result();
            let is_shown = !plan.solutions.is_empty() && !self.is_dropped(plan.first_rank);
            if is_shown {
                let name_width = plan
                    .solutions
                    .iter()
                    .map(|solution| solution.id.chars().count())
                    .max()
                    .unwrap_or(0);
                report(Event::ProblemStarted {
                    problem: &problem,
                    name_width,
                });
            }
            for (rank, solution) in (plan.first_rank..).zip(&plan.solutions) {
                let mut judged = loop {
                    match arrived.remove(&rank) {
                        Some(judged) => break judged,
                        None => wait(&mut arrived, report),
                    }
                };
                if rank > self.last_rank.load(Relaxed) {
                    judged = plan.blank_solution(solution);
                }
                let is_insisted_on =
                    self.settings.strict || self.settings.named.contains(&solution.program.path);
                if judged.verdict == Verdict::Skipped
                    && !judged.message.is_empty()
                    && is_insisted_on
                    && solution.skip.is_none()
                {
                    result.errors.push(Error::at(
                        &solution.program.path,
                        format!("cannot be judged: {}", judged.message),
                    ));
                }
                if judged.as_expected == Some(false) {
                    // A missed score or a missing failure takes every case to show.
                    let shows_it = |case: &&crate::model::CaseResult| {
                        let index = plan.problem.cases.iter().position(|own| own.id == case.id);
                        index
                            .is_some_and(|index| !solution.expectation.permits(index, case.verdict))
                            || solution.expectation.is_right()
                    };
                    let case = judged
                        .decisive()
                        .filter(shows_it)
                        .map(|case| case.id.as_str());
                    judged.rerun = Some(plan.rerun(
                        solution,
                        case,
                        self.settings,
                        self.session.options.time_factor,
                    ));
                }
                if is_shown && (judged.verdict != Verdict::Skipped || !judged.message.is_empty()) {
                    report(Event::Solution {
                        problem: &problem,
                        solution: &judged,
                    });
                }
                problem.solutions.push(judged);
            }
            if is_shown {
                report(Event::ProblemFinished(&problem));
            }
            if plan.time_limit.get() == Some(&None)
                && !self.is_dropped(plan.first_rank)
                && !matches!(plan.prepared.get(), Some(Err(_)))
            {
                let error = Error::at(
                    &plan.problem.origin.path,
                    "no time limit is stated, and no right solution ran to infer one from",
                );
                result.errors.push(error.remedy("give one with -t SECONDS"));
            }
            result.problems.push(problem);
        }
    }

    fn is_dropped(&self, rank: usize) -> bool {
        self.session.is_cancelled() || rank > self.last_rank.load(Relaxed)
    }

    fn work(&self, worker: &mut Worker, announce: &dyn Fn(News)) {
        if !self.settings.incremental {
            worker.runner.warm_up();
        }
        while let Some(task) = self.tasks.get(self.next_task.fetch_add(1, Relaxed)) {
            match task {
                Task::Prepare(plan) => {
                    let plan = &self.plans[*plan];
                    plan.prepared
                        .get_or_init(|| match self.is_dropped(plan.first_rank) {
                            true => Err(Error::new("interrupted")),
                            false => {
                                let _shared = self.session.floor.read();
                                Prepared::new(self.session, plan.problem)
                            }
                        });
                }
                Task::Solve(solve) => {
                    let result = self.solve(worker, solve);
                    if let Some(rank) = solve
                        .rank
                        .filter(|_| self.settings.fail_fast && result.as_expected == Some(false))
                    {
                        self.last_rank.fetch_min(rank, Relaxed);
                    }
                    if solve.calibration.is_some() {
                        finish_calibration(&self.plans[solve.plan]);
                    }
                    announce(solve.rank.map(|rank| (rank, result)));
                }
            }
            self.tasks_done.fetch_add(1, Relaxed);
            self.board.wake();
        }
        self.board.help_until(worker, || {
            (self.tasks_done.load(Relaxed) == self.tasks.len()).then_some(())
        });
    }

    fn solve(&self, worker: &mut Worker, solve: &'a Solve<'a>) -> SolutionResult {
        let (plan, solution) = (&self.plans[solve.plan], solve.solution);
        let problem = plan.problem;
        let mut result = plan.blank_solution(solution);
        let cases_run = std::cell::Cell::new(0);
        let on_case = || {
            cases_run.set(cases_run.get() + 1);
            self.cases_done
                .fetch_add(u64::from(solve.rank.is_some()), Relaxed);
        };
        match self.job(worker, solve) {
            Ok(None) => {}
            Ok(Some(job)) => {
                let job = Arc::new(job);
                self.board.post(&job);
                let walk = Walk {
                    worker,
                    board: &self.board,
                    job: &job,
                    expectation: &solution.expectation,
                    settings: self.settings,
                    is_calibrating: solve.calibration.is_some(),
                    on_case: &on_case,
                    found: Findings::default(),
                };
                let found = walk.finish();
                self.board.withdraw(&job);
                if let Some(folder) = &job.keep_output {
                    let dropped = plan
                        .order
                        .iter()
                        .filter(|case| found.cases[**case].is_none());
                    dropped.for_each(|index| case::discard_kept(folder, &problem.cases[*index]));
                }
                if solve.calibration.is_some() {
                    note_slowest(plan, &found, job.program.language().time_factor);
                }
                result.language.clone_from(&job.program.language().name);
                assess::assess(
                    &mut result,
                    problem,
                    &solution.expectation,
                    &plan.order,
                    found,
                );
            }
            Err(_) if self.is_dropped(solve.rank.unwrap_or(plan.first_rank)) => {}
            Err(BuildError::Unavailable(reason)) => result.message = reason,
            Err(BuildError::Rejected(mut message)) => {
                if let Some(signature) = &solution.program.signature
                    && diagnose::misses_main(&message)
                {
                    message = format!("{}\n{message}", diagnose::class_hint(signature));
                }
                (result.verdict, result.message) = (Verdict::CompileError, message);
                result.as_expected = Some(assess::permits_compile_error(&solution.expectation));
                result.language = language_of(&solution.program, &problem.languages);
                result.score = problem.scored.then_some(0.0);
            }
            Err(BuildError::Failed(error)) => {
                (result.verdict, result.message, result.as_expected) =
                    (Verdict::JudgeError, error.to_string(), Some(false));
            }
        }
        if solve.rank.is_some() {
            self.cases_done.fetch_add(
                (plan.order.len() as u64).saturating_sub(cases_run.get()),
                Relaxed,
            );
        }
        result
    }

    /// Builds the solution and waits for what else it needs. `None` if it is not to run after all.
    fn job(
        &self,
        worker: &mut Worker,
        solve: &'a Solve<'a>,
    ) -> Result<Option<Job<'a>>, BuildError> {
        let (plan, solution) = (&self.plans[solve.plan], solve.solution);
        // The time limit is needed for as long as any solution of the problem is.
        let rank = solve
            .rank
            .filter(|_| solve.calibration.is_none())
            .unwrap_or(plan.first_rank);
        let (session, last_rank) = (self.session, self.last_rank);
        let is_cancelled = move || session.is_cancelled() || rank > last_rank.load(Relaxed);
        if is_cancelled() {
            return Ok(None);
        }
        solution
            .skip
            .clone()
            .map_or(Ok(()), |reason| Err(BuildError::Unavailable(reason)))?;
        let style = match session.options.debug && solve.calibration.is_none() {
            true => Style::Debug,
            false => Style::for_runs(plan.problem.cases.len()),
        };
        let shared = session.floor.read().unwrap_or_else(PoisonError::into_inner);
        let program = session.builder.build(
            &plan.problem.languages,
            &solution.program,
            style,
            &is_cancelled,
        );
        drop(shared);
        let prepared = self
            .board
            .help_until(worker, || plan.prepared.get())
            .as_ref()
            .map_err(Error::clone);
        // A broken problem matters more than a solution that does not compile.
        let (prepared, program) = match program {
            Err(skipped @ BuildError::Unavailable(_)) => return Err(skipped),
            program => (prepared?, program?),
        };
        let time = match solve.calibration {
            Some(_) => Some(PROVISIONAL_LIMIT),
            None => *self.board.help_until(worker, || plan.time_limit.get()),
        };
        let keep_in = self
            .settings
            .keep_output
            .as_ref()
            .filter(|_| solve.rank.is_some());
        let keep_output = keep_in.map(|folder| {
            folder
                .join(inside(&plan.problem.id))
                .join(inside(&solution.id))
        });
        Ok(time.map(|time| Job {
            memory: (self.settings.incremental && keep_output.is_none())
                .then(|| Memory::open(session, &prepared.trial(&program, time))),
            prepared,
            program,
            time,
            keep_output,
            order: solve.calibration.as_ref().unwrap_or(&plan.order),
            is_cancelled: Box::new(is_cancelled),
        }))
    }
}

/// An id as a path that stays inside the folder that it is joined to.
fn inside(id: &str) -> PathBuf {
    let parts = Path::new(id).components().filter_map(|part| match part {
        Component::Normal(name) => Some(name),
        Component::ParentDir => Some("_".as_ref()),
        _ => None,
    });
    parts.collect()
}
