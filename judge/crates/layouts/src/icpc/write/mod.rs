//! Writing a package: legacy for Kattis, 2025-09, or the mix of the two that DOMjudge imports.

mod manifest;
mod settings;

use std::collections::HashMap;

use serde_json::Value;

use crate::shipment::{
    CaseOrigins, Label, Output, Section, Shipment, Target, number, plain_name, yaml,
};
use judge_base::model::{Id, Result, SAMPLES};

type Keys = Vec<(&'static str, Value)>;

pub fn write(shipment: &Shipment, out: &Output) -> Result<CaseOrigins> {
    let (target, seconds) = (shipment.target, number(shipment.limits.cpu.as_secs_f64()));
    out.text("problem.yaml", &manifest::text(shipment))?;
    match target {
        Target::Kattis => out.text(".timelimit", &format!("{seconds}\n"))?,
        Target::Domjudge => {
            let Label { name, letter, .. } = &shipment.label;
            let short_name = if letter.is_empty() {
                name.clone()
            } else {
                plain_name(letter)
            };
            out.text("domjudge-problem.ini", &format!("externalid = \"{name}\"\nshort-name = \"{short_name}\"\ntimelimit = {seconds}\n"))?;
        }
        _ => {}
    }
    let (checker, statement) = match target {
        Target::Icpc => ("output_validator", "statement"),
        _ => ("output_validators/checker", "problem_statement"),
    };
    out.files(checker, &shipment.checker)?;
    out.files(statement, &shipment.statement)?;
    out.files("input_validators", &shipment.validators)?;
    out.files("include", &shipment.graders)?;
    out.files("submissions", &shipment.solutions)?;
    out.files("attachments", &shipment.attachments)?;
    settings::write(shipment, out)?;
    write_cases(shipment, out)
}

pub fn write_contest(title: &str, problems: &[Label], out: &Output) -> Result<()> {
    out.text("contest.yaml", &yaml([("name", title.into())]))?;
    let entry = |label: &Label| {
        let keys = yaml([
            ("id", label.name.as_str().into()),
            ("label", label.letter.as_str().into()),
            ("name", label.title.as_str().into()),
        ]);
        format!("- {}\n", keys.trim_end().replace('\n', "\n  "))
    };
    out.text(
        "problems.yaml",
        &problems.iter().map(entry).collect::<String>(),
    )
}

fn joined(words: &[String], separator: &str) -> Value {
    (!words.is_empty()).then(|| words.join(separator)).into()
}

fn listed(words: &[String]) -> Value {
    (!words.is_empty()).then(|| words.to_vec()).into()
}

/// The checker's arguments, if every case has the same.
fn common_args(shipment: &Shipment) -> Option<&[String]> {
    let first = &shipment.sections.first()?.checker_args;
    shipment
        .sections
        .iter()
        .all(|section| section.checker_args == *first)
        .then_some(first)
}

/// The case's number, which keeps the order, and what its id says besides.
fn case_name(shipment: &Shipment, index: usize) -> String {
    let (id, width) = (
        &shipment.cases[index].id,
        shipment.cases.len().to_string().len(),
    );
    let number = format!("{:0width$}", index + 1);
    match plain_name(
        id.strip_prefix("secret/")
            .or(id.strip_prefix("sample/"))
            .unwrap_or(id),
    ) {
        words if words.bytes().all(|byte| byte.is_ascii_digit()) => number,
        words => format!("{number}-{words}"),
    }
}

fn write_cases(shipment: &Shipment, out: &Output) -> Result<CaseOrigins> {
    let mut origins = CaseOrigins::new();
    let mut homes: HashMap<_, &str> = HashMap::new();
    for section @ Section { folder, .. } in &shipment.sections {
        for &index in &section.cases {
            let (case, name) = (&shipment.cases[index], case_name(shipment, index));
            // Tools run a linked case once, so it must be checked alike. DOMjudge follows no links.
            let home = *homes
                .entry((index, &section.checker_args))
                .or_insert(folder);
            for (extension, file) in [
                ("in", Some(case.input.as_path())),
                ("ans", case.answer.as_deref()),
            ] {
                let place = format!("data/{folder}/{name}.{extension}");
                if home == folder || shipment.target == Target::Domjudge {
                    out.stored(&place, file, shipment.raw)?;
                } else {
                    out.link(
                        &place,
                        &format!(
                            "{}{home}/{name}.{extension}",
                            "../".repeat(folder.split('/').count())
                        ),
                    )?;
                }
            }
            if let Some(dialogue) = shipment.dialogues.get(&index).filter(|_| folder == SAMPLES) {
                out.stored(
                    &format!("data/{folder}/{name}.interaction"),
                    Some(dialogue),
                    false,
                )?;
                if shipment.target == Target::Icpc {
                    out.stored(
                        &format!("data/{folder}/{name}.in.download"),
                        Some(&case.input),
                        shipment.raw,
                    )?;
                    out.text(&format!("data/{folder}/{name}.ans.download"), "")?;
                }
            }
            origins.insert(Id::new(format!("{folder}/{name}")), index);
        }
    }
    Ok(origins)
}
