//! `judge check`: defects that would make verdicts wrong, and advice on weak test data.

mod checker;
mod generated;
mod grader;
mod hashes;
mod holdings;
mod inputs;
mod solutions;
mod strictness;
mod structure;
mod subtasks;
mod time_limit;

use crate::publish::statement;
use judge_base::model::{Finding, Problem, Result};
use judge_engine::generate::{ReadyCases, dialogues};
use judge_engine::{Jury, Session, SubtaskFormats};

/// Hands over the findings part by part, since a large problem takes a while.
pub fn audit(
    session: &Session,
    problem: &Problem,
    report: &mut dyn FnMut(Vec<Finding>),
) -> Result<()> {
    let jury = &Jury::new(session, problem)?;
    let ready = ReadyCases::of(jury)?;
    let cases = &ready.all();
    let membership = &SubtaskFormats::of(problem)?.membership(
        session,
        &Vec::from_iter(0..cases.len()),
        |index| cases[index].clone(),
    )?;
    let parts: [&dyn Fn() -> Result<Vec<Finding>>; 10] = [
        &|| Ok(structure::structure(problem, membership)),
        &|| inputs::validity(session, problem, cases, membership),
        &|| Ok(statement::soundness(problem)),
        &|| inputs::duplicates(problem, cases),
        &|| generated::freshness(session, problem, cases),
        &|| hashes::agreement(session, problem, cases),
        &|| dialogues::freshness(jury, cases),
        &|| grader::public_graders(jury, cases),
        &|| checker::soundness(jury, cases),
        &|| solutions::expectations(session, problem, cases),
    ];
    for part in parts {
        let findings = part().unwrap_or_else(|error| vec![error.into()]);
        if session.is_cancelled() {
            break;
        }
        report(findings);
    }
    Ok(())
}

/// The faults, or else the word that all is well, if anything was looked at.
fn faults_or(faults: Vec<Finding>, fine: Finding) -> Vec<Finding> {
    if faults.is_empty() && fine.count > 0 {
        vec![fine]
    } else {
        faults
    }
}
