//! What a solution's `@check-RESULT: SUBTASK...` comments expect of it.

use std::sync::Arc;

use judge_base::model::{
    Description, Error, Expectation, Group, Member, Pattern, Result, Rule, SCORE_PRECISION, Scope,
    Solution, Verdict, Verdicts, Warning, WarningKind,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

/// Needs the cases and the subtasks.
pub fn read(problem: &mut Description) -> Result<()> {
    let mut solutions = std::mem::take(&mut problem.solutions);
    for solution in &mut solutions {
        add_checks(solution, problem)?;
    }
    problem.solutions = solutions;
    Ok(())
}

fn add_checks(solution: &mut Solution, problem: &mut Description) -> Result<()> {
    let path = &solution.program.path;
    let text = read_text(path, MAX_CONFIG_BYTES).unwrap_or_default();
    let subtasks = problem
        .scoring
        .tree()
        .map(Group::flatten)
        .unwrap_or_default();
    for (result, names) in text
        .lines()
        .filter_map(|line| line.split_once("@check-")?.1.split_once(':'))
    {
        for name in names.split_whitespace().take_while(|word| *word != "*/") {
            let pattern = Pattern::new(name);
            let matching: Vec<_> = subtasks
                .iter()
                .skip(1)
                .filter(|group| pattern.matches(&group.id))
                .collect();
            if matching.is_empty() {
                problem.warnings.push(Warning::new(
                    WarningKind::IgnoredSetting,
                    format!(
                        "{}: `{name}` of @check-{result} names no subtask",
                        solution.id
                    ),
                ));
            }
            for group in matching {
                let cases = group
                    .members
                    .iter()
                    .filter_map(Member::case)
                    .map(|case| problem.cases[case].id.clone());
                let scope = Some(Scope {
                    pattern: group.id.to_string(),
                    cases: Arc::new(cases.collect()),
                    is_group: true,
                });
                let rule = rule(result, group, &mut solution.expectation).ok_or_else(|| {
                    Error::at(path, format!("there is no check `@check-{result}`"))
                })?;
                solution.expectation.rules.push(Rule { scope, ..rule });
            }
        }
    }
    Ok(())
}

/// What the subtask's worst case must get.
fn rule(result: &str, group: &Group, expectation: &mut Expectation) -> Option<Rule> {
    let full = group.max_score.unwrap_or(0.0);
    let margin = 2.0 * SCORE_PRECISION;
    let required = match result {
        "accepted" | "partial-score" => {
            let range = if result == "accepted" {
                (full, full)
            } else {
                (margin, full - margin)
            };
            expectation
                .group_scores
                .extend((full > 0.0).then(|| (group.id.clone(), range)));
            return Some(Rule::new(Verdicts::ACCEPTED, Verdicts::NONE));
        }
        "wrong-answer" => Verdicts::of(Verdict::WrongAnswer),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => Verdicts::of(Verdict::TimeLimit),
        "memory-limit-exceeded" => Verdicts::of(Verdict::MemoryLimit),
        "runtime-error" => Verdicts::of(Verdict::RuntimeError),
        "zero" => Verdicts::FAILURES,
        _ => return None,
    };
    Some(Rule::new(Verdicts::ANY, required))
}
