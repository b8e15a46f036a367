//! The tree of groups that says how the results of cases add up. Every layout's scoring is read
//! into this one form, and the engine's `score` module evaluates it.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Program;
use super::id::Id;

/// Checkers print scores to a few decimals, so scores are compared to no more.
pub const SCORE_PRECISION: f64 = 1e-6;
const MAX_POINTS: f64 = 1e12;

/// Whether this is a plausible number of points.
pub fn is_points(points: &f64) -> bool {
    (0.0..=MAX_POINTS).contains(points)
}

/// Cases and other groups that get one verdict and one score together.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub id: Id,
    /// The members, in the order in which they run.
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    pub verdict: VerdictRule,
    /// The group is accepted if any one member is.
    pub accept_if_any: bool,
    /// A program that gives the verdict and the score, in place of the three fields above.
    pub grader: Option<Box<GroupGrader>>,
    /// Members after the first that fails do not count.
    pub stop_on_failure: bool,
    /// The group runs, but does not count towards its parent's result. This is mostly for samples.
    pub uncounted: bool,
    /// The indices of cases in other groups that must pass for this group to score.
    pub requires: Vec<usize>,
    pub max_score: Option<f64>,
    /// The least and the greatest score of an accepted group. Any other is the problem's fault.
    pub score_range: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index into the problem's cases.
    Case(usize),
    /// A case, and a factor for its score. A case that counts in several groups has one worth, so
    /// the factor adapts it to this group's points.
    Scaled(usize, f64),
    Group(Group),
}

/// How the members' scores give the group's.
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

/// How the members' verdicts give the group's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
}

/// An ICPC package's program that gives a group its verdict and its score.
#[derive(Clone, Debug)]
pub struct GroupGrader {
    pub program: Program,
    pub args: Vec<String>,
}

/// The score that a checker gave to an accepted output.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Award {
    Points(f64),
    /// A fraction of the case's worth, from 0 to 1.
    Share(f64),
}

/// What a case is worth. `accepted` and `rejected` are its scores if the checker awards none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Worth {
    pub accepted: f64,
    pub rejected: f64,
    pub award_rule: AwardRule,
}

/// How a checker's [`Award`] becomes the case's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AwardRule {
    /// An award below the case's worth makes the verdict WA.
    AllOrNothing,
    /// The award is the score, and may be at most the case's worth.
    Bounded,
    /// Each awarded point earns this fraction of the case's worth.
    Scaled(f64),
    /// The award is the score, however large.
    Unbounded,
    /// The same as `Unbounded`, but the checker must give an award.
    Required,
    /// The checker must give an award, which is the score whether it is points or a share. A case
    /// that fails has no score, since 0 may be the best there is.
    Raw,
    /// The checker must give no award.
    Forbidden,
    /// An award has no effect.
    Ignored,
}

/// Which scores are better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(!try_from)]
pub enum Objective {
    #[serde(rename = "maximize")]
    Highest,
    #[serde(rename = "minimize")]
    Lowest,
}

impl std::str::FromStr for Objective {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "maximize" | "maximise" | "max" => Ok(Self::Highest),
            "minimize" | "minimise" | "min" => Ok(Self::Lowest),
            _ => Err(format!(
                "unknown objective `{name}`: use maximize or minimize"
            )),
        }
    }
}

impl TryFrom<String> for Objective {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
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
    pub fn name(self) -> &'static str {
        match self {
            Self::Highest => "maximize",
            Self::Lowest => "minimize",
        }
    }

    pub fn is_worse(self, score: f64, other: f64) -> bool {
        match self {
            Self::Highest => score < other - SCORE_PRECISION,
            Self::Lowest => score > other + SCORE_PRECISION,
        }
    }
}

impl Worth {
    /// The worth of every case of a heuristic problem.
    pub const OPEN_ENDED: Self = Self::new(1.0, AwardRule::Raw);

    /// A case with these points, of which a checker may award a part.
    pub fn up_to(points: f64) -> Self {
        if points == 0.0 {
            Self::new(0.0, AwardRule::Ignored)
        } else {
            Self::new(points, AwardRule::Bounded)
        }
    }

    /// The best possible score, if there is a bound.
    pub fn most(self) -> Option<f64> {
        match self.award_rule {
            AwardRule::Unbounded | AwardRule::Required | AwardRule::Raw => None,
            _ => Some(self.accepted),
        }
    }

    pub const fn new(accepted: f64, award_rule: AwardRule) -> Self {
        Self {
            accepted,
            rejected: 0.0,
            award_rule,
        }
    }
}

impl Default for Worth {
    fn default() -> Self {
        Self::new(1.0, AwardRule::AllOrNothing)
    }
}

impl Group {
    /// A group whose score is that of its worst case.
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

    /// Makes the group stop at its first failure, if the remaining members could not change its
    /// score. Under `Min` that holds only for cases, since a subgroup that failed may still have a
    /// score.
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

/// The names in `start`, and all that they require directly or indirectly.
pub fn with_requirements<'a>(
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
