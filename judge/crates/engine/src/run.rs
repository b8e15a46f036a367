//! `judge run`: judges the chosen solutions of some problems on those problems' own cases.

use std::path::PathBuf;
use std::time::Instant;

use super::schedule::{Assignment, Cases, JudgingSettings, Listener, judge};
use super::session::Session;
use super::shard;
use judge_base::model::units::{millis, show_size};
use judge_base::model::{
    Error, Event, Id, Pattern, Problem, RunResult, Shard, ShardInfo, TimeLimit, Warning,
    WarningKind,
};
use judge_base::sys::{SYSTEM, System, machine, process};

/// Which part of a whole run is wanted.
#[derive(Default)]
pub struct RunScope {
    /// If there are any patterns, only the cases that match one of them are judged.
    pub cases: Vec<Pattern>,
    /// The cases that match one of these are left out.
    pub skipped_cases: Vec<Pattern>,
    /// The solutions with these files go before the others of their problem.
    pub first_sources: Vec<PathBuf>,
    pub shard: Option<Shard>,
    /// The caller reports stale and invalid cases itself.
    pub trusts_generated: bool,
}

impl RunScope {
    pub fn includes(&self, case: &Id) -> bool {
        let matches = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(case));
        (self.cases.is_empty() || matches(&self.cases)) && !matches(&self.skipped_cases)
    }
}

/// Judges into `result`, which may hold errors and warnings that the listener has already had.
pub fn run(
    session: &Session,
    problems: &[Problem],
    scope: &RunScope,
    settings: &JudgingSettings,
    result: &mut RunResult,
    listener: &mut dyn Listener,
) {
    let started = Instant::now();
    let known_errors = result.errors.len();
    let assignments = assignments(session, problems, scope, result);
    result.shard = scope.shard.map(|shard| ShardInfo {
        shard,
        fingerprint: shard::fingerprint(session, problems, &scope.cases, settings.stopping.extent),
    });
    let warnings = warnings_before_run(session, problems, &assignments, scope);
    report(warnings, settings, result, listener);

    let mut settings = settings.clone();
    if let Some(records) = &mut settings.records {
        records.shard.clone_from(&result.shard);
    }
    let settings = &settings;
    let judgement = judge(session, &assignments, settings, listener);
    result.errors.extend(judgement.errors);
    if !scope.trusts_generated {
        report(judgement.warnings, settings, result, listener);
    }
    result.problems = judgement.problems;
    result.complete = judgement.complete;
    result.machines = vec![machine::describe()];
    result.wall_ms = millis(started.elapsed());
    result.conclude();
    for error in &result.errors[known_errors..] {
        listener.event(Event::Error(error));
    }
}

/// Every warning of a run passes through here. One that fails the run becomes an error, and the
/// listener gets it at the end, with the other errors.
fn report(
    warnings: Vec<Warning>,
    settings: &JudgingSettings,
    result: &mut RunResult,
    listener: &mut dyn Listener,
) {
    for warning in warnings {
        if !warning.fails_run(settings.strict) {
            listener.event(Event::Warning(&warning.to_string()));
        }
        result.add_warning(warning, settings.strict);
    }
}

