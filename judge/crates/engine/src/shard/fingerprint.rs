//! A hash of the cases, programs, limits and flags of a whole run. It leaves out paths and
//! toolchains, which may differ between the machines that run its shards.

use crate::generate::recipes_key;
use crate::keys::{case_key, rules_key};
use crate::membership::limited_subtasks;
use crate::schedule::RunExtent;
use crate::session::Session;
use judge_base::cache::Key;
use judge_base::model::{Group, Pattern, Problem, Program};
use judge_compile::source_key;

pub fn fingerprint(
    session: &Session,
    problems: &[Problem],
    cases: &[Pattern],
    extent: RunExtent,
) -> String {
    let patterns: Vec<_> = cases.iter().map(|pattern| &pattern.text).collect();
    let options = &session.options;
    let runs_all = extent == RunExtent::AllCases;
    let flags = (patterns, runs_all, options.time_factor, options.debug);
    let key = Key::of("run").with_value(flags);
    problems.iter().fold(key, with_problem).to_string()
}

/// A file that cannot be read is left out here, and is a JE in each shard that needs it.
fn with_problem(key: Key, problem: &Problem) -> Key {
    let source = |program: &Program| source_key(program, problem.languages());
    let mut key = key
        .with_value((problem.id(), problem.time_limit(), problem.heuristic()))
        .with(rules_key(problem));
    let mut has_recipes = false;
    for case in problem.cases() {
        let stored = case.stored();
        has_recipes |= stored.is_none();
        let files = stored.and_then(|case| case_key(&case, problem.is_raw()).ok());
        key = key.with_value((&case.id, case.rules.worth, files));
    }
    if has_recipes {
        key = key.with_value(recipes_key(problem).ok());
    }
    for subtask in limited_subtasks(problem) {
        let authoring = problem.authoring();
        key = key.with_value((&subtask.limits, &authoring.format, &authoring.constants));
    }
    for tool in problem.task().tools() {
        key = key.with(source(&tool.program));
    }
    for group in problem.groups().into_iter().flat_map(Group::flatten) {
        let grader = group.grader.as_ref();
        let grader = grader.map(|grader| (source(&grader.program), &grader.args));
        // A grader holds a path, and the inner groups get their own turn in this loop.
        let mut own = Group {
            grader: None,
            ..group.clone()
        };
        own.members.retain(|member| member.case().is_some());
        key = key.with_value((grader, own));
    }
    for solution in problem.chosen_solutions() {
        key = key
            .with_value((&solution.id, &solution.expectation))
            .with(source(&solution.program));
    }
    key
}
