//! The arguments that an exported checker gets. Besides the problem's own, these two tell the
//! *adapter*, the program that translates the checker's protocol, how to pass a score on:
//!
//! - `adapter-unit=N`: N of the checker's points are a full score. Without it, scores are ignored.
//! - `adapter-worth=N`: the target wants points, and a full score is worth N of them.

use super::adapter::JudgingProgram;
use super::context::ExportContext;
use super::groups::FlatGroup;
use judge_base::model::text::listed;
use judge_base::model::{AwardRule, Case, Comparison, Protocol, Result, SAMPLES};
use judge_layouts::export::ScoreForm;
use judge_layouts::icpc::comparison_flags;

/// The unit for cases that differ in their full score. The adapter still passes shares on, but it
/// finds any points out of range, and fails rather than give a wrong score.
const UNKNOWN_UNIT: f64 = -1.0;

/// The scores that a checker may give an accepted output. Each kind allows those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scores {
    #[default]
    None,
    /// Fractions of the case's worth.
    Shares,
    Points,
}

/// What the arguments depend on, of the interactor and the checkers together.
#[derive(Clone, Copy, Default)]
pub struct CheckerTraits {
    /// The scores that the adapter must be ready for.
    pub scores: Scores,
    /// Whether a source names a way to give points. Where points cannot be converted, the export is
    /// then refused, which is better than a failure during the contest.
    mentions_points: bool,
    /// Whether a testlib program asks for the name of its group.
    reads_group: bool,
}

impl CheckerTraits {
    pub fn of(context: &ExportContext, programs: &[JudgingProgram]) -> Self {
        let scores_count =
            context.problem.task().comparison().is_none() && context.cases.iter().any(takes_score);
        let mut traits = Self::default();
        for JudgingProgram { program, protocol } in programs {
            let mentions = |text: &str| program.mentions(text);
            if *protocol == Protocol::Testlib {
                traits.reads_group |= mentions("checker.group") || mentions("--group");
            }
            if scores_count {
                let mentioned = mentioned_scores(*protocol, mentions);
                traits.mentions_points |= mentioned == Scores::Points;
                // A pass-fail problem has no scores to pass on. Its adapter only looks for one to
                // reject a partial score, which few checkers can give.
                traits.scores = traits.scores.max(if context.problem.is_scored() {
                    possible_scores(*protocol)
                } else {
                    mentioned
                });
            }
        }
        traits
    }
}

fn possible_scores(protocol: Protocol) -> Scores {
    match protocol {
        Protocol::Icpc | Protocol::Testlib => Scores::Points,
        Protocol::Cms => Scores::Shares,
        Protocol::Cph => Scores::None,
    }
}

/// A guess, from the words in a program's source, at the scores that it gives.
fn mentioned_scores(protocol: Protocol, mentions: impl Fn(&str) -> bool) -> Scores {
    let mentions_any = |texts: &[&str]| texts.iter().any(|text| mentions(text));
    match protocol {
        Protocol::Icpc if mentions_any(&["score.txt", "\"score\"", "'score'"]) => Scores::Points,
        Protocol::Icpc if mentions("score_multiplier") => Scores::Shares,
        Protocol::Testlib if mentions_any(&["quitp", "(_points"]) => Scores::Points,
        // Without testlib's header, a checker prints "points 5" itself. With it, the word is more
        // likely a name, as in `vector<P> points`.
        Protocol::Testlib if mentions("points") && !mentions("testlib.h") => Scores::Points,
        Protocol::Cms => Scores::Shares,
        _ => Scores::None,
    }
}

/// Whether a score from the checker counts on this case.
fn takes_score(case: &Case) -> bool {
    let rule = case.rules.worth.award_rule;
    !matches!(rule, AwardRule::Ignored | AwardRule::Forbidden)
}

#[derive(Default)]
pub struct CheckerArgs {
    /// The arguments for each group. They are empty if the target passes none.
    pub by_group: Vec<Vec<String>>,
    /// The arguments for every case, to be compiled into the adapter if the target passes none.
    pub fixed: Vec<String>,
}

impl CheckerArgs {
    pub fn new(
        context: &ExportContext,
        groups: &[FlatGroup],
        traits: CheckerTraits,
    ) -> Result<Self> {
        let mut args = Self::default();
        let mut without_points = Vec::new();
        if context.target.has_checker_args {
            for group in groups {
                let words = shared_args(context, &[group], traits, &mut without_points)?;
                args.by_group.push(words);
            }
        } else {
            let mut counted = Vec::from_iter(groups);
            counted.retain(|group| affects_result(context, group));
            args.fixed = shared_args(context, &counted, traits, &mut without_points)?;
            args.by_group = vec![Vec::new(); groups.len()];
        }
        if !without_points.is_empty() {
            context.note(format!(
                "the cases of {} differ in their full score, so the checker must give no points \
                 there: the export would take them for a judge error",
                listed(&without_points)
            ));
        }
        Ok(args)
    }
}

/// Whether the checker's decisions in this group affect a solution's result.
fn affects_result(context: &ExportContext, group: &FlatGroup) -> bool {
    group.points > 0.0 || !context.problem.is_scored()
}