/// Chooses each problem's solutions and cases. `result` is told what is left out, and why.
fn assignments<'a>(
    session: &Session,
    problems: &'a [Problem],
    scope: &RunScope,
    result: &mut RunResult,
) -> Vec<Assignment<'a>> {
    let mut assignments = Vec::new();
    let mut any_case_matches = false;
    let mut earlier_solutions = 0;
    for problem in problems {
        let all_cases = problem.cases();
        let mut cases = Vec::from_iter(0..all_cases.len());
        cases.retain(|index| scope.includes(&all_cases[*index].id));
        any_case_matches |= !cases.is_empty();
        let mut solutions: Vec<_> = problem.chosen_solutions().collect();
        if solutions.is_empty() {
            continue;
        }
        solutions.sort_by_key(|solution| !scope.first_sources.contains(&solution.program.path));
        let absent = &problem.description().absent;
        result.cases_left_out += all_cases.len() - cases.len() + absent.count;
        if cases.is_empty() {
            continue;
        }
        let time_limit = session.time_limit(problem);
        if let Some(shard) = scope.shard {
            if matches!(time_limit, TimeLimit::Inferred(_)) {
                result.errors.push(shards_cannot_infer(problem));
                continue;
            }
            if problem.heuristic().is_some() {
                cases = shard::share_of(shard, cases, &mut 0);
                if cases.is_empty() {
                    solutions.clear();
                }
            } else {
                solutions = shard::share_of(shard, solutions, &mut earlier_solutions);
            }
        }
        assignments.push(Assignment {
            problem,
            solutions,
            cases: Cases::Own(cases),
            time_limit,
        });
    }
    if !any_case_matches && let Some(problem) = problems.first() {
        if !scope.skipped_cases.is_empty() {
            let error = Error::at(&problem.origin().path, "every case is skipped");
            result.errors.push(error);
        } else if !scope.cases.is_empty() {
            result.errors.push(no_case_matches(problem, &scope.cases));
        }
    }
    assignments
}

fn shards_cannot_infer(problem: &Problem) -> Error {
    let cause = "shards cannot agree on a time limit that has to be inferred";
    let remedy = "pin it with -t SECONDS, or in the package's .timelimit file; \
                  a run without --shard shows it";
    Error::at(&problem.origin().path, cause).remedy(remedy)
}

fn no_case_matches(problem: &Problem, patterns: &[Pattern]) -> Error {
    let patterns = Vec::from_iter(patterns.iter().map(|pattern| pattern.text.as_str()));
    let cause = format!("no case matches `{}`", patterns.join("` or `"));
    let origin = problem.origin();
    let place = origin.test_data.last().unwrap_or(&origin.path);
    let example = problem.cases().first().map_or("sample/1", |case| &case.id);
    Error::at(place, cause).remedy(format!("cases have ids such as `{example}`"))
}

fn warnings_before_run(
    session: &Session,
    problems: &[Problem],
    assignments: &[Assignment],
    scope: &RunScope,
) -> Vec<Warning> {
    let mut warnings = Vec::from_iter(stack_warning(problems));
    if assignments.is_empty() {
        return warnings;
    }
    for pattern in scope.cases.iter().chain(&scope.skipped_cases) {
        let mut cases = problems.iter().flat_map(Problem::cases);
        if !cases.any(|case| pattern.matches(&case.id)) {
            let message = format!("no case matches `{}`", pattern.text);
            warnings.push(Warning::new(WarningKind::IgnoredSetting, message));
        }
    }
    for Assignment { problem, .. } in assignments {
        warnings.extend(pypy_warning(session, problem));
    }
    warnings
}

fn stack_warning(problems: &[Problem]) -> Option<Warning> {
    // On macOS the ceiling is always low, so native programs are linked with a larger stack.
    if SYSTEM == System::MacOs {
        return None;
    }
    let memory = problems.iter().map(Problem::memory_limit).max()?;
    let ceiling = show_size(process::stack_ceiling().filter(|ceiling| *ceiling < memory)?);
    let message = format!(
        "the stack cannot grow past {ceiling} here (ulimit -Hs), so deep recursion may crash"
    );
    Some(Warning::new(WarningKind::Machine, message))
}

fn pypy_warning(session: &Session, problem: &Problem) -> Option<Warning> {
    let mut programs = problem.chosen_solutions().map(|solution| &solution.program);
    if !programs.any(|program| session.builder.lacks_pypy_for(program, problem.languages())) {
        return None;
    }
    let message =
        "its limits assume PyPy, which is not installed; CPython may be many times slower";
    Some(problem.label(Warning::new(WarningKind::Machine, message)))
}
