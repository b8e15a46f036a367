//! Whether the inputs are valid and varied.

use std::collections::HashMap;

use super::faults_or;
use super::holdings::holdings;
use super::strictness::strictness;
use crate::setter::identity::input_identity;
use judge_base::compare::{Cleaned, Cleaning};
use judge_base::model::{Authoring, Case, Code, Context, Finding, Id, Level, Problem, Result};
use judge_base::sys::files;
use judge_engine::{Membership, Session, Validation};
use judge_input::Coverage;
use std::collections::HashSet;

pub fn validity(
    session: &Session,
    problem: &Problem,
    cases: &[Case],
    membership: &Membership,
) -> Result<Vec<Finding>> {
    let validation = Validation::new(session, problem)?;
    let mut findings = validation.skipped.clone();
    if validation.is_empty() {
        findings.push(Code::ValidatorMissing.says("nothing validates the inputs"));
        return Ok(findings);
    }
    let raw = problem.is_raw();
    let by_programs = session.map(cases, |worker, case| {
        validation.by_programs(worker, case, raw)
    })?;
    let mut coverage = Coverage::default();
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    for (case, by_programs) in cases.iter().zip(by_programs) {
        if let Some(complaint) = validation
            .by_format(case, raw, &mut coverage)?
            .or(by_programs?)
        {
            invalid.push(
                Code::InputInvalid.about(&case.id, format!("{} is invalid: {complaint}", case.id)),
            );
        } else {
            valid.push(case);
        }
    }
    findings.extend(faults_or(
        invalid,
        Code::InputsValid.counts(cases.len(), "input", "valid"),
    ));
    findings.extend(validator_tests(session, problem, &validation)?);
    findings.extend(strictness(session, problem, &validation, &valid)?);
    let unreached = validation
        .format
        .as_ref()
        .map(|format| format.unreached(&coverage))
        .unwrap_or_default();
    findings.extend(unreached.iter().map(|text| Code::BoundUnreached.says(text)));
    findings.extend(holdings(
        session,
        problem,
        &validation,
        cases,
        membership,
        &unreached,
    )?);
    Ok(findings)
}

fn validator_tests(
    session: &Session,
    problem: &Problem,
    validation: &Validation,
) -> Result<Vec<Finding>> {
    let Authoring {
        valid_inputs,
        invalid_inputs,
        validator_tests_have_crlf,
        ..
    } = problem.authoring();
    let cleaning = if *validator_tests_have_crlf {
        Cleaning::Output
    } else {
        Cleaning::None
    };
    let complaints = |tests| {
        session.map(tests, |worker, case: &Case| {
            let copy = session
                .scratch
                .write(Cleaned::new(files::open(&case.input)?, cleaning).at(&case.input)?)?;
            validation.complaint(
                worker,
                &Case {
                    input: copy.path.clone(),
                    ..case.clone()
                },
                true,
            )
        })
    };
    let (mut accepted, mut refused) = (Vec::new(), Vec::new());
    for (Case { id, .. }, complaint) in invalid_inputs.iter().zip(complaints(invalid_inputs)?) {
        if complaint?.is_none() {
            let mut finding =
                Code::ValidatorTestFailed.about(id, format!("{id} passes validation"));
            // A validator that was skipped might have refused it.
            if !validation.skipped.is_empty() {
                finding.level = Level::Suggestion;
            }
            accepted.push(finding);
        }
    }
    for (Case { id, .. }, complaint) in valid_inputs.iter().zip(complaints(valid_inputs)?) {
        refused.extend(complaint?.map(|cause| {
            Code::ValidatorTestFailed.about(id, format!("{id} is marked valid, but {cause}"))
        }));
    }
    let mut findings = faults_or(
        accepted,
        Code::ValidatorTestsPassed.counts(invalid_inputs.len(), "invalid input", "refused"),
    );
    findings.extend(faults_or(
        refused,
        Code::ValidatorTestsPassed.counts(valid_inputs.len(), "valid test input", "accepted"),
    ));
    Ok(findings)
}

pub fn duplicates(problem: &Problem, cases: &[Case]) -> Result<Vec<Finding>> {
    let mut first_with = HashMap::new();
    let mut found = Vec::new();
    // The format's least input is the first case of each subtask, and the setter can do nothing about that.
    let blocks = problem
        .authoring()
        .generate
        .iter()
        .filter(|block| block.generator.is_none() && block.script.is_empty());
    let least: HashSet<_> = blocks
        .filter(|block| {
            problem.subtasks().declared.iter().any(|subtask| {
                subtask.limits.is_some() && block.name.is_within(&subtask.name.value)
            })
        })
        .map(|block| Id::new(format!("{}-1", block.name)))
        .collect();
    for (case, spec) in cases.iter().zip(problem.cases()) {
        // A link is a deliberate repeat.
        if spec.twin.is_some() || case.input.is_symlink() {
            continue;
        }
        let run = (
            input_identity(problem, &case.input)?,
            &case.rules.args,
            &case.rules.files,
        );
        let first = *first_with.entry(run).or_insert(&case.id);
        if *first != case.id && !(least.contains(first) && least.contains(&case.id)) {
            found.push(
                Code::InputDuplicate
                    .about(&case.id, format!("{} is a duplicate of {first}", case.id)),
            );
        }
    }
    Ok(found)
}
