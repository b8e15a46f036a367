//! The steps of building a group that several versions' scoring rules share. Throughout, a maximum
//! score of `None` means that the score is unbounded.

use std::collections::HashSet;

use crate::icpc::data::{DataEntry, DataFolder};
use crate::yaml::Yaml;
use judge_base::model::{Aggregate, AwardRule, Description, Group, Member, Result, SAMPLES, Worth};

/// The maximum score of `secret/`, unless it states another.
pub const DEFAULT_TOTAL: f64 = 100.0;

/// The root of a tree in which the samples run, but only `secret/` scores.
pub fn root_scored_by_secret(
    data: &DataFolder,
    mut secret_group: impl FnMut(&DataFolder) -> Result<Group>,
) -> Result<Group> {
    let mut root = Group::default();
    for folder in data.subfolders() {
        let group = if folder.is_secret() {
            secret_group(folder)?
        } else {
            Group {
                id: folder.id.clone(),
                members: folder.cases().into_iter().map(Member::Case).collect(),
                uncounted: true,
                max_score: Some(0.0),
                ..Group::default()
            }
        };
        root.max_score = group.max_score;
        root.members.push(Member::Group(group));
    }
    Ok(root)
}

/// The members of a folder's group: its cases, which each get this `worth`, and a `subgroup` for
/// each subfolder that has cases.
pub fn members(
    folder: &DataFolder,
    worth: Worth,
    problem: &mut Description,
    subgroup: &dyn Fn(&DataFolder, &mut Description) -> Result<Group>,
) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for child in &folder.children {
        match child {
            DataEntry::Folder(inner) if inner.cases().is_empty() => {}
            DataEntry::Folder(inner) => members.push(Member::Group(subgroup(inner, problem)?)),
            DataEntry::Case(case) => {
                problem.cases[*case].rules.worth = worth;
                members.push(Member::Case(*case));
            }
        }
    }
    Ok(members)
}

/// Leaves the samples out of this group's result.
pub fn ignore_samples(group: &mut Group) {
    for member in &mut group.members {
        if let Member::Group(inner) = member
            && inner.id.as_str() == SAMPLES
        {
            inner.uncounted = true;
        }
    }
}

/// Reads a score that may be the word `unbounded`.
pub fn max_score(keys: &Yaml, key: &str, default: Option<f64>) -> Result<Option<f64>> {
    if keys.text(key)?.as_deref() == Some("unbounded") {
        return Ok(None);
    }
    match keys.number(key)? {
        Some(score) if score < 0.0 => Err(keys.error(format!("`{key}` cannot be {score}"))),
        score => Ok(score.or(default)),
    }
}

/// The folder's group without its members. `key` is the key that states how scores aggregate.
pub fn empty_group(
    folder: &DataFolder,
    keys: &Yaml,
    key: &str,
    max_score: Option<f64>,
) -> Result<Group> {
    let aggregate = match keys.text(key)?.as_deref() {
        Some("sum") => Aggregate::Sum,
        Some("min") => Aggregate::Min,
        None if folder.is_secret() => Aggregate::Sum,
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

/// The worth of a case that lies in `group` and can score up to `max_score`.
pub fn case_worth(group: &Group, max_score: Option<f64>) -> Worth {
    match (group.aggregate, max_score) {
        (Aggregate::AllOrNothing, _) => Worth::new(0.0, AwardRule::Forbidden),
        (_, None) => Worth::new(0.0, AwardRule::Required),
        (_, Some(score)) => Worth::new(score, AwardRule::Bounded),
    }
}

/// The cases of all groups that `folder` requires, directly or through other groups.
/// `require_pass` reads the names of the groups that a folder requires directly.
pub fn required_cases(
    folder: &DataFolder,
    data: &DataFolder,
    require_pass: impl Fn(&Yaml) -> Result<Option<Vec<String>>>,
) -> Result<Vec<usize>> {
    let (mut pending, mut seen, mut cases) = (vec![folder], HashSet::new(), Vec::new());
    while let Some(next) = pending.pop() {
        let keys = &next.settings.own;
        for name in require_pass(keys)?.unwrap_or_default() {
            let Some(required) = data.find(name.trim_end_matches('/')) else {
                return Err(keys.error(format!("`require_pass` names the unknown group `{name}`")));
            };
            if seen.insert(&required.id) {
                cases.extend(required.cases());
                pending.push(required);
            }
        }
    }
    cases.sort_unstable();
    Ok(cases)
}
