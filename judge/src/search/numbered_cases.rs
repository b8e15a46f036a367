//! Names and stores the cases `NAME-1`, `NAME-2`, …, for `--save NAME` in `mutate` and in an attack.

use judge_base::model::{Error, Id, Problem, Result, SAMPLES, Scoring, Subtask, Subtasks};
use judge_base::testdata::CasePaths;
use judge_base::testdata::names::CaseFile;
use judge_engine::{Jury, Validation};

use crate::setter::{NewCase, free_case, new_case_id, store_if_valid};

/// The first of the cases with this name. They all lie in one folder, and so in one subtask.
pub fn first_id(name: &str) -> Id {
    Id::new(format!("{name}-1"))
}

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
    let is_package = !problem.is_native();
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
