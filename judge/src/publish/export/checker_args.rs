//! The arguments that an exported checker gets for each case, and how they reach it.
//!
//! Besides the problem's own, these two tell the *adapter*, the program that translates the
//! checker's protocol, how to pass a score on:
//!
//! - `adapter-unit=N`: N of the checker's points are a full score. Without it, scores are ignored.
//! - `adapter-worth=N`: the target wants points, and a full score is worth N of them.
//!
//! A target passes at most one list of arguments for each group. Every other list is built into the
//! adapter, and a case that needs one names it in a *heading*, a line at the start of its file.

use std::collections::BTreeMap;

use super::adapter::JudgingProgram;
use super::context::ExportContext;
use super::groups::FlatGroup;
use judge_base::model::{AwardRule, Case, Comparison, Protocol, Result, SAMPLES};
use judge_layouts::export::{ArgsForm, GroupArgs, ScoreForm};
use judge_layouts::icpc::comparison_flags;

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
    /// Whether a testlib program asks for the name of its group.
    pub reads_group: bool,
}

impl CheckerTraits {
    pub fn of(context: &ExportContext, programs: &[JudgingProgram]) -> Self {
        let scores_count =
            context.problem.task().comparison().is_none() && context.cases.iter().any(takes_score);
        let mut traits = Self::default();
        for JudgingProgram { program, protocol } in programs {
            if *protocol == Protocol::Testlib {
                traits.reads_group |=
                    program.mentions("checker.group") || program.mentions("--group");
            }
            if scores_count {
                traits.scores = traits.scores.max(possible_scores(*protocol));
            }
        }
        traits
    }
}

fn possible_scores(protocol: Protocol) -> Scores {
    match protocol {
        Protocol::Icpc | Protocol::Testlib | Protocol::Atcoder => Scores::Points,
        Protocol::Cms => Scores::Shares,
        Protocol::Cph => Scores::None,
    }
}

/// Whether a score from the checker counts on this case.
fn takes_score(case: &Case) -> bool {
    let rule = case.rules.worth.award_rule;
    !matches!(rule, AwardRule::Ignored | AwardRule::Forbidden)
}

type Args = Vec<String>;

pub struct CheckerArgs {
    pub by_group: Vec<GroupArgs>,
    /// The lists that are built into the adapter. The first serves the cases without a heading, and
    /// is empty if the target passes their arguments.
    pub built_in: Vec<Args>,
}

impl CheckerArgs {
    pub fn new(
        context: &ExportContext,
        groups: &[FlatGroup],
        traits: CheckerTraits,
    ) -> Result<Self> {
        let args_in = |group: &FlatGroup| -> Vec<Args> {
            let args_of = |index: &usize| all_args(context, group, *index, traits);
            group.cases.iter().map(args_of).collect()
        };
        let lists: Vec<_> = groups.iter().map(args_in).collect();
        let is_public = |group: &FlatGroup| context.target.shows_samples && group.folder == SAMPLES;
        let are_passed = lists.iter().flatten().all(|args| can_pass(context, args));
        let default = if are_passed {
            Args::new()
        } else if groups.first().is_some_and(is_public) {
            most_common(&lists[0])
        } else {
            most_common(lists.iter().flatten())
        };

        let mut built_in = vec![default.clone()];
        let mut by_group = Vec::new();
        for (group, lists) in groups.iter().zip(&lists) {
            let mut args = GroupArgs::default();
            if are_passed {
                args.passed = most_common(lists);
            }
            let usual = if are_passed { &args.passed } else { &default };
            for (index, list) in group.cases.iter().zip(lists) {
                if list == usual {
                    continue;
                }
                // The first list is never named, since it stands for the usual arguments.
                let known = (1..built_in.len()).find(|number| built_in[*number] == *list);
                args.headings
                    .insert(*index, known.unwrap_or(built_in.len()));
                if known.is_none() {
                    built_in.push(list.clone());
                }
            }
            if is_public(group) && !args.headings.is_empty() {
                return Err(context.refusal("a checker whose arguments differ between the samples"));
            }
            by_group.push(args);
        }
        Ok(Self { by_group, built_in })
    }

    /// Whether the target itself gives every case its arguments.
    pub fn are_all_passed(&self) -> bool {
        self.built_in == [Args::new()]
    }
}

/// Whether these arguments would arrive as they are, if the target were told to pass them.
fn can_pass(context: &ExportContext, args: &[String]) -> bool {
    let target = &context.target;
    let form = if context.is_interactive() {
        target.interactor_args
    } else {
        target.checker_args
    };
    let is_one_word = |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
    match form {
        ArgsForm::None => false,
        ArgsForm::Line => args.iter().all(is_one_word),
        ArgsForm::List => true,
    }
}

fn most_common<'a>(lists: impl IntoIterator<Item = &'a Args>) -> Args {
    let mut counts = BTreeMap::<_, usize>::new();
    for list in lists {
        *counts.entry(list).or_default() += 1;
    }
    let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
    commonest.map_or_else(Args::new, |(list, _)| list.clone())
}

