//! Works out which failures the cases still lack, from what a solution got and what it should get.
//! This file is pure.

use judge_base::model::{
    Expectation, ExpectationRule, GroupResult, Id, SCORE_PRECISION, SolutionResult, Subtask,
    Verdict, Verdicts,
};

/// A failure that the solution should show, and does not.
#[derive(Clone, Debug, PartialEq)]
pub struct LackingFailure {
    /// Any of these will do. AC stands for an accepted output that loses points.
    pub verdicts: Verdicts,
    /// Where it must fail, if that matters.
    pub subtask: Option<Id>,
}

/// The failures that new cases would have to cause, for the result to be as expected. There are none
/// if the solution does worse than it should, since no new case could change that.
pub fn lacking_failures(
    expectation: &Expectation,
    result: &SolutionResult,
    subtasks: &[Subtask],
) -> Vec<LackingFailure> {
    let mut cases = result.cases.iter();
    if result.verdict == Verdict::CompileError
        || cases.any(|case| !expectation.permits(&case.id, case.verdict))
    {
        return Vec::new();
    }
    let result_in = |subtask: &Id| result.groups.iter().find(|it| it.id == subtask.as_str());
    let mut lacking = Vec::new();
    let mut add = |verdicts: Verdicts, subtask: Option<&Id>| {
        let verdicts = verdicts.intersection(permitted(expectation, subtask));
        let subtask = subtask.cloned();
        if !verdicts.is_empty() {
            lacking.push(LackingFailure { verdicts, subtask });
        }
    };

    // Subtasks come first, since a failure in one may also satisfy a rule for the whole problem.
    for each in &expectation.groups {
        let is_passed = result_in(&each.group).is_some_and(|it| it.verdict == Verdict::Accepted);
        if must_fail(&each.rule) && is_passed {
            add(each.rule.required, Some(&each.group));
        }
    }
    for (subtask, (_, most)) in &expectation.group_scores {
        if result_in(subtask).is_some_and(|it| it.score > most + SCORE_PRECISION) {
            add(Verdicts::ANY, Some(subtask));
        }
    }
    for rule in expectation.rules.iter().filter(|rule| must_fail(rule)) {
        let mut covered = result.cases.iter().filter(|case| rule.covers(&case.id));
        if !covered.any(|case| rule.required.contains(case.verdict)) {
            add(rule.required, None);
        }
    }
    if let Some(overall) = &expectation.overall
        && !overall.verdicts.contains(Verdict::Accepted)
        && !result.verdict.is_failure()
    {
        add(overall.verdicts, None);
    }
    if scores_too_much(expectation, result) {
        // Nothing says which subtask it should lose, and the last are mostly the hardest.
        for name in subtasks.iter().rev().map(|subtask| &subtask.name.value) {
            let has_points = result_in(name).is_some_and(|it: &GroupResult| it.score > 0.0);
            if has_points && permitted(expectation, Some(name)) != Verdicts::ACCEPTED {
                add(Verdicts::ANY, Some(name));
            }
        }
        if subtasks.is_empty() {
            add(Verdicts::ANY, None);
        }
    }
    lacking
}

/// The verdicts that the solution must get on no input. AC stands for an accepted output that loses
/// points.
pub fn forbidden(expectation: &Expectation) -> Verdicts {
    if !expectation.is_right() {
        Verdicts::FAILURES.without(permitted(expectation, None))
    } else if expectation.states_score() {
        Verdicts::FAILURES
    } else {
        Verdicts::ANY
    }
}

/// The verdicts that the solution may get on a new case, in this subtask or in none.
fn permitted(expectation: &Expectation, subtask: Option<&Id>) -> Verdicts {
    let general = expectation.rules.iter().filter(|rule| rule.scope.is_none());
    let groups = expectation.groups.iter();
    let own = groups.filter(|each| Some(&each.group) == subtask);
    let rules = general.chain(own.map(|each| &each.rule));
    rules.fold(Verdicts::ANY, |all, rule| all.intersection(rule.permitted))
}

