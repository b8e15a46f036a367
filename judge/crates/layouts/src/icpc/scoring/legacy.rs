//! Legacy scoring: every folder is a group, and a grader combines its members' results. The grader
//! is either the default grader, which takes flags, or a program in `graders/`.

use super::groups;
use crate::icpc::data::DataFolder;
use crate::icpc::package::{Feature, IcpcPackage};
use crate::yaml::Yaml;
use judge_base::model::WarningKind::IgnoredRule;
use judge_base::model::{
    Aggregate, AwardRule, Description, Group, GroupGrader, Result, VerdictRule, Warning, Worth,
};

/// The scores that a group may get. An infinite end is `None`.
#[derive(Default)]
pub struct ScoreRange {
    pub least: Option<f64>,
    pub greatest: Option<f64>,
}

pub fn score_range(folder: &DataFolder) -> Result<ScoreRange> {
    let settings = &folder.settings.effective;
    let Some(words) = settings.words("range")? else {
        return Ok(ScoreRange::default());
    };
    let ends: Vec<_> = words.iter().map(|word| word.parse::<f64>()).collect();
    let [Ok(least), Ok(greatest)] = ends[..] else {
        return Err(settings.error("`range` must be two numbers"));
    };
    Ok(ScoreRange {
        least: least.is_finite().then_some(least),
        greatest: greatest.is_finite().then_some(greatest),
    })
}

pub fn group(
    package: &IcpcPackage,
    folder: &DataFolder,
    problem: &mut Description,
) -> Result<Group> {
    let settings = &folder.settings.effective;
    let ScoreRange { least, greatest } = score_range(folder)?;
    let range = (
        least.unwrap_or(f64::NEG_INFINITY),
        greatest.unwrap_or(f64::INFINITY),
    );
    let mut group = Group {
        id: folder.id.clone(),
        verdict: VerdictRule::WorstFailure,
        stop_on_failure: one_of(settings, "on_reject", ["break", "continue"])? == "break",
        max_score: greatest,
        score_range: package.has(Feature::Scoring).then_some(range),
        ..Group::default()
    };
    let worth = Worth {
        accepted: settings.number("accept_score")?.unwrap_or(1.0),
        rejected: settings.number("reject_score")?.unwrap_or(0.0),
        award_rule: validator_points(package),
    };
    group.members = groups::members(folder, worth, problem, &|inner, problem| {
        self::group(package, inner, problem)
    })?;

    let args = settings.words("grader_flags")?.unwrap_or_default();
    if one_of(settings, "grading", ["default", "custom"])? == "default" {
        apply_default_grader_flags(&mut group, &args, &mut problem.warnings);
    } else if let [grader] = &package.tools_in("graders", &problem.languages)?[..] {
        let program = grader.program.clone();
        group.grader = Some(Box::new(GroupGrader { program, args }));
    } else {
        return Err(settings.error("`grading: custom` needs exactly one program in graders/"));
    }
    Ok(group)
}

/// Reads a key that has two possible values, of which the first is the default.
fn one_of(settings: &Yaml, key: &str, [default, other]: [&str; 2]) -> Result<String> {
    let value = settings.text(key)?.unwrap_or(default.to_owned());
    if value != default && value != other {
        return Err(settings.error(format!("`{key}` must be {default} or {other}")));
    }
    Ok(value)
}

/// What becomes of a score that the output validator gives.
fn validator_points(package: &IcpcPackage) -> AwardRule {
    if !package.has(Feature::Scoring) {
        AwardRule::Ignored
    } else if package.has(Feature::ValidatorScores) {
        AwardRule::Required
    } else if package.is_legacy() {
        AwardRule::Forbidden
    } else {
        AwardRule::Unbounded
    }
}

fn apply_default_grader_flags(group: &mut Group, flags: &[String], warnings: &mut Vec<Warning>) {
    for flag in flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = VerdictRule::WorstFailure,
            "first_error" => group.verdict = VerdictRule::FirstFailure,
            "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Average,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "accept_if_any_accepted" => group.accept_if_any = true,
            "ignore_sample" => groups::ignore_samples(group),
            _ => {
                let message = format!("the default grader has no flag `{flag}`, and ignores it");
                warnings.push(Warning::new(IgnoredRule, message));
            }
        }
    }
}
