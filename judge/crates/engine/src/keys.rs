//! Hashes of what decides a run, for the cache and for shards.

use std::path::Path;
use std::time::Duration;

use judge_base::cache::Key;
use judge_base::model::{Case, Context, Faults, Id, Problem, Result};
use judge_base::read;
use judge_base::sys::listing;

/// The file counts as programs get it, so its line ends matter only if it is `raw`.
pub fn with_stored(key: Key, path: &Path, raw: bool) -> Result<Key> {
    key.with_stream(read::stored_text(path, raw)?).at(path)
}

/// All that a case gives to programs. Its worth only matters afterwards.
pub fn case_key(case: &Case, raw: bool) -> Result<Key> {
    let rules = &case.rules;
    let mut key = Key::of("case").with_value((
        &rules.args,
        &rules.checker_args,
        rules.comparison,
        &rules.group,
    ));
    for path in [&case.input].into_iter().chain(&case.answer) {
        key = with_stored(key, path, raw)?;
    }
    if let Some(folder) = &rules.files {
        let mut faults = Faults::new();
        let mut paths = listing::below(folder, |_| true, &mut faults);
        if let Some(fault) = faults.pop() {
            return Err(fault);
        }
        paths.sort();
        for path in paths {
            key = key
                .with(Id::of(&path, folder).as_bytes())
                .with_file(&path)?;
        }
    }
    Ok(key)
}

/// The problem's rules, other than its programs and its time limit.
pub fn rules_key(problem: &Problem) -> Key {
    let task = problem.task();
    let protocols: Vec<_> = task.tools().map(|tool| tool.protocol).collect();
    Key::of("rules")
        .with_value((
            task.comparison(),
            protocols,
            task.files(),
            problem.awaited_messages(),
        ))
        .with_value((problem.needs_answer(), problem.passes(), problem.is_raw()))
        .with_value((problem.limits(Duration::ZERO), problem.tool_limits()))
}
