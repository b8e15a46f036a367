//! Each generation of scoring rules, turned into the same tree of groups.

mod current;
mod draft;
mod legacy;

use super::Package;
use super::data::{Child, Folder};
use crate::model::{Group, Member, Points, Problem, Result, Worth};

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

impl Folder {
    fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.children.iter().filter_map(|child| match child {
            Child::Folder(folder) => Some(folder),
            Child::Case(_) => None,
        })
    }

    /// The folder with this id, at or below this one.
    fn find(&self, id: &str) -> Option<&Self> {
        match self.id == id {
            true => Some(self),
            false => self.folders().find_map(|folder| folder.find(id)),
        }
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
        problem: &mut Problem,
        inner: &dyn Fn(&Folder, &mut Problem) -> Result<Group>,
    ) -> Result<()> {
        for child in &self.children {
            group.members.push(match child {
                Child::Folder(folder) if folder.cases().is_empty() => continue,
                Child::Folder(folder) => Member::Group(inner(folder, problem)?),
                Child::Case(case) => {
                    problem.cases[*case].worth = worth;
                    Member::Case(*case)
                }
            });
        }
        Ok(())
    }
}

pub fn read(package: &Package, problem: &mut Problem, data: &Folder) -> Result<Best> {
    problem
        .cases
        .iter_mut()
        .for_each(|case| case.worth = Worth::new(0.0, Points::Ignored));
    let is_graded =
        package.is_legacy && !data.uses(&["max_score", "scoring"]) || data.uses(&LEGACY_KEYS);
    let mut root = match problem.scored {
        true if is_graded => legacy::group(package, data, problem)?,
        true if data.uses(&["scoring"]) => draft::root(data, problem)?,
        true => current::root(data, problem)?,
        false if data.uses(&["grading", "grader_flags"]) => legacy::group(package, data, problem)?,
        false => return Ok(Best::default()),
    };
    let mut score = root.max_score;
    if package.minimises {
        // Reports take `max_score` for the score to aim at.
        (score, root.max_score) = (legacy::range(data)?.0, None);
    }
    problem.grading = Some(root);
    Ok(Best { is_graded, score })
}

fn uncount_sample(root: &mut Group) {
    for member in &mut root.members {
        if let Member::Group(group) = member {
            group.uncounted |= group.id == "sample";
        }
    }
}
