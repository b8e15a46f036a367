//! Checks that the subtasks tell the solutions apart. A solution *wins* a subtask if it gets all of
//! its points.

use judge_base::model::units::show_number;
use judge_base::model::{
    Code, Finding, GroupResult, Problem, SCORE_PRECISION, Solution, SolutionResult, Verdict,
};

/// The fraction of the group's points that the solution got.
fn share(group: &GroupResult) -> f64 {
    group
        .max_score
        .filter(|most| *most > 0.0)
        .map_or(0.0, |most| group.score / most)
}

fn is_won(group: &GroupResult) -> bool {
    share(group) > 1.0 - SCORE_PRECISION
}

/// The subtask that the solution has won though it must fail it, if `judged.expected` names one.
/// This only chooses the wording of a finding.
pub fn forbidden_win<'a>(solution: &Solution, judged: &'a SolutionResult) -> Option<&'a str> {
    let is_missed = |group: &&GroupResult| {
        solution
            .expectation
            .groups
            .iter()
            .any(|own| *own.group == group.id && !own.rule.required.is_empty())
            && judged.expected.ends_with(&format!(" in {}", group.id))
    };
    judged
        .groups
        .iter()
        .filter(|group| is_won(group))
        .find(is_missed)
        .map(|group| group.id.as_str())
}

pub fn advice(problem: &Problem, judged: &[(&Solution, &SolutionResult)]) -> Vec<Finding> {
    let scored: Vec<_> = judged
        .iter()
        .filter(|(_, result)| !result.groups.is_empty())
        .collect();
    if problem.subtasks().declared.is_empty() || scored.is_empty() {
        return Vec::new();
    }
    let mut findings: Vec<_> = scored
        .iter()
        .filter_map(|(solution, result)| unstated_wins(solution, result))
        .collect();
    // Subtasks on which every solution gets the same share are listed together.
    let mut alike: Vec<(Vec<String>, Vec<&str>)> = Vec::new();
    for subtask in problem
        .subtasks()
        .declared
        .iter()
        .filter(|subtask| subtask.points > 0.0)
    {
        let name = subtask.name.value.as_str();
        let share_of = |result: &SolutionResult| {
            result
                .groups
                .iter()
                .find(|group| group.id == name)
                .map_or(0.0, share)
        };
        let shares: Vec<_> = scored
            .iter()
            .map(|(_, result)| show_number(share_of(result), 4))
            .collect();
        match alike.iter_mut().find(|(known, _)| *known == shares) {
            Some((_, names)) => names.push(name),
            None => alike.push((shares, vec![name])),
        }
    }
    for (_, names) in alike.iter().filter(|(_, names)| names.len() > 1) {
        let (last, others) = (names[names.len() - 1], names[..names.len() - 1].join(", "));
        findings.push(Code::GroupsAlike.about_all(
            names,
            format!("no solution tells {others} from {last}: add one that wins only some of them"),
        ));
    }
    findings
}

/// The subtasks that a solution wins though `[expect]` does not mention them. That is reported for
/// a wrong solution, and for one with expectations for other subtasks. A slow solution is meant to
/// win the small ones.
fn unstated_wins(solution: &Solution, result: &SolutionResult) -> Option<Finding> {
    let expectation = &solution.expectation;
    let is_wrong = expectation
        .rules
        .iter()
        .any(|rule| rule.required.contains(Verdict::WrongAnswer));
    let is_judged_by_group =
        is_wrong && expectation.score.is_none() || !expectation.groups.is_empty();
    let is_stated =
        |group: &GroupResult| expectation.groups.iter().any(|own| *own.group == group.id);
    let won: Vec<_> = result
        .groups
        .iter()
        .filter(|group| is_won(group) && !is_stated(group))
        .map(|group| group.id.as_str())
        .collect();
    if !is_judged_by_group || result.as_expected != Some(true) || won.is_empty() {
        return None;
    }
    let message = format!(
        "{} wins {}: add a case that catches it there, or say under [expect] that it should",
        result.id,
        won.join(", ")
    );
    Some(Code::SolutionWinsGroup.about(&result.id, message))
}
