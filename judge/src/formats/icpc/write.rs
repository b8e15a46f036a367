//! Writing a package: legacy for Kattis, 2025-09, or the mix of the two that DOMjudge imports.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::formats::shipment::{
    CaseOrigins, Label, Output, Section, Shipment, Target, number, plain_name, yaml,
};
use crate::model::units::MIB;
use crate::model::{Id, Result, SAMPLES};

/// What the format gives a validator unless it is told otherwise.
const USUAL_TOOL_SECONDS: u64 = 60;
/// The format's tools infer a limit, which this keeps at or below the stated one for as long as `check` is content.
const TIME_MULTIPLIER: u32 = 2;

pub fn write(shipment: &Shipment, out: &Output) -> Result<CaseOrigins> {
    let (target, seconds) = (shipment.target, number(shipment.limits.cpu.as_secs_f64()));
    out.text("problem.yaml", &manifest(shipment))?;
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
    write_settings(shipment, out)?;
    write_cases(shipment, out)
}

pub fn write_contest(title: &str, problems: &[Label], out: &Output) -> Result<()> {
    out.text("contest.yaml", &yaml([("name", title.into())]))?;
    let entry = |Label {
                     name,
                     title,
                     letter,
                 }: &Label| {
        let keys = yaml(
            [("id", name.as_str()), ("label", letter), ("name", title)]
                .map(|(key, text)| (key, text.into())),
        );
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

/// The checker's arguments, if every case has the same.
fn common_args(shipment: &Shipment) -> Option<&[String]> {
    let first = &shipment.sections.first()?.checker_args;
    shipment
        .sections
        .iter()
        .all(|section| section.checker_args == *first)
        .then_some(first)
}

fn manifest(shipment: &Shipment) -> String {
    let Shipment {
        target,
        about,
        limits,
        is_interactive,
        passes,
        ..
    } = shipment;
    let credited = |role: &str| {
        Vec::from_iter(
            about
                .credits
                .iter()
                .filter(|credit| credit.role == role)
                .map(|credit| credit.name.clone()),
        )
    };
    let (addresses, sources): (Vec<_>, Vec<_>) = about
        .sources
        .iter()
        .cloned()
        .partition(|source| source.starts_with("http"));
    let words = |all: &[(bool, &str)]| {
        Vec::from_iter(
            all.iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, word)| (*word).to_owned()),
        )
    };
    let is_current = *target == Target::Icpc;
    let kinds = words(&[
        (shipment.is_scored, "scoring"),
        (!shipment.is_scored, "pass-fail"),
        (is_current && *is_interactive, "interactive"),
        (*passes > 1, "multi-pass"),
    ]);
    let tool_seconds = shipment.tool_time.as_secs_f64().ceil() as u64;
    let limits = json!({
        "time_limit": (*target != Target::Kattis).then(|| number(limits.cpu.as_secs_f64())),
        "time_multiplier": (*target == Target::Kattis).then_some(TIME_MULTIPLIER),
        "memory": limits.memory.div_ceil(MIB),
        "output": (!is_interactive).then(|| limits.output.div_ceil(MIB)),
        "validation_time": (tool_seconds > USUAL_TOOL_SECONDS).then_some(tool_seconds),
        "validation_passes": (*passes > 1).then_some(passes),
    });
    let title = shipment.label.title.as_str();
    let mut keys = vec![
        ("uuid", about.uuid.clone().into()),
        ("license", about.license.clone().into()),
        ("rights_owner", joined(&credited("rights_owner"), ", ")),
    ];
    if is_current {
        let roles = [
            "authors",
            "contributors",
            "testers",
            "packagers",
            "acknowledgements",
        ];
        let credits: serde_json::Map<_, _> = roles
            .into_iter()
            .filter(|role| !credited(role).is_empty())
            .map(|role| (role.to_owned(), credited(role).into()))
            .collect();
        let languages = shipment
            .statement
            .keys()
            .filter_map(|name| Some(name.strip_prefix("problem.")?.split_once('.')?.0));
        let mut titles: serde_json::Map<_, _> = languages
            .map(|language| {
                (
                    language.to_owned(),
                    about
                        .titles
                        .get(language)
                        .map_or(title, String::as_str)
                        .into(),
                )
            })
            .collect();
        if titles.is_empty() {
            titles.insert("en".to_owned(), title.into());
        }
        keys.splice(
            ..0,
            [
                ("problem_format_version", "2025-09".into()),
                ("type", kinds.into()),
                ("name", titles.into()),
            ],
        );
        keys.extend([
            ("credits", (!credits.is_empty()).then_some(credits).into()),
            ("source", joined(&[sources, addresses].concat(), ", ")),
            (
                "languages",
                (!shipment.languages.is_empty())
                    .then(|| shipment.languages.clone())
                    .into(),
            ),
        ]);
    } else {
        let is_custom = !shipment.checker.is_empty();
        // DOMjudge knows no `score` here, and takes scores as the drafts do.
        let is_draft = *target == Target::Domjudge && (shipment.gives_scores || *passes > 1);
        let validation = words(&[
            (is_custom, "custom"),
            (!is_custom, "default"),
            (*is_interactive, "interactive"),
            (shipment.gives_scores && !is_draft, "score"),
        ]);
        keys.splice(
            ..0,
            [
                (
                    "problem_format_version",
                    is_draft.then_some("2023-07-draft").into(),
                ),
                ("name", title.into()),
                ("type", joined(&kinds, " ")),
            ],
        );
        keys.extend([
            ("author", joined(&credited("authors"), ", ")),
            (
                "source",
                joined(
                    if sources.is_empty() {
                        &addresses
                    } else {
                        &sources
                    },
                    ", ",
                ),
            ),
            (
                "source_url",
                addresses
                    .first()
                    .filter(|_| !sources.is_empty())
                    .cloned()
                    .into(),
            ),
            ("validation", joined(&validation, " ")),
            (
                "validator_flags",
                joined(common_args(shipment).unwrap_or_default(), " "),
            ),
            (
                "grading",
                (shipment.is_scored && *target == Target::Kattis)
                    .then(|| json!({ "show_test_data_groups": true }))
                    .into(),
            ),
        ]);
    }
    yaml(keys.into_iter().chain([("limits", limits)]))
}

