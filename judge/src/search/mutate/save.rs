//! `judge mutate --save NAME`: storing the inputs that close the holes as `NAME-1`, `NAME-2`, ….
//!
//! A *hole* is a wrong mutant that the cases accept, and an input *closes* it by making it fail.

use judge_base::model::{
    Error, Id, MutatedSolution, Problem, Result, SAMPLES, Scoring, Subtask, Subtasks,
};
use judge_base::testdata::CasePaths;
use judge_base::testdata::names::CaseFile;
use judge_engine::{Jury, Output, Session, Validation};

use crate::setter::{NewCase, free_case, new_case_id, store_if_valid};

/// Fails if cases of this name could not be stored or would not count. It is meant to be called
/// before the long search.
pub fn check_save_name(problem: &Problem, name: &str, subtask: Option<&Subtask>) -> Result<()> {
    let id = case_id(problem, name, 1)?;
    case_paths(problem, &id)?;
    let mut blocks = problem.authoring().generate.iter();
    if blocks.any(|block| block.script.is_empty() && block.case_id(0) == id) {
        let message = format!("{id} is the name of a generated case");
        return Err(Error::at(&problem.origin().path, message).remedy("give --save another name"));
    }
    if !would_count(problem, &id, subtask) {
        let message = format!("{id} would be worth nothing, and so close no hole");
        return Err(Error::at(&problem.origin().path, message)
            .remedy("give --save a name within a group that has points"));
    }
    Ok(())
}

/// Whether failing a new case with this id, found within `searched`, would cost anything.
fn would_count(problem: &Problem, id: &Id, searched: Option<&Subtask>) -> bool {
    if let Scoring::Subtasks(declared) = &problem.description().scoring {
        // Another subtask shares the case only if the input is sure to meet that subtask's limits.
        let will_share = |subtask: &Subtask| {
            let is_searched = searched.is_some_and(|other| other.name.value == subtask.name.value);
            subtask.may_share(id) && (is_searched || subtask.narrowing().is_none())
        };
        return Subtasks::new(declared).counts(id) || declared.iter().any(will_share);
    }
    // Under any other scoring, a new case counts only in a folder that has cases already.
    let mut cases = problem.cases().iter();
    !problem.is_scored() || cases.any(|case| case.id.parent() == id.parent())
}

/// Stores the inputs under the first free numbers, and records their names in `report`. An input
/// that cannot be stored gives an error, and the others are stored all the same.
pub fn save_inputs(
    session: &Session,
    problem: &Problem,
    name: &str,
    report: &mut MutatedSolution,
) -> Vec<Error> {
    let tools =
        Jury::new(session, problem).and_then(|jury| Ok((jury, Validation::new(session, problem)?)));
    let (jury, validation) = match tools {
        Ok(tools) => tools,
        Err(_) if session.is_cancelled() => return Vec::new(),
        Err(error) => return vec![error],
    };
    let store = |text: &str| {
        if has_lost_bytes(text) {
            let message = "an input was not stored, since it is not UTF-8 text";
            return Err(Error::at(&problem.origin().path, message));
        }
        let new = NewCase {
            has_blank_answer: false,
            name: name.to_owned(),
            input: Output::of_bytes(text.into()),
            answer: None,
            force: false,
        };
        store_numbered(&jury, &validation, new).map(|id| id.to_string())
    };
    let mut errors = Vec::new();
    for input in report.inputs.iter_mut().chain(&mut report.larger_inputs) {
        if session.is_cancelled() {
            break;
        }
        match store(&input.text) {
            Ok(id) => input.saved = Some(id),
            Err(error) => errors.push(error),
        }
    }
    errors
}

/// The report holds an input as text, in which U+FFFD stands for any bytes that were not UTF-8.
fn has_lost_bytes(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Stores the case with the first free number after its name, and returns its id.
pub fn store_numbered(jury: &Jury, validation: &Validation, mut new: NewCase) -> Result<Id> {
    let (paths, id) = free_case(|number| {
        let id = case_id(jury.problem, &new.name, number)?;
        Ok((case_paths(jury.problem, &id)?, id))
    })?;
    new.name = id.to_string();
    store_if_valid(jury, validation, &paths, new).map(|()| id)
}

fn case_id(problem: &Problem, name: &str, number: usize) -> Result<Id> {
    // The user may have named the input's file, as in `--save edge.in`.
    let ending = format!(".{}", CaseFile::Input.extension());
    let id = format!("{}-{number}", name.trim_end_matches(&ending));
    // Every case of an ICPC package must lie in one of these two folders.
    let is_package = problem.authoring().testdata.is_none();
    if is_package && !matches!(name.split_once('/'), Some(("secret" | SAMPLES, _))) {
        return new_case_id(&format!("secret/{id}"));
    }
    new_case_id(&id)
}

fn case_paths(problem: &Problem, id: &Id) -> Result<CasePaths> {
    let authoring = problem.authoring();
    // A package that came from an archive is only a temporary copy.
    let is_unpacked = problem.origin().unpacked.is_some();
    match (&authoring.testdata, &authoring.package_data) {
        (Some(root), _) => Ok(CasePaths::below(root, id)),
        (None, Some(root)) if !is_unpacked => Ok(CasePaths::below(root, id)),
        (None, _) => {
            let message = "cases can only be stored in a problem with a problem.toml, \
                           or in an ICPC package's folder";
            Err(Error::at(&problem.origin().path, message)
                .remedy("leave out --save; --json has the inputs"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::ClosingInput;

    #[test]
    fn an_input_that_the_report_has_altered_is_told_from_the_others() {
        assert!(has_lost_bytes(&ClosingInput::of(b"a\xff\n").text));
        assert!(!has_lost_bytes(&ClosingInput::of("é\n".as_bytes()).text));
    }
}
