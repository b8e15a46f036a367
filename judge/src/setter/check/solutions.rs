//! Judges every solution, checks that it gets what is expected, and advises on what the results
//! show.

use super::{CheckContext, faults_or, subtask_scores, time_limit};
use judge_base::model::units::show_number;
use judge_base::model::{
    Code, Finding, Objective, Problem, Result, RunResult, Solution, SolutionResult, Verdict,
};
use judge_engine::{JudgingSettings, RunExtent, RunScope, Silent};

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let CheckContext {
        session, problem, ..
    } = *context;
    if problem.solutions().is_empty() {
        return Ok(vec![Code::SolutionsMissing.says("there are no solutions")]);
    }
    let mut settings = JudgingSettings::default();
    // A second failure shows that more than one case catches a wrong solution.
    settings.stopping.extent = RunExtent::UntilSecondFailure;
    let mut run = RunResult::default();
    judge_engine::run(
        session,
        std::slice::from_ref(problem),
        &RunScope {
            trusts_generated: true,
            ..RunScope::default()
        },
        &settings,
        &mut run,
        &mut Silent,
    );
    let mut findings: Vec<_> = run.errors.into_iter().map(Finding::from).collect();
    let Some(result) = run.problems.first() else {
        return Ok(findings);
    };
    let pairs: Vec<_> = problem.chosen_solutions().zip(&result.solutions).collect();
    let failing = pairs
        .iter()
        .filter(|(_, judged)| judged.as_expected == Some(false));
    let faults = failing.map(|(solution, judged)| unexpected_result(problem, solution, judged));
    let judged = pairs
        .iter()
        .filter(|(_, judged)| judged.as_expected.is_some());
    let success = Code::SolutionsAsExpected.counts(judged.count(), "solution", "as expected");
    findings.extend(faults_or(faults.collect(), success));
    let reference = pairs
        .iter()
        .find(|(solution, _)| problem.is_reference(&solution.program));
    // Where the problem states no best score, the reference's stands for it.
    let best = match problem.objective() {
        Some(Objective::Highest) if result.max_score.is_some() => result.max_score,
        _ => reference.and_then(|(_, judged)| judged.score),
    };
    let best = problem.objective().zip(best);
    findings.extend(
        pairs
            .iter()
            .filter_map(|(solution, judged)| advice(best, solution, judged)),
    );
    findings.extend(subtask_scores::advice(problem, &pairs));
    findings.extend(time_limit::advice(context, result.time_limit_ms, &pairs));
    Ok(findings)
}

fn unexpected_result(problem: &Problem, solution: &Solution, judged: &SolutionResult) -> Finding {
    let SolutionResult {
        id,
        verdict,
        expected,
        message,
        ..
    } = judged;
    let is_reference = problem.is_reference(&solution.program);
    let place = judged.place_of_verdict();
    let score = judged
        .score
        .map(|score| format!(" and {} points", show_number(score, 4)))
        .unwrap_or_default();
    let stated_by = match &solution.patterns[..] {
        [] => String::new(),
        patterns => format!(" by `{}`", patterns.join("` and `")),
    };
    let message = if let Some(won) = subtask_scores::forbidden_win(solution, judged) {
        format!("{id} wins {won}, expected {expected}{stated_by}")
    } else if is_reference && *verdict == Verdict::WrongAnswer {
        format!("the reference {id} disagrees with what is stored{place}")
    } else {
        format!("{id} gets {verdict}{place}{score}, expected {expected}{stated_by}\n{message}")
    };
    let code = if judged.has_judge_error() {
        Code::Error
    } else {
        Code::SolutionUnexpected
    };
    code.about(id, message).with_run(judged.decisive().cloned())
}

/// Advice on a solution that was skipped or is as expected. `best` is the score that a right
/// solution should reach.
fn advice(
    best: Option<(Objective, f64)>,
    solution: &Solution,
    judged: &SolutionResult,
) -> Option<Finding> {
    let SolutionResult { id, cases, .. } = judged;
    match judged.as_expected {
        None => {
            return Some(
                Code::SolutionSkipped.about(id, format!("{id} was skipped: {}", judged.message)),
            );
        }
        Some(false) => return None,
        Some(true) => {}
    }
    if let (Some(score), Some((objective, best))) = (judged.score, best)
        && solution.expectation.is_right()
        && objective.is_worse(score, best)
    {
        let message = format!(
            "{id} should be right, and scores only {}",
            show_number(score, 4)
        );
        return Some(Code::SolutionLosesPoints.about(id, message));
    }
    let failures: Vec<_> = cases
        .iter()
        .filter(|case| case.verdict.is_failure())
        .collect();
    let ran_all = cases.iter().all(|case| case.verdict != Verdict::Skipped);
    match failures[..] {
        [only] if ran_all && cases.len() > 1 => Some(
            Code::SolutionCaughtOnce.about(id, format!("only one case, {}, catches {id}", only.id)),
        ),
        _ => None,
    }
}
