//! What a search needs to know about the subtask that it must keep within.

use judge_base::model::{Case, Error, Problem, Result, Subtask};
use judge_engine::Validation;

use crate::search::numbered_cases::first_id;

/// Whether the subtask has `limits = {}`, which any valid input meets.
pub fn allows_every_input(subtask: &Subtask) -> bool {
    subtask.limits.as_deref() == Some(&[])
}

/// The subtask that `--group` names, or else the one in which `--save` would store its cases.
pub fn subtask_for<'a>(
    problem: &'a Problem,
    group: Option<&str>,
    save_as: Option<&str>,
) -> Result<Option<&'a Subtask>> {
    let error = |message: String| Error::at(&problem.origin().path, message);
    let destination = save_as.and_then(|name| problem.subtasks().of(&first_id(name)));
    let Some(group) = group else {
        return Ok(destination);
    };
    let searched = problem.subtasks().named(group).map_err(error)?;
    if let Some(destination) = destination {
        let (from, to) = (&searched.name.value, &destination.name.value);
        if from != to && !allows_every_input(destination) {
            let message = format!("what is found in {from} may break the limits of {to}");
            return Err(error(message).remedy(format!("give --save a name below {from}")));
        }
    }
    Ok(Some(searched))
}

/// The cases in the subtask's folder, and those in other folders that meet its limits.
pub fn cases_of(subtask: &Subtask, cases: Vec<Case>, validation: &Validation) -> Result<Vec<Case>> {
    let name = &subtask.name.value;
    let is_shared = |case: &Case| -> Result<bool> {
        let sharing = validation.subtasks.subtasks_sharing(case)?;
        Ok(sharing.iter().any(|other| other.name.value == *name))
    };
    let mut held = Vec::new();
    for case in cases {
        if case.id.is_within(name) || is_shared(&case)? {
            held.push(case);
        }
    }
    Ok(held)
}
