//! Turns the scoring keys below `data/` into one tree of groups.
//!
//! Each version of the ICPC package format has its own keys, and a module here: `legacy`, `draft`
//! and `current`. [`read`] chooses among them by the keys that the package uses.

mod current;
mod draft;
mod groups;
mod legacy;

use super::data::DataFolder;
use super::package::{Feature, IcpcPackage};
use judge_base::model::{Description, Objective, Result, Scoring, Worth};

const LEGACY_KEYS: &str = "on_reject grading grader_flags accept_score reject_score range";

/// The facts about a package's scoring that decide what its submissions are expected to get.
#[derive(Clone, Copy, Default)]
pub struct Grading {
    /// Legacy graders, which combine the results in a group, give a submission its verdict,
    /// whatever single cases get.
    pub uses_graders: bool,
    /// The best possible score, if that is known.
    pub best_score: Option<f64>,
}

pub fn read(
    package: &IcpcPackage,
    problem: &mut Description,
    data: &DataFolder,
) -> Result<Grading> {
    for case in &mut problem.cases {
        case.rules.worth = Worth::up_to(0.0);
    }
    let is_scored = package.has(Feature::Scoring);
    if !is_scored && !data.sets_any("grading grader_flags") {
        return Ok(Grading::default());
    }
    let uses_graders =
        data.sets_any(LEGACY_KEYS) || (package.is_legacy() && !data.sets_any("max_score scoring"));
    let mut root = if uses_graders {
        legacy::group(package, data, problem)?
    } else if data.sets_any("scoring") {
        draft::root(data, problem)?
    } else {
        current::root(data, problem)?
    };
    let mut best_score = root.max_score;
    if package.objective == Objective::Lowest {
        best_score = legacy::score_range(data)?.least;
        // Reports would show the greatest score as the one to aim at.
        root.max_score = None;
    }
    problem.scoring = if is_scored {
        Scoring::Scored(root, package.objective)
    } else {
        Scoring::Graded(root)
    };
    Ok(Grading {
        uses_graders,
        best_score,
    })
}
