//! Subtasks as a setter declares them, and the tree of groups that scores them.

use super::limit::Limit;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::case::{CaseRules, CaseSpec};
use super::error::Stated;
use super::id::Id;
use super::scoring::{Group, Member, Worth, closure};

/// The group of the cases that lie in no folder and no subtask.
const LEFT_OVER: &str = "other cases";
pub const SAMPLES: &str = "sample";

/// Cases that earn their points together: those of a folder, and any that meet its limits.
#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: Stated<Id>,
    pub points: f64,
    /// Subtasks or other folders that must pass first.
    pub requires: Vec<Stated<Id>>,
    /// Without them it holds only its folder. Empty ones are met by every case.
    pub limits: Option<Arc<[Limit]>>,
    /// What validators are given for the cases of its folder.
    pub validator_args: Vec<String>,
    /// What the statement says of it besides its limits, in Markdown.
    pub description: Option<String>,
}

/// For each subtask with limits, the cases of other folders that meet them, by index.
pub type SharedCases = BTreeMap<Id, BTreeSet<usize>>;

impl Subtask {
    /// Whether it holds this case too, should the case meet its limits.
    pub fn may_share(&self, case: &Id) -> bool {
        self.limits.is_some() && !case.is_within(SAMPLES) && !case.is_within(&self.name.value)
    }

    /// Its limits, unless they narrow nothing.
    pub fn narrowing(&self) -> Option<&[Limit]> {
        self.limits.as_deref().filter(|limits| !limits.is_empty())
    }
}

/// Finds a case's subtask in time that does not depend on how many there are.
pub struct Subtasks<'a> {
    pub declared: &'a [Subtask],
    by_name: BTreeMap<&'a str, &'a Subtask>,
    required: HashSet<&'a str>,
    /// The most points of any subtask with limits.
    hosts_points: f64,
}

impl<'a> Subtasks<'a> {
    pub fn new(declared: &'a [Subtask]) -> Self {
        let hosts = declared.iter().filter(|subtask| subtask.limits.is_some());
        Self {
            declared,
            by_name: declared
                .iter()
                .map(|subtask| (subtask.name.value.as_str(), subtask))
                .collect(),
            required: declared
                .iter()
                .flat_map(|subtask| &subtask.requires)
                .map(|name| name.value.as_str())
                .collect(),
            hosts_points: hosts.map(|subtask| subtask.points).fold(0.0, f64::max),
        }
    }

