//! `problem.yaml`.

use serde_json::{Map, Value, json};

use super::{Keys, common_args, joined, listed};
use crate::shipment::{Shipment, Target, number, yaml};
use judge_base::model::About;
use judge_base::model::units::MIB;

/// What the format gives a validator unless it is told otherwise.
const USUAL_TOOL_SECONDS: u64 = 60;
/// The format's tools infer a limit, which this keeps at or below the stated one for as long as `check` is content.
const TIME_MULTIPLIER: u32 = 2;
const CREDITED_ROLES: [&str; 5] = [
    "authors",
    "contributors",
    "testers",
    "packagers",
    "acknowledgements",
];

pub fn text(shipment: &Shipment) -> String {
    yaml(match shipment.target {
        Target::Icpc => current(shipment),
        _ => legacy(shipment),
    })
}

fn current(shipment: &Shipment) -> Keys {
    let about = &shipment.about;
    let credits: Map<_, _> = CREDITED_ROLES
        .into_iter()
        .map(|role| (role.to_owned(), listed(&credited(about, role))))
        .filter(|(_, names)| !names.is_null())
        .collect();
    let (addresses, sources) = addresses_and_sources(about);
    vec![
        ("problem_format_version", "2025-09".into()),
        ("type", kinds(shipment).into()),
        ("name", titles(shipment).into()),
        ("uuid", about.uuid.clone().into()),
        ("license", about.license.clone().into()),
        (
            "rights_owner",
            joined(&credited(about, "rights_owner"), ", "),
        ),
        ("credits", (!credits.is_empty()).then_some(credits).into()),
        ("source", joined(&[sources, addresses].concat(), ", ")),
        ("languages", listed(&shipment.languages)),
        ("limits", limits(shipment)),
    ]
}

fn legacy(shipment: &Shipment) -> Keys {
    let Shipment { target, about, .. } = shipment;
    let is_custom = !shipment.checker.is_empty();
    // DOMjudge knows no `score` here, and takes scores as the drafts do.
    let is_draft = *target == Target::Domjudge && (shipment.gives_scores || shipment.passes > 1);
    let version = is_draft.then_some("2023-07-draft");
    let validation = applying(&[
        (is_custom, "custom"),
        (!is_custom, "default"),
        (shipment.is_interactive, "interactive"),
        (shipment.gives_scores && !is_draft, "score"),
    ]);
    let (source, address) = match addresses_and_sources(about) {
        (addresses, sources) if sources.is_empty() => (addresses, None),
        (addresses, sources) => (sources, addresses.first().cloned()),
    };
    let checker_args = common_args(shipment).unwrap_or_default();
    let grading = (shipment.is_scored && *target == Target::Kattis)
        .then(|| json!({ "show_test_data_groups": true }));
    vec![
        ("problem_format_version", version.into()),
        ("name", shipment.label.title.as_str().into()),
        ("type", joined(&kinds(shipment), " ")),
        ("uuid", about.uuid.clone().into()),
        ("license", about.license.clone().into()),
        (
            "rights_owner",
            joined(&credited(about, "rights_owner"), ", "),
        ),
        ("author", joined(&credited(about, "authors"), ", ")),
        ("source", joined(&source, ", ")),
        ("source_url", address.into()),
        ("validation", joined(&validation, " ")),
        ("validator_flags", joined(checker_args, " ")),
        ("grading", grading.into()),
        ("limits", limits(shipment)),
    ]
}

fn kinds(shipment: &Shipment) -> Vec<String> {
    let is_current = shipment.target == Target::Icpc;
    applying(&[
        (shipment.is_scored, "scoring"),
        (!shipment.is_scored, "pass-fail"),
        (is_current && shipment.is_interactive, "interactive"),
        (shipment.passes > 1, "multi-pass"),
    ])
}

/// One for the language of each statement.
fn titles(shipment: &Shipment) -> Map<String, Value> {
    let usual = &shipment.label.title;
    let mut titles: Map<_, _> = shipment
        .statement
        .keys()
        .filter_map(|name| name.strip_prefix("problem.")?.split_once('.'))
        .map(|(language, _)| {
            let title = shipment.about.titles.get(language).unwrap_or(usual);
            (language.to_owned(), title.as_str().into())
        })
        .collect();
    if titles.is_empty() {
        titles.insert("en".to_owned(), usual.as_str().into());
    }
    titles
}

fn limits(shipment: &Shipment) -> Value {
    let Shipment { limits, passes, .. } = shipment;
    let is_kattis = shipment.target == Target::Kattis;
    let tool_seconds = shipment.tool_time.as_secs_f64().ceil() as u64;
    json!({
        "time_limit": (!is_kattis).then(|| number(limits.cpu.as_secs_f64())),
        "time_multiplier": is_kattis.then_some(TIME_MULTIPLIER),
        "memory": limits.memory.div_ceil(MIB),
        "output": (!shipment.is_interactive).then(|| limits.output.div_ceil(MIB)),
        "validation_time": (tool_seconds > USUAL_TOOL_SECONDS).then_some(tool_seconds),
        "validation_passes": (*passes > 1).then_some(passes),
    })
}

fn credited(about: &About, role: &str) -> Vec<String> {
    let credits = about.credits.iter().filter(|credit| credit.role == role);
    credits.map(|credit| credit.name.clone()).collect()
}

fn addresses_and_sources(about: &About) -> (Vec<String>, Vec<String>) {
    let all = about.sources.iter().cloned();
    all.partition(|source| source.starts_with("http"))
}

fn applying(words: &[(bool, &str)]) -> Vec<String> {
    let kept = words.iter().filter(|(applies, _)| *applies);
    kept.map(|(_, word)| (*word).to_owned()).collect()
}
