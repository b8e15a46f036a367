//! Reporting results in their order, as soon as all before them are in.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::assignment::{Judgement, Listener, Settings, Surprise};
use super::plan::{News, Plan, Progress};
use judge_base::model::{
    CaseResult, Choice, Error, Event, ProblemResult, Solution, SolutionResult, Verdict, Warning,
    WarningKind,
};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub struct Collector<'a> {
    progress: &'a Progress<'a>,
    settings: &'a Settings,
    finished: &'a Receiver<News>,
    listener: &'a mut dyn Listener,
    arrived: HashMap<usize, SolutionResult>,
    errors: Vec<Error>,
    warnings: Vec<Warning>,
}

impl<'a> Collector<'a> {
    pub fn new(
        progress: &'a Progress<'a>,
        settings: &'a Settings,
        finished: &'a Receiver<News>,
        listener: &'a mut dyn Listener,
    ) -> Self {
        Self {
            progress,
            settings,
            finished,
            listener,
            arrived: HashMap::new(),
            errors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn collect(mut self, plans: &[Plan]) -> Judgement {
        Judgement {
            problems: plans.iter().map(|plan| self.problem(plan)).collect(),
            errors: self.errors,
            warnings: self.warnings,
            complete: self.progress.is_complete(),
        }
    }

    fn wait(&mut self) {
        match self.finished.recv_timeout(PROGRESS_INTERVAL) {
            Ok(news) => self.arrived.extend(news),
            Err(_) => self.listener.event(Event::Progress {
                done: self.progress.cases_done.load(Relaxed),
                total: self.progress.total_cases,
            }),
        }
    }

    fn problem(&mut self, plan: &Plan) -> ProblemResult {
        while plan.time_limit.get().is_none() {
            self.wait();
        }
        let mut problem = plan.blank_result();
        let solutions = &plan.assignment.solutions;
        let is_shown = !solutions.is_empty() && !self.progress.is_dropped(plan.first_rank);
        if is_shown {
            let solution_ids = solutions
                .iter()
                .map(|solution| solution.id.as_str())
                .collect();
            self.listener.event(Event::ProblemStarted {
                problem: &problem,
                solution_ids,
            });
        }
        for (rank, solution) in (plan.first_rank..).zip(solutions) {
            let result = self.solution(plan, rank, solution);
            if is_shown && (result.verdict != Verdict::Skipped || !result.message.is_empty()) {
                self.listener.event(Event::Solution {
                    problem: &problem,
                    solution: &result,
                });
            }
            problem.solutions.push(result);
        }
        if is_shown {
            self.listener.event(Event::ProblemFinished(&problem));
        }
        if let Some(Ok(prepared)) = plan.prepared.get()
            && let [first, others @ ..] = &prepared.membership.misfits[..]
        {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!("; `judge check` shows {} more", others.len())
            };
            let warning = plan.problem().label(Warning::new(
                WarningKind::CasesOutsideSubtask,
                format!("{first}{more}"),
            ));
            if warning.fails_run(self.settings.strict) {
                self.errors.push(warning.into_error());
            } else {
                self.warnings.push(warning);
            }
        }
        let has_other_cause = self.progress.is_dropped(plan.first_rank)
            || matches!(plan.prepared.get(), Some(Err(_)))
            || problem
                .solutions
                .iter()
                .any(SolutionResult::has_judge_error);
        if plan.time_limit.get() == Some(None) && !has_other_cause {
            let message = "no time limit is stated, and no right solution ran to infer one from";
            self.errors.push(
                Error::at(&plan.problem().origin().path, message)
                    .remedy("give one with -t SECONDS"),
            );
        }
        problem
    }

    fn solution(&mut self, plan: &Plan, rank: usize, solution: &Solution) -> SolutionResult {
        let mut result = loop {
            match self.arrived.remove(&rank) {
                Some(result) => break result,
                None => self.wait(),
            }
        };
        if rank > self.progress.last_rank.load(Relaxed) {
            return plan.blank_solution(solution);
        }
        let is_insisted_on =
            solution.skip.is_none() && (self.settings.strict || solution.choice == Choice::Named);
        if is_insisted_on && result.verdict == Verdict::Skipped && !result.message.is_empty() {
            self.errors.push(Error::at(
                &solution.program.path,
                format!("cannot be judged: {}", result.message),
            ));
        }
        if result.as_expected == Some(false) {
            let expectation = plan.expectation_of(solution);
            // A missed score or a missing failure takes every case to show.
            let shows_it = |case: &&CaseResult| {
                expectation.is_right() || !expectation.permits(&case.id, case.verdict)
            };
            result.rerun = self.listener.rerun_command(Surprise {
                problem: plan.problem(),
                solution,
                case: result
                    .decisive()
                    .filter(shows_it)
                    .map(|case| case.id.as_str()),
                inferred_limit: plan.time_limit.inferred(),
            });
        }
        result
    }
}
