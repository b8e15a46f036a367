//! Writing the scoring and the arguments of each folder in `data/`.

use super::Entries;
use crate::export::yaml::{self, joined, list, number};
use crate::export::{ExportFolder, ExportedProblem, PackageLayout};
use judge_base::model::{Result, SAMPLES};

pub fn write(problem: &ExportedProblem, out: &ExportFolder) -> Result<()> {
    let (file, folders) = match problem.target.layout {
        PackageLayout::Current => ("test_group.yaml", current(problem)),
        _ => ("testdata.yaml", legacy(problem)),
    };
    for (folder, entries) in folders {
        let text = yaml::mapping(entries);
        // DOMjudge refuses an empty file.
        if !text.is_empty() {
            out.write_text(&format!("data/{folder}/{file}"), &text)?;
        }
    }
    Ok(())
}

/// The checker's arguments, if all groups have the same. A legacy package then states them once, in
/// `problem.yaml`.
pub fn common_checker_args(problem: &ExportedProblem) -> Option<&[String]> {
    let mut all = problem
        .groups
        .iter()
        .map(|group| &group.checker_args.passed);
    let first = all.next()?;
    all.all(|args| args == first).then_some(first)
}

/// Each folder with its settings, in the 2025-09 format.
fn current(problem: &ExportedProblem) -> Vec<(&str, Entries)> {
    let scoring = |points: f64, aggregation: &str| -> Entries {
        vec![
            ("max_score", number(points)),
            ("score_aggregation", aggregation.into()),
        ]
    };
    let mut folders = Vec::new();
    if problem.is_scored {
        folders.push(("secret", scoring(total_points(problem), "sum")));
    }
    for group in &problem.groups {
        let mut entries = if !problem.is_scored || group.folder == SAMPLES {
            Entries::new()
        } else if group.is_sum {
            scoring(group.points, "sum")
        } else if problem.gives_scores && group.points > 0.0 {
            scoring(group.points, "min")
        } else {
            scoring(group.points, "pass-fail")
        };
        entries.push(("input_validator_args", list(&group.validator_args)));
        entries.push(("output_validator_args", list(&group.checker_args.passed)));
        folders.push((group.folder.as_str(), entries));
    }
    folders
}

/// Each folder with its settings, in the legacy format.
fn legacy(problem: &ExportedProblem) -> Vec<(&str, Entries)> {
    let scoring = |on_reject: &str, points: f64, flags: &str| -> Entries {
        vec![
            ("on_reject", on_reject.into()),
            ("range", format!("0 {}", number(points)).into()),
            ("grader_flags", flags.into()),
        ]
    };
    let (sum, min) = match problem.target.layout {
        PackageLayout::LegacyWithDrafts => ("sum", "min"),
        _ => ("sum first_error accept_if_any_accepted", "min first_error"),
    };
    let mut folders = Vec::new();
    if problem.is_scored {
        let total = total_points(problem);
        folders.push(("", scoring("continue", total, "ignore_sample")));
        folders.push(("secret", scoring("continue", total, sum)));
    }
    let args_differ = common_checker_args(problem).is_none();
    for group in &problem.groups {
        let mut entries = Entries::new();
        if problem.is_scored {
            let is_samples = group.folder == SAMPLES;
            let on_reject = if is_samples { "continue" } else { "break" };
            entries.extend(scoring(on_reject, group.points, min));
            entries.push(("accept_score", number(group.points)));
        }
        entries.push(("input_validator_flags", joined(&group.validator_args, " ")));
        if args_differ {
            entries.push((
                "output_validator_flags",
                joined(&group.checker_args.passed, " "),
            ));
        }
        folders.push((group.folder.as_str(), entries));
    }
    folders
}

fn total_points(problem: &ExportedProblem) -> f64 {
    problem.groups.iter().map(|group| group.points).sum()
}
