//! What each worker does: it takes items from the queue, and takes a solution from its build to its
//! result.
//!
//! To *calibrate* is to time a right solution, so that a time limit can be inferred. A solution
//! that is reported has a *rank*, its place in the report; one that is only timed has none.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::assignment::JudgingSettings;
use super::control::{RunControl, Step, Update};
use super::investigate;
use super::job::SolutionJob;
use super::plan::{AssignmentPlan, RunPurpose, SolutionTask, WorkItem};
use super::ready::ReadyAssignment;
use super::result_cache::ResultCache;
use super::scheduler::CaseScheduler;
use super::solution_run::{ResultSource, SolutionRun};
use super::stopping::RunExtent;
use super::time_limit::{PROVISIONAL_LIMIT, slowest_run};
use crate::case::{OutputDir, grade, hints};
use crate::record::{NewRun, Recording, Sources};
use crate::score::{Grade, JudgedOn, SolutionTally, assess, shown_score};
use crate::session::Session;
use crate::worker::Worker;
use judge_base::model::{
    BuildOutcome, CaseResult, Choice, Error, Expectation, GroupGrader, Problem, Result, Solution,
    SolutionResult, Verdict,
};
use judge_compile::{BuildError, BuildStyle, language_of};

pub struct Pipeline<'a> {
    pub session: &'a Session,
    pub settings: &'a JudgingSettings,
    pub plans: &'a [AssignmentPlan<'a>],
    pub queue: &'a [WorkItem<'a>],
    pub control: &'a RunControl<'a>,
    pub scheduler: CaseScheduler<'a>,
    pub items_taken: AtomicUsize,
    pub items_done: AtomicUsize,
}

/// How many cases a solution ran, and the CPU time of the slowest.
#[derive(Default)]
struct RunCost {
    cases_run: usize,
    slowest: Option<Duration>,
}

/// Sends the steps of the solution with this rank to the collector.
#[derive(Clone, Copy)]
struct StepSender<'a> {
    collector: &'a Sender<Update>,
    rank: usize,
}

impl StepSender<'_> {
    fn send(self, step: Step) {
        let _ = self.collector.send(Update::Step(self.rank, step));
    }
}

impl<'a> Pipeline<'a> {
    /// Takes items until the queue is empty, and then helps the other workers to finish theirs.
    pub fn work(&self, worker: &mut Worker, collector: &Sender<Update>) {
        // An incremental run may have nothing to start at all.
        if !self.settings.incremental {
            worker.warm_up();
        }
        while let Some(item) = self.queue.get(self.items_taken.fetch_add(1, Relaxed)) {
            match item {
                WorkItem::Prepare { plan } => self.prepare(&self.plans[*plan]),
                WorkItem::Run(task) => drop(collector.send(self.run(worker, task, collector))),
            }
            self.items_done.fetch_add(1, Relaxed);
            self.scheduler.wake();
        }
        let all_done = || self.items_done.load(Relaxed) == self.queue.len();
        self.scheduler.help_until(worker, all_done);
    }

    fn prepare(&self, plan: &AssignmentPlan<'a>) {
        plan.ready.get_or_init(|| {
            if self.control.is_cancelled(plan.first_rank) {
                return Err(Error::new("interrupted"));
            }
            ReadyAssignment::new(self.session, plan.assignment)
        });
    }

    fn run(&self, worker: &mut Worker, task: &SolutionTask, collector: &Sender<Update>) -> Update {
        let (plan, solution) = (&self.plans[task.plan], task.solution);
        let rank = task.purpose.rank();
        let steps = match rank {
            Some(rank) if self.settings.reports_steps => Some(StepSender { collector, rank }),
            _ => None,
        };
        let mut result = plan.blank_solution(solution);
        let mut cost = RunCost::default();
        let job = self.build_job(worker, task);
        // A solution that was not built must still take its turn, since the next one waits for it.
        if self.is_recorded(plan) {
            self.await_turn_to_record(worker, task);
            plan.numbered.fetch_add(1, Relaxed);
            self.scheduler.wake();
        }
        match job {
            Ok(Some(job)) => cost = self.judge_job(worker, task, job, steps, &mut result),
            Err(failure) if !self.control.is_cancelled(rank.unwrap_or(plan.first_rank)) => {
                note_build_failure(&mut result, failure, plan.problem(), solution);
                if let Some(steps) = steps
                    && result.verdict == Verdict::CompileError
                {
                    steps.send(Step::Built(BuildOutcome::Rejected(result.message.clone())));
                }
            }
            // The solution stays skipped. It is not to blame for a build that was cancelled.
            Ok(None) | Err(_) => {}
        }
        if task.purpose.calibrates() {
            plan.time_limit.end_calibration(cost.slowest);
        }
        let Some(rank) = rank else {
            return Update::WakeUp;
        };
        let cases_skipped = plan.order.len().saturating_sub(cost.cases_run);
        self.control.add_cases_done(cases_skipped);
        if self.settings.stopping.fail_fast && result.as_expected == Some(false) {
            self.control.drop_all_after(rank);
        }
        Update::Judged(rank, Box::new(result))
    }

