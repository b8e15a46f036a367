//! Stores a test of the checker: an output that it must accept, or must reject.

use std::io::Read;

use super::{NewCase, NotStored, refuse_taken, validate_and_answer};
use crate::setter::damage::{damaged, right_output};
use judge_base::model::paths::display_path;
use judge_base::model::{Case, Code, Error, Finding, Id, Problem, Result, Verdict};
use judge_base::sys::{files, write};
use judge_base::testdata::{check_name, folder_of};
use judge_engine::generate::ReadyCases;
use judge_engine::{Jury, Output, Session, Validation};

/// An input, with the output that the checker is to judge.
pub struct CheckerTestFiles {
    pub case: NewCase,
    pub output: Output,
}

/// Whether the checker must accept the test of this name, if it names a test of the checker.
fn must_be_accepted(name: &str) -> Option<bool> {
    match name.split_once('/')?.0 {
        "valid_output" => Some(true),
        "invalid_output" => Some(false),
        _ => None,
    }
}

/// The damaged output that `judge check` calls `CASE:NUMBER`, with that case's files.
pub fn damaged_output(
    session: &Session,
    problem: &Problem,
    damage: &str,
) -> Result<(Output, Option<Output>, Output)> {
    let unknown = || {
        let error = Error::new(format!("`{damage}` names no damaged output"));
        error.remedy("copy the command that `judge check` prints")
    };
    let (id, number) = damage.rsplit_once(':').ok_or_else(unknown)?;
    let mut cases = problem.cases().iter();
    let index = cases
        .position(|case| case.id.as_str() == id)
        .ok_or_else(unknown)?;
    let number: usize = number.parse().map_err(|_| unknown())?;
    let jury = &Jury::new(session, problem)?;
    let ready = ReadyCases::unverified(jury, &[index])?;
    let case = ready.case(index);
    let (right, _) = right_output(jury, &mut session.worker(), &case)?.ok_or_else(unknown)?;
    let (_, text) = damaged(&right)
        .into_iter()
        .nth(number.wrapping_sub(1))
        .ok_or_else(unknown)?;
    let answer = case.answer.as_deref().map(Output::of_path).transpose()?;
    Ok((
        Output::of_path(&case.input)?,
        answer,
        Output::of_bytes(text),
    ))
}

pub fn add_checker_test(
    session: &Session,
    problem: &Problem,
    new: CheckerTestFiles,
) -> Result<Vec<Finding>> {
    let CheckerTestFiles { mut case, output } = new;
    let id = Id::new(case.name.strip_suffix(".out").unwrap_or(&case.name));
    let (Some(is_valid), Some((_, rest))) = (must_be_accepted(&id), id.split_once('/')) else {
        let error = Error::new(format!("`{id}` cannot name a test of the checker"));
        return Err(error.remedy("start the name with valid_output/ or invalid_output/"));
    };
    check_name(rest).map_err(Error::new)?;
    let stem = id.path_in(folder_of(problem)?);
    let paths = ["out", "ans", "in"].map(|extension| stem.with_added_extension(extension));
    if !case.force {
        refuse_taken(&paths)?;
    }
    let (jury, existing) = (&Jury::new(session, problem)?, case.existing());
    // An answer need not be a right output, so a given one is stored unchecked. Marking the answer
    // as blank keeps the reference from being run.
    let given = case
        .answer
        .take()
        .map(|it| session.scratch.write(it.reader()))
        .transpose()?;
    case.has_blank_answer = given.is_some();
    let valid = match validate_and_answer(jury, &Validation::new(session, problem)?, &id, case) {
        Ok(valid) => valid,
        Err(NotStored::Error(error)) => return Err(error),
        Err(NotStored::Defect(finding)) => return Ok(vec![*finding]),
    };
    let answer = given.or(valid.answer);
    let [output_path, answer_path, input_path] = &paths;
    let mut contents: Vec<(_, Box<dyn Read>, _)> =
        vec![(output_path, Box::new(output.reader()), existing)];
    if let Some(answer) = &answer {
        contents.push((answer_path, Box::new(files::open(&answer.path)?), existing));
    }
    contents.push((
        input_path,
        Box::new(files::open(&valid.input.path)?),
        existing,
    ));
    let mut backups = write::write(contents)?;
    if answer.is_none() {
        backups.extend(write::set_aside(answer_path)?);
    }
    let mut findings = vec![Code::Stored.about(
        &id,
        format!("stored {} with its input", display_path(output_path)),
    )];
    for backup in backups {
        findings.push(Code::BackedUp.about(&id, backup));
    }

    let stored = Case {
        answer: answer.map(|_| answer_path.clone()),
        ..problem.new_case(&id, input_path)
    };
    let (wanted, verb) = if is_valid {
        (Verdict::Accepted, "accepts")
    } else {
        (Verdict::WrongAnswer, "rejects")
    };
    let result = jury.judge_output(&mut session.worker(), &stored, &output);
    if result.verdict != wanted {
        let message = format!("`judge check` fails until the checker {verb} it");
        findings.push(Code::CheckerAcceptsDamage.about(&id, message));
    }
    Ok(findings)
}
