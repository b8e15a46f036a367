//! One tree that describes the scoring of every format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Program;
use super::id::Id;

/// Checkers print scores to a few decimals, so scores are compared to no more.
pub const SCORE_PRECISION: f64 = 1e-6;
const MAX_POINTS: f64 = 1e12;

pub fn is_points(points: &f64) -> bool {
    (0.0..=MAX_POINTS).contains(points)
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub id: Id,
    /// In the order in which they run.
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    pub verdict: VerdictRule,
    /// One accepted member accepts the group.
    pub accept_if_any: bool,
    /// Replaces the three rules above.
    pub grader: Option<Box<Grader>>,
    /// Members after the first that fails do not count.
    pub stop_on_failure: bool,
    /// It runs, but its parent leaves it out: samples, mostly.
    pub uncounted: bool,
    /// Cases of other groups that must pass for this one to score.
    pub requires: Vec<usize>,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into the problem's cases.
    Case(usize),
    /// A case whose score is multiplied, since it counts in groups of other worths too.
    Scaled(usize, f64),
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregate {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// `max_score` if every member is accepted, else nothing.
    AllOrNothing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
}

#[derive(Clone, Debug)]
pub struct Grader {
    pub program: Program,
    pub args: Vec<String>,
}

/// What a checker gave an accepted output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Award {
    Points(f64),
    /// Of the case's worth, from 0 to 1.
    Share(f64),
}

/// What a case scores when its checker awards nothing itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    pub accepted: f64,
    pub rejected: f64,
    pub points: Points,
}

/// What becomes of a checker's award.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Points {
    /// Anything short of the case's worth is a wrong answer.
    AllOrNothing,
    /// Up to the case's worth.
    Bounded,
    /// Points count in units of this share of the case's worth.
    Scaled(f64),
    Unbounded,
    /// Unbounded, and the checker must give it.
    Required,
    /// The checker must give none.
    Forbidden,
    Ignored,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objective {
    Highest,
    Lowest,
}

impl Member {
    pub fn case(&self) -> Option<usize> {
        match self {
            Self::Case(case) | Self::Scaled(case, _) => Some(*case),
            Self::Group(_) => None,
        }
    }
}

impl Objective {
    pub fn is_worse(self, score: f64, other: f64) -> bool {
        match self {
            Self::Highest => score < other - SCORE_PRECISION,
            Self::Lowest => score > other + SCORE_PRECISION,
        }
    }
}

impl Worth {
    /// A checker may give part of the points, if there are any.
    pub fn up_to(points: f64) -> Self {
        if points == 0.0 {
            Self::new(0.0, Points::Ignored)
        } else {
            Self::new(points, Points::Bounded)
        }
    }

    /// The best score, unless the checker may give any.
    pub fn most(self) -> Option<f64> {
        match self.points {
            Points::Unbounded | Points::Required => None,
            _ => Some(self.accepted),
        }
    }

    pub const fn new(accepted: f64, points: Points) -> Self {
        Self {
            accepted,
            rejected: 0.0,
            points,
        }
    }
}

impl Default for Worth {
    fn default() -> Self {
        Self::new(1.0, Points::AllOrNothing)
    }
}

impl Group {
    /// A group that earns the share of its points that its worst case does.
    pub fn all_must_pass(id: Id, points: f64) -> Self {
        Self {
            id,
            aggregate: Aggregate::Min,
            stop_on_failure: true,
            max_score: Some(points),
            ..Self::default()
        }
    }

    /// The root of a problem whose score is the sum of these groups'.
    pub fn sum_of(groups: Vec<Self>) -> Self {
        Self {
            max_score: Some(groups.iter().filter_map(|group| group.max_score).sum()),
            members: groups.into_iter().map(Member::Group).collect(),
            ..Self::default()
        }
    }

    /// Stops at a failure if that leaves the group nothing. A failed case scores nothing, but a
    /// group with a failure in it may still score.
    pub fn stop_once_settled(&mut self) {
        let is_case = |member: &Member| member.case().is_some();
        self.stop_on_failure = match self.aggregate {
            Aggregate::AllOrNothing => true,
            Aggregate::Min => self.members.iter().all(is_case),
            Aggregate::Sum | Aggregate::Average | Aggregate::Max => false,
        };
    }

    /// The group itself and all below it, parents first.
    pub fn flatten(&self) -> Vec<&Self> {
        let mut all = vec![self];
        for member in &self.members {
            if let Member::Group(group) = member {
                all.extend(group.flatten());
            }
        }
        all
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
