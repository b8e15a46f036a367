//! Reads the limits of a statement that gives them only in its table of subtasks.

use super::{Claim, Context, Fact, Sign, chains};
use crate::statement::term::Term;

/// The bounds of the widest row, for the values that are not `stated` to have any. One row is taken
/// whole, since the highest bounds of several rows may not be allowed together.
pub fn facts(rows: &[Context], is_stated: impl Fn(&Fact) -> bool) -> Vec<Fact> {
    let claims = Vec::from_iter(rows.iter().map(chains::claims));
    let width = |row: &&Vec<Claim>| -> f64 {
        let ceilings = row.iter().filter_map(ceiling);
        ceilings.map(|(_, most)| most.max(1.0).ln()).sum()
    };
    let widest = claims
        .iter()
        .max_by(|one, other| width(one).total_cmp(&width(other)));
    // What only some rows limit is free in the others.
    let is_general = |claim: &&Claim| match ceiling(claim) {
        Some((subject, _)) => claims.iter().all(|row| ceiling_in(row, subject).is_some()),
        None => claims.iter().all(|row| row.contains(claim)) || is_floor(claim),
    };
    let general = widest.into_iter().flatten().filter(is_general);
    let mut facts = Vec::from_iter(general.map(|claim| Fact::aside(as_ceiling(claim))));
    facts.retain(|fact| matches!(fact.claim, Claim::Compare(..)) && !is_stated(fact));

    // A row that goes further in some value is never tried, and the user has to be told.
    let taken = Vec::from_iter(facts.iter().map(|it| it.claim.clone()));
    for (row, claims) in rows.iter().zip(&claims) {
        let is_wider = |(subject, most)| ceiling_in(&taken, subject).is_some_and(|it| it < most);
        if claims.iter().filter_map(ceiling).any(is_wider) {
            facts.push(Fact {
                claim: Claim::Wider,
                sentence: row.number,
                is_aside: false,
                tag: None,
            });
        }
    }
    facts
}

fn ceiling(claim: &Claim) -> Option<(&Term, f64)> {
    match claim {
        Claim::Compare(subject, Sign::Less | Sign::AtMost | Sign::Equal, most) => {
            Some((subject, most.as_real()?))
        }
        _ => None,
    }
}

fn ceiling_in(row: &[Claim], subject: &Term) -> Option<f64> {
    let (_, most) = row.iter().filter_map(ceiling).find(|it| it.0 == subject)?;
    Some(most)
}

/// Other rows have smaller values than one that fixes its own.
fn as_ceiling(claim: &Claim) -> Claim {
    match claim.clone() {
        Claim::Compare(subject, Sign::Equal, most) if most.is_constant() => {
            Claim::Compare(subject, Sign::AtMost, most)
        }
        other => other,
    }
}

fn is_floor(claim: &Claim) -> bool {
    matches!(claim, Claim::Compare(Term::Number(..=2), Sign::AtMost, _))
}
