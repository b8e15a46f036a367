//! Whether the checker judges known outputs rightly, and survives hopeless ones.

use super::faults_or;
use crate::author::{Finding, Level, Reference, store, takes_answers};
use crate::engine::{Output, Prepared, Session, Worker};
use crate::load::files;
use crate::model::text::count;
use crate::model::{Case, CheckerTest, Context, Error, Result, Verdict};

/// Each is tried on this many cases.
const GARBAGE_CASES: usize = 2;

fn garbage() -> [(&'static str, Vec<u8>); 4] {
    [
        ("empty output", Vec::new()),
        ("garbage text", b"no such answer %s ?!\n".to_vec()),
        (
            "garbage bytes",
            (0..=255u8).rev().cycle().take(3000).collect(),
        ),
        (
            "huge numbers",
            b"-99999999999999999999999999 1e999 nan\n".repeat(50),
        ),
    ]
}

pub fn soundness(session: &Session, prepared: &Prepared) -> Result<Vec<Finding>> {
    if prepared.problem.interactor.is_some() {
        return Ok(Vec::new());
    }
    Ok([
        known_outputs(session, prepared)?,
        hopeless_outputs(session, prepared)?,
    ]
    .into_iter()
    .flatten()
    .collect())
}

fn known_outputs(session: &Session, prepared: &Prepared) -> Result<Vec<Finding>> {
    let problem = prepared.problem;
    let tests = &problem.authoring.checker_tests;
    let lacks_answer = |test: &CheckerTest| test.case.answer.is_none() && takes_answers(problem);
    let reference = tests
        .iter()
        .any(lacks_answer)
        .then(|| Reference::of(session, problem))
        .transpose()?;
    let fault = |worker: &mut Worker, test: &CheckerTest| -> Result<Option<Finding>> {
        let mut case = test.case.clone();
        if let Some(reference) = reference.as_ref().filter(|_| lacks_answer(test)) {
            let answer = reference.answer(worker, prepared, &case);
            let answer = answer.map_err(|failed| {
                Error::at(
                    &case.input,
                    format!("the reference gets {}: {}", failed.verdict, failed.message),
                )
            })?;
            case.answer = Some(worker.stash("new-answer", answer.as_slice())?.path);
        }
        let result = worker.judge_output(
            prepared,
            &case,
            Output::of_file(files::open(&test.output)?).at(&test.output)?,
        );
        let what = match (result.verdict, test.valid) {
            (Verdict::Accepted, true) | (Verdict::WrongAnswer, false) => return Ok(None),
            (Verdict::Accepted, false) => "accepts",
            (Verdict::WrongAnswer, true) => "rejects",
            _ => "fails on",
        };
        Ok(Some(
            Level::Defect.shows(format!("the checker {what} {}", case.id), result),
        ))
    };
    let faults = session
        .map(tests, fault)?
        .into_iter()
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;
    Ok(faults_or(
        faults,
        (!tests.is_empty()).then(|| format!("{} passed", count(tests.len(), "checker test"))),
    ))
}

fn hopeless_outputs(session: &Session, prepared: &Prepared) -> Result<Vec<Finding>> {
    let problem = prepared.problem;
    if problem.checker_programs().is_empty() {
        return Ok(Vec::new());
    }
    let expects_output = |case: &&Case| {
        case.answer.as_ref().is_none_or(|path| {
            store::read(problem, path).is_ok_and(|text| !text.trim_ascii().is_empty())
        })
    };
    let cases: Vec<_> = prepared.cases.iter().take(GARBAGE_CASES).collect();
    let fault = |worker: &mut Worker, (name, bytes): &(&str, Vec<u8>)| {
        cases.iter().find_map(|case| {
            let result = worker.judge_output(prepared, case, Output::of_bytes(bytes.clone()));
            match result.verdict {
                Verdict::JudgeError => {
                    Some(Level::Defect.shows(format!("the checker crashes on {name}"), result))
                }
                // Any output may be a fine first pass.
                Verdict::Accepted if problem.passes == 1 && expects_output(case) => {
                    Some(Level::Advice.says(format!("the checker accepts {name} on {}", case.id)))
                }
                _ => None,
            }
        })
    };
    let faults = session
        .map(&garbage(), fault)?
        .into_iter()
        .flatten()
        .collect();
    Ok(faults_or(
        faults,
        Some("the checker survives empty and garbage output".to_owned()),
    ))
}