fn must_fail(rule: &ExpectationRule) -> bool {
    !rule.required.is_empty() && !rule.required.contains(Verdict::Accepted)
}

fn scores_too_much(expectation: &Expectation, result: &SolutionResult) -> bool {
    let Some(score) = result.score else {
        return false;
    };
    let overall = expectation.overall.as_ref();
    let best = (expectation.partial_below).or(overall.and_then(|overall| overall.short_of));
    let most = expectation.score.map(|(_, most)| most);
    best.is_some_and(|best| (score - best).abs() <= SCORE_PRECISION)
        || most.is_some_and(|most| score > most + SCORE_PRECISION)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Accepted as AC, RuntimeError as RE, TimeLimit as TLE, WrongAnswer as WA};
    use judge_base::model::{CaseResult, GroupRule, Place};

    /// What is lacking after these verdicts in the subtasks `a` and `b`, which have 50 points each.
    fn lacking(expectation: &Expectation, verdicts: [Verdict; 2]) -> String {
        let (mut result, mut subtasks) = (SolutionResult::default(), Vec::new());
        for (name, verdict) in ["a", "b"].into_iter().zip(verdicts) {
            result.cases.push(CaseResult {
                verdict,
                ..CaseResult::skipped(name)
            });
            result.groups.push(GroupResult {
                id: name.to_owned(),
                verdict,
                score: if verdict == AC { 50.0 } else { 0.0 },
                max_score: Some(50.0),
            });
            subtasks.push(Subtask {
                name: Place::file("problem.toml".as_ref()).states(Id::new(name)),
                points: 50.0,
                requires: Vec::new(),
                limits: None,
                validator_args: Vec::new(),
                description: Default::default(),
            });
        }
        result.score = Some(result.groups.iter().map(|group| group.score).sum());
        let show = |it: &LackingFailure| {
            let place = it.subtask.as_deref().unwrap_or("all");
            match it.verdicts {
                Verdicts::ANY => format!("any in {place}"),
                verdicts => format!("{verdicts} in {place}"),
            }
        };
        let all = lacking_failures(expectation, &result, &subtasks);
        Vec::from_iter(all.iter().map(show)).join(", ")
    }

    #[test]
    fn a_failure_is_sought_where_and_how_the_expectation_wants_it() {
        let requiring = |verdict| ExpectationRule::requiring(Verdicts::of(verdict));
        let open = Expectation::from(ExpectationRule::new(Verdicts::ANY, Verdicts::NONE));
        let in_group = |name, rule| GroupRule {
            group: Id::new(name),
            rule,
        };
        let wins_a = in_group("a", Expectation::accepted().rules.remove(0));
        let wrong = Expectation::from(requiring(WA));
        let slow_in_b = Expectation {
            groups: vec![wins_a.clone(), in_group("b", requiring(TLE))],
            ..open.clone()
        };
        let half = Expectation {
            score: Some((50.0, 50.0)),
            ..open.clone()
        };
        let partial = Expectation {
            partial_below: Some(100.0),
            groups: vec![wins_a],
            ..open.clone()
        };
        let little_in_a = Expectation {
            group_scores: vec![(Id::new("a"), (0.0, 10.0))],
            ..open
        };
        for (expectation, verdicts, wanted) in [
            (&wrong, [AC, AC], "WA in all"),
            (&wrong, [AC, WA], ""),
            (&wrong, [AC, RE], ""),
            (&slow_in_b, [AC, AC], "TLE in b"),
            (&slow_in_b, [AC, WA], ""),
            (&half, [AC, AC], "any in b, any in a"),
            (&half, [WA, WA], ""),
            (&partial, [AC, AC], "any in b"),
            (&partial, [AC, TLE], ""),
            (&little_in_a, [AC, AC], "any in a"),
            (&Expectation::accepted(), [AC, WA], ""),
        ] {
            assert_eq!(lacking(expectation, verdicts), wanted, "{verdicts:?}");
        }
    }
}
