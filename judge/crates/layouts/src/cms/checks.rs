//! task-maker's `@check-RESULT: SUBTASK...` comments, which say what a solution gets on subtasks.

use std::sync::Arc;

use crate::parts;
use judge_base::model::WarningKind::IgnoredSetting;
use judge_base::model::{
    CaseSpec, Description, Error, Expectation, ExpectationRule, Group, Member, Pattern, Result,
    SCORE_PRECISION, Scope, Verdict, Verdicts, Warning,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

/// Adds each solution's checks to its expectation. The subtasks must have been read by now.
pub fn read(problem: &mut Description) -> Result<()> {
    let tree = problem.scoring.tree();
    let groups = tree.map(Group::flatten).unwrap_or_default();
    for solution in &mut problem.solutions {
        let (id, path) = (&solution.id, &solution.program.path);
        let text = read_text(path, MAX_CONFIG_BYTES).unwrap_or_default();
        for (result, name) in checks_in(&text) {
            let pattern = Pattern::new(name);
            // The first group is the root, which is no subtask.
            let mut subtasks: Vec<_> = groups.iter().skip(1).collect();
            subtasks.retain(|subtask| pattern.matches(&subtask.id));
            if subtasks.is_empty() {
                let message = format!("{id}: `{name}` of @check-{result} names no subtask");
                problem.warnings.push(Warning::new(IgnoredSetting, message));
            }
            for subtask in subtasks {
                add_check(&mut solution.expectation, result, subtask, &problem.cases)
                    .map_err(|cause| Error::at(path, cause))?;
            }
        }
    }
    Ok(())
}

/// Each pair of a result and a pattern of subtasks that the comments in a source text state.
fn checks_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines()
        .filter_map(|line| line.split_once("@check-")?.1.split_once(':'))
        .flat_map(|(result, names)| {
            let names = names.split_whitespace().take_while(|word| *word != "*/");
            names.map(move |name| (result, name))
        })
}

fn add_check(
    expectation: &mut Expectation,
    result: &str,
    subtask: &Group,
    cases: &[CaseSpec],
) -> Result<(), String> {
    let passes = parts::permitting(Verdicts::ACCEPTED);
    let permitted = Verdicts::ANY;
    let some_case_gets = |verdict| ExpectationRule::new(permitted, Verdicts::of(verdict));
    // A partial score lies strictly between none and full, and the margin keeps both ends out.
    let (full, margin) = (subtask.max_score.unwrap_or(0.0), 2.0 * SCORE_PRECISION);
    let (mut rule, score_range) = match result {
        "accepted" => (passes, Some((full, full))),
        "partial-score" => (passes, Some((margin, full - margin))),
        "zero" => (ExpectationRule::new(permitted, Verdicts::FAILURES), None),
        "wrong-answer" => (some_case_gets(Verdict::WrongAnswer), None),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => {
            (some_case_gets(Verdict::TimeLimit), None)
        }
        "memory-limit-exceeded" => (some_case_gets(Verdict::MemoryLimit), None),
        "runtime-error" => (some_case_gets(Verdict::RuntimeError), None),
        _ => return Err(format!("there is no check `@check-{result}`")),
    };
    if let Some(range) = score_range
        && full > 0.0
    {
        expectation.group_scores.push((subtask.id.clone(), range));
    }
    let members = subtask.members.iter().filter_map(Member::case);
    rule.scope = Some(Scope {
        pattern: subtask.id.to_string(),
        cases: Arc::new(members.map(|case| cases[case].id.clone()).collect()),
        is_group: true,
    });
    expectation.rules.push(rule);
    Ok(())
}
