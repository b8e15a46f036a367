//! `judge add FILE`: stores a case beside a contestant's source file.

use std::path::{Path, PathBuf};

use super::text::{Converter, written_out};
use super::{NewCase, literal, new_case_id};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::{Code, Context, Error, Finding, Problem, Result};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::{files, write};
use judge_base::testdata::names::CaseFile;
use judge_engine::Output;
use judge_layouts::answers_beside;

/// The paths of the input and the answer for the case with this name, or else with the first free
/// number.
pub fn paths_beside(source: &Path, name: Option<&str>) -> Result<[PathBuf; 2]> {
    let stem = stem_of(source);
    let paths = |name: &str| {
        [CaseFile::Input, CaseFile::Answer]
            .map(|file| source.with_file_name(format!("{stem}-{name}.{}", file.extension())))
    };
    let Some(name) = name else {
        let is_free = |[input, answer]: &[PathBuf; 2]| {
            !files::is_taken(input) && !files::is_taken(answer) && answers_beside(input).is_empty()
        };
        let mut numbered = (1_u64..).map(|number| paths(&number.to_string()));
        return Ok(numbered.find(is_free).unwrap_or_default());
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

/// Stores the case at these paths. Nothing is run, since a lone source file has no reference.
pub fn add_beside(
    problem: &Problem,
    [input, answer]: &[PathBuf; 2],
    mut new: NewCase,
) -> Result<Vec<Finding>> {
    let conversions: [(_, Converter, _, _); 2] = [
        (
            Some(&mut new.input),
            literal::arguments,
            Code::InputInvalid,
            "input",
        ),
        (
            new.answer.as_mut(),
            literal::returned,
            Code::AnswerInvalid,
            "answer",
        ),
    ];
    for (text, convert, invalid, what) in conversions {
        let Some(text) = text else { continue };
        match written_out(problem, text, convert)? {
            Some(Ok(converted)) => *text = Output::of_bytes(converted.into_bytes()),
            Some(Err(cause)) => {
                let finding = invalid.says(format!("invalid {what}: {cause}"));
                return Ok(vec![
                    finding,
                    Code::NothingStored.says("nothing was stored"),
                ]);
            }
            None => {}
        }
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