/// Each folder's scoring and arguments.
fn write_settings(shipment: &Shipment, out: &Output) -> Result<()> {
    let is_current = shipment.target == Target::Icpc;
    let write = |folder: &str, keys: Vec<(&str, Value)>| match yaml(keys) {
        // DOMjudge refuses an empty one.
        text if text.is_empty() => Ok(()),
        text => out.text(
            &format!(
                "data/{folder}/{}",
                if is_current {
                    "test_group.yaml"
                } else {
                    "testdata.yaml"
                }
            ),
            &text,
        ),
    };
    let total: f64 = shipment.sections.iter().map(|section| section.points).sum();
    let legacy = |on_reject: &str, most: f64, flags: &str| {
        vec![
            ("on_reject", on_reject.into()),
            ("range", format!("0 {}", number(most)).into()),
            ("grader_flags", flags.into()),
        ]
    };
    let current = |most: f64, aggregation: &str| {
        vec![
            ("max_score", number(most)),
            ("score_aggregation", aggregation.into()),
        ]
    };
    // DOMjudge knows only the flags for scores.
    let with_verdict = |flags: &str, verdict: &str| {
        if shipment.target == Target::Kattis {
            format!("{flags} {verdict}")
        } else {
            flags.to_owned()
        }
    };
    if shipment.is_scored && is_current {
        write("secret", current(total, "sum"))?;
    } else if shipment.is_scored {
        write("", legacy("continue", total, "ignore_sample"))?;
        write(
            "secret",
            legacy(
                "continue",
                total,
                &with_verdict("sum", "first_error accept_if_any_accepted"),
            ),
        )?;
    }
    for section @ Section { folder, points, .. } in &shipment.sections {
        let is_sample = folder == SAMPLES;
        let mut keys = match (shipment.is_scored, is_current) {
            (false, _) => Vec::new(),
            (true, true) if is_sample => Vec::new(),
            (true, true) => current(
                *points,
                if shipment.gives_scores && *points > 0.0 {
                    "min"
                } else {
                    "pass-fail"
                },
            ),
            (true, false) => [
                legacy(
                    if is_sample { "continue" } else { "break" },
                    *points,
                    &with_verdict("min", "first_error"),
                ),
                vec![("accept_score", number(*points))],
            ]
            .concat(),
        };
        let listed = |words: &Vec<String>| (!words.is_empty()).then(|| words.clone()).into();
        if is_current {
            keys.extend([
                ("input_validator_args", listed(&section.validator_args)),
                ("output_validator_args", listed(&section.checker_args)),
            ]);
        } else {
            keys.push((
                "input_validator_flags",
                joined(&section.validator_args, " "),
            ));
            keys.extend(
                common_args(shipment)
                    .is_none()
                    .then(|| ("output_validator_flags", joined(&section.checker_args, " "))),
            );
        }
        write(folder, keys)?;
    }
    Ok(())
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
