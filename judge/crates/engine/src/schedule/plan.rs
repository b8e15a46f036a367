//! Decides, before anything runs, what will run and in which order.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use super::assignment::{Assignment, Cases};
use super::ready::ReadyAssignment;
use super::stopping::StoppingRule;
use super::time_limit::PendingLimit;
use crate::score;
use judge_base::model::paths::display_path;
use judge_base::model::units::millis;
use judge_base::model::{
    CaseResult, Expectation, Id, Problem, ProblemResult, Result, Solution, SolutionResult, TestSet,
    TimeLimit,
};

/// What all the work on one assignment shares.
pub struct AssignmentPlan<'a> {
    pub assignment: &'a Assignment<'a>,
    /// The ids of all cases, by index.
    pub ids: Vec<&'a Id>,
    /// The indices of the cases to judge, in the order of the report.
    pub order: Vec<usize>,
    /// The place of the assignment's first solution in the whole report.
    pub first_rank: usize,
    /// [`WorkItem::Prepare`] fills this in.
    pub ready: OnceLock<Result<ReadyAssignment<'a>>>,
    pub time_limit: PendingLimit,
    /// How many of its solutions have had their turn to take a number for a recorded run.
    pub numbered: AtomicUsize,
}

/// An item of the queue that all workers take from.
pub enum WorkItem<'a> {
    /// Builds the tools and generates the cases of the plan with this index.
    Prepare {
        plan: usize,
    },
    Run(SolutionTask<'a>),
}

/// A solution to build and run.
pub struct SolutionTask<'a> {
    /// The index of its plan.
    pub plan: usize,
    pub solution: &'a Solution,
    pub purpose: RunPurpose,
}

/// Why a solution is run. To *calibrate* is to time a right solution for a problem that states no
/// time limit. A `rank` is the result's place in the whole report.
pub enum RunPurpose {
    Report {
        rank: usize,
    },
    /// The solution is only timed, on the cases with these indices.
    Calibrate {
        cases: Vec<usize>,
    },
    /// The solution is both timed and reported on every case, so one run serves for both.
    CalibrateAndReport {
        rank: usize,
    },
}

impl RunPurpose {
    /// The result's place in the report, if it is reported.
    pub fn rank(&self) -> Option<usize> {
        match self {
            Self::Report { rank } | Self::CalibrateAndReport { rank } => Some(*rank),
            Self::Calibrate { .. } => None,
        }
    }

    pub fn calibrates(&self) -> bool {
        !matches!(self, Self::Report { .. })
    }
}

/// A plan for each assignment, and the queue of work. An item only ever waits for earlier ones, so
/// workers that take the items in order cannot deadlock.
pub fn make<'a>(
    assignments: &'a [Assignment<'a>],
    stopping: &StoppingRule,
) -> (Vec<AssignmentPlan<'a>>, Vec<WorkItem<'a>>) {
    let mut plans = Vec::new();
    let mut queue = Vec::new();
    let mut first_rank = 0;
    for (plan, assignment) in assignments.iter().enumerate() {
        let own_cases = assignment.problem.cases();
        let (ids, mut order): (Vec<_>, Vec<_>) = match &assignment.cases {
            Cases::Own(chosen) => (
                own_cases.iter().map(|case| &case.id).collect(),
                chosen.clone(),
            ),
            Cases::Other(cases) => cases.iter().map(|case| &case.id).zip(0..).unzip(),
        };
        // The case that failed last time moves to the front, since `false` sorts first.
        order.sort_by_key(|case| !stopping.goes_first(ids[*case]));
        let reported = |(rank, solution): (usize, &&'a Solution)| SolutionTask {
            plan,
            solution,
            purpose: RunPurpose::Report { rank },
        };
        let mut tasks = Vec::from_iter((first_rank..).zip(&assignment.solutions).map(reported));
        if matches!(assignment.time_limit, TimeLimit::Inferred(_)) {
            add_calibrations(&mut tasks, assignment.problem, plan, &ids, &order);
        }
        let calibrations = tasks.iter().filter(|task| task.purpose.calibrates());
        plans.push(AssignmentPlan {
            assignment,
            ids,
            order,
            first_rank,
            ready: OnceLock::new(),
            numbered: AtomicUsize::new(0),
            time_limit: PendingLimit::new(assignment.time_limit, calibrations.count()),
        });
        if !tasks.is_empty() {
            queue.push(WorkItem::Prepare { plan });
        }
        queue.extend(tasks.into_iter().map(WorkItem::Run));
        first_rank += assignment.solutions.len();
    }
    (plans, queue)
}

/// Adds the runs that the time limit is inferred from, ahead of the runs that wait for the limit.
fn add_calibrations<'a>(
    tasks: &mut Vec<SolutionTask<'a>>,
    problem: &'a Problem,
    plan: usize,
    ids: &[&Id],
    order: &[usize],
) {
    for solution in problem.solutions() {
        let mut cases = Vec::from_iter(0..ids.len());
        cases.retain(|case| solution.expectation.sets_time_limit(ids[*case]));
        if cases.is_empty() {
            continue;
        }
        let both_take_every_case = cases.len() == ids.len() && order.len() == ids.len();
        let is_same = |task: &&mut SolutionTask| std::ptr::eq(task.solution, solution);
        if both_take_every_case
            && let Some(task) = tasks.iter_mut().find(is_same)
            && let RunPurpose::Report { rank } = task.purpose
        {
            task.purpose = RunPurpose::CalibrateAndReport { rank };
        } else {
            tasks.push(SolutionTask {
                plan,
                solution,
                purpose: RunPurpose::Calibrate { cases },
            });
        }
    }
    tasks.sort_by_key(|task| !task.purpose.calibrates());
}

impl<'a> AssignmentPlan<'a> {
    pub fn problem(&self) -> &'a Problem {
        self.assignment.problem
    }

    /// What is expected of a solution on these cases. Rules about subtasks are tied to the
    /// subtasks' cases once those are known.
    pub fn expectation_of<'s>(&self, solution: &'s Solution) -> Cow<'s, Expectation> {
        let expectation = &solution.expectation;
        match (&self.assignment.cases, self.ready.get()) {
            (Cases::Other(_), _) => Cow::Owned(expectation.on_other_cases()),
            (Cases::Own(_), Some(Ok(ready))) if !expectation.groups.is_empty() => {
                let cases_of = |subtask: &Id| ready.membership.ids_of(self.problem(), subtask);
                Cow::Owned(expectation.with_subtask_cases(cases_of))
            }
            (Cases::Own(_), _) => Cow::Borrowed(expectation),
        }
    }

    /// The problem's result, with no solutions in it yet.
    pub fn blank_result(&self) -> ProblemResult {
        let problem = self.problem();
        let limit = self.time_limit.get().unwrap_or_default();
        let max_score = match (&self.assignment.cases, problem.groups()) {
            (Cases::Own(_), Some(root)) if problem.is_scored() => root.max_score,
            _ => None,
        };
        let subtasks = problem.subtasks().declared.iter();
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
            max_score,
            objective: problem.heuristic(),
            declared_groups: subtasks.map(|each| each.name.value.to_string()).collect(),
            solutions: Vec::new(),
        }
    }

    /// The result of a solution that has not run.
    pub fn blank_solution(&self, solution: &Solution) -> SolutionResult {
        let skipped = |case: &usize| CaseResult::skipped(self.ids[*case]);
        SolutionResult {
            id: solution.id.to_string(),
            path: display_path(&solution.program.path),
            expected: score::describe(&self.expectation_of(solution)),
            cases: self.order.iter().map(skipped).collect(),
            ..SolutionResult::default()
        }
    }
}
