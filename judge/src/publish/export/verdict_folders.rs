//! Chooses the folder of `submissions/` that tells a target's tools what to expect of a solution.

use super::groups::FlatGroup;
use judge_base::model::{Objective, SAMPLES, SolutionResult, Verdict};
use judge_layouts::export::ExportTarget;

pub const ACCEPTED: &str = "accepted";

/// The folder for a solution that got `result` on the original problem.
pub fn folder_for(
    target: &ExportTarget,
    result: &SolutionResult,
    groups: &[FlatGroup],
) -> &'static str {
    let mut failures = Vec::new();
    let mut passes_a_group = false;
    let mut full_score = 0.0;
    for group in groups {
        // Samples do not count in a scored problem.
        if group.folder == SAMPLES && result.score.is_some() {
            continue;
        }
        let verdicts = || group.cases.iter().map(|case| result.cases[*case].verdict);
        failures.extend(verdicts().filter_map(folder_of_failure));
        passes_a_group |= verdicts().all(|verdict| verdict == Verdict::Accepted);
        full_score += group.points;
    }
    let is_below_full = |score| Objective::Highest.is_worse(score, full_score);
    let loses_points = result.score.is_some_and(is_below_full);
    // A target without `partially_accepted` files a solution by how it fails. One that loses points
    // and fails no case fits nowhere else, so it goes there all the same.
    let can_be_partial = target.has_partially_accepted || failures.is_empty();
    if loses_points && passes_a_group && can_be_partial {
        return "partially_accepted";
    }
    let Some(&first) = failures.first() else {
        return ACCEPTED;
    };
    if target.has_rejected {
        let fails_one_way = failures.iter().all(|other| *other == first);
        if fails_one_way { first } else { "rejected" }
    } else if result.score.is_some() && !loses_points {
        // It fails only cases that are worth nothing.
        ACCEPTED
    } else {
        first
    }
}

fn folder_of_failure(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::WrongAnswer => Some("wrong_answer"),
        Verdict::TimeLimit => Some("time_limit_exceeded"),
        // ICPC tools take a program that runs out of memory to have crashed.
        other => other.is_failure().then_some("run_time_error"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::publish::export::fixtures::{add_subtasks, context, problem};
    use crate::publish::export::groups::flatten;
    use judge_base::model::CaseResult;

    #[test]
    fn a_solution_is_filed_by_how_it_fails() {
        let (kattis, icpc) = (ExportTarget::KATTIS, ExportTarget::ICPC);
        let domjudge = ExportTarget::DOMJUDGE;
        let problem = problem(|description| add_subtasks(description, &[]));
        let groups = flatten(&context(&problem, icpc), problem.groups().unwrap()).unwrap();
        for (target, verdicts, score, expected) in [
            (kattis, "AC AC AC", None, "accepted"),
            (kattis, "WA AC AC", None, "wrong_answer"),
            (kattis, "AC MLE AC", None, "run_time_error"),
            (kattis, "AC TLE WA", None, "time_limit_exceeded"),
            (icpc, "AC TLE WA", None, "rejected"),
            (icpc, "AC WA WA", None, "wrong_answer"),
            (kattis, "WA AC AC", Some(100.0), "accepted"),
            (kattis, "AC AC WA", Some(30.0), "partially_accepted"),
            (kattis, "AC WA AC", Some(70.0), "partially_accepted"),
            (kattis, "AC WA WA", Some(0.0), "wrong_answer"),
            (icpc, "AC AC WA", Some(30.0), "wrong_answer"),
            (domjudge, "AC AC TLE", Some(30.0), "time_limit_exceeded"),
            (domjudge, "AC AC AC", Some(65.0), "partially_accepted"),
        ] {
            let case = |code| CaseResult {
                verdict: Verdict::earned(code).unwrap(),
                ..CaseResult::default()
            };
            let result = SolutionResult {
                cases: verdicts.split(' ').map(case).collect(),
                score,
                ..SolutionResult::default()
            };
            assert_eq!(
                folder_for(&target, &result, &groups),
                expected,
                "{target} {verdicts}"
            );
        }
    }
}
