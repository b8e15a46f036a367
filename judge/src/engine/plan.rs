//! Deciding, before anything runs, what will run and in which order.

use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::{Prepared, Settings, assess};
use crate::load::files;
use crate::model::text::{display_path, shell_word};
use crate::model::units::show_number;
use crate::model::{
    CaseResult, Checker, Comparison, Error, Problem, ProblemResult, Result, Solution,
    SolutionResult, TimeLimit,
};

/// One problem's part of a run.
pub struct Plan<'a> {
    pub problem: &'a Problem,
    /// The cases to judge.
    pub order: Vec<usize>,
    /// The solutions to report, and the place in the whole report of the first.
    pub solutions: Vec<&'a Solution>,
    pub first_rank: usize,
    pub prepared: OnceLock<Result<Prepared<'a>>>,
    /// `None` if it could not be inferred.
    pub time_limit: OnceLock<Option<Duration>>,
    pub calibrations_left: AtomicUsize,
    pub slowest_right_run: Mutex<Option<Duration>>,
}

pub enum Task<'a> {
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

/// Tasks only ever wait for earlier ones, so taking them in order cannot deadlock.
pub fn make<'a>(
    problems: &'a [Problem],
    settings: &Settings,
    time_factor: f64,
    errors: &mut Vec<Error>,
) -> (Vec<Plan<'a>>, Vec<Task<'a>>) {
    let (mut plans, mut tasks, mut rank) = (Vec::new(), Vec::new(), 0);
    let mut turns = 0..;
    let mut is_ours = || {
        settings.shard.is_none_or(|shard| {
            turns
                .next()
                .is_some_and(|turn| turn % shard.count + 1 == shard.index)
        })
    };
    let mut any_case_matches = false;
    for problem in problems {
        let order = case_order(problem, settings);
        any_case_matches |= !order.is_empty();
        let fixed = match problem.time_limit {
            _ if order.is_empty()
                || !problem.solutions.iter().any(|solution| solution.selected) =>
            {
                continue;
            }
            TimeLimit::Fixed(limit) => Some(limit.mul_f64(time_factor)),
            TimeLimit::Inferred(_) if settings.shard.is_none() => None,
            TimeLimit::Inferred(_) => {
                let error = Error::at(
                    &problem.origin.path,
                    "shards cannot agree on a time limit that has to be inferred",
                );
                errors.push(error.remedy("pin it with -t SECONDS, or in the package's .timelimit file; a run without --shard shows it"));
                continue;
            }
        };
        let solutions: Vec<_> = problem
            .solutions
            .iter()
            .filter(|solution| solution.selected && is_ours())
            .collect();
        let plan = plans.len();
        let mut solves: Vec<_> = (rank..)
            .zip(&solutions)
            .map(|(rank, solution)| Solve {
                plan,
                solution,
                rank: Some(rank),
                calibration: None,
            })
            .collect();
        if fixed.is_none() {
            add_calibrations(problem, plan, &order, &mut solves);
        }
        let calibrations = solves
            .iter()
            .filter(|solve| solve.calibration.is_some())
            .count();
        let time_limit = if calibrations == 0 {
            OnceLock::from(fixed)
        } else {
            OnceLock::new()
        };
        tasks.extend((!solves.is_empty()).then_some(Task::Prepare(plan)));
        tasks.extend(solves.into_iter().map(Task::Solve));
        let first_rank = rank;
        rank += solutions.len();
        plans.push(Plan {
            problem,
            order,
            solutions,
            first_rank,
            prepared: OnceLock::new(),
            time_limit,
            calibrations_left: AtomicUsize::new(calibrations),
            slowest_right_run: Mutex::new(None),
        });
    }
    if let Some(problem) = problems
        .first()
        .filter(|_| !any_case_matches && !settings.cases.is_empty())
    {
        let patterns: Vec<_> = settings
            .cases
            .iter()
            .map(|pattern| format!("`{}`", pattern.text))
            .collect();
        let place = problem
            .origin
            .test_data
            .last()
            .unwrap_or(&problem.origin.path);
        let example = problem.cases.first().map_or("sample/1", |case| &case.id);
        errors.push(
            Error::at(place, format!("no case matches {}", patterns.join(" or ")))
                .remedy(format!("cases have ids such as `{example}`")),
        );
    }
    (plans, tasks)
}

fn case_order(problem: &Problem, settings: &Settings) -> Vec<usize> {
    let id = |case: &usize| &problem.cases[*case].id;
    let is_wanted = |case: &usize| {
        settings.cases.is_empty()
            || settings
                .cases
                .iter()
                .any(|pattern| pattern.matches(id(case)))
    };
    let mut order: Vec<_> = (0..problem.cases.len()).filter(is_wanted).collect();
    order.sort_by_key(|case| settings.suspect.as_ref() != Some(id(case)));
    order
}

