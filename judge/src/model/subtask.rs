//! Subtasks as a setter declares them, and the tree of groups that scores them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::case::{CaseRules, CaseSpec};
use super::error::Stated;
use super::id::Id;
use super::scoring::{Group, Member, Worth, closure};

/// The group of the cases that lie in no folder and no subtask.
const LEFT_OVER: &str = "other cases";

/// A folder of cases that earn their points together.
#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: Stated<Id>,
    pub points: f64,
    /// Subtasks or other folders that must pass first.
    pub requires: Vec<Stated<Id>>,
}

/// Finds a case's subtask in time that does not depend on how many there are.
pub struct Subtasks<'a> {
    by_name: BTreeMap<&'a str, &'a Subtask>,
    required: HashSet<&'a str>,
}

impl<'a> Subtasks<'a> {
    pub fn new(declared: &'a [Subtask]) -> Self {
        Self {
            by_name: declared
                .iter()
                .map(|subtask| (subtask.name.value.as_str(), subtask))
                .collect(),
            required: declared
                .iter()
                .flat_map(|subtask| &subtask.requires)
                .map(|name| name.value.as_str())
                .collect(),
        }
    }

    fn of(&self, case: &Id) -> Option<&'a Subtask> {
        case.ancestors()
            .find_map(|folder| self.by_name.get(folder).copied())
    }

    /// Whether any points depend on the case.
    pub fn counts(&self, case: &Id) -> bool {
        self.of(case).is_some()
            || case
                .ancestors()
                .any(|folder| self.required.contains(folder))
    }

    pub fn rules_of(&self, case: &Id) -> CaseRules {
        let subtask = self.of(case);
        CaseRules {
            worth: Worth::up_to(subtask.map_or(0.0, |subtask| subtask.points)),
            group: subtask.map(|subtask| subtask.name.value.as_str().into()),
            ..CaseRules::default()
        }
    }

    /// What the subtasks in this folder require.
    fn required_by(&self, folder: &str) -> Vec<&'a str> {
        let from_here = self
            .by_name
            .range(folder..)
            .take_while(|(name, _)| name.starts_with(folder));
        let within = from_here.filter(|(_, subtask)| subtask.name.value.is_within(folder));
        let required = within.flat_map(|(_, subtask)| &subtask.requires);
        required.map(|name| name.value.as_str()).collect()
    }

    /// A group for each subtask, and one worth nothing for each folder outside them.
    pub fn groups(&self, cases: &[CaseSpec]) -> Group {
        let cases_in = cases_by_folder(cases);
        let mut groups: Vec<Group> = Vec::new();
        let mut positions = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            let subtask = self.of(&case.id);
            let name = match subtask {
                Some(subtask) => subtask.name.value.as_str(),
                None => case.id.parent().unwrap_or(LEFT_OVER),
            };
            // A folder's own cases may lie on both sides of a folder in it.
            let position = *positions.entry(name).or_insert(groups.len());
            if position == groups.len() {
                let points = subtask.map_or(0.0, |subtask| subtask.points);
                let mut group = Group::all_must_pass(Id::new(name), points);
                if subtask.is_some() {
                    let folders = closure(self.required_by(name), |name| self.required_by(name));
                    let required = folders.iter().filter_map(|folder| cases_in.get(folder));
                    let required: BTreeSet<_> = required.flatten().copied().collect();
                    group.requires = required.into_iter().collect();
                }
                groups.push(group);
            }
            groups[position].members.push(Member::Case(index));
        }
        Group::sum_of(groups)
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
