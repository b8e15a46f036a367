//! Finds the points that a solution loses although it is accepted where it should be.

use super::tally::SolutionTally;
use judge_base::model::{CaseResult, Expectation, SCORE_PRECISION, Verdicts};

/// What a solution's score is held against.
pub struct ScoreTarget {
    /// The problem's best total, if it states one.
    pub max_score: Option<f64>,
    /// A right solution must earn all that each case is worth. Otherwise any points will do.
    pub demands_full_score: bool,
}

pub struct LostPoints<'a> {
    /// Words that follow "expected".
    pub expected: &'static str,
    /// The first case that shows the loss, if one does by itself.
    pub case: Option<&'a CaseResult>,
}

pub fn lost_points<'a>(
    target: &ScoreTarget,
    expectation: &Expectation,
    tally: &'a SolutionTally,
) -> Option<LostPoints<'a>> {
    if expectation.states_score() {
        return None;
    }
    let is_nothing = |score: f64| score.abs() <= SCORE_PRECISION;
    let total = tally.overall.map(|grade| grade.score);
    let total_and_most = total.zip(target.max_score);
    if total_and_most.is_some_and(|(total, most)| total >= most - SCORE_PRECISION) {
        return None;
    }
    let is_right = expectation.is_right();
    let mut partial = tally.results.iter().flatten().filter(|case| case.partial);
    if is_right
        && target.demands_full_score
        && let Some(case) = partial.clone().next()
    {
        return Some(LostPoints {
            expected: "a full score",
            case: Some(case),
        });
    }
    let must_pass = |case: &CaseResult| {
        let mut rules = expectation.rules.iter();
        is_right || rules.any(|rule| rule.covers(&case.id) && rule.permitted == Verdicts::ACCEPTED)
    };
    let case = partial.find(|case| case.score.is_some_and(is_nothing) && must_pass(case));
    let earns_nothing = is_right && total_and_most.is_some_and(|(total, _)| is_nothing(total));
    if case.is_none() && !earns_nothing {
        return None;
    }
    let expected = "some points";
    Some(LostPoints { expected, case })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Grade;
    use judge_base::model::{ExpectationRule, Verdict};

    #[test]
    fn a_right_solution_must_earn_its_points() {
        let right = Expectation::accepted();
        let stated = Expectation {
            score: Some((0.0, 50.0)),
            ..right.clone()
        };
        let any = ExpectationRule::new(Verdicts::ANY, Verdicts::NONE).into();
        let (full, some) = (Some("a full score"), Some("some points"));
        // The one case is worth 100, unless it has no bound.
        for (expectation, demands_full_score, is_bounded, score, total, expected) in [
            (&right, true, true, 100.0, Some(100.0), None),
            (&right, true, true, 99.0, Some(99.0), full),
            (&right, true, true, 0.0, None, full),
            (&right, true, true, 50.0, Some(100.0), None),
            (&right, false, true, 1.0, Some(1.0), None),
            (&right, false, true, 0.0, None, some),
            (&right, true, false, 1.0, Some(1.0), None),
            (&right, true, false, 0.0, Some(0.0), some),
            (&stated, true, true, 0.0, Some(0.0), None),
            (&any, true, true, 0.0, Some(0.0), None),
        ] {
            let case = CaseResult {
                verdict: Verdict::Accepted,
                score: Some(score),
                partial: is_bounded && score < 100.0,
                ..CaseResult::default()
            };
            let tally = SolutionTally {
                results: vec![Some(case)],
                overall: total.map(|total| Grade::new(Verdict::Accepted, total)),
                ..SolutionTally::default()
            };
            let target = ScoreTarget {
                max_score: Some(100.0),
                demands_full_score,
            };
            let found = lost_points(&target, expectation, &tally).map(|lost| lost.expected);
            assert_eq!(
                found, expected,
                "{score} of {total:?}, {demands_full_score}"
            );
        }
    }
}
