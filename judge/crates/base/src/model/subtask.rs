//! Subtasks as a setter declares them, and the tree of groups that scores them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::case::{CaseRules, CaseSpec};
use super::error::Stated;
use super::id::Id;
use super::limit::SubtaskLimit;
use super::scoring::{Group, Member, Worth, with_requirements};

/// The group of the cases that lie in no folder and no subtask.
const LEFT_OVER: &str = "other cases";
pub const SAMPLES: &str = "sample";

/// Cases that earn their points together: those in the subtask's folder, and any other secret case
/// that meets its limits.
#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: Stated<Id>,
    pub points: f64,
    /// Subtasks or other folders that must pass first.
    pub requires: Vec<Stated<Id>>,
    /// With `None`, the subtask holds only the cases in its folder. An empty list is met by every
    /// case.
    pub limits: Option<Arc<[SubtaskLimit]>>,
    /// The validators' arguments for the cases in the subtask's folder.
    pub validator_args: Vec<String>,
    /// What the statement says about the subtask besides its limits, in Markdown, by language. One
    /// that is not translated has the empty key.
    pub description: BTreeMap<String, String>,
}

/// For each subtask with limits, the indices of the cases in other folders that meet them.
pub type SharedCases = BTreeMap<Id, BTreeSet<usize>>;

impl Subtask {
    fn folder(&self) -> &str {
        &self.name.value
    }

    fn required_folders(&self) -> impl Iterator<Item = &str> {
        self.requires.iter().map(|name| name.value.as_str())
    }

    /// Whether this case of another folder also belongs to the subtask if it meets the limits.
    pub fn may_share(&self, case: &Id) -> bool {
        self.limits.is_some() && !case.is_within(SAMPLES) && !case.is_within(&self.name.value)
    }

    /// The subtask's limits, unless there are none.
    pub fn narrowing(&self) -> Option<&[SubtaskLimit]> {
        self.limits.as_deref().filter(|limits| !limits.is_empty())
    }
}

/// A problem's subtasks, indexed so that finding a case's subtask is quick however many there are.
pub struct Subtasks<'a> {
    pub declared: &'a [Subtask],
    by_name: BTreeMap<&'a str, &'a Subtask>,
    /// The folders that some subtask requires.
    required: HashSet<&'a str>,
    /// The most points of any subtask with limits.
    most_shared_points: f64,
}

impl<'a> Subtasks<'a> {
    pub fn new(declared: &'a [Subtask]) -> Self {
        let with_limits = declared.iter().filter(|subtask| subtask.limits.is_some());
        let points = with_limits.map(|subtask| subtask.points);
        let named = declared.iter().map(|subtask| (subtask.folder(), subtask));
        let required = declared.iter().flat_map(Subtask::required_folders);
        Self {
            declared,
            by_name: named.collect(),
            required: required.collect(),
            most_shared_points: points.fold(0.0, f64::max),
        }
    }

