//! Reports which solutions a new case catches, that is, which ones fail or lose points on it.

use judge_base::model::units::show_number;
use judge_base::model::{
    Case, Code, Finding, GroupRule, Problem, Solution, SolutionResult, Verdict,
};
use judge_engine::{Assignment, Cases, JudgingSettings, Session, Silent, SubtaskFormats};

/// Runs every solution on this case alone. `reference_score` is what the reference scored on it.
pub fn caught_solutions(
    session: &Session,
    problem: &Problem,
    case: Case,
    reference_score: Option<f64>,
) -> Vec<Finding> {
    let full_score = reference_score.or(case.rules.worth.most());
    // A case also counts in each other subtask whose limits it meets.
    let sharing = SubtaskFormats::of(problem).and_then(|formats| formats.subtasks_sharing(&case));
    let subtasks = match sharing {
        Ok(subtasks) => subtasks,
        Err(error) => return vec![error.into()],
    };
    let sharing = Vec::from_iter(subtasks.iter().map(|subtask| subtask.name.value.as_str()));
    let mut subtask_note = Vec::new();
    if !sharing.is_empty() {
        let names = sharing.join(", ");
        let message = format!("it meets the limits of {names}, and counts there");
        subtask_note.push(Code::Stored.about(&case.id, message));
    }

    // A solution's rules for the subtasks that hold the case apply to this run.
    let mut solutions = problem.solutions().to_vec();
    for Solution { expectation, .. } in &mut solutions {
        for GroupRule { group, rule } in std::mem::take(&mut expectation.groups) {
            if case.id.is_within(&group) || sharing.contains(&group.as_str()) {
                expectation.rules.push(rule);
            }
        }
    }
    let assignment = Assignment {
        problem,
        solutions: solutions.iter().collect(),
        cases: Cases::Other(vec![case]),
        time_limit: session.time_limit(problem),
    };
    let settings = JudgingSettings::default();
    let judgement = judge_engine::judge(session, &[assignment], &settings, &mut Silent);
    let mut findings: Vec<_> = judgement.errors.into_iter().map(Finding::from).collect();
    let mut passed = 0;
    let results = judgement.problems.iter().flat_map(|each| &each.solutions);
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
    [subtask_note, findings].concat()
}

fn failure(result: &SolutionResult) -> Option<Finding> {
    let (id, verdict, message) = (&result.id, result.verdict, &result.message);
    let case = result.decisive().cloned();
    Some(match verdict {
        Verdict::Accepted | Verdict::Ran => return None,
        Verdict::Skipped => Code::SolutionSkipped.about(id, format!("{id} was skipped: {message}")),
        Verdict::CompileError => Code::SolutionSkipped.about(id, format!("{id} does not compile")),
        Verdict::JudgeError => Code::Error
            .about(id, format!("{id} could not be judged {message}"))
            .with_run(case),
        _ => {
            let message = format!("it catches {id} ({verdict})");
            if result.as_expected == Some(true) {
                Code::SolutionCaught.about(id, message)
            } else {
                let message = message + ", which was not expected";
                Code::SolutionUnexpected.about(id, message).with_run(case)
            }
        }
    })
}

/// The finding for a solution that is accepted with a worse score than `full`.
fn lost_points(
    problem: &Problem,
    solution: &Solution,
    result: &SolutionResult,
    full: f64,
) -> Option<Finding> {
    let case = result.cases.first()?;
    let score = case.score?;
    if case.verdict != Verdict::Accepted || !problem.objective()?.is_worse(score, full) {
        return None;
    }
    let expectation = &solution.expectation;
    let fails_run = case.partial && expectation.is_right() && !expectation.states_score();
    let code = if fails_run || problem.is_reference(&solution.program) {
        Code::SolutionUnexpected
    } else if expectation.is_right() {
        Code::SolutionLosesPoints
    } else {
        Code::SolutionCaught
    };
    let [score, full] = [score, full].map(|score| show_number(score, 6));
    let id = &solution.id;
    let message = format!("it catches {id} (a score of {score}, where {full} can be had)");
    Some(code.about(id, message))
}
