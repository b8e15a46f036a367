//! task-maker's `@check-RESULT: SUBTASK...` comments, which say what a solution gets on subtasks.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::recipes::Recipes;
use crate::parts;
use judge_base::model::WarningKind::IgnoredExpectation;
use judge_base::model::text::span_of;
use judge_base::model::{
    CaseSpec, Description, Error, Expectation, ExpectationRule, Group, Member, Pattern, Result,
    SCORE_PRECISION, Scope, Verdict, Verdicts, Warning,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

/// Adds each solution's checks to its expectation. The subtasks must have been read by now.
pub fn read(problem: &mut Description, recipes: Option<&Recipes>) -> Result<()> {
    let mut described = recipes.iter().flat_map(|recipes| &recipes.subtasks);
    let has_names = described.any(|subtask| subtask.name.is_some());
    let tree = problem.scoring.tree();
    let groups = tree.map(Group::flatten).unwrap_or_default();
    for solution in &mut problem.solutions {
        let (id, path) = (&solution.id, &solution.program.path);
        let text = read_text(path, MAX_CONFIG_BYTES).unwrap_or_default();
        for (result, name) in checks_in(&text).map_err(|line| malformed(path, &text, line))? {
            let pattern = Pattern::new(name);
            // The first group is the root, which is no subtask.
            let mut subtasks: Vec<_> = groups.iter().skip(1).collect();
            subtasks.retain(|subtask| pattern.matches(&subtask.id));
            if subtasks.is_empty() {
                let message = format!("`{name}` of @check-{result} names no subtask");
                if has_names {
                    return Err(Error::at(path, message));
                }
                // A task that was prepared for CMS alone has lost the names of its subtasks.
                let message = format!("{id}: {message}");
                problem
                    .warnings
                    .push(Warning::new(IgnoredExpectation, message));
            }
            for subtask in subtasks {
                add_check(&mut solution.expectation, result, subtask, &problem.cases)
                    .map_err(|cause| Error::at(path, cause))?;
            }
        }
    }
    Ok(())
}

/// Each pair of a result and a pattern of subtasks that the comments in a source text state. The
/// error is a line whose check lacks its colon.
fn checks_in(text: &str) -> Result<BTreeSet<(&str, &str)>, &str> {
    let mut checks = BTreeSet::new();
    for line in text.lines() {
        if let Some((_, check)) = line.split_once("@check-") {
            let (result, names) = check.split_once(':').ok_or(line)?;
            let names = names.split_whitespace().take_while(|word| *word != "*/");
            checks.extend(names.map(|name| (result, name)));
        }
    }
    Ok(checks)
}

fn malformed(source: &Path, text: &str, line: &str) -> Error {
    let error = Error::at(source, "a check has the form `@check-RESULT: SUBTASK...`");
    error.quoting(text, span_of(line, text))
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
