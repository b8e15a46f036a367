//! The scoring and arguments of each folder in `data/`.

use super::{Keys, common_args, joined, listed};
use crate::shipment::{Output, Section, Shipment, Target, number, yaml};
use judge_base::model::{Result, SAMPLES};

pub fn write(shipment: &Shipment, out: &Output) -> Result<()> {
    let (file, folders) = match shipment.target {
        Target::Icpc => ("test_group.yaml", current(shipment)),
        _ => ("testdata.yaml", legacy(shipment)),
    };
    for (folder, keys) in folders {
        let text = yaml(keys);
        // DOMjudge refuses an empty one.
        if !text.is_empty() {
            out.text(&format!("data/{folder}/{file}"), &text)?;
        }
    }
    Ok(())
}

fn current(shipment: &Shipment) -> Vec<(&str, Keys)> {
    let scoring = |most: f64, aggregation: &str| -> Keys {
        vec![
            ("max_score", number(most)),
            ("score_aggregation", aggregation.into()),
        ]
    };
    let mut folders = Vec::new();
    if shipment.is_scored {
        folders.push(("secret", scoring(total_points(shipment), "sum")));
    }
    for section @ Section { folder, points, .. } in &shipment.sections {
        let mut keys = if !shipment.is_scored || folder == SAMPLES {
            Keys::new()
        } else if shipment.gives_scores && *points > 0.0 {
            scoring(*points, "min")
        } else {
            scoring(*points, "pass-fail")
        };
        keys.push(("input_validator_args", listed(&section.validator_args)));
        keys.push(("output_validator_args", listed(&section.checker_args)));
        folders.push((folder.as_str(), keys));
    }
    folders
}

fn legacy(shipment: &Shipment) -> Vec<(&str, Keys)> {
    let scoring = |on_reject: &str, most: f64, flags: &str| -> Keys {
        vec![
            ("on_reject", on_reject.into()),
            ("range", format!("0 {}", number(most)).into()),
            ("grader_flags", flags.into()),
        ]
    };
    // DOMjudge knows only the flags for scores.
    let (sum, min) = match shipment.target {
        Target::Kattis => ("sum first_error accept_if_any_accepted", "min first_error"),
        _ => ("sum", "min"),
    };
    let mut folders = Vec::new();
    if shipment.is_scored {
        let total = total_points(shipment);
        folders.push(("", scoring("continue", total, "ignore_sample")));
        folders.push(("secret", scoring("continue", total, sum)));
    }
    for section @ Section { folder, points, .. } in &shipment.sections {
        let mut keys = Keys::new();
        if shipment.is_scored {
            let on_reject = if folder == SAMPLES {
                "continue"
            } else {
                "break"
            };
            keys.extend(scoring(on_reject, *points, min));
            keys.push(("accept_score", number(*points)));
        }
        keys.push((
            "input_validator_flags",
            joined(&section.validator_args, " "),
        ));
        if common_args(shipment).is_none() {
            keys.push(("output_validator_flags", joined(&section.checker_args, " ")));
        }
        folders.push((folder.as_str(), keys));
    }
    folders
}

fn total_points(shipment: &Shipment) -> f64 {
    shipment.sections.iter().map(|section| section.points).sum()
}