    /// Runs a built solution's cases, and fills in its `result`.
    fn judge_job(
        &self,
        worker: &mut Worker,
        task: &SolutionTask,
        job: SolutionJob<'a>,
        steps: Option<StepSender>,
        result: &mut SolutionResult,
    ) -> RunCost {
        let (plan, solution) = (&self.plans[task.plan], task.solution);
        if let Some(steps) = steps {
            let warnings = job.program.warnings().to_vec();
            steps.send(Step::Built(BuildOutcome::Built { warnings }));
        }
        let job = Arc::new(job);
        let expectation = plan.expectation_of(solution);
        let tally = self.run_cases(worker, task, &job, &expectation, steps);
        let language = job.program.language();
        let cost = RunCost {
            cases_run: tally.results.iter().flatten().count(),
            slowest: slowest_run(&tally, language),
        };
        result.language.clone_from(&language.name);
        let judged_on = JudgedOn {
            order: &plan.order,
            groups: job.ready.groups(),
            is_scored: plan.problem().is_scored(),
            is_heuristic: plan.problem().heuristic().is_some(),
            is_reference: plan.problem().is_reference(&solution.program),
        };
        assess(result, &judged_on, &expectation, tally);
        result.run = job.recording.as_ref().map(|it| Box::new(it.run.clone()));
        if task.purpose.rank().is_some() {
            investigate::solution(worker, &job, plan, solution, result, steps.is_some());
        }
        cost
    }

    fn is_recorded(&self, plan: &AssignmentPlan) -> bool {
        self.settings.records.is_some() && plan.problem().heuristic().is_some()
    }

    /// Recorded runs are numbered in the order of the report, however long each build takes. A
    /// heuristic problem always states its time limit, so each of its tasks has a rank.
    fn await_turn_to_record(&self, worker: &mut Worker, task: &SolutionTask) {
        let plan = &self.plans[task.plan];
        if let Some(rank) = task.purpose.rank() {
            let is_turn = || plan.first_rank + plan.numbered.load(Relaxed) == rank;
            self.scheduler.help_until(worker, is_turn);
        }
    }

    /// Builds the solution, and waits for its problem to be ready and for the time limit. Gives
    /// `None` if the work was cancelled, or if no time limit could be inferred.
    fn build_job(
        &self,
        worker: &mut Worker,
        task: &SolutionTask,
    ) -> Result<Option<SolutionJob<'a>>, BuildError> {
        let (plan, solution) = (&self.plans[task.plan], task.solution);
        let (problem, control) = (plan.problem(), self.control);
        let rank = match task.purpose {
            RunPurpose::Report { rank } => rank,
            // The time limit is needed for as long as any solution of the problem is.
            RunPurpose::Calibrate { .. } | RunPurpose::CalibrateAndReport { .. } => plan.first_rank,
        };
        let is_cancelled = move || control.is_cancelled(rank);
        if is_cancelled() {
            return Ok(None);
        }
        if let Some(reason) = &solution.skip {
            return Err(BuildError::Unavailable(reason.clone()));
        }
        // Run-time checks would inflate the inferred time limit.
        let style = if self.session.options.debug && !task.purpose.calibrates() {
            BuildStyle::Debug
        } else {
            BuildStyle::for_runs(problem.cases().len())
        };
        let (languages, mut program) = (problem.languages(), &solution.program);
        let records = self.settings.records.as_ref().zip(problem.heuristic());
        let sources = records.map(|_| Sources::read(program, languages));
        if let Some(Ok(sources)) = &sources {
            program = &sources.program;
        }
        let built = self.session.build(languages, program, style, &is_cancelled);
        let scheduler = &self.scheduler;
        scheduler.help_until(worker, || plan.ready.get().is_some());
        // A missing toolchain matters most, then a broken problem, and then a compile error.
        let (ready, program) = match built {
            Err(skipped @ BuildError::Unavailable(_)) => return Err(skipped),
            built => (plan.ready.wait().as_ref().map_err(Error::clone)?, built?),
        };
        let time_limit = if task.purpose.calibrates() {
            Some(PROVISIONAL_LIMIT)
        } else {
            scheduler.help_until(worker, || plan.time_limit.is_settled());
            plan.time_limit.get()
        };
        let Some(time_limit) = time_limit else {
            return Ok(None);
        };
        let mut recording = None;
        if let Some(((settings, objective), sources)) = records.zip(sources) {
            let new_run = NewRun {
                problem,
                objective,
                sources: sources?,
                time_limit,
                case_count: plan.order.len(),
            };
            self.await_turn_to_record(worker, task);
            recording = Some(Recording::start(self.session, settings, new_run)?);
        }
        let mut job = SolutionJob {
            recording,
            ready,
            program,
            time_limit,
            output_dir: None,
            is_transcribed: self.settings.transcribes && solution.choice == Choice::Named,
            cache: None,
            is_cancelled: Box::new(is_cancelled),
        };
        self.add_output_dir_or_cache(&mut job, task);
        Ok(Some(job))
    }

    /// The cache of results holds no outputs, so a job whose outputs are wanted cannot use it.
    fn add_output_dir_or_cache(&self, job: &mut SolutionJob<'a>, task: &SolutionTask) {
        let (jury, solution) = (&job.ready.jury, task.solution);
        if task.purpose.rank().is_some()
            && (solution.choice == Choice::Named || !self.settings.keeps_only_named)
            && let Some(root) = &self.settings.keep_output
        {
            let (cache, problem) = (self.session.cache(), jury.problem.id());
            job.output_dir = Some(OutputDir::new(cache, root, problem, &solution.id));
        } else if self.settings.incremental && !job.is_transcribed {
            match ResultCache::open(jury, &job.solution()) {
                Ok(cache) => job.cache = Some(cache),
                Err(cause) => log::debug!("{}: no result is reused: {cause}", solution.id),
            }
        }
    }

    /// Runs the cases that the solution needs. This worker is the job's *owner*: it asks for the
    /// results in order, while idle workers run cases ahead of it.
    fn run_cases(
        &self,
        worker: &mut Worker,
        task: &SolutionTask,
        job: &Arc<SolutionJob<'a>>,
        expectation: &Expectation,
        steps: Option<StepSender>,
    ) -> SolutionTally {
        let plan = &self.plans[task.plan];
        let mut stopping = self.settings.stopping.clone();
        // The provisional limit is so long that one timeout is enough.
        stopping.at_first_timeout |= task.purpose.calibrates();
        if plan.problem().heuristic().is_some() && stopping.extent != RunExtent::AllCases {
            stopping.extent = RunExtent::WhileScoring;
        }
        let run = SolutionRun {
            ids: &plan.ids,
            order: match &task.purpose {
                RunPurpose::Calibrate { cases } => cases,
                RunPurpose::Report { .. } | RunPurpose::CalibrateAndReport { .. } => &plan.order,
            },
            groups: job.ready.groups(),
            expectation,
            stopping: &stopping,
            source: &mut ScheduledResults {
                pipeline: self,
                worker,
                job,
                task,
                expectation,
                steps,
            },
            tally: SolutionTally::default(),
        };
        self.scheduler.add(job, run.likely_order());
        let tally = run.finish();
        self.scheduler.remove(job);
        if let Some(output_dir) = &job.output_dir {
            for &case in &plan.order {
                if tally.results[case].is_none() {
                    output_dir.discard(plan.ids[case]);
                }
            }
        }
        tally
    }
}

