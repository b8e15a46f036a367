//! The scoring of 2025-09: `max_score`, `score_aggregation` and `require_pass`.
//!
//! The groups are `secret/` and those of its direct subfolders that have a settings file.

use super::groups::{self, DEFAULT_TOTAL};
use crate::icpc::data::DataFolder;
use judge_base::model::WarningKind::IgnoredRule;
use judge_base::model::units::show_number;
use judge_base::model::{
    Aggregate, Description, Error, Group, Member, Result, SCORE_PRECISION, Warning,
};

pub fn root(data: &DataFolder, problem: &mut Description) -> Result<Group> {
    groups::root_scored_by_secret(data, |secret| secret_group(secret, data, problem))
}

fn secret_group(
    secret: &DataFolder,
    data: &DataFolder,
    problem: &mut Description,
) -> Result<Group> {
    let mut group = empty_group(secret, data, Some(DEFAULT_TOTAL))?;
    let has_settings = |folder: &&DataFolder| folder.settings.own.path.exists();
    let folders: Vec<_> = secret.subfolders().filter(has_settings).collect();
    if folders.is_empty() {
        return Ok(with_cases(group, secret, problem));
    }
    let grouped_cases: usize = folders.iter().map(|folder| folder.cases().len()).sum();
    if grouped_cases < secret.cases().len() {
        let path = secret.settings.own.path.with_file_name("");
        let message = "secret/ holds both groups and cases outside them";
        return Err(Error::at(&path, message));
    }
    let mut total = 0.0;
    for folder in folders {
        if folder.cases().is_empty() {
            return Err(folder.settings.own.error("this group has no cases"));
        }
        let inner = with_cases(empty_group(folder, data, None)?, folder, problem);
        total += inner.max_score.unwrap_or(0.0);
        group.members.push(Member::Group(inner));
    }
    if let (Aggregate::Sum, Some(max_score)) = (group.aggregate, group.max_score)
        && total > max_score + SCORE_PRECISION
    {
        let [total, max_score] = [total, max_score].map(|score| show_number(score, 6));
        let message = format!(
            "the groups are worth {total} together, more than the `max_score` of {max_score}"
        );
        problem.warnings.push(Warning::new(IgnoredRule, message));
    }
    group.stop_once_settled();
    Ok(group)
}

fn empty_group(folder: &DataFolder, data: &DataFolder, default_max: Option<f64>) -> Result<Group> {
    let keys = &folder.settings.own;
    let max_score = groups::max_score(keys, "max_score", default_max)?;
    let mut group = groups::empty_group(folder, keys, "score_aggregation", max_score)?;
    group.requires = groups::required_cases(folder, data, |keys| keys.words("require_pass"))?;
    Ok(group)
}

/// Adds all cases below the folder. Under `sum` they share the group's maximum equally.
fn with_cases(mut group: Group, folder: &DataFolder, problem: &mut Description) -> Group {
    let cases = folder.cases();
    let mut max_score = group.max_score;
    if group.aggregate == Aggregate::Sum {
        max_score = max_score.map(|total| total / cases.len() as f64);
    }
    for case in cases {
        problem.cases[case].rules.worth = groups::case_worth(&group, max_score);
        group.members.push(Member::Case(case));
    }
    group.stop_once_settled();
    group
}
