//! Checks that the inputs are valid, and that they reach the format's bounds.

use super::{CheckContext, faults_or, subtask_cases, validators};
use judge_base::model::text::listed;
use judge_base::model::{Code, Finding, Result};
use judge_engine::Validation;
use judge_input::{Coverage, Format};

/// Whether only a saved format says what is valid, and its comments say that it is still a guess.
pub fn rests_on_doubtful_format(validation: &Validation) -> bool {
    let format = validation.format.as_ref();
    format.is_some_and(Format::has_doubts_in_comments) && !validation.has_programs()
}

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (session, problem, cases) = (context.session, context.problem, context.cases);
    let validation = Validation::new(session, problem)?;
    let mut findings = validation.skipped.clone();
    if let tests @ [_, ..] = &problem.authoring().unmade_tests[..] {
        let names = listed(tests);
        let message = format!("these tests of generators.yaml could not be made or run: {names}");
        findings.push(Code::ValidatorSkipped.about_all(tests, message));
    }
    if validation.is_empty() {
        findings.push(Code::ValidatorMissing.says("nothing validates the inputs"));
        return Ok(findings);
    }
    if rests_on_doubtful_format(&validation) {
        let message = "only a format that is in doubt validates the inputs: \
                       settle what its comments say, and delete them";
        findings.push(Code::ValidatorMissing.says(message));
    }
    let raw = problem.is_raw();
    let by_programs = session.map(cases, |worker, case| {
        validation.by_programs(worker, case, raw)
    })?;
    let mut coverage = Coverage::default();
    let (mut valid, mut invalid) = (Vec::new(), Vec::new());
    for (case, by_programs) in cases.iter().zip(by_programs) {
        let by_format = validation.by_format(case, raw, &mut coverage)?;
        if let Some(complaint) = by_format.or(by_programs?) {
            let message = format!("{} is invalid: {complaint}", case.id);
            invalid.push(Code::InputInvalid.about(&case.id, message));
        } else {
            valid.push(case);
        }
    }
    let success = Code::InputsValid.counts(cases.len(), "input", "valid");
    findings.extend(faults_or(invalid, success));
    findings.extend(validators::run_tests(context, &validation)?);
    findings.extend(validators::check_strictness(context, &validation, &valid)?);
    let format = validation.format.as_ref();
    let unreached = format.map_or(Vec::new(), |format| format.unreached(&coverage));
    findings.extend(unreached.iter().map(|text| Code::BoundUnreached.says(text)));
    findings.extend(subtask_cases::check(context, &validation, &unreached)?);
    Ok(findings)
}
