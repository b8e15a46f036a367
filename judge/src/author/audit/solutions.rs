//! Whether the solutions get what they should, and by what margin.

use std::time::Duration;

use super::faults_or;
use crate::author::{Finding, Level};
use crate::build::Style;
use crate::engine::{self, Prepared, Session, Settings, Worker};
use crate::model::text::count;
use crate::model::units::{show_millis, show_number};
use crate::model::{Problem, ProblemResult, Result, RunResult, Solution, SolutionResult, Verdict};

/// A too-slow solution is timed up to this many times the limit.
const PATIENCE: u32 = 3;
/// A limit should be this many times the slowest right run.
const HEADROOM: f64 = 2.0;
/// A too-slow solution should need this many times the limit.
const CLEARANCE: f64 = 1.5;

pub fn expectations(session: &Session, prepared: &Prepared) -> Result<Vec<Finding>> {
    let problem = prepared.problem;
    if problem.solutions.is_empty() {
        return Ok(vec![Level::Advice.says("there are no solutions")]);
    }
    let settings = Settings {
        seek_second_failure: true,
        ..Settings::default()
    };
    let mut run = RunResult::default();
    engine::run(
        session,
        std::slice::from_ref(problem),
        &settings,
        &mut run,
        &mut |_| {},
    );
    let mut findings: Vec<Finding> = run.errors.drain(..).map(Finding::from).collect();
    let Some(result) = run.problems.first() else {
        return Ok(findings);
    };
    let pairs: Vec<_> = problem.solutions.iter().zip(&result.solutions).collect();
    let surprises = pairs
        .iter()
        .filter_map(|(solution, judged)| surprise(problem, solution, judged))
        .collect();
    let judged = result
        .solutions
        .iter()
        .filter(|solution| solution.as_expected.is_some())
        .count();
    findings.extend(faults_or(
        surprises,
        (judged > 0).then(|| format!("{} as expected", count(judged, "solution"))),
    ));
    findings.extend(
        pairs
            .iter()
            .filter_map(|(solution, judged)| advice(result, solution, judged))
            .map(|text| Level::Advice.says(text)),
    );
    findings.extend(time_limit(session, prepared, result, &pairs)?);
    Ok(findings)
}

fn surprise(problem: &Problem, solution: &Solution, judged: &SolutionResult) -> Option<Finding> {
    judged.as_expected.filter(|as_expected| !as_expected)?;
    let is_reference = problem
        .authoring
        .reference
        .as_ref()
        .is_some_and(|reference| reference.path == solution.program.path);
    let place = judged
        .decisive_case
        .as_ref()
        .map(|case| format!(" on {case}"))
        .unwrap_or_default();
    let score = judged
        .score
        .map(|score| format!(" and {} points", show_number(score, 4)))
        .unwrap_or_default();
    let text = match judged.verdict {
        Verdict::WrongAnswer if is_reference => format!(
            "the reference {} disagrees with what is stored{place}",
            judged.id
        ),
        verdict => format!(
            "{} gets {verdict}{place}{score}, expected {}\n{}",
            judged.id, judged.expected, judged.message
        ),
    };
    let level = if judged.has_judge_error() {
        Level::Failure
    } else {
        Level::Defect
    };
    Some(Finding {
        case: judged.decisive().cloned().map(Box::new),
        ..level.says(text.trim_end())
    })
}

fn advice(problem: &ProblemResult, solution: &Solution, judged: &SolutionResult) -> Option<String> {
    let failures: Vec<_> = judged
        .cases
        .iter()
        .filter(|case| case.verdict.is_failure())
        .collect();
    let ran_all = judged
        .cases
        .iter()
        .all(|case| case.verdict != Verdict::Skipped);
    match (
        judged.as_expected,
        &failures[..],
        judged.score.zip(problem.max_score),
    ) {
        (None, ..) => Some(format!("{} was skipped: {}", judged.id, judged.message)),
        (Some(true), _, Some((score, best)))
            if solution.expectation.is_right() && score < best - 1e-6 =>
        {
            Some(format!(
                "{} should be right, and scores only {}",
                judged.id,
                show_number(score, 4)
            ))
        }
        (Some(true), [only], _) if ran_all && judged.cases.len() > 1 => {
            Some(format!("only one case, {}, catches {}", only.id, judged.id))
        }
        _ => None,
    }
}

