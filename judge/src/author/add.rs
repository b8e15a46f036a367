//! `judge add`: validate, answer and store one case.

use std::fs;
use std::path::Path;

use super::identity::input_identity;
use super::literal;
use super::validate::Validation;
use crate::compare::clean_bytes;
use crate::engine::generate::Reference;
use crate::engine::{
    self, Assignment, Cases, Jury, Output, ScratchFile, Session, Settings, Silent, Worker,
};
use crate::formats::check_name;
use crate::formats::native::CasePaths;
use crate::model::paths::display_path;
use crate::model::text::listed;
use crate::model::{
    Case, CaseSpec, Code, Context, Error, Finding, Id, Problem, Result, Signature, SolutionResult,
    Verdict,
};
use crate::sys::files;

pub struct NewCase {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub force: bool,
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

/// A case that is fit to be stored.
struct Vetted {
    input: ScratchFile,
    answer: Option<ScratchFile>,
}

pub fn new_case_id(name: &str) -> Result<Id> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    check_name(name).map_err(Error::new)?;
    Ok(Id::new(name))
}

pub fn add(session: &Session, problem: &Problem, new: NewCase) -> Result<Vec<Finding>> {
    let id = new_case_id(&new.name)?;
    let paths = CasePaths::of(problem, &id)?;
    for path in [&paths.input, &paths.answer] {
        if !new.force && files::is_taken(path) {
            return Err(Error::at(path, "this case exists")
                .remedy("choose another name, or replace it with --force"));
        }
    }
    let validation = Validation::new(session, problem)?;
    let Vetted { input, answer } = match vet(&Jury::new(session, problem)?, &validation, &id, new) {
        _ if session.is_cancelled() => return Ok(Vec::new()),
        Ok(vetted) => vetted,
        Err(NotStored::Error(error)) => return Err(error),
        Err(NotStored::Defect(finding)) => {
            return Ok(vec![
                *finding,
                Code::NothingStored.about(id, "nothing was stored"),
            ]);
        }
    };
    paths.store(
        Some(&input.path),
        answer.as_ref().map(|answer| answer.path.as_path()),
    )?;
    if answer.is_none() && paths.answer.exists() {
        fs::remove_file(&paths.answer).at(&paths.answer)?;
    }

    let with_answer = if answer.is_some() {
        " and its answer"
    } else {
        ""
    };
    let mut findings = vec![Code::Stored.about(
        &id,
        format!("stored {}{with_answer}", display_path(&paths.input)),
    )];
    if validation.is_empty() {
        findings.push(
            Code::ValidatorMissing.says("the input was not validated: problem.toml has no [input]"),
        );
    }
    findings.extend(duplicates(problem, &id, &input.path)?);
    let rules = problem.description().rules_for_new_case(&id);
    let answer = answer.is_some().then_some(paths.answer);
    findings.extend(catches(
        session,
        problem,
        Case {
            id,
            input: paths.input,
            answer,
            rules,
        },
    ));
    Ok(findings)
}

type Converter = fn(&Signature, &str) -> Option<Result<String, String>>;

/// The text as it is stored: cleaned, and with Topcoder's literals written out.
fn normalised(problem: &Problem, bytes: Vec<u8>, convert: Converter) -> Result<Vec<u8>, String> {
    if problem.is_raw() {
        return Ok(bytes);
    }
    let mut bytes = clean_bytes(&bytes);
    let Some(signature) = problem.signature() else {
        // Only under a signature does a last empty line mean something: an empty string.
        while bytes.ends_with(b"\n\n") {
            bytes.pop();
        }
        return Ok(bytes);
    };
    match str::from_utf8(&bytes)
        .ok()
        .and_then(|text| convert(signature, text))
    {
        Some(converted) => converted.map(String::into_bytes),
        None => Ok(bytes),
    }
}

fn vet(jury: &Jury, validation: &Validation, id: &Id, new: NewCase) -> Result<Vetted, NotStored> {
    let Jury {
        session, problem, ..
    } = *jury;
    let invalid_input = |cause| Code::InputInvalid.about(id, format!("invalid input: {cause}"));
    let invalid_answer = |cause| Code::AnswerInvalid.about(id, format!("invalid answer: {cause}"));
    let input = normalised(problem, new.input, literal::arguments).map_err(invalid_input)?;
    let input = session.scratch.write(input.as_slice())?;
    let mut given = None;
    if let Some(answer) = new.answer {
        let answer = normalised(problem, answer, literal::returned).map_err(invalid_answer)?;
        given = Some(session.scratch.write(answer.as_slice())?);
    }
    let case = Case {
        id: id.clone(),
        input: input.path.clone(),
        answer: None,
        rules: problem.description().rules_for_new_case(id),
    };
    let worker = &mut session.worker();
    if let Some(complaint) = validation.complaint(worker, &case, problem.is_raw())? {
        return Err(invalid_input(complaint).into());
    }
    let answer = settle_answer(jury, worker, case, given)?;
    Ok(Vetted { input, answer })
}

