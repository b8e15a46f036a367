//! Whether the inputs are valid, varied, and what their recipes say.

use std::collections::{BTreeMap, HashMap};

use super::faults_or;
use crate::author::lock::{self, Lock};
use crate::author::recipes::{Planned, Recipes};
use crate::author::validate::Validation;
use crate::author::{Finding, Level, listed, store};
use crate::engine::{Prepared, Session, Worker};
use crate::input::Coverage;
use crate::model::text::count;
use crate::model::{Problem, Result};

pub fn validity(
    session: &Session,
    prepared: &Prepared,
    validation: &Validation,
) -> Result<Vec<Finding>> {
    let (problem, cases) = (prepared.problem, &prepared.cases);
    let mut findings: Vec<_> = validation
        .skipped
        .iter()
        .map(|text| Level::Advice.says(text))
        .collect();
    if validation.is_empty() {
        findings.push(Level::Advice.says("nothing validates the inputs"));
        return Ok(findings);
    }
    let by_programs = session.map(cases, |worker, case| {
        validation.by_programs(worker, case, problem.raw)
    })?;
    let (mut coverage, mut invalid) = (Coverage::default(), Vec::new());
    for (case, by_programs) in cases.iter().zip(by_programs) {
        let complaint = validation
            .by_format(case, problem.raw, &mut coverage)?
            .or(by_programs?);
        invalid.extend(
            complaint.map(|complaint| {
                Level::Defect.says(format!("{} is invalid: {complaint}", case.id))
            }),
        );
    }
    findings.extend(faults_or(
        invalid,
        Some(format!("{} valid", count(cases.len(), "input"))),
    ));

    let samples = &problem.authoring.invalid_inputs;
    let mut accepted = Vec::new();
    for (case, complaint) in samples.iter().zip(session.map(samples, |worker, case| {
        validation.complaint(worker, case, true)
    })?) {
        // A validator that was skipped might have refused it.
        let level = if validation.skipped.is_empty() {
            Level::Defect
        } else {
            Level::Advice
        };
        accepted.extend(
            complaint?
                .is_none()
                .then(|| level.says(format!("{} passes validation", case.id))),
        );
    }
    findings.extend(faults_or(
        accepted,
        (!samples.is_empty()).then(|| format!("{} refused", count(samples.len(), "invalid input"))),
    ));
    let unreached = validation
        .format
        .iter()
        .flat_map(|format| format.unreached(&coverage));
    findings.extend(unreached.map(|text| Level::Advice.says(text)));
    Ok(findings)
}

pub fn duplicates(prepared: &Prepared) -> Result<Vec<Finding>> {
    let (mut first_with, mut found) = (HashMap::new(), Vec::new());
    // A link is a deliberate repeat.
    for case in prepared
        .cases
        .iter()
        .filter(|case| case.twin.is_none() && !case.input.is_symlink())
    {
        let input = store::read(prepared.problem, &case.input)?;
        let first = *first_with
            .entry((lock::hash(input.trim_ascii_end()), &case.args, &case.files))
            .or_insert(&case.id);
        found.extend(
            (*first != case.id)
                .then(|| Level::Advice.says(format!("{} is a duplicate of {first}", case.id))),
        );
    }
    Ok(faults_or(found, None))
}

pub fn generated(
    session: &Session,
    problem: &Problem,
    validation: &Validation,
) -> Result<Vec<Finding>> {
    if problem.authoring.testdata.is_none() {
        return Ok(Vec::new());
    }
    let (lock, recipes) = (
        Lock::read(problem)?,
        Recipes::new(session, problem, validation.format.as_ref())?,
    );
    let fault = |worker: &mut Worker, planned: &Planned| -> Result<Option<&str>> {
        let (path, _) = store::paths(problem, &planned.id)?;
        let Some(record) = lock.cases.get(&planned.id).filter(|_| path.exists()) else {
            return Ok(Some("stale: not generated yet; run `judge gen`"));
        };
        if lock::hash(&store::read(problem, &path)?) != record.hash {
            return Ok(Some(
                "stale: edited by hand; rename or delete, then run `judge gen`",
            ));
        }
        if record.recipe != planned.recipe {
            return Ok(Some("stale: the recipe has changed; run `judge gen`"));
        }
        let again = recipes.record(planned, &recipes.make(worker, problem, planned)?);
        let differs = again.generator == record.generator && again.hash != record.hash;
        Ok(differs.then_some("not reproducible: the same seed gave other bytes"))
    };
    // One edit of a recipe makes all its cases stale, which is one defect.
    let mut by_fault: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
    let found = session.map(&recipes.cases, fault)?;
    for (planned, fault) in recipes.cases.iter().zip(found) {
        if let Some(fault) = fault? {
            by_fault.entry(fault).or_default().push(&planned.id);
        }
    }
    for id in recipes.obsolete(&lock) {
        let fault = "stale: no longer generated; run `judge gen`";
        by_fault.entry(fault).or_default().push(id);
    }
    let faults = by_fault.iter().map(|(fault, ids)| {
        let verb = if ids.len() == 1 { "is" } else { "are" };
        Level::Defect.says(format!("{} {verb} {fault}", listed(ids)))
    });
    let fine = format!(
        "{} up to date and reproducible",
        count(recipes.cases.len(), "generated case")
    );
    Ok(faults_or(
        faults.collect(),
        Some(fine).filter(|_| !recipes.cases.is_empty()),
    ))
}
