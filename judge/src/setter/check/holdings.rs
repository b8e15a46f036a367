//! What each subtask with limits holds, and whether that is valid for it and reaches its bounds.

use judge_base::model::text::{count, listed};
use judge_base::model::{Case, Code, Finding, Id, Problem, Protocol, Result, Subtask};
use judge_engine::{Membership, Session, Validation, Worker, flaw};
use judge_input::{Coverage, Format};

/// `unreached` is what no case at all reaches, which needs no saying again.
pub fn holdings(
    session: &Session,
    problem: &Problem,
    validation: &Validation,
    cases: &[Case],
    membership: &Membership,
    unreached: &[String],
) -> Result<Vec<Finding>> {
    let of_subtask = |worker: &mut Worker,
                      (subtask, own): &(&Subtask, Option<Format>)|
     -> Result<Vec<Finding>> {
        let name = &subtask.name.value;
        let held: Vec<_> = membership
            .cases_of(problem, name)
            .into_iter()
            .map(|index| &cases[index])
            .collect();
        let mut shared_cases = held.clone();
        shared_cases.retain(|case| !case.id.is_within(name));
        let mut findings = vec![summary(name, held.len(), &shared_cases)];
        findings.extend(invalid_guests(
            problem,
            validation,
            worker,
            subtask,
            &shared_cases,
        )?);
        if let Some(format) = own.as_ref().or(validation.format.as_ref())
            && !held.is_empty()
        {
            let mut coverage = Coverage::default();
            for case in held {
                flaw(format, case, problem.is_raw(), &mut coverage)?;
            }
            let gaps = format
                .unreached(&coverage)
                .into_iter()
                .filter(|text| !unreached.contains(text));
            findings.extend(
                gaps.map(|text| Code::BoundUnreached.about(name, format!("in {name}, {text}"))),
            );
        }
        Ok(findings)
    };
    let found: Result<Vec<_>> = session
        .map(&validation.subtasks.limited, of_subtask)?
        .into_iter()
        .collect();
    Ok(found?.concat())
}

fn summary(name: &Id, held: usize, shared_cases: &[&Case]) -> Finding {
    let mut message = format!("{name} holds {}", count(held, "case"));
    if !shared_cases.is_empty() {
        let ids: Vec<_> = shared_cases.iter().map(|case| &case.id).collect();
        message += &format!(
            ", {} of them from other folders: {}",
            ids.len(),
            listed(&ids)
        );
    }
    Finding {
        count: held,
        ..Code::GroupHolds.about(name, message)
    }
}

/// A validator that is told the group may know of a promise that the limits leave out.
fn invalid_guests(
    problem: &Problem,
    validation: &Validation,
    worker: &mut Worker,
    subtask: &Subtask,
    shared_cases: &[&Case],
) -> Result<Vec<Finding>> {
    let mut validators = problem.authoring().validators.iter();
    let is_told = !subtask.validator_args.is_empty()
        || validators.any(|validator| validator.tool.protocol == Protocol::Testlib);
    if !is_told {
        return Ok(Vec::new());
    }
    let name = &subtask.name.value;
    let raw = problem.is_raw();
    let mut findings = Vec::new();
    for &guest in shared_cases {
        let as_own = Case {
            rules: problem.subtasks().rules_of(name),
            ..guest.clone()
        };
        if let Some(complaint) = validation.by_programs(worker, &as_own, raw)?
            && validation.by_programs(worker, guest, raw)?.is_none()
        {
            let message = format!(
                "{} meets the limits of {name} and counts there, but is invalid for it; make the limits say all, or remove them: {complaint}",
                guest.id
            );
            findings.push(Code::InputInvalid.about(&guest.id, message));
        }
    }
    Ok(findings)
}
