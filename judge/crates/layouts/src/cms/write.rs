//! Writing a task, and the list of a contest's tasks.

use serde_json::{Value, json};

use crate::shipment::{CaseOrigins, Label, Output, Shipment, number, yaml};
use judge_base::model::units::MIB;
use judge_base::model::{Id, Result};

/// CMS sorts its cases by name, which is their order only up to here.
const CASES_IN_ORDER: usize = 1000;

pub fn write(shipment: &Shipment, out: &Output) -> Result<CaseOrigins> {
    let Shipment {
        label,
        limits,
        cases,
        ..
    } = shipment;
    let has_fractions = shipment.gives_scores
        || shipment
            .sections
            .iter()
            .any(|section| section.points.fract() != 0.0);
    let keys = [
        ("name", label.name.as_str().into()),
        ("title", label.title.as_str().into()),
        ("time_limit", number(limits.cpu.as_secs_f64())),
        ("memory_limit", limits.memory.div_ceil(MIB).into()),
        (
            "infile",
            shipment.input_file.clone().unwrap_or_default().into(),
        ),
        (
            "outfile",
            shipment.output_file.clone().unwrap_or_default().into(),
        ),
        (
            "user_io",
            shipment.is_interactive.then_some("std_io").into(),
        ),
        ("n_input", cases.len().into()),
        ("public_testcases", "all".into()),
        ("token_mode", "disabled".into()),
        ("primary_language", "en".into()),
        ("score_mode", "max_subtask".into()),
        ("score_precision", has_fractions.then_some(2).into()),
        ("score_type", "GroupMin".into()),
        ("score_type_parameters", groups(shipment)),
    ];
    out.text("task.yaml", &yaml(keys))?;
    out.files("check", &shipment.checker)?;
    out.files("statement", &shipment.statement)?;
    out.files("sol", &shipment.graders)?;
    out.files("sol", &shipment.solutions)?;
    out.files("att", &shipment.attachments)?;
    let mut origins = CaseOrigins::new();
    for (index, case) in cases.iter().enumerate() {
        out.stored(
            &format!("input/input{index}.txt"),
            Some(&case.input),
            shipment.raw,
        )?;
        out.stored(
            &format!("output/output{index}.txt"),
            case.answer.as_deref(),
            shipment.raw,
        )?;
        origins.insert(Id::new(code_name(index)), index);
    }
    Ok(origins)
}

pub fn write_contest(name: &str, title: &str, problems: &[Label], out: &Output) -> Result<()> {
    let tasks = Value::from_iter(problems.iter().map(|problem| problem.name.as_str()));
    out.text(
        "contest.yaml",
        &yaml([
            ("name", name.into()),
            ("description", title.into()),
            ("token_mode", "disabled".into()),
            ("tasks", tasks),
        ]),
    )
}

pub fn code_name(index: usize) -> String {
    format!("{index:03}")
}

/// Each group's points, and its number of cases; or a pattern of their names, where groups share cases.
fn groups(shipment: &Shipment) -> Value {
    let Shipment {
        sections, cases, ..
    } = shipment;
    if !shipment.is_scored {
        return json!([[100, cases.len()]]);
    }
    let are_consecutive = cases.len() <= CASES_IN_ORDER
        && sections
            .iter()
            .flat_map(|section| section.cases.iter().copied())
            .eq(0..cases.len());
    let members = |cases: &[usize]| match are_consecutive {
        true => Value::from(cases.len()),
        false => format!(
            "^({})$",
            Vec::from_iter(cases.iter().copied().map(code_name)).join("|")
        )
        .into(),
    };
    sections
        .iter()
        .map(|section| json!([number(section.points), members(&section.cases)]))
        .collect()
}
