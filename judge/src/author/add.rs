//! `judge add`: validate, answer and store one case.

use std::fs;

use super::validate::Validation;
use super::{Finding, Level, Reference, listed, literal, scratch_case, store, takes_answers};
use crate::compare::clean_bytes;
use crate::engine::{self, Output, Prepared, Session, Settings, Worker};
use crate::load::check_name;
use crate::model::text::{count, display_path};
use crate::model::{
    Case, CaseResult, Context, Error, Expectation, Problem, Result, RunResult, Signature, Verdict,
};

pub struct NewCase {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub force: bool,
}

type Converter = fn(&Signature, &str) -> Option<Result<String, String>>;

/// The text as it is stored: cleaned, and with Topcoder's literals written out.
fn normalised(problem: &Problem, bytes: Vec<u8>, convert: Converter) -> Result<Vec<u8>, String> {
    if problem.raw {
        return Ok(bytes);
    }
    let mut bytes = clean_bytes(&bytes);
    if let Some(converted) = problem
        .signature
        .as_ref()
        .and_then(|signature| convert(signature, str::from_utf8(&bytes).ok()?))
    {
        return converted.map(String::into_bytes);
    }
    // Under a signature, a last empty line is an empty string.
    while problem.signature.is_none() && bytes.ends_with(b"\n\n") {
        bytes.pop();
    }
    Ok(bytes)
}

fn refusal(text: String, case: Option<CaseResult>) -> Vec<Finding> {
    let level = if case
        .as_ref()
        .is_some_and(|case| case.verdict == Verdict::JudgeError)
    {
        Level::Failure
    } else {
        Level::Defect
    };
    vec![
        Finding {
            case: case.map(Box::new),
            ..level.says(text)
        },
        Level::Advice.says("nothing was stored"),
    ]
}

pub fn add(session: &Session, problem: &Problem, new: NewCase) -> Result<Vec<Finding>> {
    let id = new.name.strip_suffix(".in").unwrap_or(&new.name);
    check_name(id).map_err(Error::new)?;
    let (input_path, answer_path) = store::paths(problem, id)?;
    if let Some(taken) = [&input_path, &answer_path]
        .into_iter()
        .find(|path| !new.force && path.symlink_metadata().is_ok())
    {
        return Err(Error::at(taken, "this case exists")
            .remedy("choose another name, or replace it with --force"));
    }
    let given = new
        .answer
        .map(|answer| normalised(problem, answer, literal::returned))
        .transpose();
    let (input, given) = match (normalised(problem, new.input, literal::arguments), given) {
        (Ok(input), Ok(given)) => (input, given),
        (Err(cause), _) => return Ok(refusal(format!("invalid input: {cause}"), None)),
        (_, Err(cause)) => return Ok(refusal(format!("invalid answer: {cause}"), None)),
    };

    let (prepared, validation) = (
        Prepared::new(session, problem)?,
        Validation::new(session, problem)?,
    );
    let mut worker = Worker::new(session);
    let case = scratch_case(&worker, problem, id, &input, given.as_deref())?;
    if let Some(complaint) = validation.complaint(&mut worker, &case, problem.raw)? {
        return Ok(refusal(format!("invalid input: {complaint}"), None));
    }
    let answer = match settle_answer(&mut worker, &prepared, &case, given)? {
        Ok(answer) => answer,
        Err(findings) => return Ok(findings),
    };
    if session.is_cancelled() {
        return Ok(Vec::new());
    }
    // The input comes last, since it is what makes the case exist.
    let files: Vec<_> = answer
        .iter()
        .map(|answer| (answer_path.as_path(), &answer[..]))
        .chain([(input_path.as_path(), &input[..])])
        .collect();
    store::write_together(&files)?;
    if answer.is_none() && answer_path.exists() {
        fs::remove_file(&answer_path).at(&answer_path)?;
    }

    let with_answer = if answer.is_some() {
        " and its answer"
    } else {
        ""
    };
    let mut findings =
        vec![Level::Fine.says(format!("stored {}{with_answer}", display_path(&input_path)))];
    if validation.is_empty() {
        findings
            .push(Level::Advice.says("the input was not validated: problem.toml has no [input]"));
    }
    let is_same = |other: &&Case| {
        other.id != id
            && store::read(problem, &other.input)
                .is_ok_and(|text| text.trim_ascii_end() == input.trim_ascii_end())
    };
    let same: Vec<_> = problem
        .cases
        .iter()
        .filter(is_same)
        .map(|other| &other.id)
        .collect();
    if !same.is_empty() {
        findings.push(Level::Advice.says(format!("this is a duplicate of {}", listed(&same))));
    }
    let stored = Case {
        input: input_path,
        answer: answer.map(|_| answer_path),
        ..case
    };
    findings.extend(catches(session, problem, stored));
    Ok(findings)
}