    /// The one in whose folder the case lies.
    pub fn of(&self, case: &Id) -> Option<&'a Subtask> {
        case.ancestors()
            .find_map(|folder| self.by_name.get(folder).copied())
    }

    /// By its whole name, or by its last part if no other ends so.
    pub fn named(&self, name: &str) -> Result<&'a Subtask, String> {
        let name = name.trim_start_matches("./").trim_end_matches('/');
        let mut ending = self
            .declared
            .iter()
            .filter(|subtask| subtask.name.value.ends_with(&format!("/{name}")));
        match (self.by_name.get(name), ending.next(), ending.next()) {
            (Some(&subtask), ..) | (None, Some(subtask), None) => Ok(subtask),
            _ if self.declared.is_empty() => Err("this problem has no [[group]]".to_owned()),
            _ => {
                let names: Vec<_> = self
                    .declared
                    .iter()
                    .take(20)
                    .map(|subtask| subtask.name.value.as_str())
                    .collect();
                Err(format!(
                    "there is no group `{name}`, only {}",
                    names.join(", ")
                ))
            }
        }
    }

    /// Whether any points depend on the case for where it lies.
    pub fn counts(&self, case: &Id) -> bool {
        self.of(case).is_some()
            || case
                .ancestors()
                .any(|folder| self.required.contains(folder))
    }

    /// A case that could count elsewhere is always worth something, so that a checker's partial score is not lost.
    fn points_of(&self, case: &Id) -> f64 {
        match self.of(case).map_or(0.0, |subtask| subtask.points) {
            0.0 if !case.is_within(SAMPLES) => self.hosts_points,
            points => points,
        }
    }

    pub fn rules_of(&self, case: &Id) -> CaseRules {
        let subtask = self.of(case);
        let args = subtask
            .map(|subtask| subtask.validator_args.clone())
            .filter(|args| !args.is_empty());
        CaseRules {
            worth: Worth::up_to(self.points_of(case)),
            group: subtask.map(|subtask| subtask.name.value.as_str().into()),
            validator_args: Vec::from_iter(args.map(|args| (None, args))),
            ..CaseRules::default()
        }
    }

    fn within(&self, folder: &str) -> Vec<&'a Subtask> {
        let from_here = self
            .by_name
            .range(folder..)
            .take_while(|(name, _)| name.starts_with(folder));
        from_here
            .map(|(_, subtask)| *subtask)
            .filter(|subtask| subtask.name.value.is_within(folder))
            .collect()
    }

    /// What the subtasks in this folder require.
    fn required_by(&self, folder: &str) -> Vec<&'a str> {
        let required = self
            .within(folder)
            .into_iter()
            .flat_map(|subtask| &subtask.requires);
        required.map(|name| name.value.as_str()).collect()
    }

    /// A group for each subtask, and one worth nothing for each folder outside them. They run in the order of their
    /// cases; but where limits let them share cases, the samples come first and then the subtasks as they are declared.
    pub fn groups(&self, cases: &[CaseSpec], shared_cases: &SharedCases) -> Group {
        let cases_in = cases_by_folder(cases);
        let held = |folder: &str| -> BTreeSet<usize> {
            let hosted = self
                .within(folder)
                .into_iter()
                .filter_map(|subtask| shared_cases.get(&subtask.name.value));
            cases_in
                .get(folder)
                .into_iter()
                .flatten()
                .chain(hosted.flatten())
                .copied()
                .collect()
        };
        let subtasks = self.declared.iter().map(
            |Subtask {
                 name: Stated { value: name, .. },
                 points,
                 ..
             }| {
                let member = |case: usize| match self.points_of(&cases[case].id) {
                    own if own == *points || own == 0.0 => Member::Case(case),
                    own => Member::Scaled(case, points / own),
                };
                let folders = closure(self.required_by(name), |name| self.required_by(name));
                let required: BTreeSet<_> = folders.into_iter().flat_map(held).collect();
                Group {
                    members: held(name).into_iter().map(member).collect(),
                    requires: required.into_iter().collect(),
                    ..Group::all_must_pass(name.clone(), *points)
                }
            },
        );
        let (samples, others): (Vec<_>, Vec<_>) = self
            .left_over(cases, shared_cases)
            .into_iter()
            .partition(|group| group.id.is_within(SAMPLES));
        let mut groups: Vec<_> = samples.into_iter().chain(subtasks).chain(others).collect();
        if self.declared.iter().all(|subtask| subtask.limits.is_none()) {
            groups.sort_by_key(|group| group.members.first().and_then(Member::case));
        }
        Group::sum_of(groups)
    }

    fn left_over(&self, cases: &[CaseSpec], shared_cases: &SharedCases) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut positions = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            if self.of(&case.id).is_some()
                || shared_cases.values().any(|hosted| hosted.contains(&index))
            {
                continue;
            }
            let name = case.id.parent().unwrap_or(LEFT_OVER);
            // A folder's own cases may lie on both sides of a folder in it.
            let position = *positions.entry(name).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Group::all_must_pass(Id::new(name), 0.0));
            }
            groups[position]
                .members
                .push(match self.points_of(&case.id) {
                    0.0 => Member::Case(index),
                    _ => Member::Scaled(index, 0.0),
                });
        }
        groups
    }
}

/// The cases at or below each name.
pub fn cases_by_folder(cases: &[CaseSpec]) -> HashMap<&str, Vec<usize>> {
    let mut by_folder: HashMap<_, Vec<_>> = HashMap::new();
    for (index, case) in cases.iter().enumerate() {
        for folder in case.id.ancestors() {
            by_folder.entry(folder).or_default().push(index);
        }
    }
    by_folder
}