/// The one list of arguments that serves every case of `groups`. If points cannot be converted
/// there, their folders are added to `without_points`.
fn shared_args(
    context: &ExportContext,
    groups: &[&FlatGroup],
    traits: CheckerTraits,
    without_points: &mut Vec<String>,
) -> Result<Vec<String>> {
    let (mut own_args, mut units) = (Vec::new(), Vec::new());
    for group in groups {
        for case in group.cases.iter().map(|index| &context.cases[*index]) {
            own_args.push(case_args(context, case, traits));
            if takes_score(case) && affects_result(context, group) {
                units.push(full_score(case, group, traits.scores));
            }
        }
    }
    // If all cases agree, one of each is left.
    own_args.dedup();
    units.dedup();
    // Messages name the samples only if there is no other group to name.
    let mut folders: Vec<_> = groups.iter().map(|group| group.folder.clone()).collect();
    if folders.len() > 1 {
        folders.retain(|folder| folder != SAMPLES);
    }
    if own_args.len() > 1 || (units.len() > 1 && traits.mentions_points) {
        let refusal = context.refusal(format!(
            "a checker whose arguments or full score differ between the cases of {}",
            listed(&folders)
        ));
        let remedy = "have it give shares of the score, and tell the cases apart by their input";
        return Err(refusal.remedy(remedy));
    }

    let mut args = Vec::new();
    if traits.scores != Scores::None {
        match units[..] {
            [] => {}
            [unit] => args.push(format!("adapter-unit={unit}")),
            _ => {
                args.push(format!("adapter-unit={UNKNOWN_UNIT}"));
                without_points.extend(folders);
            }
        }
        if context.problem.is_scored()
            && context.target.score_form == ScoreForm::Points
            && let [group] = groups
        {
            args.push(format!("adapter-worth={}", group.points));
        }
    }
    args.extend(own_args.pop().unwrap_or_default());
    Ok(args)
}

/// The number that the checker gives for a perfect output.
fn full_score(case: &Case, group: &FlatGroup, scores: Scores) -> f64 {
    match (scores, case.rules.worth.award_rule) {
        (Scores::Shares, _) => 1.0,
        (_, AwardRule::Scaled(share_per_point)) => 1.0 / share_per_point,
        _ => case.rules.worth.most().unwrap_or(group.points),
    }
}

/// The arguments for the problem's checker, the target's default comparison or `compare.cpp`.
fn case_args(context: &ExportContext, case: &Case, traits: CheckerTraits) -> Vec<String> {
    let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect();
    match context.problem.task().comparison() {
        Some(general) => match case.rules.comparison.unwrap_or(general) {
            Comparison::Tokens(rules) => comparison_flags(rules),
            Comparison::Exact => owned(&["exact"]),
            Comparison::Lines => owned(&["case_sensitive", "by_line"]),
        },
        None if traits.reads_group => owned(&case.rules.testlib_flags()),
        None => case.rules.checker_args.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::export::fixtures::{add_subtasks, context, problem};
    use crate::publish::export::groups::flatten;
    use judge_base::model::{Checker, Tool};
    use judge_layouts::export::ExportTarget;

    /// The arguments for `large`, which is worth 70 and `requires` others. `None` is a refusal.
    fn args(target: ExportTarget, requires: &[&str], traits: CheckerTraits) -> Option<String> {
        let problem = problem(|description| {
            description.checker = Checker::Programs(vec![Tool::new("check.sh", Protocol::Icpc)]);
            add_subtasks(description, requires);
        });
        let context = context(&problem, target);
        let groups = flatten(&context, problem.groups().unwrap()).unwrap();
        let args = CheckerArgs::new(&context, &groups, traits).ok()?;
        let args = [&args.by_group[2][..], &args.fixed[..]].concat().join(" ");
        assert_eq!(
            context.omissions.take().is_empty(),
            !args.contains("unit=-1")
        );
        Some(args)
    }

    #[test]
    fn the_adapter_is_told_how_to_convert_scores() {
        let (kattis, icpc, cms) = (ExportTarget::KATTIS, ExportTarget::ICPC, ExportTarget::CMS);
        let giving = |scores| CheckerTraits {
            scores,
            ..CheckerTraits::default()
        };
        let (shares, points) = (giving(Scores::Shares), giving(Scores::Points));
        let sure_points = CheckerTraits {
            mentions_points: true,
            ..points
        };
        let by_group = CheckerTraits {
            reads_group: true,
            ..giving(Scores::None)
        };
        for (target, requires, traits, expected) in [
            (kattis, &[][..], giving(Scores::None), Some("")),
            (kattis, &[], shares, Some("adapter-unit=1 adapter-worth=70")),
            (
                kattis,
                &[],
                points,
                Some("adapter-unit=70 adapter-worth=70"),
            ),
            (icpc, &[], points, Some("adapter-unit=70")),
            (icpc, &[], sure_points, Some("adapter-unit=70")),
            (icpc, &["small"], shares, Some("adapter-unit=1")),
            (icpc, &["small"], points, Some("adapter-unit=-1")),
            (icpc, &["small"], sure_points, None),
            (icpc, &[], by_group, Some("--testset tests --group large")),
            (cms, &[], shares, Some("adapter-unit=1")),
            (cms, &[], points, Some("adapter-unit=-1")),
            (cms, &[], sure_points, None),
            (cms, &[], by_group, None),
        ] {
            assert_eq!(
                args(target, requires, traits).as_deref(),
                expected,
                "{target} {requires:?}"
            );
        }
    }

    #[test]
    fn words_in_a_source_suggest_its_scores() {
        for (protocol, source, expected) in [
            (Protocol::Icpc, "exit 42", Scores::None),
            (Protocol::Icpc, "echo 5 > $3/score.txt", Scores::Points),
            (
                Protocol::Icpc,
                "echo 1 > $3/score_multiplier.txt",
                Scores::Shares,
            ),
            (Protocol::Testlib, "testlib.h quitp(5)", Scores::Points),
            (
                Protocol::Testlib,
                "testlib.h vector<P> points",
                Scores::None,
            ),
            (Protocol::Testlib, "echo points 5", Scores::Points),
            (Protocol::Cms, "", Scores::Shares),
        ] {
            assert_eq!(
                mentioned_scores(protocol, |text| source.contains(text)),
                expected,
                "{source}"
            );
        }
    }
}
