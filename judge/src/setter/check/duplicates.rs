//! Checks that no two cases have the same input.

use std::collections::{HashMap, HashSet};

use super::CheckContext;
use crate::setter::case_files::input_identity;
use judge_base::model::{Code, Finding, Id, Problem, Result};

/// The first case of each block that the format generates for a subtask with limits. That case is
/// the smallest input, so it is often the same in every subtask, and the setter cannot change that.
fn smallest_inputs(problem: &Problem) -> HashSet<Id> {
    let subtasks = problem.subtasks();
    let mut ids = HashSet::new();
    for block in &problem.authoring().generate {
        let has_limits = subtasks
            .of(&block.name)
            .is_some_and(|subtask| subtask.limits.is_some());
        if block.is_by_format() && has_limits {
            ids.insert(Id::new(format!("{}-1", block.name)));
        }
    }
    ids
}

pub fn check(&CheckContext { problem, cases, .. }: &CheckContext) -> Result<Vec<Finding>> {
    let smallest = smallest_inputs(problem);
    let mut first_with = HashMap::new();
    let mut found = Vec::new();
    for (case, spec) in cases.iter().zip(problem.cases()) {
        // A link is a deliberate repeat.
        if spec.duplicate_of.is_some() || case.input.is_symlink() {
            continue;
        }
        // The same input with other arguments or other files is another case.
        let identity = input_identity(problem, &case.input)?;
        let run = (identity, &case.rules.args, &case.rules.files);
        let first = *first_with.entry(run).or_insert(&case.id);
        let is_unavoidable = smallest.contains(first) && smallest.contains(&case.id);
        if *first != case.id && !is_unavoidable {
            let message = format!("{} is a duplicate of {first}", case.id);
            found.push(Code::InputDuplicate.about(&case.id, message));
        }
    }
    Ok(found)
}
