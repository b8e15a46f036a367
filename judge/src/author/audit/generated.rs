//! Whether the generated cases are what their recipes say.

use std::collections::HashMap;

use super::faults_or;
use crate::engine::generate::{Freshness, Generators, Planned, obsolete, planned_cases};
use crate::engine::{Session, Worker};
use crate::formats::native::lock::Lock;
use crate::model::text::listed;
use crate::model::{Code, Finding, Problem, Result};

const FAULTS: [(Code, &str); 5] = [
    (
        Code::GeneratedNotReproducible,
        "not reproducible: the same seed gave other bytes",
    ),
    (
        Code::GeneratedEdited,
        "stale: edited by hand; rename or delete, then run `judge gen`",
    ),
    (
        Code::GeneratedObsolete,
        "stale: no longer generated; run `judge gen`",
    ),
    (
        Code::GeneratedMissing,
        "stale: not generated yet; run `judge gen`",
    ),
    (
        Code::GeneratedStale,
        "stale: the recipe has changed; run `judge gen`",
    ),
];

pub fn freshness(session: &Session, problem: &Problem) -> Result<Vec<Finding>> {
    if problem.authoring().testdata.is_none() {
        return Ok(Vec::new());
    }
    let lock = Lock::read(problem)?;
    let planned = planned_cases(problem)?;
    let generators = Generators::new(session, problem, planned.iter().map(|case| &case.recipe))?;
    let fault = |worker: &mut Worker, case: &Planned| -> Result<Option<Code>> {
        Ok(match case.freshness(problem, &lock)? {
            Freshness::Missing | Freshness::Foreign => Some(Code::GeneratedMissing),
            Freshness::Edited => Some(Code::GeneratedEdited),
            Freshness::Stale | Freshness::Current => {
                let locked = &lock.cases[case.id.as_str()];
                let again = case.locked(&generators.input(worker, &case.recipe)?.path)?;
                if case.is_stale(locked, &again) {
                    Some(Code::GeneratedStale)
                } else {
                    again
                        .contradicts(locked)
                        .then_some(Code::GeneratedNotReproducible)
                }
            }
        })
    };
    // One edit of a recipe makes all its cases stale, which is one defect.
    let mut by_fault = HashMap::from([(Code::GeneratedObsolete, obsolete(&planned, &lock))]);
    for (case, fault) in planned.iter().zip(session.map(&planned, fault)?) {
        if let Some(code) = fault? {
            by_fault.entry(code).or_default().push(case.id.clone());
        }
    }
    let faults = FAULTS.iter().filter_map(|(code, state)| {
        let ids = by_fault.get(code).filter(|ids| !ids.is_empty())?;
        let verb = if ids.len() == 1 { "is" } else { "are" };
        Some(code.about_all(ids, format!("{} {verb} {state}", listed(ids))))
    });
    let fine = Code::GeneratedUpToDate.counts(
        planned.len(),
        "generated case",
        "up to date and reproducible",
    );
    Ok(faults_or(faults.collect(), fine))
}
