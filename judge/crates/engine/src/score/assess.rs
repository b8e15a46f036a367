//! Holding what a solution got against what was expected of it.

use std::collections::HashMap;

use super::groups::{Grade, rounded};
use super::tally::Tally;
use judge_base::model::units::show_number;
use judge_base::model::{
    CaseResult, Expectation, Group, GroupResult, Member, Rule, SCORE_PRECISION, SolutionResult,
    Verdict, Verdicts,
};

const PARTIAL: &str = "a partial score";

/// What a solution was judged on.
pub struct Basis<'a> {
    /// The cases that were asked for, by index.
    pub order: &'a [usize],
    pub groups: Option<&'a Group>,
    pub is_scored: bool,
}

fn describe_range((least, most): (f64, f64)) -> String {
    if least == most {
        format!("a score of {}", show_number(least, 6))
    } else {
        format!(
            "a score from {} to {}",
            show_number(least, 6),
            show_number(most, 6)
        )
    }
}

fn is_within(score: f64, (least, most): (f64, f64)) -> bool {
    (least - SCORE_PRECISION..=most + SCORE_PRECISION).contains(&score)
}

fn describe_in_group(rule: &Rule, group: &str) -> String {
    format!(
        "{} in {group}",
        if rule.required.is_empty() {
            rule.permitted
        } else {
            rule.required
        }
    )
}

/// The expectation's main point, in words.
pub fn describe(expectation: &Expectation) -> String {
    let general = || expectation.rules.iter().filter(|rule| rule.scope.is_none());
    let required = general()
        .map(|rule| rule.required)
        .find(|required| !required.is_empty());
    let permitted = general()
        .map(|rule| rule.permitted)
        .find(|permitted| !permitted.includes(Verdicts::ANY));
    match (
        &expectation.overall,
        required.or(permitted),
        expectation.score,
    ) {
        _ if !expectation.groups.is_empty() => {
            let each: Vec<_> = expectation
                .groups
                .iter()
                .map(|own| describe_in_group(&own.rule, &own.group))
                .collect();
            each.join(", ")
        }
        _ if expectation.partial_below.is_some() => PARTIAL.to_owned(),
        (Some(overall), ..) if overall.short_of.is_some() => PARTIAL.to_owned(),
        (Some(overall), ..) => overall.verdicts.to_string(),
        (None, None, Some(range)) => describe_range(range),
        (None, verdicts, _) => verdicts.unwrap_or(Verdicts::ANY).to_string(),
    }
}

/// The first part of the expectation that does not hold, in words. What concerns the whole
/// problem cannot be judged from some of its cases.
fn unmet(
    expectation: &Expectation,
    tally: &Tally,
    verdict: Verdict,
    is_whole: bool,
) -> Option<String> {
    if let Some(case) = tally.surprising_result() {
        let is_broken =
            |rule: &&Rule| rule.covers(&case.id) && !rule.permitted.contains(case.verdict);
        return Some(match expectation.rules.iter().find(is_broken) {
            Some(
                rule @ Rule {
                    scope: Some(scope), ..
                },
            ) if scope.is_group => describe_in_group(rule, &scope.pattern),
            Some(rule) if rule.required.is_empty() => rule.permitted.to_string(),
            _ => describe(expectation),
        });
    }
    if !is_whole {
        return (expectation.is_right() && verdict.is_failure()).then(|| describe(expectation));
    }
    if let Some(rule) = expectation.rules.iter().find(|rule| !tally.meets(rule)) {
        return Some(match (&rule.message, &rule.scope) {
            (Some(text), _) => format!("the message \"{text}\""),
            (None, Some(scope)) if scope.is_group => describe_in_group(rule, &scope.pattern),
            (None, Some(scope)) => format!(
                "{} on one of its rule's cases, {}",
                rule.required, scope.pattern
            ),
            (None, None) => rule.required.to_string(),
        });
    }
    let grade = tally.overall.unwrap_or(Grade {
        verdict,
        score: 0.0,
    });
    if let Some(overall) = &expectation.overall {
        let is_best = overall
            .short_of
            .is_some_and(|best| is_within(grade.score, (best, best)));
        if is_best || !overall.verdicts.contains(grade.verdict) {
            return Some(describe(expectation));
        }
    }
    if expectation.partial_below.is_some_and(|best| {
        is_within(grade.score, (0.0, 0.0)) || is_within(grade.score, (best, best))
    }) {
        return Some(PARTIAL.to_owned());
    }
    if let Some(range) = expectation.score
        && !is_within(grade.score, range)
    {
        return Some(describe_range(range));
    }
    expectation.group_scores.iter().find_map(|(id, range)| {
        let group = tally.groups.iter().find(|group| group.id == id.as_str());
        let score = group.map_or(0.0, |group| group.score);
        (!is_within(score, *range)).then(|| format!("{} in {id}", describe_range(*range)))
    })
}

