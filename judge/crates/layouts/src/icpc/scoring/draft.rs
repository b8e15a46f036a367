//! The 2023-07 drafts' `scoring` map. In early drafts its `score` is what each case earns; in
//! later ones, under the same version label, it is the group's maximum.

use super::{Child, DataFolder, current, uncount_sample};
use judge_base::model::{
    Aggregate, Description, Group, Points, Result, Warning, WarningKind, Worth,
};

pub fn root(data: &DataFolder, problem: &mut Description) -> Result<Group> {
    if is_late(data)? {
        current::root_with(data, |secret| late(secret, data, problem, Some(100.0)))
    } else {
        early(data, problem)
    }
}

/// Whether anything here has a meaning only in the later drafts.
fn is_late(folder: &DataFolder) -> Result<bool> {
    let scoring = folder.own.table("scoring")?;
    let score = scoring.text("score")?;
    let has_only_groups = folder.folders().count() == folder.children.len();
    let mut is_late = scoring.text("aggregation")?.as_deref() == Some("pass-fail")
        || required_groups(folder)?.is_some()
        || score.as_deref() == Some("unbounded")
        || score.is_some() && folder.id.as_str() == "secret" && has_only_groups;
    for inner in folder.folders() {
        is_late |= self::is_late(inner)?;
    }
    Ok(is_late)
}

fn required_groups(folder: &DataFolder) -> Result<Option<Vec<String>>> {
    let scoring = folder.own.table("scoring")?;
    Ok(scoring
        .words("require_pass")?
        .or(scoring.words("require-pass")?))
}

fn early(folder: &DataFolder, problem: &mut Description) -> Result<Group> {
    let scoring = folder.own.table("scoring")?;
    let aggregate = match scoring.text("aggregation")?.as_deref() {
        Some("min") => Aggregate::Min,
        None if folder.id.contains('/') => Aggregate::Min,
        Some("sum") | None => Aggregate::Sum,
        Some(other) => {
            return Err(scoring.error(format!("the aggregation `{other}` is not supported")));
        }
    };
    let score = current::max_score(&scoring, "score", None)?;
    if aggregate == Aggregate::Sum && score > Some(0.0) && folder.cases().len() > 1 {
        problem.warnings.push(Warning::new(WarningKind::Suspicious, format!(
            "data/{}: taking `score` as what each case earns; for the group's total, use `max_score` and `score_aggregation`",
            folder.id
        )));
    }
    let mut group = Group {
        id: folder.id.clone(),
        aggregate,
        max_score: scoring.number("max_score")?,
        ..Group::default()
    };
    let default = if folder.id.as_str() == "sample" {
        0.0
    } else {
        1.0
    };
    let worth = Worth::new(score.unwrap_or(default), Points::Scaled(1.0));
    folder.fill(&mut group, worth, problem, &early)?;
    group.stop_once_settled();
    uncount_sample(&mut group);
    Ok(group)
}

fn late(
    folder: &DataFolder,
    data: &DataFolder,
    problem: &mut Description,
    default: Option<f64>,
) -> Result<Group> {
    let scoring = folder.own.table("scoring")?;
    let most = current::max_score(&scoring, "score", default)?;
    let mut group = current::empty_group(folder, &scoring, "aggregation", most)?;
    group.requires = current::required_cases(folder, data, required_groups)?;

    // Under `sum`, the members that state no score share what the others leave.
    let (mut stated, mut sharers) = (0.0, 0usize);
    for child in &folder.children {
        match child {
            Child::Case(_) => sharers += 1,
            Child::Folder(inner) => {
                match current::max_score(&inner.own.table("scoring")?, "score", None)? {
                    Some(score) => stated += score,
                    None => sharers += 1,
                }
            }
        }
    }
    let share = most.map(|most| match group.aggregate {
        Aggregate::Sum => (most - stated).max(0.0) / sharers.max(1) as f64,
        _ => most,
    });
    let worth = current::worth(&group, share);
    folder.fill(&mut group, worth, problem, &|inner, problem| {
        late(inner, data, problem, share)
    })?;
    group.stop_once_settled();
    Ok(group)
}
