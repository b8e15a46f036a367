//! What each subtask with limits holds, and whether that is valid for it and reaches its bounds.

use crate::author::validate::Validation;
use crate::engine::{Membership, Session, Worker, flaw};
use crate::input::{Coverage, Format};
use crate::model::text::{count, listed};
use crate::model::{Case, Code, Finding, Problem, Protocol, Result, Subtask};

/// `unreached` is what no case at all reaches, which needs no saying again.
pub fn holdings(
    session: &Session,
    problem: &Problem,
    validation: &Validation,
    cases: &[Case],
    membership: &Membership,
    unreached: &[String],
) -> Result<Vec<Finding>> {
    let raw = problem.is_raw();
    let of_subtask = |worker: &mut Worker,
                      (subtask, own): &(&Subtask, Option<Format>)|
     -> Result<Vec<Finding>> {
        let name = &subtask.name.value;
        let held: Vec<_> = membership
            .cases_of(problem, name)
            .into_iter()
            .map(|index| &cases[index])
            .collect();
        let guests: Vec<_> = held
            .iter()
            .filter(|case| !case.id.is_within(name))
            .collect();
        let from_others = if guests.is_empty() {
            String::new()
        } else {
            format!(
                ", {} of them from other folders: {}",
                guests.len(),
                listed(&Vec::from_iter(guests.iter().map(|case| &case.id)))
            )
        };
        let mut findings = vec![Finding {
            count: held.len(),
            ..Code::GroupHolds.about(
                name,
                format!("{name} holds {}{from_others}", count(held.len(), "case")),
            )
        }];

        // A validator that is told the group may know of a promise that the limits leave out.
        let is_told = !subtask.validator_args.is_empty()
            || problem
                .authoring()
                .validators
                .iter()
                .any(|validator| validator.tool.protocol == Protocol::Testlib);
        for guest in guests.into_iter().filter(|_| is_told) {
            let as_own = Case {
                rules: problem.subtasks().rules_of(name),
                ..(*guest).clone()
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
        if let Some(format) = own
            .as_ref()
            .or(validation.format.as_ref())
            .filter(|_| !held.is_empty())
        {
            let mut coverage = Coverage::default();
            for case in held {
                flaw(format, case, raw, &mut coverage)?;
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
