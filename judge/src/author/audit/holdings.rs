//! What each subtask with limits holds, and whether that is valid for it and reaches its bounds.

use crate::author::validate::Validation;
use crate::engine::{Membership, Session, Worker, flaw};
use crate::input::{Coverage, Format};
use crate::model::text::{count, listed};
use crate::model::{Case, Code, Finding, Id, Problem, Protocol, Result, Subtask};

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
        let mut guests = held.clone();
        guests.retain(|case| !case.id.is_within(name));
        let mut findings = vec![summary(name, held.len(), &guests)];
        findings.extend(invalid_guests(
            problem, validation, worker, subtask, &guests,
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

fn summary(name: &Id, held: usize, guests: &[&Case]) -> Finding {
    let mut message = format!("{name} holds {}", count(held, "case"));
    if !guests.is_empty() {
        let ids: Vec<_> = guests.iter().map(|case| &case.id).collect();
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
    guests: &[&Case],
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
    for &guest in guests {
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