    /// The subtask in whose folder the case lies.
    pub fn of(&self, case: &Id) -> Option<&'a Subtask> {
        case.ancestors()
            .find_map(|folder| self.by_name.get(folder).copied())
    }

    /// Finds a subtask by its whole name, or by its last part if no other name ends in that.
    pub fn named(&self, name: &str) -> Result<&'a Subtask, String> {
        let name = name.trim_start_matches("./").trim_end_matches('/');
        if let Some(subtask) = self.by_name.get(name) {
            return Ok(subtask);
        }
        let suffix = format!("/{name}");
        let ends_in_name = |subtask: &&Subtask| subtask.name.value.ends_with(&suffix);
        let matching: Vec<_> = self.declared.iter().filter(ends_in_name).collect();
        if let [only] = matching[..] {
            return Ok(only);
        }
        if self.declared.is_empty() {
            return Err("this problem has no [[group]]".to_owned());
        }
        let names = self.declared.iter().map(Subtask::folder);
        let names = names.take(20).collect::<Vec<_>>().join(", ");
        Err(format!("there is no group `{name}`, only {names}"))
    }

    /// Whether the case lies in a subtask's folder, or in a folder that a subtask requires.
    pub fn counts(&self, case: &Id) -> bool {
        let is_required = |folder| self.required.contains(folder);
        self.of(case).is_some() || case.ancestors().any(is_required)
    }

    /// The points that a case is judged out of. A secret case in a folder without points may still
    /// be shared with a subtask, so it gets some, or a checker's partial score would be lost.
    fn points_of(&self, case: &Id) -> f64 {
        match self.of(case).map_or(0.0, |subtask| subtask.points) {
            0.0 if !case.is_within(SAMPLES) => self.most_shared_points,
            points => points,
        }
    }

    pub fn rules_of(&self, case: &Id) -> CaseRules {
        let mut rules = CaseRules {
            worth: Worth::up_to(self.points_of(case)),
            ..CaseRules::default()
        };
        if let Some(subtask) = self.of(case) {
            rules.group = Some(subtask.folder().into());
            if !subtask.validator_args.is_empty() {
                rules.validator_args = vec![(None, subtask.validator_args.clone())];
            }
        }
        rules
    }

    /// The subtasks that are this folder, or lie below it.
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
        let subtasks = self.within(folder).into_iter();
        subtasks.flat_map(Subtask::required_folders).collect()
    }

    /// The tree that scores the problem. It has a group for each subtask, and a group without
    /// points for each other folder.
    ///
    /// Groups run in the order of their cases. If subtasks can share cases, the samples run first,
    /// and then the subtasks in the order of their declaration.
    pub fn groups(&self, cases: &[CaseSpec], shared_cases: &SharedCases) -> Group {
        let cases_in = cases_by_folder(cases);
        let cases_of = |folder: &str| -> BTreeSet<usize> {
            let own = cases_in.get(folder).into_iter().flatten();
            let subtasks = self.within(folder).into_iter();
            let shared = subtasks.filter_map(|subtask| shared_cases.get(&subtask.name.value));
            own.chain(shared.flatten()).copied().collect()
        };
        let subtasks = self.declared.iter().map(|subtask| {
            let (name, points) = (&subtask.name.value, &subtask.points);
            // A shared case is judged out of its own points, so its score is scaled to these.
            let member = |case: usize| match self.points_of(&cases[case].id) {
                own if own == *points || own == 0.0 => Member::Case(case),
                own => Member::Scaled(case, points / own),
            };
            let folders = with_requirements(self.required_by(name), |name| self.required_by(name));
            let required: BTreeSet<_> = folders.into_iter().flat_map(cases_of).collect();
            Group {
                members: cases_of(name).into_iter().map(member).collect(),
                requires: required.into_iter().collect(),
                ..Group::all_must_pass(name.clone(), *points)
            }
        });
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

    /// A group without points for each folder whose cases belong to no subtask.
    fn left_over(&self, cases: &[CaseSpec], shared_cases: &SharedCases) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut positions = HashMap::new();
        for (index, case) in cases.iter().enumerate() {
            if self.of(&case.id).is_some()
                || shared_cases.values().any(|shared| shared.contains(&index))
            {
                continue;
            }
            let name = case.id.parent().unwrap_or(LEFT_OVER);
            // A folder's cases need not be consecutive, since a subfolder's cases may come between
            // them.
            let position = *positions.entry(name).or_insert(groups.len());
            if position == groups.len() {
                groups.push(Group::all_must_pass(Id::new(name), 0.0));
            }
            // A case has points if a subtask might have shared it, but earns none in this group.
            let member = match self.points_of(&case.id) {
                0.0 => Member::Case(index),
                _ => Member::Scaled(index, 0.0),
            };
            groups[position].members.push(member);
        }
        groups
    }
}

/// The indices of the cases below each folder. A case's own id is a key too.
pub fn cases_by_folder(cases: &[CaseSpec]) -> HashMap<&str, Vec<usize>> {
    let mut by_folder: HashMap<_, Vec<_>> = HashMap::new();
    for (index, case) in cases.iter().enumerate() {
        for folder in case.id.ancestors() {
            by_folder.entry(folder).or_default().push(index);
        }
    }
    by_folder
}