/// Gets a job's results from the scheduler, for the worker that owns the job.
struct ScheduledResults<'r, 'a> {
    pipeline: &'r Pipeline<'a>,
    worker: &'r mut Worker,
    job: &'r Arc<SolutionJob<'a>>,
    task: &'r SolutionTask<'r>,
    expectation: &'r Expectation,
    steps: Option<StepSender<'r>>,
}

impl ResultSource for ScheduledResults<'_, '_> {
    fn of_case(&mut self, index: usize) -> Option<CaseResult> {
        let scheduler = &self.pipeline.scheduler;
        let observation = scheduler.result(self.worker, self.job, index)?;
        if self.task.purpose.rank().is_some() {
            self.pipeline.control.add_cases_done(1);
        }
        Some(grade(&self.job.ready.case(index), observation))
    }

    fn of_grader(&mut self, grader: &GroupGrader, members: &[Grade]) -> Option<Result<Grade>> {
        let graded = self.job.ready.run_grader(self.worker, grader, members);
        if (self.job.is_cancelled)() {
            return None;
        }
        Some(graded)
    }

    fn settle(&mut self, index: usize, result: &mut CaseResult, is_first_of_kind: bool) {
        let Some(steps) = self.steps else {
            return;
        };
        let (job, solution) = (self.job, self.task.solution);
        let case = job.ready.case(index);
        // A step is reported once, so a failure cannot wait to be investigated at the end.
        let is_unexpected = !self.expectation.permits(&case.id, result.verdict);
        if is_first_of_kind && investigate::is_debugged(solution, is_unexpected) {
            investigate::find_failing_test(self.worker, job, &case, result);
            investigate::find_crash_line(self.worker, job, solution, &case, result);
        }
        let score = shown_score(result, job.ready.jury.problem.is_scored());
        let result = CaseResult {
            score,
            ..result.clone()
        };
        steps.send(Step::Case(Box::new((case, result))));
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
            result.message = hints::explain_compile_error(message, problem, &solution.program);
            result.as_expected = Some(solution.expectation.permits_compile_error());
            result.language = language_of(&solution.program, problem.languages());
            if problem.is_scored() && problem.heuristic().is_none() {
                result.score = Some(0.0);
            }
        }
        BuildError::Failed(error) => {
            result.verdict = Verdict::JudgeError;
            result.message = error.to_string();
            result.as_expected = Some(false);
        }
    }
}
