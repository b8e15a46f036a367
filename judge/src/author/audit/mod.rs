//! `judge check`: defects that would make verdicts wrong, and advice on weak test data.

mod checker;
mod inputs;
mod solutions;

use super::validate::Validation;
use super::{Finding, Level, cut_short};
use crate::engine::{Prepared, Session};
use crate::model::{Problem, Result};

/// Hands over the findings part by part, since a large problem takes a while.
pub fn audit(
    session: &Session,
    problem: &Problem,
    report: &mut dyn FnMut(Vec<Finding>),
) -> Result<()> {
    let prepared = Prepared::new(session, problem)?;
    let validation = Validation::new(session, problem);
    let parts: [&dyn Fn() -> Result<Vec<Finding>>; 5] = [
        &|| {
            inputs::validity(
                session,
                &prepared,
                validation.as_ref().map_err(Clone::clone)?,
            )
        },
        &|| inputs::duplicates(&prepared),
        &|| {
            validation.as_ref().map_or(Ok(Vec::new()), |validation| {
                inputs::generated(session, problem, validation)
            })
        },
        &|| checker::soundness(session, &prepared),
        &|| solutions::expectations(session, &prepared),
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

/// The faults, cut short, or else the word that all is well.
fn faults_or(faults: Vec<Finding>, fine: Option<String>) -> Vec<Finding> {
    match faults.is_empty() {
        true => Vec::from_iter(fine.map(|text| Level::Fine.says(text))),
        false => cut_short(faults),
    }
}
