//! Storing the inputs that close the holes.

use crate::setter::{NewCase, free_case, new_case_id, store_vetted};
use judge_base::model::{Error, Id, MutatedSolution, Problem, Result, Scoring, Subtask, Subtasks};
use judge_base::testdata::CasePaths;
use judge_engine::{Jury, Output, Session, Validation};

/// A package has only samples and secret cases.
fn case_id(problem: &Problem, name: &str, number: usize) -> Result<Id> {
    let is_placed = problem.authoring().testdata.is_some()
        || name.starts_with("secret/")
        || name.starts_with("sample/");
    new_case_id(&format!(
        "{}{}-{number}",
        if is_placed { "" } else { "secret/" },
        name.trim_end_matches(".in")
    ))
}

fn paths(problem: &Problem, id: &Id) -> Result<CasePaths> {
    let authoring = problem.authoring();
    let package = authoring
        .package_data
        .as_ref()
        .filter(|_| problem.origin().unpacked.is_none());
    match authoring.testdata.as_ref().or(package) {
        Some(root) => Ok(CasePaths::below(root, id)),
        None => {
            let error = Error::at(
                &problem.origin().path,
                "cases can only be stored in a problem with a problem.toml, or in an ICPC package's folder",
            );
            Err(error.remedy("leave out --save; --json has the inputs"))
        }
    }
}

/// Better said before the work than after it.
pub fn probe(problem: &Problem, name: &str, subtask: Option<&Subtask>) -> Result<()> {
    let id = case_id(problem, name, 1)?;
    paths(problem, &id)?;
    let folder = |id: &Id| id.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    let is_in_group = match &problem.description().scoring {
        Scoring::Subtasks(declared) => {
            Subtasks::new(declared).counts(&id)
                || declared.iter().any(|host| {
                    host.may_share(&id)
                        && (host.narrowing().is_none()
                            || subtask.is_some_and(|own| own.name.value == host.name.value))
                })
        }
        _ => {
            !problem.is_scored()
                || problem
                    .cases()
                    .iter()
                    .any(|case| folder(&case.id) == folder(&id))
        }
    };
    if !is_in_group {
        let error = Error::at(
            &problem.origin().path,
            format!("{id} would be worth nothing, and so close no hole"),
        );
        return Err(error.remedy("give --save a name within a group that has points"));
    }
    Ok(())
}

/// Under the first free numbers after `name`. What cannot be stored is an error, and the rest goes on.
pub fn save(
    session: &Session,
    problem: &Problem,
    name: &str,
    found: &mut MutatedSolution,
) -> Vec<Error> {
    let tools =
        Jury::new(session, problem).and_then(|jury| Ok((jury, Validation::new(session, problem)?)));
    let (jury, validation) = match tools {
        Ok(tools) => tools,
        Err(_) if session.is_cancelled() => return Vec::new(),
        Err(error) => return vec![error],
    };
    let store = |text: &str| {
        let (paths, id) = free_case(|number| {
            let id = case_id(problem, name, number)?;
            Ok((paths(problem, &id)?, id))
        })?;
        let new = NewCase {
            name: id.to_string(),
            input: Output::of_bytes(text.into()),
            answer: None,
            force: false,
        };
        store_vetted(&jury, &validation, &paths, new).map(|()| id.to_string())
    };
    let mut errors = Vec::new();
    for input in found
        .inputs
        .iter_mut()
        .chain(&mut found.larger_inputs)
        .take_while(|_| !session.is_cancelled())
    {
        input.saved = store(&input.text).map_err(|error| errors.push(error)).ok();
    }
    errors
}