/// Puts first the runs that the time limit is inferred from. Where such a run is the very one to
/// be reported, it serves twice.
fn add_calibrations<'a>(
    problem: &'a Problem,
    plan: usize,
    order: &[usize],
    solves: &mut Vec<Solve<'a>>,
) {
    for solution in &problem.solutions {
        let cases: Vec<_> = (0..problem.cases.len())
            .filter(|case| solution.expectation.sets_time_limit(*case))
            .collect();
        let reported = solves
            .iter_mut()
            .find(|solve| std::ptr::eq(solve.solution, solution));
        match reported.filter(|_| cases.len() == problem.cases.len() && order.len() == cases.len())
        {
            _ if cases.is_empty() => {}
            Some(solve) => solve.calibration = Some(order.to_vec()),
            None => solves.push(Solve {
                plan,
                solution,
                rank: None,
                calibration: Some(cases),
            }),
        }
    }
    solves.sort_by_key(|solve| solve.calibration.is_none());
}

impl Plan<'_> {
    pub fn blank_result(&self) -> ProblemResult {
        let problem = self.problem;
        ProblemResult {
            id: problem.id.clone(),
            time_limit_ms: self
                .time_limit
                .get()
                .copied()
                .flatten()
                .map_or(0, |limit| (limit.as_secs_f64() * 1000.0).round() as u64),
            time_limit_inferred: matches!(problem.time_limit, TimeLimit::Inferred(_)),
            memory_limit_kib: problem.memory_limit / 1024,
            checker: describe_checker(problem),
            case_count: self.order.len(),
            cases_from: problem.origin.cases_from.clone(),
            max_score: problem
                .grading
                .as_ref()
                .filter(|_| problem.scored)
                .and_then(|root| root.max_score),
            solutions: Vec::new(),
        }
    }

    /// The result of a solution that has not run.
    pub fn blank_solution(&self, solution: &Solution) -> SolutionResult {
        SolutionResult {
            id: solution.id.clone(),
            path: display_path(&solution.program.path),
            expected: assess::describe(&solution.expectation),
            cases: self
                .order
                .iter()
                .map(|case| CaseResult::skipped(&self.problem.cases[*case].id))
                .collect(),
            ..SolutionResult::default()
        }
    }

    /// `case` narrows the command to the one case that shows the surprise.
    pub fn rerun(
        &self,
        solution: &Solution,
        case: Option<&str>,
        settings: &Settings,
        time_factor: f64,
    ) -> String {
        let (origin, path) = (&self.problem.origin, &solution.program.path);
        let mut words = vec!["judge".to_owned(), "run".to_owned()];
        let is_in_archive = origin.path.is_file()
            && origin
                .folders
                .get(1)
                .is_some_and(|unpacked| path.starts_with(unpacked));
        if path.is_dir() || is_in_archive {
            words.extend(
                origin
                    .selector
                    .iter()
                    .cloned()
                    .chain([format!("--solution={}", solution.id)]),
            );
        } else {
            words.extend(
                [files::as_argument(path)]
                    .into_iter()
                    .chain(origin.selector.iter().cloned()),
            );
        }
        match case {
            Some(case) if case.starts_with('-') => words.push(format!("--case={case}")),
            Some(case) => words.extend(["--case".to_owned(), case.to_owned()]),
            None => {}
        }
        if let (TimeLimit::Inferred(_), Some(Some(limit))) =
            (self.problem.time_limit, self.time_limit.get())
        {
            words.extend([
                "-t".to_owned(),
                format!("{}s", show_number(limit.as_secs_f64() / time_factor, 3)),
            ]);
        }
        words.extend(settings.rerun_flags.iter().cloned());
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn describe_checker(problem: &Problem) -> String {
    let mut parts = Vec::new();
    match (&problem.interactor, &problem.checker) {
        (Some(_), _) => parts.push("interactive".to_owned()),
        (_, Checker::Programs(tools)) => {
            parts.extend(tools.iter().map(|tool| files::name_of(&tool.program.path)))
        }
        (_, Checker::Builtin(Comparison::Exact)) => parts.push("exact".to_owned()),
        (_, Checker::Builtin(Comparison::Tokens(rules))) => {
            parts.push(match rules.absolute.or(rules.relative) {
                Some(tolerance) => format!("tokens within {tolerance:e}"),
                None => "tokens".to_owned(),
            })
        }
    }
    parts.extend((problem.passes > 1).then(|| format!("{} passes", problem.passes)));
    parts.join(", ")
}
