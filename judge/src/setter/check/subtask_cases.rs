//! Reports which cases each subtask with limits holds, and checks that they are valid for it and
//! reach its bounds. A subtask holds the cases in its own folder, and the *shared* cases: those of
//! other folders that meet its limits.

use super::CheckContext;
use judge_base::model::text::{count, listed};
use judge_base::model::{Case, Code, Finding, Id, Problem, Protocol, Result, Subtask};
use judge_engine::{Validation, Worker, format_violation};
use judge_input::{Coverage, Format};

/// `unreached` lists the bounds that no case of the problem reaches, which are reported already.
pub fn check(
    context: &CheckContext,
    validation: &Validation,
    unreached: &[String],
) -> Result<Vec<Finding>> {
    let (problem, cases) = (context.problem, context.cases);
    let of_subtask = |worker: &mut Worker,
                      (subtask, narrowed): &(&Subtask, Option<Format>)|
     -> Result<Vec<Finding>> {
        let name = &subtask.name.value;
        let indices = context.membership.cases_of(problem, name);
        let held: Vec<_> = indices.into_iter().map(|index| &cases[index]).collect();
        let mut shared_cases = held.clone();
        shared_cases.retain(|case| !case.id.is_within(name));
        let mut findings = vec![summary(name, held.len(), &shared_cases)];
        let invalid = invalid_shared_cases(problem, validation, worker, subtask, &shared_cases)?;
        findings.extend(invalid);
        if let Some(format) = narrowed.as_ref().or(validation.format.as_ref())
            && !held.is_empty()
        {
            let mut coverage = Coverage::default();
            // Validating an input also records the bounds that it reaches.
            for case in held {
                format_violation(format, case, problem.is_raw(), &mut coverage)?;
            }
            for text in format.unreached(&coverage) {
                if !unreached.contains(&text) {
                    findings.push(Code::BoundUnreached.about(name, format!("in {name}, {text}")));
                }
            }
        }
        Ok(findings)
    };
    let limited = &validation.subtasks.limited;
    let found = context.session.map(limited, of_subtask)?;
    Ok(found.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn summary(name: &Id, held: usize, shared_cases: &[&Case]) -> Finding {
    let mut message = format!("{name} holds {}", count(held, "case"));
    if !shared_cases.is_empty() {
        let ids: Vec<_> = shared_cases.iter().map(|case| &case.id).collect();
        let (number, names) = (ids.len(), listed(&ids));
        message += &format!(", {number} of them from other folders: {names}");
    }
    Finding {
        count: held,
        ..Code::GroupHolds.about(name, message)
    }
}

/// Finds the cases of other folders that meet the subtask's limits, but that a validator refuses
/// when it is told of this subtask. The validator then knows a constraint that the limits leave
/// out.
fn invalid_shared_cases(
    problem: &Problem,
    validation: &Validation,
    worker: &mut Worker,
    subtask: &Subtask,
    shared_cases: &[&Case],
) -> Result<Vec<Finding>> {
    let mut validators = problem.authoring().validators.iter();
    let depends_on_subtask = !subtask.validator_args.is_empty()
        || validators.any(|validator| validator.tool.protocol == Protocol::Testlib);
    if !depends_on_subtask {
        return Ok(Vec::new());
    }
    let name = &subtask.name.value;
    let raw = problem.is_raw();
    let mut findings = Vec::new();
    for &shared in shared_cases {
        let in_subtask = Case {
            rules: problem.subtasks().rules_of(name),
            ..shared.clone()
        };
        if let Some(complaint) = validation.by_programs(worker, &in_subtask, raw)?
            && validation.by_programs(worker, shared, raw)?.is_none()
        {
            let message = format!(
                "{} meets the limits of {name} and counts there, but is invalid for it; \
                 make the limits say all, or remove them: {complaint}",
                shared.id
            );
            findings.push(Code::InputInvalid.about(&shared.id, message));
        }
    }
    Ok(findings)
}
