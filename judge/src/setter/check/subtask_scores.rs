//! Checks that the subtasks tell the solutions apart. A solution *wins* a subtask if it gets all of
//! its points.
//!
//! The model calls a subtask a group: a `GroupResult` is one solution's score in one subtask, and a
//! `GroupRule` is what `[expect]` in `problem.toml` says of one solution in one subtask.

use super::JudgedSolution;
use judge_base::model::{
    Code, Finding, GroupResult, Problem, SCORE_PRECISION, Solution, SolutionResult, Verdict,
};

/// Two shares count as the same if they round to the same multiple of this.
const SHARE_STEP: f64 = 1e-4;

/// The fraction of the subtask's points that the solution got.
fn share(subtask: &GroupResult) -> f64 {
    match subtask.max_score {
        Some(most) if most > 0.0 => subtask.score / most,
        _ => 0.0,
    }
}

/// The names of the subtasks that the solution has won.
fn wins(result: &SolutionResult) -> impl Iterator<Item = &str> {
    let is_won = |subtask: &&GroupResult| share(subtask) > 1.0 - SCORE_PRECISION;
    result
        .groups
        .iter()
        .filter(is_won)
        .map(|won| won.id.as_str())
}

/// The subtask that the solution has won though it must fail it, if that is why the solution is not
/// as expected. This only chooses the wording of a finding.
pub fn forbidden_win<'a>(solution: &Solution, result: &'a SolutionResult) -> Option<&'a str> {
    wins(result).find(|&name| {
        // A rule such as `"secret/full" = "TLE"` requires some case there to get that verdict.
        let mut rules = solution.expectation.groups.iter();
        let must_fail =
            rules.any(|each| each.group.as_str() == name && !each.rule.required.is_empty());
        // A result records the rule that was broken only as text, such as `TLE in secret/full`.
        must_fail && result.expected.ends_with(&format!(" in {name}"))
    })
}

pub fn advice(problem: &Problem, judged: &[JudgedSolution]) -> Vec<Finding> {
    let subtasks = problem.subtasks();
    let (mut findings, mut scored) = (Vec::new(), Vec::new());
    for &(solution, result) in judged {
        if !subtasks.declared.is_empty() && !result.groups.is_empty() {
            findings.extend(unstated_wins(solution, result));
            scored.push(result);
        }
    }
    let with_points = subtasks.declared.iter().filter(|each| each.points > 0.0);
    let names = with_points.map(|subtask| subtask.name.value.as_str());
    for names in alike_subtasks(names, &scored) {
        let (last, others) = (names[names.len() - 1], names[..names.len() - 1].join(", "));
        let message =
            format!("no solution tells {others} from {last}: add one that wins only some of them");
        findings.push(Code::GroupsAlike.about_all(&names, message));
    }
    findings
}

/// The sets of two or more subtasks in which each solution gets the same share.
fn alike_subtasks<'a>(
    names: impl IntoIterator<Item = &'a str>,
    results: &[&SolutionResult],
) -> Vec<Vec<&'a str>> {
    if results.is_empty() {
        return Vec::new();
    }
    // Each entry holds every solution's share, and the subtasks that have just those shares.
    let mut by_shares: Vec<(Vec<f64>, Vec<&str>)> = Vec::new();
    for name in names {
        let rounded_share = |result: &&SolutionResult| {
            let subtask = result.groups.iter().find(|each| each.id == name);
            (subtask.map_or(0.0, share) / SHARE_STEP).round_ties_even()
        };
        let shares: Vec<_> = results.iter().map(rounded_share).collect();
        match by_shares.iter_mut().find(|(known, _)| *known == shares) {
            Some((_, alike)) => alike.push(name),
            None => by_shares.push((shares, vec![name])),
        }
    }
    let sets = by_shares.into_iter().map(|(_, alike)| alike);
    sets.filter(|alike| alike.len() > 1).collect()
}

