//! Holding what a solution got against what was expected of it. Pure.

use super::grade::{Grade, SCORE_PRECISION, rounded};
use crate::model::units::show_number;
use crate::model::{
    CaseResult, Expectation, Group, GroupResult, Member, Problem, Rule, SolutionResult, Verdict,
    Verdicts,
};

/// What a walk through the cases found.
#[derive(Default)]
pub struct Findings {
    /// By the problem's case index.
    pub cases: Vec<Option<CaseResult>>,
    /// The first case with a verdict that is not permitted.
    pub surprise: Option<usize>,
    pub failures: usize,
    pub overall: Option<Grade>,
    /// Those that were reached, at every depth.
    pub groups: Vec<GroupResult>,
    pub judge_error: Option<String>,
    pub is_finished: bool,
}

/// Whether the results show what a rule requires.
pub fn is_met(rule: &Rule, cases: &[Option<CaseResult>]) -> bool {
    let covered = || {
        (0..)
            .zip(cases)
            .filter(|(index, _)| rule.covers(*index))
            .filter_map(|(_, result)| result.as_ref())
    };
    (rule.required.is_empty() || covered().any(|result| rule.required.contains(result.verdict)))
        && rule
            .message
            .as_ref()
            .is_none_or(|text| covered().any(|result| result.message.contains(text)))
}

fn describe_range((least, most): (f64, f64)) -> String {
    match least == most {
        true => format!("a score of {}", show_number(least, 6)),
        false => format!(
            "a score from {} to {}",
            show_number(least, 6),
            show_number(most, 6)
        ),
    }
}

fn is_within(score: f64, (least, most): (f64, f64)) -> bool {
    (least - SCORE_PRECISION..=most + SCORE_PRECISION).contains(&score)
}

/// The expectation's main point, in words.
pub fn describe(expectation: &Expectation) -> String {
    let general = expectation.rules.iter().filter(|rule| rule.cases.is_none());
    let required = general
        .clone()
        .map(|rule| rule.required)
        .find(|required| !required.is_empty());
    let permitted = general
        .map(|rule| rule.permitted)
        .find(|permitted| !permitted.includes(Verdicts::ANY));
    match (
        &expectation.overall,
        required.or(permitted),
        expectation.score,
    ) {
        (Some(overall), ..) if overall.short_of.is_some() => "a partial score".to_owned(),
        (Some(overall), ..) => overall.verdicts.to_string(),
        (None, None, Some(range)) => describe_range(range),
        (None, verdicts, _) => verdicts.unwrap_or(Verdicts::ANY).to_string(),
    }
}

pub fn permits_compile_error(expectation: &Expectation) -> bool {
    expectation
        .rules
        .iter()
        .all(|rule| rule.permitted.contains(Verdict::CompileError))
}

/// The first part of the expectation that does not hold, in words. What concerns the whole
/// problem cannot be judged from some of its cases.
fn unmet(
    expectation: &Expectation,
    found: &Findings,
    verdict: Verdict,
    is_whole: bool,
) -> Option<String> {
    if let Some(case) = found.surprise {
        let got = found.cases[case].as_ref()?.verdict;
        let broken = expectation
            .rules
            .iter()
            .find(|rule| rule.covers(case) && !rule.permitted.contains(got));
        let broken = broken.filter(|rule| rule.required.is_empty());
        return Some(
            broken.map_or_else(|| describe(expectation), |rule| rule.permitted.to_string()),
        );
    }
    if !is_whole {
        return (expectation.is_right() && verdict.is_failure()).then(|| describe(expectation));
    }
    if let Some(rule) = expectation
        .rules
        .iter()
        .find(|rule| !is_met(rule, &found.cases))
    {
        return Some(match (&rule.message, &rule.cases) {
            (Some(text), _) => format!("the message \"{text}\""),
            (None, Some(_)) => format!("{} on one of its rule's cases", rule.required),
            (None, None) => rule.required.to_string(),
        });
    }
    let grade = found.overall.unwrap_or(Grade {
        verdict,
        score: 0.0,
    });
    if let Some(overall) = &expectation.overall
        && (!overall.verdicts.contains(grade.verdict)
            || overall
                .short_of
                .is_some_and(|best| is_within(grade.score, (best, best))))
    {
        return Some(describe(expectation));
    }
    let score_of = |id: &str| {
        found
            .groups
            .iter()
            .find(|group| group.id == id)
            .map_or(0.0, |group| group.score)
    };
    let missed_group = expectation
        .group_scores
        .iter()
        .find(|(id, range)| !is_within(score_of(id), *range));
    let missed = expectation
        .score
        .filter(|range| !is_within(grade.score, *range))
        .map(describe_range);
    missed.or(missed_group.map(|(id, range)| format!("{} in {id}", describe_range(*range))))
}

/// Fills in `result` from the findings on the cases in `order`.
pub fn assess(
    result: &mut SolutionResult,
    problem: &Problem,
    expectation: &Expectation,
    order: &[usize],
    mut found: Findings,
) {
    let ran = || order.iter().filter_map(|case| found.cases[*case].as_ref());
    let failed = ran().find(|case| case.verdict.is_failure());
    let judge_error = ran().find(|case| case.verdict == Verdict::JudgeError);
    let has_passed = ran().any(|case| case.verdict == Verdict::Accepted);
    result.verdict = match failed {
        _ if found.judge_error.is_some() => Verdict::JudgeError,
        Some(case) => case.verdict,
        None if !found.is_finished => Verdict::Skipped,
        None if has_passed => Verdict::Accepted,
        None => Verdict::Ran,
    };
    let surprise = found.surprise.and_then(|case| found.cases[case].as_ref());
    result.decisive_case = judge_error
        .or(surprise)
        .or(failed)
        .map(|case| case.id.clone());
    if found.is_finished || surprise.is_some() {
        let unmet = unmet(
            expectation,
            &found,
            result.verdict,
            order.len() == problem.cases.len(),
        );
        result.as_expected = Some(unmet.is_none() && found.judge_error.is_none());
        result.expected = unmet.unwrap_or_else(|| describe(expectation));
    }
    result.message = found.judge_error.unwrap_or_default();
    if let Some(grade) = found
        .overall
        .filter(|grade| grade.verdict != Verdict::JudgeError)
    {
        result.graded_verdict = expectation.overall.as_ref().map(|_| grade.verdict);
        if problem.scored {
            result.score = Some(rounded(grade.score));
            result.groups = shown_groups(problem, &found.groups);
        }
    }
    for (slot, case) in result.cases.iter_mut().zip(order) {
        if let Some(mut case) = found.cases[*case].take() {
            case.score = case.score.filter(|_| problem.scored).map(rounded);
            *slot = case;
        }
    }
}

/// The subtasks: the groups below `secret` if it has any, beside the other groups at the top.
fn shown_groups(problem: &Problem, reached: &[GroupResult]) -> Vec<GroupResult> {
    fn inner(group: &Group) -> Vec<&Group> {
        let groups = group.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) => None,
        });
        groups.collect()
    }
    let top = problem.grading.iter().flat_map(inner);
    let shown = top.flat_map(|group| {
        Some(inner(group))
            .filter(|below| !below.is_empty())
            .unwrap_or(vec![group])
    });
    let results = shown.map(|group| {
        let skipped = || GroupResult {
            id: group.id.clone(),
            verdict: Verdict::Skipped,
            score: 0.0,
            max_score: group.max_score,
        };
        reached
            .iter()
            .find(|result| result.id == group.id)
            .cloned()
            .unwrap_or_else(skipped)
    });
    results.collect()
}