/// Fills in a result whose cases are all still skipped.
pub fn assess(
    result: &mut SolutionResult,
    basis: &Basis,
    expectation: &Expectation,
    mut tally: Tally,
) {
    let ran = || {
        basis
            .order
            .iter()
            .filter_map(|case| tally.results[*case].as_ref())
    };
    let failed = ran().find(|case| case.verdict.is_failure());
    let judge_error = ran().find(|case| case.verdict == Verdict::JudgeError);
    result.verdict = match failed {
        _ if tally.judge_error.is_some() => Verdict::JudgeError,
        Some(case) => case.verdict,
        None if !tally.is_finished => Verdict::Skipped,
        None if ran().any(|case| case.verdict == Verdict::Accepted) => Verdict::Accepted,
        None => Verdict::Ran,
    };
    let decisive = judge_error.or(tally.surprising_result()).or(failed);
    result.decisive_case = decisive.map(|case| case.id.clone());
    if tally.is_finished || tally.surprise.is_some() {
        let is_whole = basis.order.len() == tally.results.len();
        let unmet = unmet(expectation, &tally, result.verdict, is_whole);
        result.as_expected = Some(unmet.is_none() && tally.judge_error.is_none());
        result.expected = unmet.unwrap_or_else(|| describe(expectation));
    }
    result.message = tally.judge_error.unwrap_or_default();
    if let Some(grade) = tally.overall
        && grade.verdict != Verdict::JudgeError
    {
        if expectation.overall.is_some() {
            result.graded_verdict = Some(grade.verdict);
        }
        if basis.is_scored {
            result.score = Some(rounded(grade.score));
            result.groups = shown_groups(basis.groups, &tally.groups);
        }
    }
    for (slot, case) in result.cases.iter_mut().zip(basis.order) {
        if let Some(case) = tally.results[*case].take() {
            let score = if basis.is_scored {
                case.score.map(rounded)
            } else {
                None
            };
            *slot = CaseResult { score, ..case };
        }
    }
}

/// The subtasks: the groups below `secret` if it has any, beside the other groups at the top.
fn shown_groups(root: Option<&Group>, reached: &[GroupResult]) -> Vec<GroupResult> {
    fn inner(group: &Group) -> Vec<&Group> {
        let groups = group.members.iter().filter_map(|member| match member {
            Member::Group(group) => Some(group),
            Member::Case(_) | Member::Scaled(..) => None,
        });
        groups.collect()
    }
    let top = root.into_iter().flat_map(inner);
    let shown = top.flat_map(|group| match inner(group) {
        below if below.is_empty() => vec![group],
        below => below,
    });
    let reached: HashMap<_, _> = reached
        .iter()
        .map(|result| (result.id.as_str(), result))
        .collect();
    let results = shown.map(|group| match reached.get(group.id.as_str()) {
        Some(result) => (*result).clone(),
        None => Grade::SKIPPED.of(group),
    });
    results.collect()
}
