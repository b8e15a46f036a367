//! Which solutions a new case catches.

use judge_base::model::units::show_number;
use judge_base::model::{Case, Code, Finding, Id, Problem, Solution, SolutionResult, Verdict};
use judge_engine::{Assignment, Cases, Session, Settings, Silent, SubtaskFormats};

/// Runs every solution on the case alone. `attainable` is the score that the reference has shown.
pub fn catches(
    session: &Session,
    problem: &Problem,
    case: Case,
    attainable: Option<f64>,
) -> Vec<Finding> {
    let full_score = attainable.or(case.rules.worth.most());
    let hosts = match SubtaskFormats::of(problem).and_then(|formats| formats.hosts(&case)) {
        Ok(hosts) => hosts,
        Err(error) => return vec![error.into()],
    };
    let holds_it =
        |group: &Id| case.id.is_within(group) || hosts.iter().any(|host| host.name.value == *group);
    let solutions: Vec<_> = problem
        .solutions()
        .iter()
        .map(|solution| {
            let mut solution = solution.clone();
            let in_groups = std::mem::take(&mut solution.expectation.groups)
                .into_iter()
                .filter(|own| holds_it(&own.group));
            solution
                .expectation
                .rules
                .extend(in_groups.map(|own| own.rule));
            solution
        })
        .collect();
    let names: Vec<_> = hosts.iter().map(|host| host.name.value.as_str()).collect();
    let counted = (!hosts.is_empty()).then(|| {
        Code::Stored.about(
            &case.id,
            format!(
                "it meets the limits of {}, and counts there",
                names.join(", ")
            ),
        )
    });
    let assignment = Assignment {
        problem,
        solutions: solutions.iter().collect(),
        cases: Cases::Other(vec![case]),
        time_limit: session.time_limit(problem),
    };
    let judgement = judge_engine::judge(session, &[assignment], &Settings::default(), &mut Silent);
    let mut findings: Vec<_> = judgement.errors.into_iter().map(Finding::from).collect();
    let mut passed = 0;
    let results = judgement
        .problems
        .iter()
        .flat_map(|problem| &problem.solutions);
    for (solution, result) in problem.solutions().iter().zip(results) {
        match failure(result).or_else(|| lost_points(problem, solution, result, full_score?)) {
            Some(finding) => findings.push(finding),
            None => passed += 1,
        }
    }
    if passed > 0 {
        let mut finding = Code::SolutionsAsExpected.counts(passed, "solution", "passed");
        if findings.is_empty() {
            finding.message.insert_str(0, "it catches no solution: ");
        }
        findings.push(finding);
    }
    counted.into_iter().chain(findings).collect()
}

fn failure(result: &SolutionResult) -> Option<Finding> {
    let SolutionResult {
        id,
        verdict,
        message,
        ..
    } = result;
    let case = result.decisive().cloned();
    Some(match verdict {
        Verdict::Accepted | Verdict::Ran => return None,
        Verdict::Skipped => Code::SolutionSkipped.about(id, format!("{id} was skipped: {message}")),
        Verdict::CompileError => Code::SolutionSkipped.about(id, format!("{id} does not compile")),
        Verdict::JudgeError => Code::Error
            .about(id, format!("{id} could not be judged {message}"))
            .showing(case),
        _ if result.as_expected == Some(true) => {
            Code::SolutionCaught.about(id, format!("it catches {id} ({verdict})"))
        }
        _ => {
            let message = format!("it catches {id} ({verdict}), which was not expected");
            Code::SolutionUnexpected.about(id, message).showing(case)
        }
    })
}

fn lost_points(
    problem: &Problem,
    solution: &Solution,
    result: &SolutionResult,
    full: f64,
) -> Option<Finding> {
    let score = result
        .cases
        .first()
        .filter(|case| case.verdict == Verdict::Accepted)?
        .score?;
    if !problem.objective()?.is_worse(score, full) {
        return None;
    }
    let code = if problem.is_reference(&solution.program) {
        Code::SolutionUnexpected
    } else if solution.expectation.is_right() {
        Code::SolutionLosesPoints
    } else {
        Code::SolutionCaught
    };
    let [score, full] = [score, full].map(|score| show_number(score, 6));
    let id = &solution.id;
    Some(code.about(
        id,
        format!("it catches {id} (a score of {score}, where {full} can be had)"),
    ))
}
