//! `judge check`: defects that would make verdicts wrong, and advice on weak test data.

mod checker;
mod inputs;
mod solutions;

use super::validate::Validation;
use super::{Finding, Level};
use crate::engine::{Prepared, Session};
use crate::model::{Problem, Result};

/// After this many findings of one kind, the rest are only counted.
const MOST_OF_A_KIND: usize = 10;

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
fn faults_or(mut faults: Vec<Finding>, fine: Option<String>) -> Vec<Finding> {
    if faults.len() > MOST_OF_A_KIND {
        let rest = faults.split_off(MOST_OF_A_KIND);
        faults.push(
            rest[0]
                .level
                .says(format!("and {} more like these", rest.len())),
        );
    }
    match faults.is_empty() {
        true => fine
            .map(|text| Level::Fine.says(text))
            .into_iter()
            .collect(),
        false => faults,
    }
}