/// The answer to store: the given one if it holds, else the reference's, if one is needed.
fn settle_answer(
    jury: &Jury,
    worker: &mut Worker,
    case: Case,
    given: Option<ScratchFile>,
) -> Result<Option<ScratchFile>, NotStored> {
    let problem = jury.problem;
    let mut own = None;
    let mut authority = "the checker".to_owned();
    if problem.takes_answers() && (given.is_none() || problem.authoring().reference.is_some()) {
        let reference = Reference::of(jury.session, problem)?;
        authority = format!("the reference {}", reference.name);
        let answered = reference.answer(jury, worker, &case).map_err(|failed| {
            Code::ReferenceFails
                .about(&case.id, format!("{authority} gets {}", failed.verdict))
                .resting_on(*failed)
        })?;
        own = Some(answered.file);
    }
    let Some(given) = given else {
        return Ok(own);
    };
    if problem.task().interactor().is_none() {
        let answer = Some(own.as_ref().unwrap_or(&given).path.clone());
        let result = jury.judge_output(
            worker,
            &Case { answer, ..case },
            &Output::of_path(&given.path)?,
        );
        if result.verdict.is_failure() {
            let finding = Code::AnswerInvalid.about(
                &result.id,
                format!("{authority} disagrees with the given answer"),
            );
            return Err(finding.resting_on(result).into());
        }
    }
    Ok(Some(given))
}

fn duplicates(problem: &Problem, id: &Id, input: &Path) -> Result<Option<Finding>> {
    let own = input_identity(problem, input)?;
    let is_same = |other: &&CaseSpec| {
        other.id != *id
            && other
                .stored_input()
                .is_some_and(|path| input_identity(problem, path).is_ok_and(|hash| hash == own))
    };
    let same: Vec<_> = problem
        .cases()
        .iter()
        .filter(is_same)
        .map(|other| &other.id)
        .collect();
    Ok((!same.is_empty()).then(|| {
        Code::InputDuplicate.about(id, format!("this is a duplicate of {}", listed(&same)))
    }))
}

/// Runs every solution on the new case alone.
fn catches(session: &Session, problem: &Problem, case: Case) -> Vec<Finding> {
    let assignment = Assignment {
        problem,
        solutions: problem.solutions().iter().collect(),
        cases: Cases::Other(vec![case]),
        time_limit: session.time_limit(problem),
    };
    let judgement = engine::judge(session, &[assignment], &Settings::default(), &mut Silent);
    let mut findings: Vec<_> = judgement.errors.into_iter().map(Finding::from).collect();
    let mut passed = 0;
    for result in judgement
        .problems
        .iter()
        .flat_map(|problem| &problem.solutions)
    {
        let SolutionResult {
            id,
            verdict,
            message,
            ..
        } = result;
        let case = result.decisive().cloned();
        match verdict {
            Verdict::Accepted | Verdict::Ran => passed += 1,
            Verdict::Skipped => findings
                .push(Code::SolutionSkipped.about(id, format!("{id} was skipped: {message}"))),
            Verdict::CompileError => {
                findings.push(Code::SolutionSkipped.about(id, format!("{id} does not compile")))
            }
            Verdict::JudgeError => findings.push(
                Code::Error
                    .about(id, format!("{id} could not be judged {message}"))
                    .showing(case),
            ),
            _ if result.as_expected == Some(true) => findings
                .push(Code::SolutionCaught.about(id, format!("it catches {id} ({verdict})"))),
            _ => {
                let message = format!("it catches {id} ({verdict}), which was not expected");
                findings.push(Code::SolutionUnexpected.about(id, message).showing(case));
            }
        }
    }
    if passed > 0 {
        let mut finding = Code::SolutionsAsExpected.counts(passed, "solution", "passed");
        if findings.is_empty() {
            finding.message.insert_str(0, "it catches no solution: ");
        }
        findings.push(finding);
    }
    findings
}
