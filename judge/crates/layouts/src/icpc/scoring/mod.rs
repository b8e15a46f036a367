//! Each generation of scoring rules, turned into the same tree of groups.

mod current;
mod draft;
mod legacy;

use super::data::{Child, DataFolder};
use super::package::Package;
use judge_base::model::{Description, Group, Member, Objective, Result, Scoring, Worth};

const LEGACY_KEYS: [&str; 6] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];

/// What legacy expectations are measured against.
#[derive(Clone, Copy, Default)]
pub struct Best {
    /// Graders give the verdict that counts.
    pub is_graded: bool,
    pub score: Option<f64>,
}

impl DataFolder {
    fn folders(&self) -> impl Iterator<Item = &DataFolder> {
        self.children.iter().filter_map(|child| match child {
            Child::Folder(folder) => Some(folder),
            Child::Case(_) => None,
        })
    }

    /// The folder with this id, at or below this one.
    fn find(&self, id: &str) -> Option<&Self> {
        if self.id.as_str() == id {
            return Some(self);
        }
        self.folders().find_map(|folder| folder.find(id))
    }

    fn uses(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.own.get(key).is_some())
            || self.folders().any(|folder| folder.uses(keys))
    }

    fn cases(&self) -> Vec<usize> {
        let below = self.children.iter().flat_map(|child| match child {
            Child::Case(case) => vec![*case],
            Child::Folder(folder) => folder.cases(),
        });
        below.collect()
    }

    /// Gives `group` this folder's children: cases of this `worth`, and the groups that `inner` makes.
    fn fill(
        &self,
        group: &mut Group,
        worth: Worth,
        problem: &mut Description,
        inner: &dyn Fn(&DataFolder, &mut Description) -> Result<Group>,
    ) -> Result<()> {
        for child in &self.children {
            group.members.push(match child {
                Child::Folder(folder) if folder.cases().is_empty() => continue,
                Child::Folder(folder) => Member::Group(inner(folder, problem)?),
                Child::Case(case) => {
                    problem.cases[*case].rules.worth = worth;
                    Member::Case(*case)
                }
            });
        }
        Ok(())
    }
}

pub fn read(package: &Package, problem: &mut Description, data: &DataFolder) -> Result<Best> {
    for case in &mut problem.cases {
        case.rules.worth = Worth::up_to(0.0);
    }
    let is_graded =
        package.is_legacy && !data.uses(&["max_score", "scoring"]) || data.uses(&LEGACY_KEYS);
    let is_scored = package.is("scoring");
    if !is_scored && !data.uses(&["grading", "grader_flags"]) {
        return Ok(Best::default());
    }
    let mut root = if is_graded {
        legacy::group(package, data, problem)?
    } else if data.uses(&["scoring"]) {
        draft::root(data, problem)?
    } else {
        current::root(data, problem)?
    };
    let (objective, score) = if package.minimises {
        // Reports take `max_score` for the score to aim at.
        root.max_score = None;
        (Objective::Lowest, legacy::range(data)?.0)
    } else {
        (Objective::Highest, root.max_score)
    };
    problem.scoring = if is_scored {
        Scoring::Scored(root, objective)
    } else {
        Scoring::Graded(root)
    };
    Ok(Best { is_graded, score })
}

fn uncount_sample(root: &mut Group) {
    for member in &mut root.members {
        if let Member::Group(group) = member {
            group.uncounted |= group.id.as_str() == "sample";
        }
    }
}
