//! `judge add`: validates one input, gets its answer, stores the case, and runs the solutions on
//! it.
//!
//! Start with [`add`]. `beside` is the simpler case of a lone source file, which has no problem.
//! The *jury* is the problem with its checker and its interactor built.

mod beside;
mod caught;
mod checker_test;
mod literal;
mod text;

use std::path::{Path, PathBuf};

use self::text::normalised;
use super::case_files::input_identity;
use super::{reference_flags, starter_cases};
use judge_base::model::paths::display_path;
use judge_base::model::text::listed;
use judge_base::model::units::show_number;
use judge_base::model::{Case, Code, Error, Finding, Id, Problem, Result};
use judge_base::sys::files;
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::names::CaseFile;
use judge_base::testdata::{CasePaths, check_name};
use judge_engine::generate::Reference;
use judge_engine::{Jury, Output, ScratchFile, Session, Validation, Worker};

pub use beside::{add_beside, paths_beside};
pub use checker_test::{CheckerTestFiles, add_checker_test, damaged_output};

pub struct NewCase {
    pub name: String,
    pub input: Output,
    pub answer: Option<Output>,
    /// The checker is known to do without an answer, so an empty file is stored as one.
    pub has_blank_answer: bool,
    /// Whether to replace a case of the same name, whose files are then kept as backups.
    pub force: bool,
}

impl NewCase {
    fn existing(&self) -> Existing {
        if self.force {
            Existing::Keep
        } else {
            Existing::Refuse
        }
    }
}

/// Why a case is not stored.
enum NotStored {
    Defect(Box<Finding>),
    Error(Error),
}

impl From<Error> for NotStored {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Finding> for NotStored {
    fn from(finding: Finding) -> Self {
        Self::Defect(Box::new(finding))
    }
}

/// A case that has been validated and answered, and is ready to be stored.
struct ValidCase {
    input: ScratchFile,
    answer: Option<ScratchFile>,
    /// The reference's score on the case, which shows what can be reached.
    reference_score: Option<f64>,
}

/// The id for a name that the user typed, which may be that of the input file: `secret/big.in`.
pub fn new_case_id(name: &str) -> Result<Id> {
    let ending = format!(".{}", CaseFile::Input.extension());
    let name = name.strip_suffix(&ending).unwrap_or(name);
    check_name(name).map_err(Error::new)?;
    Ok(Id::new(name))
}

/// Fails if any of these files exists.
pub fn refuse_taken<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
    match paths.into_iter().find(|path| files::is_taken(path)) {
        Some(path) => Err(Error::at(path, "this case exists")
            .remedy("choose another name, or replace it with --force")),
        None => Ok(()),
    }
}

pub fn add(session: &Session, problem: &Problem, new: NewCase) -> Result<Vec<Finding>> {
    let id = new_case_id(&new.name)?;
    let paths = CasePaths::of(problem, &id)?;
    let jury = &Jury::new(session, problem)?;
    let mut findings = starter_cases::retire(jury)?;
    if !new.force {
        refuse_taken([&paths.input, &paths.answer])?;
    }
    let validation = Validation::new(session, problem)?;
    let existing = new.existing();
    let validated = validate_and_answer(jury, &validation, &id, new);
    if session.is_cancelled() {
        return Ok(Vec::new());
    }
    let valid = match validated {
        Ok(valid) => valid,
        Err(NotStored::Error(error)) => return Err(error),
        Err(NotStored::Defect(finding)) => {
            let nothing_stored = Code::NothingStored.about(id, "nothing was stored");
            findings.extend([*finding, nothing_stored]);
            return Ok(findings);
        }
    };
    let (input, answer) = (&valid.input, valid.answer.as_ref());
    let answer_file = answer.map(|answer| (answer.path.as_path(), existing));
    let mut backups = paths.store(Some((&input.path, existing)), answer_file)?;
    // The answer to the replaced input does not belong to the new one.
    if answer.is_none() && existing == Existing::Keep {
        backups.extend(write::set_aside(&paths.answer)?);
    }

    let mut message = format!("stored {}", display_path(&paths.input));
    if answer.is_some() {
        message += " and its answer";
    }
    findings.push(Code::Stored.about(&id, message));
    for backup in backups {
        findings.push(Code::BackedUp.about(&id, backup));
    }
    if answer.is_some() {
        findings.extend(reference_flags::warning(problem));
    }
    if validation.is_empty() {
        let message = "the input was not validated: problem.toml has no [input]";
        findings.push(Code::ValidatorMissing.says(message));
    }
    findings.extend(duplicates(problem, &id, &input.path)?);
    let case = Case {
        answer: answer.is_some().then_some(paths.answer),
        ..problem.new_case(&id, &paths.input)
    };
    let caught = caught::caught_solutions(session, problem, case, valid.reference_score);
    findings.extend(caught);
    Ok(findings)
}

