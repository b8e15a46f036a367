//! Makes a solution's result from its *tally*, the results of its cases and groups. That gives its
//! verdict, its score, and whether it is as expected.

use std::collections::HashMap;

use super::expectation::{broken_permission, describe, unmet_requirement};
use super::groups::{Grade, rounded};
use super::points::{ScoreTarget, lost_points};
use super::tally::SolutionTally;
use judge_base::model::{
    CaseResult, Expectation, Group, GroupResult, Member, SolutionResult, Verdict,
};

/// What a solution was judged on.
pub struct JudgedOn<'a> {
    /// The indices of the cases that were to be judged.
    pub order: &'a [usize],
    pub groups: Option<&'a Group>,
    pub is_scored: bool,
    /// The solution's score is the sum of its cases', however few have run.
    pub is_heuristic: bool,
    /// The solution is the problem's reference.
    pub is_reference: bool,
}

impl JudgedOn<'_> {
    fn score_target(&self) -> ScoreTarget {
        ScoreTarget {
            max_score: self.groups.and_then(|root| root.max_score),
            // The reference is exempt, since in an optimisation problem nothing may reach the full
            // score. So are cases from elsewhere, which have no groups and whose worth is a guess.
            demands_full_score: !self.is_reference && self.groups.is_some(),
        }
    }
}

/// Fills in `result`, which comes with a skipped case for each in the order.
pub fn assess(
    result: &mut SolutionResult,
    judged_on: &JudgedOn,
    expectation: &Expectation,
    mut tally: SolutionTally,
) {
    let order = judged_on.order;
    if judged_on.is_heuristic {
        let scores = tally.results.iter().flatten().filter_map(|case| case.score);
        let sum = scores.reduce(|sum, score| sum + score);
        tally.overall = sum.map(|sum| Grade::new(Verdict::Accepted, sum));
    }
    let judged = || order.iter().flat_map(|case| &tally.results[*case]);
    let failed = judged().find(|case| case.verdict.is_failure());
    result.verdict = if tally.grader_error.is_some() {
        Verdict::JudgeError
    } else if let Some(case) = failed {
        case.verdict
    } else if !tally.is_finished {
        Verdict::Skipped
    } else if judged().any(|case| case.verdict == Verdict::Accepted) {
        Verdict::Accepted
    } else {
        Verdict::Ran
    };
    let judge_error = judged().find(|case| case.verdict == Verdict::JudgeError);
    let decisive = judge_error.or(tally.unexpected_result()).or(failed);
    result.decisive_case = decisive.map(|case| case.id.clone());

    if tally.is_finished || tally.has_unexpected() {
        compare_with_expectation(result, judged_on, expectation, &tally);
    }
    result.message = tally.grader_error.unwrap_or_default();
    if let Some(grade) = tally.overall
        && grade.verdict != Verdict::JudgeError
    {
        if expectation.overall.is_some() {
            result.graded_verdict = Some(grade.verdict);
        }
        if judged_on.is_scored {
            result.score = Some(rounded(grade.score));
            result.groups = shown_groups(judged_on.groups, &tally.groups);
        }
    }
    for (shown, case) in result.cases.iter_mut().zip(order) {
        if let Some(case) = tally.results[*case].take() {
            let score = shown_score(&case, judged_on.is_scored);
            *shown = CaseResult { score, ..case };
        }
    }
}

/// Says whether the result is as expected. Its verdict must have been set.
fn compare_with_expectation(
    result: &mut SolutionResult,
    judged_on: &JudgedOn,
    expectation: &Expectation,
    tally: &SolutionTally,
) {
    let judged_all = judged_on.order.len() == tally.results.len();
    let mut unmet = if tally.has_unexpected() {
        broken_permission(expectation, tally)
    } else if judged_all {
        unmet_requirement(expectation, tally, result.verdict)
    } else if expectation.is_right() && result.verdict.is_failure() {
        Some(describe(expectation))
    } else {
        // Only some cases were run, so a missing failure proves nothing.
        None
    };
    if unmet.is_none()
        && judged_on.is_scored
        && let Some(lost) = lost_points(&judged_on.score_target(), expectation, tally)
    {
        unmet = Some(lost.expected.to_owned());
        if let Some(case) = lost.case {
            result.decisive_case = Some(case.id.clone());
        }
    }
    let mut judged = judged_on
        .order
        .iter()
        .flat_map(|case| &tally.results[*case]);
    result.uncaught = (!judged_all || expectation.fails_elsewhere)
        && unmet.is_none()
        && expectation.should_fail()
        && !judged.any(|case| case.verdict.is_failure() || case.partial);
    result.as_expected = Some(unmet.is_none() && tally.grader_error.is_none());
    result.expected = unmet.unwrap_or_else(|| describe(expectation));
}

/// A case's score as reports give it.
pub fn shown_score(case: &CaseResult, is_scored: bool) -> Option<f64> {
    if is_scored {
        case.score.map(rounded)
    } else {
        None
    }
}

/// The results of the subtasks. Those are the groups just below the root, except that one with
/// groups of its own, such as `secret`, is replaced by them.
fn shown_groups(root: Option<&Group>, reached: &[GroupResult]) -> Vec<GroupResult> {
    let by_id = reached.iter().map(|result| (result.id.as_str(), result));
    let reached: HashMap<_, _> = by_id.collect();
    let top = root.into_iter().flat_map(subgroups);
    let shown = top.flat_map(|group| match subgroups(group) {
        below if below.is_empty() => vec![group],
        below => below,
    });
    Vec::from_iter(shown.map(|group| match reached.get(group.id.as_str()) {
        Some(result) => (*result).clone(),
        None => Grade::SKIPPED.result_of(group),
    }))
}

fn subgroups(group: &Group) -> Vec<&Group> {
    Vec::from_iter(group.members.iter().filter_map(|member| match member {
        Member::Group(group) => Some(group),
        Member::Case(_) | Member::Scaled(..) => None,
    }))
}