fn time_limit(
    session: &Session,
    prepared: &Prepared,
    result: &ProblemResult,
    pairs: &[(&Solution, &SolutionResult)],
) -> Result<Option<Finding>> {
    let (problem, limit) = (prepared.problem, result.time_limit_ms as f64);
    let factor = |judged: &SolutionResult| {
        problem
            .languages
            .named(&judged.language)
            .and_then(|language| language.time_factor)
            .unwrap_or(1.0)
    };
    let right = pairs.iter().filter(|(solution, judged)| {
        solution.expectation.is_right() && judged.verdict == Verdict::Accepted
    });
    let runs = right.flat_map(|(_, judged)| {
        judged
            .cases
            .iter()
            .filter_map(|case| Some((case.cpu_ms? / factor(judged), &judged.id)))
    });
    let Some((slowest, right_id)) = runs.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(None);
    };

    let too_slow: Vec<_> = pairs
        .iter()
        .filter(|(_, judged)| {
            judged.as_expected == Some(true)
                && judged.verdict == Verdict::TimeLimit
                && judged.score.is_none()
        })
        .collect();
    let time_fully = |worker: &mut Worker, (solution, judged): &&(&Solution, &SolutionResult)| {
        let built = session
            .build_needed(
                problem,
                &solution.program,
                "solution",
                Style::for_runs(problem.cases.len()),
            )
            .ok()?;
        let trial = prepared.trial(
            &built,
            Duration::from_millis(result.time_limit_ms) * PATIENCE,
        );
        let mut longest: f64 = 0.0;
        for (case, _) in prepared
            .cases
            .iter()
            .zip(&judged.cases)
            .filter(|(_, result)| result.verdict == Verdict::TimeLimit)
        {
            let again = worker
                .judge(&trial, case, &|| session.is_cancelled())
                .result;
            if again.verdict == Verdict::TimeLimit {
                return Some((f64::INFINITY, judged.id.clone()));
            }
            longest = longest.max(again.cpu_ms? / factor(judged));
        }
        Some((longest, judged.id.clone()))
    };
    let fastest = session
        .map(&too_slow, time_fully)?
        .into_iter()
        .flatten()
        .min_by(|a, b| a.0.total_cmp(&b.0));

    let mut text = format!(
        "time limit {}: the slowest right run takes {} ({right_id})",
        show_millis(limit),
        show_millis(slowest)
    );
    if let Some((time, id)) = &fastest {
        let time = if time.is_finite() {
            show_millis(*time)
        } else {
            format!("over {}", show_millis(limit * f64::from(PATIENCE)))
        };
        text += &format!("\nthe fastest too-slow solution takes {time} ({id})");
    }
    let least = (slowest * HEADROOM / 100.0).ceil().max(1.0) * 100.0;
    let most = fastest.map_or(f64::INFINITY, |(time, _)| {
        (time / CLEARANCE / 100.0).floor() * 100.0
    });
    let suggestion = match most {
        f64::INFINITY => format!("a limit of {} or more is safe", show_millis(least)),
        _ if least <= most => format!(
            "a limit from {} to {} is safe",
            show_millis(least),
            show_millis(most)
        ),
        _ => "no limit parts them safely: larger cases would".to_owned(),
    };
    let level = if (slowest * HEADROOM..=most).contains(&limit) {
        Level::Fine
    } else {
        Level::Advice
    };
    Ok(Some(level.says(format!("{text}\n{suggestion}"))))
}