/// The answer to store, if any; or why the case is refused.
fn settle_answer(
    worker: &mut Worker,
    prepared: &Prepared,
    case: &Case,
    given: Option<Vec<u8>>,
) -> Result<Result<Option<Vec<u8>>, Vec<Finding>>> {
    let problem = prepared.problem;
    if problem.interactor.is_some() || given.is_none() && !takes_answers(problem) {
        return Ok(Ok(given));
    }
    let mut truth = case.clone();
    let mut name = "the checker".to_owned();
    if given.is_none() || problem.authoring.reference.is_some() && takes_answers(problem) {
        let reference = Reference::of(worker.session, problem)?;
        let own = match reference.answer(worker, prepared, case) {
            Ok(own) => own,
            Err(failed) => {
                return Ok(Err(refusal(
                    format!("the reference {} gets {}", reference.name, failed.verdict),
                    Some(*failed),
                )));
            }
        };
        if given.is_none() {
            return Ok(Ok(Some(own)));
        }
        (truth.answer, name) = (
            Some(worker.stash("own-answer", own.as_slice())?.path),
            format!("the reference {}", reference.name),
        );
    }
    let checked = worker.judge_output(
        prepared,
        &truth,
        Output::of_bytes(given.clone().unwrap_or_default()),
    );
    Ok(match checked.verdict.is_failure() {
        true => Err(refusal(
            format!("{name} disagrees with the given answer"),
            Some(checked),
        )),
        false => Ok(given),
    })
}

/// Runs every solution on the new case alone.
fn catches(session: &Session, problem: &Problem, case: Case) -> Vec<Finding> {
    let mut alone = Problem {
        cases: vec![case],
        grading: None,
        scored: false,
        ..problem.clone()
    };
    for solution in &mut alone.solutions {
        solution.expectation = Expectation::anything_like(&solution.expectation);
    }
    let mut result = RunResult::default();
    engine::run(
        session,
        &[alone],
        &Settings::default(),
        &mut result,
        &mut |_| {},
    );
    let mut findings = Vec::new();
    let mut passed = 0;
    for (judged, solution) in result.solutions().zip(&problem.solutions) {
        let (id, verdict) = (&judged.id, judged.verdict);
        let case = judged.decisive().cloned().map(Box::new);
        findings.push(match verdict {
            Verdict::Accepted | Verdict::Ran => {
                passed += 1;
                continue;
            }
            Verdict::Skipped => Level::Advice.says(format!("{id} was skipped: {}", judged.message)),
            Verdict::CompileError => Level::Advice.says(format!("{id} does not compile")),
            Verdict::JudgeError => Finding {
                case,
                ..Level::Failure
                    .says(format!("{id} could not be judged {}", judged.message).trim_end())
            },
            _ if solution.expectation.permits(0, verdict) => {
                Level::Fine.says(format!("it catches {id} ({verdict})"))
            }
            _ => Finding {
                case,
                ..Level::Defect.says(format!(
                    "it catches {id} ({verdict}), which was not expected"
                ))
            },
        });
    }
    if passed > 0 {
        let lead = if findings.is_empty() {
            "it catches no solution: "
        } else {
            ""
        };
        findings.push(Level::Fine.says(format!("{lead}{} passed", count(passed, "solution"))));
    }
    findings
}
