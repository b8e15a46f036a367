//! `judge export`: a problem for a contest system, which is judged again before anyone gets it.
//!
//! `packing` holds the work on one problem. `sections`, `checker`, `validators`, `solutions`, `graders` and
//! `documents` each put one part of it in the target's terms, a writer in `formats` lays that out, and `proof` reads
//! it back. `kit` makes programs that build themselves there, and `adapter` one that speaks its protocol.

mod adapter;
mod checker;
mod documents;
mod graders;
mod kit;
mod packing;
mod proof;
mod sections;
mod solutions;
mod validators;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use packing::Packing;

use judge_base::cache::Cache;
use judge_base::model::paths::name_of;
use judge_base::model::{Code, Context, Error, Faults, Finding, Problem, Result};
use judge_base::sys::{folders, publish};
use judge_engine::generate::ReadyCases;
use judge_engine::{Jury, Session};
use judge_layouts::shipment::{Label, Output, Shipment, Target};
use judge_layouts::{cms, icpc};

/// Only what every target allows as the name of a problem's folder.
pub fn short_name(text: &str) -> String {
    let name: String = text
        .to_ascii_lowercase()
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(60)
        .collect();
    // Names in other scripts must still differ.
    if name.is_empty() || text.chars().any(|c| c.is_alphanumeric() && !c.is_ascii()) {
        format!("{name}p{}", &blake3::hash(text.as_bytes()).to_hex()[..6])
    } else {
        name
    }
}

pub fn label(problem: &Problem, letter: String) -> Label {
    // Polygon names a package `ID-REVISION$linux`.
    let id = name_of(Path::new(problem.id().as_str()));
    let id = id.split_once('$').map_or(id.as_str(), |(name, _)| {
        name.trim_end_matches(|c: char| c.is_ascii_digit())
    });
    Label {
        name: short_name(id),
        title: super::statement::title(problem),
        letter,
    }
}

/// Writes the problem into the new `folder`, and proves it there.
pub fn export(
    session: &Session,
    cache: Arc<Cache>,
    problem: &Problem,
    label: &Label,
    target: Target,
    folder: &Path,
) -> Result<Vec<Finding>, Faults> {
    let jury = &Jury::new(session, problem)?;
    let ready = ReadyCases::of(jury)?;
    let mut packing = Packing::new(jury, target, label, ready.all());
    packing.refuse_what_has_no_form()?;
    let mut sections = packing.sections()?;
    let checker = packing.checker(&mut sections)?;
    let validators = packing.validators(&mut sections)?;
    let graders = packing.graders()?;
    let statement = packing.statement()?;
    let _answers = packing.add_missing_answers()?;
    let original = packing.judge_original()?;
    let solutions = packing.solutions(&original, &sections, &graders)?;
    let (input_file, output_file) = problem.task().files();
    let shipment = Shipment {
        target,
        label: label.clone(),
        about: packing.about(),
        limits: packing.limits(&original),
        tool_time: problem.tool_limits().cpu,
        passes: problem.passes(),
        input_file: input_file.map(str::to_owned),
        output_file: output_file.map(str::to_owned),
        is_interactive: problem.task().interactor().is_some(),
        is_scored: problem.is_scored(),
        gives_scores: checker.gives_scores,
        raw: problem.is_raw(),
        dialogues: packing.dialogues(),
        attachments: packing.attachments()?,
        sections: sections
            .into_iter()
            .map(|planned| planned.section)
            .collect(),
        languages: graders.languages,
        checker: checker.files,
        validators,
        graders: graders.files,
        solutions: solutions.files,
        statement,
        cases: packing.cases,
    };
    let origins = match target {
        Target::Cms => cms::write(&shipment, &Output(folder))?,
        _ => icpc::write(&shipment, &Output(folder))?,
    };
    let proof = proof::Proof {
        problem,
        shipment: &shipment,
        origins: &origins,
        solutions: &solutions.shipped,
    };
    let mut findings: Vec<_> = packing
        .omissions
        .iter()
        .map(|omission| Code::ExportOmits.says(omission))
        .collect();
    findings.extend(proof.findings(session, cache, folder)?);
    Ok(findings)
}

/// A contest system tells problems apart by their short names.
pub fn refuse_namesakes(problems: &[(Label, &Problem)]) -> Result<()> {
    for (position, (label, problem)) in problems.iter().enumerate() {
        if let Some((_, other)) = problems[..position]
            .iter()
            .find(|(other, _)| other.name == label.name)
        {
            let message = format!(
                "this and {} would both be exported as `{}`",
                other.id(),
                label.name
            );
            return Err(Error::at(&problem.origin().path, message)
                .remedy("rename one; only the letters a to z and digits count"));
        }
    }
    Ok(())
}

/// Makes a contest of the problems that lie in `folder` under their names.
pub fn complete_contest(
    title: &str,
    labels: &[Label],
    target: Target,
    folder: &Path,
) -> Result<()> {
    if target == Target::Cms {
        return cms::write_contest(&short_name(title), title, labels, &Output(folder));
    }
    if target == Target::Domjudge {
        // It imports a zip for each problem.
        for label in labels {
            replace_with_zip(&folder.join(&label.name))?;
        }
    }
    icpc::write_contest(title, labels, &Output(folder))
}

fn replace_with_zip(folder: &Path) -> Result<()> {
    let path = folder.with_extension("zip");
    let archive = File::create_new(&path).at(&path)?;
    publish::zip(folder, "", &archive, false)?;
    folders::remove_tree(folder).at(folder)
}
