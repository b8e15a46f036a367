//! The workers' side: taking steps from the queue, and leading a solution through its cases.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;

use super::assignment::Settings;
use super::job::Job;
use super::plan::{News, Plan, Progress, Solve, Step};
use super::prepared::Prepared;
use super::result_cache::ResultCache;
use super::scheduler::CaseScheduler;
use super::solution_run::{Results, SolutionRun};
use super::time_limit::{PROVISIONAL_LIMIT, slowest_run};
use crate::case::{Shelf, grade, hints};
use crate::score::groups::Grade;
use crate::score::{Basis, Tally, assess};
use crate::session::Session;
use crate::test_case;
use crate::worker::Worker;
use judge_base::model::{
    CaseResult, Choice, Error, Expectation, Grader, Problem, Reach, Result, Solution,
    SolutionResult, Verdict,
};
use judge_compile::{BuildError, Style, language_of};

pub struct Pipeline<'a> {
    session: &'a Session,
    settings: &'a Settings,
    plans: &'a [Plan<'a>],
    steps: &'a [Step<'a>],
    progress: &'a Progress<'a>,
    scheduler: CaseScheduler<'a>,
    next_step: AtomicUsize,
    steps_done: AtomicUsize,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        session: &'a Session,
        settings: &'a Settings,
        plans: &'a [Plan<'a>],
        steps: &'a [Step<'a>],
        progress: &'a Progress<'a>,
    ) -> Self {
        Self {
            session,
            settings,
            plans,
            steps,
            progress,
            scheduler: CaseScheduler::default(),
            next_step: AtomicUsize::new(0),
            steps_done: AtomicUsize::new(0),
        }
    }

    pub fn work(&self, worker: &mut Worker, collector: &Sender<News>) {
        if !self.settings.incremental {
            worker.warm_up();
        }
        while let Some(step) = self.steps.get(self.next_step.fetch_add(1, Relaxed)) {
            match step {
                Step::Prepare(plan) => self.prepare(&self.plans[*plan]),
                Step::Solve(solve) => {
                    let result = self.solve(worker, solve);
                    let _ = collector.send(solve.rank.map(|rank| (rank, result)));
                }
            }
            self.steps_done.fetch_add(1, Relaxed);
            self.scheduler.wake();
        }
        let all_done = || (self.steps_done.load(Relaxed) == self.steps.len()).then_some(());
        self.scheduler.help_until(worker, all_done);
    }

    fn prepare(&self, plan: &Plan<'a>) {
        plan.prepared.get_or_init(|| {
            if self.progress.is_dropped(plan.first_rank) {
                return Err(Error::new("interrupted"));
            }
            Prepared::new(self.session, plan.assignment)
        });
    }

    fn solve(&self, worker: &mut Worker, solve: &'a Solve<'a>) -> SolutionResult {
        let plan = &self.plans[solve.plan];
        let mut result = plan.blank_solution(solve.solution);
        let mut slowest = None;
        let mut cases_counted = 0;
        match self.job(worker, solve) {
            Ok(None) => {}
            Ok(Some(job)) => {
                let job = Arc::new(job);
                let expectation = plan.expectation_of(solve.solution);
                let tally = self.lead(worker, solve, &job, &expectation);
                let language = job.program.language();
                slowest = slowest_run(&tally, language);
                cases_counted = tally.results.iter().flatten().count();
                result.language.clone_from(&language.name);
                let basis = Basis {
                    order: &plan.order,
                    groups: job.prepared.groups(),
                    is_scored: plan.problem().is_scored(),
                };
                assess(&mut result, &basis, &expectation, tally);
                if solve.rank.is_some() {
                    look_closer(worker, &job, plan, solve.solution, &mut result);
                }
            }
            Err(_)
                if self
                    .progress
                    .is_dropped(solve.rank.unwrap_or(plan.first_rank)) => {}
            Err(failure) => {
                note_build_failure(&mut result, failure, plan.problem(), solve.solution)
            }
        }
        if let Some(rank) = solve.rank {
            let skipped = plan.order.len().saturating_sub(cases_counted);
            self.progress.cases_done.fetch_add(skipped as u64, Relaxed);
            if self.settings.stopping.at_first_surprise && result.as_expected == Some(false) {
                self.progress.last_rank.fetch_min(rank, Relaxed);
            }
        }
        if solve.calibration.is_some() {
            plan.time_limit.end_calibration(slowest);
        }
        result
    }

    /// Builds the solution and waits for what else it needs. `None` if it is not to run after all.
    fn job(
        &self,
        worker: &mut Worker,
        solve: &'a Solve<'a>,
    ) -> Result<Option<Job<'a>>, BuildError> {
        let plan = &self.plans[solve.plan];
        let solution = solve.solution;
        let rank = match (solve.rank, &solve.calibration) {
            (Some(rank), None) => rank,
            // The time limit is needed for as long as any solution of the problem is.
            _ => plan.first_rank,
        };
        let progress = self.progress;
        let is_cancelled = move || progress.is_dropped(rank);
        if is_cancelled() {
            return Ok(None);
        }
        if let Some(reason) = &solution.skip {
            return Err(BuildError::Unavailable(reason.clone()));
        }
        let style = if self.session.options.debug && solve.calibration.is_none() {
            Style::Debug
        } else {
            Style::for_runs(plan.problem().cases().len())
        };
        let program = self.session.build(
            plan.problem().languages(),
            &solution.program,
            style,
            &is_cancelled,
        );
        let prepared = self.scheduler.help_until(worker, || plan.prepared.get());
        // A broken problem matters more than a solution that does not compile.
        let (prepared, program) = match program {
            Err(skipped @ BuildError::Unavailable(_)) => return Err(skipped),
            program => (prepared.as_ref().map_err(Error::clone)?, program?),
        };
        let time = match solve.calibration {
            Some(_) => Some(PROVISIONAL_LIMIT),
            None => self.scheduler.help_until(worker, || plan.time_limit.get()),
        };
        let Some(time) = time else {
            return Ok(None);
        };
        let mut job = Job {
            prepared,
            program,
            time,
            keep_output: None,
            is_transcribed: self.settings.transcribes && solution.choice == Choice::Named,
            cache: None,
            is_cancelled: Box::new(is_cancelled),
        };
        if solve.rank.is_some()
            && let Some(folder) = &self.settings.keep_output
        {
            job.keep_output = Some(Shelf::new(folder, plan.problem().id(), &solution.id));
        } else if self.settings.incremental && !job.is_transcribed {
            let cache = ResultCache::open(&prepared.jury, &job.entrant());
            job.cache = cache
                .inspect_err(|cause| log::debug!("{}: no result is reused: {cause}", solution.id))
                .ok();
        }
        Ok(Some(job))
    }

    fn lead(
        &self,
        worker: &mut Worker,
        solve: &Solve,
        job: &Arc<Job<'a>>,
        expectation: &Expectation,
    ) -> Tally {
        let plan = &self.plans[solve.plan];
        let mut stopping = self.settings.stopping.clone();
        // The provisional limit is so long that one timeout is enough.
        stopping.at_first_timeout |= solve.calibration.is_some();
        let run = SolutionRun {
            ids: &plan.ids,
            order: solve.calibration.as_ref().unwrap_or(&plan.order),
            groups: job.prepared.groups(),
            expectation,
            stopping: &stopping,
            source: &mut Leader {
                pipeline: self,
                worker,
                job,
                is_reported: solve.rank.is_some(),
            },
            tally: Tally::default(),
        };
        self.scheduler.post(job, run.route());
        let tally = run.finish();
        self.scheduler.withdraw(job);
        if let Some(shelf) = &job.keep_output {
            for case in plan
                .order
                .iter()
                .filter(|case| tally.results[**case].is_none())
            {
                shelf.discard(plan.ids[*case]);
            }
        }
        tally
    }
}

