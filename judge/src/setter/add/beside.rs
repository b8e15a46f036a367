//! `judge add FILE`: stores a case beside a contestant's source file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::text::{Converter, written_out};
use super::{NewCase, literal, new_case_id, refuse_taken};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::{Code, Context, Error, Finding, Origin, Problem, Result};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::{listing, write};
use judge_base::testdata::names::CaseFile;
use judge_engine::Output;
use judge_layouts::answers_beside;

/// The paths of the input and the answer for the case with this name, or else with the next
/// number.
pub fn paths_beside(origin: &Origin, name: Option<&str>) -> Result<[PathBuf; 2]> {
    let (folder, stem) = match &origin.unnamed_cases {
        Some(folder) => (folder.as_path(), "custom".to_owned()),
        None => (
            origin.path.parent().unwrap_or(&origin.path),
            stem_of(&origin.path),
        ),
    };
    let paths = |name: &str| {
        [CaseFile::Input, CaseFile::Answer]
            .map(|file| folder.join(format!("{stem}-{name}.{}", file.extension())))
    };
    let Some(name) = name else {
        let number = next_number(folder, &stem)?;
        return Ok(paths(&number.to_string()));
    };
    let name = new_case_id(name)?;
    if name.contains('/') {
        let error = Error::new(format!("`{name}` cannot name a case beside a file"));
        return Err(error.remedy("use a plain word, or no name"));
    }
    // For `a.cpp`, both `big` and `a-big` name the case `a-big.in`.
    let name = name.strip_prefix(&format!("{stem}-")).unwrap_or(&name);
    Ok(paths(name))
}

/// The number after that of the last `STEM-NUMBER` in the folder. A deleted case leaves a gap, in
/// which a new one would not come last.
fn next_number(folder: &Path, stem: &str) -> Result<u64> {
    // Any file of that name would be taken for the new case's answer, or for its source.
    let files = listing::entries(folder)?;
    let taken: HashSet<_> = files.iter().map(|it| stem_of(it).to_lowercase()).collect();
    let prefix = format!("{stem}-").to_lowercase();
    let number_of = |name: &String| name.strip_prefix(&prefix)?.parse::<u16>().ok();
    let mut number = u64::from(taken.iter().filter_map(number_of).max().unwrap_or(0)) + 1;
    while taken.contains(&format!("{prefix}{number}")) {
        number += 1;
    }
    Ok(number)
}

/// Stores the case at these paths. Nothing is run, since a lone source file has no reference.
pub fn add_beside(
    problem: &Problem,
    [input, answer]: &[PathBuf; 2],
    mut new: NewCase,
) -> Result<Vec<Finding>> {
    let refuse = |finding| {
        Ok(vec![
            finding,
            Code::NothingStored.says("nothing was stored"),
        ])
    };
    if let Err(cause) = write_out(problem, &mut new.input, literal::arguments)? {
        return refuse(Code::InputInvalid.says(format!("invalid input: {cause}")));
    }
    if let Some(answer) = &mut new.answer
        && let Err(cause) = write_out(problem, answer, literal::returned)?
    {
        return refuse(Code::AnswerInvalid.says(format!("invalid answer: {cause}")));
    }
    // A stray `NAME.out` would be taken for the answer.
    if new.answer.is_none() && !new.force {
        refuse_taken(&answers_beside(input))?;
    }
    let cleaning = Cleaning::of_stored(problem.is_raw());
    let mut contents = Vec::new();
    for (path, text) in [(input, Some(&new.input)), (answer, new.answer.as_ref())] {
        if let Some(text) = text {
            let cleaned = Cleaned::new(text.reader(), cleaning).at(path)?;
            contents.push((path, cleaned, new.existing()));
        }
    }
    let mut backups = write::write(contents)?;
    // The answer to the replaced input would fail a right solution on the new one.
    if new.answer.is_none() && new.force {
        for earlier in answers_beside(input) {
            backups.extend(write::set_aside(&earlier)?);
        }
    }
    let rest = if new.answer.is_some() {
        " and its answer"
    } else {
        ", with no answer: its output will be shown and not checked"
    };
    let mut findings = vec![Code::Stored.says(format!("stored {}{rest}", display_path(input)))];
    findings.extend(backups.iter().map(|backup| Code::BackedUp.says(backup)));
    Ok(findings)
}

/// Replaces a text that is written as literals with its stored form. The inner error says what is
/// wrong with them.
fn write_out(
    problem: &Problem,
    text: &mut Output,
    convert: Converter,
) -> Result<Result<(), String>> {
    match written_out(problem, text, convert)? {
        Some(Ok(converted)) => *text = Output::of_bytes(converted.into_bytes()),
        Some(Err(cause)) => return Ok(Err(cause)),
        None => {}
    }
    Ok(Ok(()))
}
