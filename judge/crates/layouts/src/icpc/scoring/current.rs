//! 2025-09 scoring: `max_score`, `score_aggregation` and `require_pass`.

use std::collections::HashSet;

use super::DataFolder;
use crate::yaml::Yaml;
use judge_base::model::units::show_number;
use judge_base::model::{
    Aggregate, Description, Error, Group, Member, Points, Result, Warning, WarningKind, Worth,
};

const DEFAULT_TOTAL: f64 = 100.0;

pub fn root(data: &DataFolder, problem: &mut Description) -> Result<Group> {
    root_with(data, |secret| {
        group(secret, data, problem, Some(DEFAULT_TOTAL))
    })
}

/// Samples run, but the score is that of `secret/`.
pub fn root_with(
    data: &DataFolder,
    mut secret: impl FnMut(&DataFolder) -> Result<Group>,
) -> Result<Group> {
    let mut root = Group::default();
    for folder in data.folders() {
        let group = match folder.id.as_str() {
            "sample" => Group {
                id: folder.id.clone(),
                members: folder.cases().into_iter().map(Member::Case).collect(),
                uncounted: true,
                max_score: Some(0.0),
                ..Group::default()
            },
            _ => secret(folder)?,
        };
        root.max_score = group.max_score;
        root.members.push(Member::Group(group));
    }
    Ok(root)
}

/// `None` is unbounded.
pub fn max_score(keys: &Yaml, key: &str, default: Option<f64>) -> Result<Option<f64>> {
    if keys.text(key)?.as_deref() == Some("unbounded") {
        return Ok(None);
    }
    match keys.number(key)? {
        Some(score) if score < 0.0 => Err(keys.error(format!("`{key}` cannot be {score}"))),
        score => Ok(score.or(default)),
    }
}

/// A group without members, which aggregates as `key` says.
pub fn empty_group(
    folder: &DataFolder,
    keys: &Yaml,
    key: &str,
    max_score: Option<f64>,
) -> Result<Group> {
    let aggregate = match keys.text(key)?.as_deref() {
        Some("sum") => Aggregate::Sum,
        Some("min") => Aggregate::Min,
        None if folder.id.as_str() == "secret" => Aggregate::Sum,
        Some("pass-fail") | None => Aggregate::AllOrNothing,
        Some(other) => {
            return Err(keys.error(format!("the score aggregation `{other}` is not supported")));
        }
    };
    if aggregate == Aggregate::AllOrNothing && max_score.is_none() {
        return Err(keys.error("a pass-fail group needs a `max_score`"));
    }
    Ok(Group {
        id: folder.id.clone(),
        aggregate,
        max_score,
        ..Group::default()
    })
}

/// A case of `group` that can score `most`.
pub fn worth(group: &Group, most: Option<f64>) -> Worth {
    match (group.aggregate, most) {
        (Aggregate::AllOrNothing, _) => Worth::new(0.0, Points::Forbidden),
        (_, None) => Worth::new(0.0, Points::Required),
        (_, Some(most)) => Worth::new(most, Points::Bounded),
    }
}

fn group(
    folder: &DataFolder,
    data: &DataFolder,
    problem: &mut Description,
    default: Option<f64>,
) -> Result<Group> {
    let (own, cases) = (&folder.own, folder.cases());
    let most = max_score(own, "max_score", default)?;
    let mut group = empty_group(folder, own, "score_aggregation", most)?;
    group.requires = required_cases(folder, data, |folder| folder.own.words("require_pass"))?;
    let is_group = |inner: &&DataFolder| folder.id.as_str() == "secret" && inner.own.path.exists();
    let inner: Vec<_> = folder.folders().filter(is_group).collect();
    if inner.is_empty() {
        let shares = if group.aggregate == Aggregate::Sum {
            cases.len()
        } else {
            1
        };
        let worth = worth(&group, most.map(|most| most / shares as f64));
        for case in cases {
            problem.cases[case].rules.worth = worth;
            group.members.push(Member::Case(case));
        }
    } else if inner.iter().map(|inner| inner.cases().len()).sum::<usize>() < cases.len() {
        return Err(Error::at(
            &own.path.with_file_name(""),
            "secret/ holds both groups and cases outside them",
        ));
    }
    let mut total = 0.0;
    for folder in inner {
        if folder.cases().is_empty() {
            return Err(folder.own.error("this group has no cases"));
        }
        let inner = self::group(folder, data, problem, None)?;
        total += inner.max_score.unwrap_or(0.0);
        group.members.push(Member::Group(inner));
    }
    if let Some(most) = most.filter(|most| group.aggregate == Aggregate::Sum && total > most + 1e-6)
    {
        problem.warnings.push(Warning::new(
            WarningKind::Suspicious,
            format!(
                "the groups are worth {} together, more than the `max_score` of {}",
                show_number(total, 6),
                show_number(most, 6)
            ),
        ));
    }
    group.stop_once_settled();
    Ok(group)
}

/// The cases of the groups that a folder `names`, of those that they name, and so on.
pub fn required_cases(
    folder: &DataFolder,
    data: &DataFolder,
    names: impl Fn(&DataFolder) -> Result<Option<Vec<String>>>,
) -> Result<Vec<usize>> {
    let (mut pending, mut seen, mut cases) = (vec![folder], HashSet::new(), Vec::new());
    while let Some(next) = pending.pop() {
        for name in names(next)?.unwrap_or_default() {
            let found = data.find(name.trim_end_matches('/')).ok_or_else(|| {
                next.own
                    .error(format!("`require_pass` names the unknown group `{name}`"))
            })?;
            if seen.insert(&found.id) {
                cases.extend(found.cases());
                pending.push(found);
            }
        }
    }
    cases.sort_unstable();
    Ok(cases)
}