/// The worker that asks for a solution's results.
struct Leader<'l, 'a> {
    pipeline: &'l Pipeline<'a>,
    worker: &'l mut Worker,
    job: &'l Arc<Job<'a>>,
    is_reported: bool,
}

impl Results for Leader<'_, '_> {
    fn of_case(&mut self, index: usize) -> Option<CaseResult> {
        let observation = self
            .pipeline
            .scheduler
            .result(self.worker, self.job, index)?;
        if self.is_reported {
            self.pipeline.progress.cases_done.fetch_add(1, Relaxed);
        }
        Some(grade(&self.job.prepared.case(index), observation))
    }

    fn of_grader(&mut self, grader: &Grader, members: &[Grade]) -> Option<Result<Grade>> {
        let graded = self.job.prepared.run_grader(self.worker, grader, members);
        (!(self.job.is_cancelled)()).then_some(graded)
    }
}

/// Adds what helps to mend a failure, where somebody is likely to.
fn look_closer(
    worker: &mut Worker,
    job: &Job,
    plan: &Plan,
    solution: &Solution,
    result: &mut SolutionResult,
) {
    let is_of_interest = solution.choice == Choice::Named || result.as_expected == Some(false);
    if !is_of_interest || !result.verdict.is_failure() {
        return;
    }
    result.warnings = job.program.warnings().to_vec();
    // A folder of submissions is judged to grade them, and each may fail.
    if matches!(solution.program.reach, Reach::Submission(_)) {
        return;
    }
    let mut cases = result.cases.iter_mut().zip(&plan.order);
    if let Some((failure, &index)) =
        cases.find(|(case, _)| Some(&case.id) == result.decisive_case.as_ref())
        && let found = test_case::find(
            &job.prepared.jury,
            worker,
            &job.entrant(),
            &job.prepared.case(index),
            failure,
        )
        && let Some(evidence) = &mut failure.evidence
    {
        evidence.test_case = found;
    }
}

fn note_build_failure(
    result: &mut SolutionResult,
    failure: BuildError,
    problem: &Problem,
    solution: &Solution,
) {
    match failure {
        BuildError::Unavailable(reason) => result.message = reason,
        BuildError::Rejected(message) => {
            result.verdict = Verdict::CompileError;
            result.message = match problem.signature() {
                Some(signature) if hints::misses_main(&message) => {
                    format!("{}\n{message}", hints::class_hint(signature))
                }
                _ if solution.program.grader.is_some()
                    && message.contains("multiple definition of `main'") =>
                {
                    format!(
                        "this problem's grader has the `main`; a solution only defines its functions\n{message}"
                    )
                }
                _ => message,
            };
            result.as_expected = Some(solution.expectation.permits_compile_error());
            result.language = language_of(&solution.program, problem.languages());
            result.score = problem.is_scored().then_some(0.0);
        }
        BuildError::Failed(error) => {
            result.verdict = Verdict::JudgeError;
            result.message = error.to_string();
            result.as_expected = Some(false);
        }
    }
}