/// The adapter's arguments for one case of `group`, and then the checker's own.
fn all_args(
    context: &ExportContext,
    group: &FlatGroup,
    index: usize,
    traits: CheckerTraits,
) -> Args {
    let (case, is_scored) = (&context.cases[index], context.problem.is_scored());
    let mut args = Args::new();
    if traits.scores != Scores::None {
        // A required case only has to pass, so a partial score on it must not lower the group's.
        let counts = takes_score(case) && !group.required.contains(&index);
        if counts && (group.points > 0.0 || !is_scored) {
            args.push(format!(
                "adapter-unit={}",
                full_score(case, group, traits.scores)
            ));
        }
        if is_scored && context.target.score_form == ScoreForm::Points {
            args.push(format!("adapter-worth={}", group.points));
        }
    }
    args.extend(own_args(context, case, traits));
    args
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
fn own_args(context: &ExportContext, case: &Case, traits: CheckerTraits) -> Args {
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
    use judge_base::model::{Checker, Description, Tool};
    use judge_layouts::export::ExportTarget;

    type Change = fn(&mut Description);

    /// What reaches the checker on each case of `large`, which is worth 70, and by which way.
    fn args(target: ExportTarget, traits: CheckerTraits, change: Change) -> String {
        let problem = problem(|description| {
            description.checker = Checker::Programs(vec![Tool::new("check.sh", Protocol::Icpc)]);
            add_subtasks(description, &[]);
            change(description);
        });
        let context = context(&problem, target);
        let groups = flatten(&context, problem.groups().unwrap()).unwrap();
        let CheckerArgs { by_group, built_in } =
            CheckerArgs::new(&context, &groups, traits).unwrap();
        let shown = |index| match by_group[2].headings.get(index) {
            Some(number) => format!("heading {:?}", built_in[*number].join(",")),
            None if built_in[0].is_empty() => format!("passed {:?}", by_group[2].passed.join(",")),
            None => format!("built in {:?}", built_in[0].join(",")),
        };
        let all = Vec::from_iter(groups[2].cases.iter().map(shown));
        all.join("; ").replace("adapter-", "").replace('"', "'")
    }

    #[test]
    fn each_case_gets_its_own_arguments_on_every_target() {
        let (kattis, icpc, cms) = (ExportTarget::KATTIS, ExportTarget::ICPC, ExportTarget::CMS);
        let domjudge = ExportTarget::DOMJUDGE;
        let giving = |scores| CheckerTraits {
            scores,
            reads_group: false,
        };
        let (none, shares) = (giving(Scores::None), giving(Scores::Shares));
        let points = giving(Scores::Points);
        let by_group = CheckerTraits {
            reads_group: true,
            ..none
        };
        let plain: Change = |_| {};
        let requiring: Change = |p| add_subtasks(p, &["small"]);
        let spaced: Change = |p| p.cases[2].rules.checker_args.push("a b".into());
        let interactive: Change = |p| {
            p.interactor = p.checker.programs().first().cloned();
            p.checker = Checker::Builtin(Comparison::Exact);
        };
        for (target, traits, change, expected) in [
            (kattis, none, plain, "passed ''"),
            (kattis, shares, plain, "passed 'unit=1,worth=70'"),
            (kattis, points, plain, "passed 'unit=70,worth=70'"),
            (kattis, points, interactive, "passed 'unit=70,worth=70'"),
            (kattis, none, spaced, "heading 'a b'"),
            (icpc, none, spaced, "passed 'a b'"),
            (icpc, points, plain, "passed 'unit=70'"),
            (icpc, points, requiring, "heading ''; passed 'unit=70'"),
            (
                icpc,
                by_group,
                plain,
                "passed '--testset,tests,--group,large'",
            ),
            (domjudge, points, plain, "passed 'unit=70,worth=70'"),
            (domjudge, points, interactive, "heading 'unit=70,worth=70'"),
            (cms, shares, plain, "built in 'unit=1'"),
            (cms, shares, requiring, "heading ''; built in 'unit=1'"),
            (cms, points, plain, "built in 'unit=70'"),
            (
                cms,
                by_group,
                plain,
                "heading '--testset,tests,--group,large'",
            ),
        ] {
            assert_eq!(args(target, traits, change), expected, "{target}");
        }
    }

    #[test]
    fn a_sample_that_contestants_see_gets_no_heading() {
        let problem = problem(|description| {
            description.checker = Checker::Programs(vec![Tool::new("check.sh", Protocol::Icpc)]);
            description
                .authoring
                .samples
                .insert(description.cases[1].id.clone());
            description.cases[1].rules.checker_args.push("x".into());
        });
        for (target, is_refused) in [(ExportTarget::KATTIS, true), (ExportTarget::CMS, false)] {
            let context = context(&problem, target);
            let groups = flatten(&context, &Default::default()).unwrap();
            let args = CheckerArgs::new(&context, &groups, CheckerTraits::default());
            assert_eq!(args.is_err(), is_refused, "{target}");
        }
    }
}
