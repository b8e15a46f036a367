//! The scoring of the 2023-07 drafts: a `scoring` mapping in each folder.
//!
//! In the early drafts its `score` is what each case earns. In the late drafts, which have the same
//! version label, `score` is the group's maximum.

use super::groups::{self, DEFAULT_TOTAL};
use crate::icpc::data::DataFolder;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::Suspicious;
use judge_base::model::{
    Aggregate, AwardRule, Description, Group, Result, SAMPLES, Warning, Worth,
};

pub fn root(data: &DataFolder, problem: &mut Description) -> Result<Group> {
    if uses_late_draft(data)? {
        groups::root_scored_by_secret(data, |secret| {
            late_group(secret, data, problem, Some(DEFAULT_TOTAL))
        })
    } else {
        early_group(data, problem)
    }
}

fn scoring_of(folder: &DataFolder) -> Result<Yaml> {
    folder.settings.own.mapping("scoring")
}

fn require_pass(settings: &Yaml) -> Result<Option<Vec<String>>> {
    let scoring = settings.mapping("scoring")?;
    let underscored = scoring.words("require_pass")?;
    Ok(underscored.or(scoring.words("require-pass")?))
}

/// Whether any setting at or below the folder makes sense only in the late drafts.
fn uses_late_draft(folder: &DataFolder) -> Result<bool> {
    let scoring = scoring_of(folder)?;
    let score = scoring.text("score")?;
    let has_no_own_cases = folder.subfolders().count() == folder.children.len();
    if scoring.text("aggregation")?.as_deref() == Some("pass-fail")
        || require_pass(&folder.settings.own)?.is_some()
        || score.as_deref() == Some("unbounded")
        || (score.is_some() && folder.is_secret() && has_no_own_cases)
    {
        return Ok(true);
    }
    let mut is_late = false;
    for inner in folder.subfolders() {
        is_late |= uses_late_draft(inner)?;
    }
    Ok(is_late)
}

fn early_group(folder: &DataFolder, problem: &mut Description) -> Result<Group> {
    let (id, scoring) = (&folder.id, scoring_of(folder)?);
    let aggregate = match scoring.text("aggregation")?.as_deref() {
        Some("min") => Aggregate::Min,
        // Only `data/`, `sample/` and `secret/` sum by default.
        None if id.contains('/') => Aggregate::Min,
        Some("sum") | None => Aggregate::Sum,
        Some(other) => {
            return Err(scoring.error(format!("the aggregation `{other}` is not supported")));
        }
    };
    let score = groups::max_score(&scoring, "score", None)?;
    if aggregate == Aggregate::Sum && score > Some(0.0) && folder.cases().len() > 1 {
        let message = format!(
            "data/{id}: taking `score` as what each case earns; \
             for the group's total, use `max_score` and `score_aggregation`"
        );
        problem.warnings.push(Warning::new(Suspicious, message));
    }
    let default = if id.as_str() == SAMPLES { 0.0 } else { 1.0 };
    let worth = Worth::new(score.unwrap_or(default), AwardRule::Scaled(1.0));
    let mut group = Group {
        id: id.clone(),
        aggregate,
        max_score: scoring.number("max_score")?,
        members: groups::members(folder, worth, problem, &early_group)?,
        ..Group::default()
    };
    group.stop_once_settled();
    groups::ignore_samples(&mut group);
    Ok(group)
}

fn late_group(
    folder: &DataFolder,
    data: &DataFolder,
    problem: &mut Description,
    default_max: Option<f64>,
) -> Result<Group> {
    let scoring = scoring_of(folder)?;
    let max_score = groups::max_score(&scoring, "score", default_max)?;
    let mut group = groups::empty_group(folder, &scoring, "aggregation", max_score)?;
    group.requires = groups::required_cases(folder, data, require_pass)?;

    // Under `sum`, the members that state no score share what the others leave.
    let (mut stated_total, mut sharers) = (0.0, folder.children.len());
    for inner in folder.subfolders() {
        if let Some(score) = groups::max_score(&scoring_of(inner)?, "score", None)? {
            stated_total += score;
            sharers -= 1;
        }
    }
    let share = max_score.map(|total| match group.aggregate {
        Aggregate::Sum => (total - stated_total).max(0.0) / sharers.max(1) as f64,
        _ => total,
    });
    let worth = groups::case_worth(&group, share);
    group.members = groups::members(folder, worth, problem, &|inner, problem| {
        late_group(inner, data, problem, share)
    })?;
    group.stop_once_settled();
    Ok(group)
}
