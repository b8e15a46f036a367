//! Hashes of what decides a run's result. The cache and shards use them to tell runs apart.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use judge_base::cache::Key;
use judge_base::model::{Case, CaseRules, Context, Faults, Id, Problem, Result};
use judge_base::read;
use judge_base::sys::{listing, machine, process};

/// A hash of what makes a run on this machine differ from one on another.
pub fn machine_key() -> Key {
    static MACHINE: LazyLock<Key> = LazyLock::new(|| {
        Key::of("machine").with_value((machine::describe(), process::stack_ceiling()))
    });
    *MACHINE
}

/// Adds a stored file to `key` as programs get it, so its line ends matter only if it is `raw`.
pub fn with_stored(key: Key, path: &Path, raw: bool) -> Result<Key> {
    key.with_stream(read::stored_text(path, raw)?).at(path)
}

/// A hash of all that a case gives to programs. The case's points are left out, since they matter
/// only after the run.
pub fn case_key(case: &Case, raw: bool) -> Result<Key> {
    let rules = &case.rules;
    let (args, checker_args) = (&rules.args, &rules.checker_args);
    let mut key = Key::of("case").with_value((args, checker_args, rules.comparison, &rules.group));
    for path in [&case.input].into_iter().chain(&case.answer) {
        key = with_stored(key, path, raw)?;
    }
    with_extra_files(key, rules)
}

pub fn with_extra_files(mut key: Key, rules: &CaseRules) -> Result<Key> {
    for (name, path) in extra_files(rules)? {
        key = key.with(name.as_bytes()).with_file(&path)?;
    }
    Ok(key)
}

/// The names and the paths of the files that a case puts into the solution's working folder.
pub fn extra_files(rules: &CaseRules) -> Result<Vec<(Id, PathBuf)>> {
    let Some(folder) = &rules.files else {
        return Ok(Vec::new());
    };
    let mut faults = Faults::new();
    let mut paths = listing::below(folder, |_| true, &mut faults);
    if let Some(fault) = faults.into_iter().next() {
        return Err(fault);
    }
    paths.sort();
    let named = paths.into_iter().map(|path| (Id::of(&path, folder), path));
    Ok(named.collect())
}

/// A hash of the problem's rules, other than its programs and its time limit.
pub fn rules_key(problem: &Problem) -> Key {
    let task = problem.task();
    let protocols: Vec<_> = task.tools().map(|tool| tool.protocol).collect();
    let messages = problem.expected_messages();
    Key::of("rules")
        .with_value(problem.heuristic())
        .with_value((task.comparison(), protocols, task.files(), messages))
        .with_value((problem.needs_answer(), problem.passes(), problem.is_raw()))
        .with_value((problem.limits(Duration::ZERO), problem.tool_limits()))
}
