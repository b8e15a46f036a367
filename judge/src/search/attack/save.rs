//! Deciding whether and where `--save NAME` stores an input that catches a solution.

use judge_base::model::{Id, Problem, Protocol, Result, Subtask};
use judge_engine::{Jury, Output, Session, Validation};

use crate::search::inputs::{allows_every_input, has_own_generator};
use crate::search::numbered_cases::{first_id, store_numbered};
use crate::search::oracle::Counterexample;
use crate::search::stress::StressResult;
use crate::setter::NewCase;

/// The subtask to search within, for a failure that may come in any: the one that `save_as` lies
/// in, or else one that allows every input, or else the last.
pub fn usual_subtask<'a>(problem: &'a Problem, save_as: Option<&str>) -> Option<&'a Subtask> {
    let subtasks = problem.subtasks();
    let named = save_as.and_then(|name| subtasks.of(&first_id(name)));
    let widest = subtasks.declared.iter().rfind(|it| allows_every_input(it));
    named.or(widest).or(subtasks.declared.last())
}

/// The name for a case that must count in the subtask. It is `name`, unless such a case would not
/// count there or might break the limits of its own folder. It then moves to the subtask's folder.
pub fn name_within(problem: &Problem, name: &str, subtask: Option<&Subtask>) -> String {
    let Some(subtask) = subtask else {
        return name.to_owned();
    };
    let (id, folder) = (first_id(name), &subtask.name.value);
    let is_shared =
        subtask.may_share(&id) && problem.subtasks().of(&id).is_none_or(allows_every_input);
    if id.is_within(folder) || is_shared {
        return name.to_owned();
    }
    let last_part = name.rsplit('/').next().unwrap_or(name);
    format!("{folder}/{last_part}")
}

/// The reason to doubt that the input is a valid case of the subtask, if there is one.
/// `is_users_source` says that the user gave the format or the generator.
pub fn doubt(
    session: &Session,
    problem: &Problem,
    result: &StressResult,
    subtask: Option<&Subtask>,
    is_users_source: bool,
) -> Option<String> {
    if let Some(doubt) = result.doubt {
        return Some(doubt.to_owned());
    }
    let subtask = subtask.filter(|subtask| subtask.limits.is_none())?;
    // A testlib validator is told the subtask's name, and any other only its arguments.
    let mut validators = problem.authoring().validators.iter();
    let is_validated = validators
        .any(|it| it.tool.protocol == Protocol::Testlib || !subtask.validator_args.is_empty());
    if is_users_source || is_validated || has_own_generator(session, problem, subtask) {
        return None;
    }
    Some(format!(
        "nothing says that it belongs in {}; give that group `limits`, which may be {{}}",
        subtask.name.value
    ))
}

/// Validates the input, has the reference answer it, and stores it under the first free number.
pub fn store(
    session: &Session,
    problem: &Problem,
    name: &str,
    result: &StressResult,
    found: &Counterexample,
) -> Result<Id> {
    let jury = Jury::new(session, problem)?;
    let validation = Validation::new(session, problem)?;
    let mut answer = None;
    if problem.authoring().reference.is_none() {
        answer = found.answer.clone().map(Output::of_bytes);
    }
    let new = NewCase {
        name: name.to_owned(),
        input: Output::of_bytes(found.input.clone()),
        has_blank_answer: result.has_blank_answers && answer.is_some(),
        answer,
        force: false,
    };
    store_numbered(&jury, &validation, new)
}
