//! Deciding, before anything runs, what will run and in which order.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::assignment::{Assignment, Cases};
use super::prepared::Prepared;
use super::stopping::StoppingRule;
use super::time_limit::PendingLimit;
use crate::score;
use crate::session::Session;
use judge_base::model::paths::display_path;
use judge_base::model::units::millis;
use judge_base::model::{
    CaseResult, Expectation, Id, Problem, ProblemResult, Result, Solution, SolutionResult, TestSet,
    TimeLimit,
};

/// One assignment's part of the work.
pub struct Plan<'a> {
    pub assignment: &'a Assignment<'a>,
    /// Of all cases, by index.
    pub ids: Vec<&'a Id>,
    /// The cases to judge.
    pub order: Vec<usize>,
    /// The place of its first solution in the whole report.
    pub first_rank: usize,
    pub prepared: OnceLock<Result<Prepared<'a>>>,
    pub time_limit: PendingLimit,
}

pub enum Step<'a> {
    /// That of the plan with this index.
    Prepare(usize),
    Solve(Solve<'a>),
}

pub struct Solve<'a> {
    pub plan: usize,
    pub solution: &'a Solution,
    /// Its place in the whole report, unless it only runs to infer the time limit.
    pub rank: Option<usize>,
    /// The cases on which it runs to infer the time limit, if it does.
    pub calibration: Option<Vec<usize>>,
}

/// A reported solution's rank and result; nothing if only a time limit has become known.
pub type News = Option<(usize, SolutionResult)>;

/// How far the work has got, for the workers and the collector alike.
pub struct Progress<'a> {
    session: &'a Session,
    pub total_cases: u64,
    pub cases_done: AtomicU64,
    /// The rank of the first surprise, if all that comes after it is to be dropped.
    pub last_rank: AtomicUsize,
}

impl<'a> Progress<'a> {
    pub fn new(session: &'a Session, plans: &[Plan]) -> Self {
        let runs = plans
            .iter()
            .map(|plan| plan.order.len() * plan.assignment.solutions.len());
        Self {
            session,
            total_cases: runs.sum::<usize>() as u64,
            cases_done: AtomicU64::new(0),
            last_rank: AtomicUsize::new(usize::MAX),
        }
    }

    pub fn is_dropped(&self, rank: usize) -> bool {
        self.session.is_cancelled() || rank > self.last_rank.load(Relaxed)
    }

    pub fn is_complete(&self) -> bool {
        !self.is_dropped(usize::MAX)
    }
}

/// Steps only ever wait for earlier ones, so taking them in order cannot deadlock.
pub fn make<'a>(
    assignments: &'a [Assignment<'a>],
    stopping: &StoppingRule,
) -> (Vec<Plan<'a>>, Vec<Step<'a>>) {
    let mut plans = Vec::new();
    let mut steps = Vec::new();
    let mut first_rank = 0;
    for (plan, assignment) in assignments.iter().enumerate() {
        let problem = assignment.problem;
        let (ids, mut order): (Vec<_>, Vec<_>) = match &assignment.cases {
            Cases::Own(chosen) => (
                problem.cases().iter().map(|case| &case.id).collect(),
                chosen.clone(),
            ),
            Cases::Other(cases) => (
                cases.iter().map(|case| &case.id).collect(),
                (0..cases.len()).collect(),
            ),
        };
        order.sort_by_key(|case| stopping.suspect.as_deref() != Some(ids[*case]));
        let ranked = (first_rank..).zip(&assignment.solutions);
        let mut solves: Vec<_> = ranked
            .map(|(rank, solution)| Solve {
                plan,
                solution,
                rank: Some(rank),
                calibration: None,
            })
            .collect();
        if matches!(assignment.time_limit, TimeLimit::Inferred(_)) {
            add_calibrations(problem, plan, &ids, &order, &mut solves);
        }
        let calibrations = solves.iter().filter(|solve| solve.calibration.is_some());
        let time_limit = PendingLimit::new(assignment.time_limit, calibrations.count());
        if !solves.is_empty() {
            steps.push(Step::Prepare(plan));
        }
        steps.extend(solves.into_iter().map(Step::Solve));
        plans.push(Plan {
            assignment,
            ids,
            order,
            first_rank,
            prepared: OnceLock::new(),
            time_limit,
        });
        first_rank += assignment.solutions.len();
    }
    (plans, steps)
}

/// Puts first the runs that the time limit is inferred from. Where such a run is the very one to
/// be reported, it serves twice.
fn add_calibrations<'a>(
    problem: &'a Problem,
    plan: usize,
    ids: &[&Id],
    order: &[usize],
    solves: &mut Vec<Solve<'a>>,
) {
    for solution in problem.solutions() {
        let cases: Vec<_> = (0..ids.len())
            .filter(|case| solution.expectation.sets_time_limit(ids[*case]))
            .collect();
        let is_whole = cases.len() == ids.len() && order.len() == ids.len();
        match solves
            .iter_mut()
            .find(|solve| std::ptr::eq(solve.solution, solution))
        {
            _ if cases.is_empty() => {}
            Some(reported) if is_whole => reported.calibration = Some(order.to_vec()),
            _ => solves.push(Solve {
                plan,
                solution,
                rank: None,
                calibration: Some(cases),
            }),
        }
    }
    solves.sort_by_key(|solve| solve.calibration.is_none());
}

impl<'a> Plan<'a> {
    pub fn problem(&self) -> &'a Problem {
        self.assignment.problem
    }

    pub fn expectation_of<'s>(&self, solution: &'s Solution) -> Cow<'s, Expectation> {
        match self.assignment.cases {
            Cases::Own(_) => match self.prepared.get() {
                Some(Ok(prepared)) if !solution.expectation.groups.is_empty() => Cow::Owned(
                    solution
                        .expectation
                        .among(|subtask| prepared.membership.ids_of(self.problem(), subtask)),
                ),
                _ => Cow::Borrowed(&solution.expectation),
            },
            Cases::Other(_) => Cow::Owned(solution.expectation.on_other_cases()),
        }
    }

    pub fn blank_result(&self) -> ProblemResult {
        let problem = self.problem();
        let limit = self.time_limit.get().flatten().unwrap_or_default();
        let max_score = problem
            .groups()
            .filter(|_| matches!(self.assignment.cases, Cases::Own(_)))
            .and_then(|root| root.max_score);
        ProblemResult {
            id: problem.id().to_string(),
            time_limit_ms: millis(limit).round() as u64,
            time_limit_inferred: matches!(self.assignment.time_limit, TimeLimit::Inferred(_)),
            memory_limit_kib: problem.memory_limit() / 1024,
            checker: match problem.passes() {
                1 => problem.task().to_string(),
                passes => format!("{}, {passes} passes", problem.task()),
            },
            case_count: self.order.len(),
            cases_from: match &problem.description().test_set {
                TestSet::Own => None,
                TestSet::Loose(place) => Some(place.clone()),
            },
            max_score: if problem.is_scored() { max_score } else { None },
            declared_groups: problem
                .subtasks()
                .declared
                .iter()
                .map(|subtask| subtask.name.value.to_string())
                .collect(),
            solutions: Vec::new(),
        }
    }

    /// The result of a solution that has not run.
    pub fn blank_solution(&self, solution: &Solution) -> SolutionResult {
        SolutionResult {
            id: solution.id.to_string(),
            path: display_path(&solution.program.path),
            expected: score::describe(&self.expectation_of(solution)),
            cases: self
                .order
                .iter()
                .map(|case| CaseResult::skipped(self.ids[*case]))
                .collect(),
            ..SolutionResult::default()
        }
    }
}
