//! `judge check`: defects that would make verdicts wrong, and advice on weak test data.

mod checker;
mod generated;
mod inputs;
mod solutions;
mod structure;
mod time_limit;

use crate::engine::generate::ReadyCases;
use crate::engine::{Jury, Session};
use crate::model::{Finding, Problem, Result};

/// Hands over the findings part by part, since a large problem takes a while.
pub fn audit(
    session: &Session,
    problem: &Problem,
    report: &mut dyn FnMut(Vec<Finding>),
) -> Result<()> {
    let jury = &Jury::new(session, problem)?;
    let ready = ReadyCases::of(jury)?;
    let cases = &ready.all();
    let parts: [&dyn Fn() -> Result<Vec<Finding>>; 6] = [
        &|| Ok(structure::structure(problem)),
        &|| inputs::validity(session, problem, cases),
        &|| inputs::duplicates(problem, cases),
        &|| generated::freshness(session, problem),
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