/// Stores a case that [`add`] would accept, but runs no solution on it and replaces nothing.
pub fn store_if_valid(
    jury: &Jury,
    validation: &Validation,
    paths: &CasePaths,
    new: NewCase,
) -> Result<()> {
    let id = new_case_id(&new.name)?;
    let valid = match validate_and_answer(jury, validation, &id, new) {
        Ok(valid) => valid,
        Err(NotStored::Error(error)) => return Err(error),
        Err(NotStored::Defect(finding)) => {
            let message = format!("not stored: {}", finding.message);
            return Err(Error::at(&paths.input, message));
        }
    };
    let mut answer = valid.answer;
    // A package has an answer file for each case, even where nothing reads it.
    if answer.is_none() && !jury.problem.is_native() {
        answer = Some(jury.session.scratch.write(std::io::empty())?);
    }
    let input = (valid.input.path.as_path(), Existing::Refuse);
    let answer = answer
        .as_ref()
        .map(|file| (file.path.as_path(), Existing::Refuse));
    paths.store(Some(input), answer).map(drop)
}

fn validate_and_answer(
    jury: &Jury,
    validation: &Validation,
    id: &Id,
    new: NewCase,
) -> Result<ValidCase, NotStored> {
    let (session, problem) = (jury.session, jury.problem);
    let invalid_input = |cause| Code::InputInvalid.about(id, format!("invalid input: {cause}"));
    let invalid_answer = |cause| Code::AnswerInvalid.about(id, format!("invalid answer: {cause}"));
    let input =
        normalised(session, problem, &new.input, literal::arguments)?.map_err(invalid_input)?;
    let mut given = None;
    if let Some(answer) = &new.answer
        && !new.has_blank_answer
    {
        given =
            Some(normalised(session, problem, answer, literal::returned)?.map_err(invalid_answer)?);
    }
    let case = problem.new_case(id, &input.path);
    let worker = &mut session.worker();
    if let Some(complaint) = validation.complaint(worker, &case, problem.is_raw())? {
        return Err(invalid_input(complaint).into());
    }
    let (answer, reference_score) = if new.has_blank_answer {
        (Some(session.scratch.write(std::io::empty())?), None)
    } else {
        settle_answer(jury, worker, case, given)?
    };
    Ok(ValidCase {
        input,
        answer,
        reference_score,
    })
}

/// Returns the answer to store, and the reference's score. The answer is the given one if the
/// reference or the checker agrees with it. If none is given, it is the reference's.
fn settle_answer(
    jury: &Jury,
    worker: &mut Worker,
    case: Case,
    given: Option<ScratchFile>,
) -> Result<(Option<ScratchFile>, Option<f64>), NotStored> {
    let problem = jury.problem;
    let (mut reference_answer, mut reference_score) = (None, None);
    // This names whoever may disagree with the given answer.
    let mut authority = "the checker".to_owned();
    let needs_reference = given.is_none() && !problem.description().answers_are_optional;
    let has_reference = problem.authoring().reference.is_some();
    if problem.takes_answers() && (needs_reference || has_reference) {
        let reference = Reference::of(jury.session, problem)?;
        authority = format!("the reference {}", reference.name);
        let answered = reference.answer(jury, worker, &case).map_err(|failed| {
            Code::ReferenceFails
                .about(&case.id, format!("{authority} gets {}", failed.verdict))
                .caused_by(*failed)
        })?;
        (reference_answer, reference_score) = (Some(answered.file), answered.result.score);
    }
    let Some(given) = given else {
        return Ok((reference_answer, reference_score));
    };
    if problem.task().interactor().is_none() {
        let answer = Some(reference_answer.as_ref().unwrap_or(&given).path.clone());
        let output = Output::of_path(&given.path)?;
        let result = jury.judge_output(worker, &Case { answer, ..case }, &output);
        let disagrees = format!("{authority} disagrees with the given answer");
        if result.verdict.is_failure() {
            let finding = Code::AnswerInvalid.about(&result.id, disagrees);
            return Err(finding.caused_by(result).into());
        }
        if let (Some(objective), Some(score), Some(better)) =
            (problem.objective(), result.score, reference_score)
            && objective.is_worse(score, better)
        {
            let [score, better] = [score, better].map(|score| show_number(score, 6));
            let message = format!("{disagrees}, which scores {score} against its {better}");
            return Err(Code::AnswerInvalid.about(&result.id, message).into());
        }
    }
    Ok((Some(given), reference_score))
}

fn duplicates(problem: &Problem, id: &Id, input: &Path) -> Result<Option<Finding>> {
    let own = input_identity(problem, input)?;
    let is_same = |path: &Path| input_identity(problem, path).is_ok_and(|hash| hash == own);
    let mut same = Vec::new();
    for other in problem.cases() {
        if other.id != *id && other.stored_input().is_some_and(is_same) {
            same.push(&other.id);
        }
    }
    if same.is_empty() {
        return Ok(None);
    }
    let message = format!("this is a duplicate of {}", listed(&same));
    Ok(Some(Code::InputDuplicate.about(id, message)))
}

/// The first case that has no file yet, among those that `numbered` gives for 1, 2, 3 and so on.
pub fn free_case(numbered: impl Fn(usize) -> Result<(CasePaths, Id)>) -> Result<(CasePaths, Id)> {
    let mut number = 1;
    loop {
        let (paths, id) = numbered(number)?;
        if !files::is_taken(&paths.input) && !files::is_taken(&paths.answer) {
            return Ok((paths, id));
        }
        number += 1;
    }
}

/// The next case of a contestant's own in a problem: `mine/1`, `mine/2` and so on.
pub fn next_case_in_mine(problem: &Problem) -> Result<(CasePaths, Id)> {
    free_case(|number| {
        let id = Id::new(format!("mine/{number}"));
        Ok((CasePaths::of(problem, &id)?, id))
    })
}
