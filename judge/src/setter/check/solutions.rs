//! Whether the solutions get what they should.

use super::{faults_or, subtasks, time_limit};
use judge_base::model::units::show_number;
use judge_base::model::{
    Case, Code, Finding, Objective, Problem, Result, RunResult, Solution, SolutionResult, Verdict,
};
use judge_engine::{Extent, RunScope, Session, Settings, Silent};

pub fn expectations(session: &Session, problem: &Problem, cases: &[Case]) -> Result<Vec<Finding>> {
    if problem.solutions().is_empty() {
        return Ok(vec![Code::SolutionsMissing.says("there are no solutions")]);
    }
    let mut settings = Settings::default();
    settings.stopping.extent = Extent::UntilSecondFailure;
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
    let surprising = pairs
        .iter()
        .filter(|(_, judged)| judged.as_expected == Some(false));
    let surprises = surprising.map(|(solution, judged)| surprise(problem, solution, judged));
    let judged = pairs
        .iter()
        .filter(|(_, judged)| judged.as_expected.is_some());
    let fine = Code::SolutionsAsExpected.counts(judged.count(), "solution", "as expected");
    findings.extend(faults_or(surprises.collect(), fine));
    let reference = pairs
        .iter()
        .find(|(solution, _)| problem.is_reference(&solution.program));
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
    findings.extend(subtasks::advice(problem, &pairs));
    findings.extend(time_limit::margins(
        session,
        problem,
        cases,
        result.time_limit_ms,
        &pairs,
    ));
    Ok(findings)
}

fn surprise(problem: &Problem, solution: &Solution, judged: &SolutionResult) -> Finding {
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
    let message = if let Some(won) = subtasks::forbidden_win(solution, judged) {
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
    code.about(id, message).showing(judged.decisive().cloned())
}

/// `best` is the score that a right solution should reach.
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
