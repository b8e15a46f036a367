//! A whole run: every chosen solution of some problems on their own cases.

use std::time::Instant;

use super::schedule::{Assignment, Cases, Listener, Settings, judge};
use super::session::Session;
use super::{generate, shard};
use judge_base::model::units::{millis, show_size};
use judge_base::model::{
    CaseSpec, Error, Event, Pattern, Problem, RunResult, Shard, ShardInfo, Solution, TimeLimit,
    Warning, WarningKind,
};
use judge_base::sys::{SYSTEM, System, machine, process};

/// Which part of that is wanted.
#[derive(Default)]
pub struct RunScope {
    /// Only the cases that match one of these, if there are any.
    pub cases: Vec<Pattern>,
    pub shard: Option<Shard>,
    /// The caller has held the generated cases against the lock itself.
    pub trusts_generated: bool,
}

/// Adds to `result`, which may hold earlier errors.
pub fn run(
    session: &Session,
    problems: &[Problem],
    scope: &RunScope,
    settings: &Settings,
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
    let mut warnings = Vec::from_iter(
        stack_warning(problems).map(|text| Warning::new(WarningKind::Machine, text)),
    );
    let is_idle = |pattern: &&Pattern| {
        !problems
            .iter()
            .flat_map(Problem::cases)
            .any(|case| pattern.matches(&case.id))
    };
    let idle = scope
        .cases
        .iter()
        .filter(|_| !assignments.is_empty())
        .filter(is_idle);
    warnings.extend(idle.map(|pattern| {
        Warning::new(
            WarningKind::IgnoredSetting,
            format!("no case matches `{}`", pattern.text),
        )
    }));
    for Assignment { problem, cases, .. } in &assignments {
        let (Cases::Own(wanted), false) = (cases, scope.trusts_generated) else {
            continue;
        };
        let found = generate::doubts(session, problem, wanted).unwrap_or_else(|cause| {
            vec![Warning::new(
                WarningKind::StaleCases,
                format!("the generated cases may be stale: {cause}"),
            )]
        });
        warnings.extend(found.into_iter().map(|warning| problem.label(warning)));
    }
    warnings.extend(
        assignments
            .iter()
            .filter_map(|assignment| pypy_warning(session, assignment.problem))
            .map(|text| Warning::new(WarningKind::Machine, text)),
    );
    let mut report = |warnings: Vec<Warning>, listener: &mut dyn Listener| {
        for warning in warnings {
            if !warning.fails_run(settings.strict) {
                listener.event(Event::Warning(&warning.to_string()));
            }
            result.add_warning(warning, settings.strict);
        }
    };
    report(warnings, listener);

    let judgement = judge(session, &assignments, settings, listener);
    report(judgement.warnings, listener);
    result.problems = judgement.problems;
    result.errors.extend(judgement.errors);
    result.complete = judgement.complete;
    result.machines = vec![machine::describe()];
    result.wall_ms = millis(started.elapsed());
    result.conclude();
    for error in &result.errors[known_errors..] {
        listener.event(Event::Error(error));
    }
}

fn stack_warning(problems: &[Problem]) -> Option<String> {
    // There the ceiling is always low, and native programs are linked with a stack of their own.
    let memory = problems
        .iter()
        .map(Problem::memory_limit)
        .max()
        .filter(|_| SYSTEM != System::MacOs)?;
    let ceiling = show_size(process::stack_ceiling().filter(|ceiling| *ceiling < memory)?);
    Some(format!(
        "the stack cannot grow past {ceiling} here (ulimit -Hs), so deep recursion may crash"
    ))
}

fn pypy_warning(session: &Session, problem: &Problem) -> Option<String> {
    let lacks_it = |solution: &Solution| {
        session
            .builder
            .lacks_pypy_for(&solution.program, problem.languages())
    };
    problem.chosen_solutions().any(lacks_it).then(|| {
        format!(
            "{}: its limits assume PyPy, which is not installed; CPython may be many times slower",
            problem.id()
        )
    })
}

fn assignments<'a>(
    session: &Session,
    problems: &'a [Problem],
    scope: &RunScope,
    result: &mut RunResult,
) -> Vec<Assignment<'a>> {
    let errors = &mut result.errors;
    let mut assignments = Vec::new();
    let mut any_case_matches = false;
    let mut dealt = 0;
    for problem in problems {
        let is_wanted = |case: &CaseSpec| {
            scope.cases.is_empty() || scope.cases.iter().any(|pattern| pattern.matches(&case.id))
        };
        let cases: Vec<_> = (0..problem.cases().len())
            .filter(|case| is_wanted(&problem.cases()[*case]))
            .collect();
        any_case_matches |= !cases.is_empty();
        let mut solutions: Vec<_> = problem.chosen_solutions().collect();
        if solutions.is_empty() {
            continue;
        }
        let absent = &problem.description().absent;
        result.cases_left_out += problem.cases().len() - cases.len() + absent.count;
        errors.extend(absent.fault.clone().filter(|_| scope.cases.is_empty()));
        if cases.is_empty() {
            continue;
        }
        let time_limit = session.time_limit(problem);
        if let Some(shard) = scope.shard {
            if matches!(time_limit, TimeLimit::Inferred(_)) {
                let error = Error::at(
                    &problem.origin().path,
                    "shards cannot agree on a time limit that has to be inferred",
                );
                errors.push(error.remedy("pin it with -t SECONDS, or in the package's .timelimit file; a run without --shard shows it"));
                continue;
            }
            solutions = shard::deal(solutions, shard, &mut dealt);
        }
        assignments.push(Assignment {
            problem,
            solutions,
            cases: Cases::Own(cases),
            time_limit,
        });
    }
    if !any_case_matches && !scope.cases.is_empty() {
        errors.extend(
            problems
                .first()
                .map(|problem| no_case_matches(problem, &scope.cases)),
        );
    }
    assignments
}

fn no_case_matches(problem: &Problem, patterns: &[Pattern]) -> Error {
    let patterns: Vec<_> = patterns
        .iter()
        .map(|pattern| format!("`{}`", pattern.text))
        .collect();
    let origin = problem.origin();
    let place = origin.test_data.last().unwrap_or(&origin.path);
    let example = problem.cases().first().map_or("sample/1", |case| &case.id);
    Error::at(place, format!("no case matches {}", patterns.join(" or ")))
        .remedy(format!("cases have ids such as `{example}`"))
}
