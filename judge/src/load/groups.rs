//! `[[group]]`: folders of cases that earn points together.

use std::collections::{BTreeSet, HashMap};

use super::Faults;
use super::manifest::GroupKeys;
use super::toml_text::TomlText;
use crate::model::{Aggregate, Group, Member, Points, Problem, Worth};

fn folder(name: &str) -> &str {
    name.trim_start_matches("./").trim_end_matches('/')
}

fn is_below(id: &str, name: &str) -> bool {
    id.strip_prefix(folder(name))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A group that earns the share of its points that its worst case does.
pub fn all_must_pass(id: String, points: f64) -> Group {
    Group {
        id,
        aggregate: Aggregate::Min,
        stop_on_failure: true,
        max_score: Some(points),
        ..Group::default()
    }
}

/// `start`, all that it requires, all that those require, and so on.
pub fn closure<'a>(
    start: Vec<&'a str>,
    requires: impl Fn(&str) -> Vec<&'a str>,
) -> BTreeSet<&'a str> {
    let (mut pending, mut all) = (start, BTreeSet::new());
    while let Some(name) = pending.pop() {
        if all.insert(name) {
            pending.extend(requires(name));
        }
    }
    all
}

/// The root of a problem whose score is the sum of these groups'.
pub fn sum_of(groups: Vec<Group>) -> Group {
    Group {
        max_score: Some(groups.iter().filter_map(|group| group.max_score).sum()),
        members: groups.into_iter().map(Member::Group).collect(),
        ..Group::default()
    }
}

pub fn read(problem: &mut Problem, declared: &[GroupKeys], file: &TomlText, faults: &mut Faults) {
    for (index, keys) in declared.iter().enumerate() {
        for name in keys.requires.iter().chain([&keys.name]) {
            if !problem
                .cases
                .iter()
                .any(|case| is_below(&case.id, name.get_ref()))
            {
                let error = file.error(name.span(), format!("there are no cases below `{name}`"));
                faults.push(error.remedy("name a folder of the test data"));
            }
        }
        let name = folder(keys.name.get_ref());
        let mut earlier = declared[..index]
            .iter()
            .map(|other| folder(other.name.get_ref()));
        if let Some(other) = earlier.find(|other| is_below(name, other) || is_below(other, name)) {
            let error = file.error(keys.name.span(), format!("this group overlaps `{other}`"));
            faults.push(error.remedy("give each its own folder, and use `requires`"));
        }
        if !(0.0..=1e12).contains(&keys.points) {
            faults.push(
                file.error(
                    keys.name.span(),
                    format!("{} is no number of points", keys.points),
                )
                .remedy("use 0 or more"),
            );
        }
    }

    let requires = |name: &str| {
        let within = declared
            .iter()
            .filter(|keys| is_below(folder(keys.name.get_ref()), name));
        within
            .flat_map(|keys| &keys.requires)
            .map(|name| folder(name.get_ref()))
            .collect()
    };
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::new();
    for index in 0..problem.cases.len() {
        let id = &problem.cases[index].id;
        let keys = declared
            .iter()
            .find(|keys| is_below(id, keys.name.get_ref()));
        let parent = id
            .rsplit_once('/')
            .map_or("other cases", |(parent, _)| parent);
        let name = keys.map_or(parent, |keys| folder(keys.name.get_ref()));
        let points = keys.map_or(0.0, |keys| keys.points);
        // A folder's own cases may lie on both sides of a folder in it.
        let place = *places.entry(name.to_owned()).or_insert(groups.len());
        if place == groups.len() {
            let mut group = all_must_pass(name.to_owned(), points);
            if keys.is_some() {
                let required = closure(requires(name), requires);
                let is_required = |case: &usize| {
                    required
                        .iter()
                        .any(|name| is_below(&problem.cases[*case].id, name))
                };
                group.requires = (0..problem.cases.len()).filter(is_required).collect();
            }
            groups.push(group);
        }
        groups[place].members.push(Member::Case(index));
        let award = if points == 0.0 {
            Points::Ignored
        } else {
            Points::Bounded
        };
        problem.cases[index].worth = Worth::new(points, award);
    }
    (problem.grading, problem.scored) = (Some(sum_of(groups)), true);
}