/// Reports the subtasks that a solution wins though `[expect]` does not mention them, if either
/// - `[expect]` has rules for the solution in other subtasks, or
/// - the solution must get WA, and `[expect]` does not state its total score.
///
/// A solution that is only slow is not reported, since it is meant to win the small subtasks.
fn unstated_wins(solution: &Solution, result: &SolutionResult) -> Option<Finding> {
    let expectation = &solution.expectation;
    let mut rules = expectation.rules.iter();
    let must_get_wa = rules.any(|rule| rule.required.contains(Verdict::WrongAnswer));
    let stated = Vec::from_iter(expectation.groups.iter().map(|rule| rule.group.as_str()));
    let must_state_wins = !stated.is_empty() || (must_get_wa && expectation.score.is_none());
    let unstated: Vec<_> = wins(result).filter(|name| !stated.contains(name)).collect();
    if !must_state_wins || result.as_expected != Some(true) || unstated.is_empty() {
        return None;
    }
    let (id, unstated) = (&result.id, unstated.join(", "));
    let remedy = "add a case that catches it there, or say under [expect] that it should";
    Some(Code::SolutionWinsGroup.about(id, format!("{id} wins {unstated}: {remedy}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_base::model::{Expectation, ExpectationRule, GroupRule, Id, Program, Verdicts};

    const WA: Verdicts = Verdicts::of(Verdict::WrongAnswer);
    const TLE: Verdicts = Verdicts::of(Verdict::TimeLimit);
    const NONE: Verdicts = Verdicts::NONE;

    /// A result with these scores in the subtasks `a`, `b` and `c`, which have 10 points each.
    fn scoring(scores: [f64; 3]) -> SolutionResult {
        let subtask = |(id, score): (&str, f64)| GroupResult {
            id: id.to_owned(),
            verdict: Verdict::Accepted,
            score,
            max_score: Some(10.0),
        };
        let scores = ["a", "b", "c"].into_iter().zip(scores);
        SolutionResult {
            id: "x".to_owned(),
            as_expected: Some(true),
            groups: scores.map(subtask).collect(),
            ..SolutionResult::default()
        }
    }

    /// A solution that must get `overall` somewhere, and has a rule for `a` if `in_a` is given.
    fn requiring(overall: Verdicts, in_a: Option<Verdicts>) -> Solution {
        let mut expectation = Expectation::from(ExpectationRule::requiring(overall));
        expectation.groups.extend(in_a.map(|required| GroupRule {
            group: Id::new("a"),
            rule: ExpectationRule::requiring(required),
        }));
        Solution::new(Id::new("x"), Program::default(), expectation)
    }

    #[test]
    fn a_win_is_forbidden_only_by_the_rule_that_was_broken() {
        for (in_a, score, expected, forbidden) in [
            (TLE, 10.0, "TLE in a", Some("a")),
            (TLE, 9.0, "TLE in a", None),
            (TLE, 10.0, "AC in b", None),
            (NONE, 10.0, "a score of 5 in a", None),
        ] {
            let mut result = scoring([score, 0.0, 0.0]);
            result.expected = expected.to_owned();
            let found = forbidden_win(&requiring(NONE, Some(in_a)), &result);
            assert_eq!(found, forbidden, "{score}, {expected}");
        }
    }

    #[test]
    fn wins_must_be_stated_for_a_wrong_solution_or_beside_other_rules() {
        for (overall, in_a, score, start) in [
            (WA, None, None, Some("x wins a, b")),
            (WA, None, Some((20.0, 20.0)), None),
            (TLE, None, None, None),
            (TLE, Some(NONE), None, Some("x wins b")),
            (WA, Some(NONE), Some((20.0, 20.0)), Some("x wins b")),
        ] {
            let mut solution = requiring(overall, in_a);
            solution.expectation.score = score;
            let finding = unstated_wins(&solution, &scoring([10.0, 10.0, 0.0]));
            let found = finding.as_ref().and_then(|it| it.message.split(':').next());
            assert_eq!(found, start, "{overall:?}, {in_a:?}, {score:?}");
        }
    }

    #[test]
    fn subtasks_are_alike_until_some_solution_scores_them_differently() {
        for (scores, alike) in [
            (&[][..], ""),
            (&[[10.0, 10.0, 10.0]], "abc"),
            (&[[10.0, 10.0, 10.0], [10.0, 0.0, 10.0]], "ac"),
            (&[[10.0, 10.0, 0.0], [10.0, 0.0, 0.0]], ""),
            (&[[5.0, 5.0001, 5.01]], "ab"),
        ] {
            let results: Vec<_> = scores.iter().copied().map(scoring).collect();
            let sets = alike_subtasks(["a", "b", "c"], &Vec::from_iter(&results));
            assert_eq!(sets.concat().concat(), alike, "{scores:?}");
        }
    }
}
