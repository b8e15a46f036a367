//! Warns if the generated cases that a run is about to judge are not those that today's recipes
//! give, or not those that `generated.lock` records.

use std::collections::{BTreeMap, HashMap};

use super::cached::ReadyCases;
use super::inputs::Generators;
use super::planned::{PlannedCase, planned_cases, stored_hash};
use crate::case::Jury;
use crate::session::Session;
use judge_base::model::text::listed;
use judge_base::model::{Case, Id, Problem, Result, TestSet, Warning, WarningKind};
use judge_base::testdata::lock::{GeneratedLock, LockedCase};

/// How a generated case disagrees with the lock. Warnings come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LockMismatch {
    RecipeChanged,
    /// The case should be stored and is not, and its unchanged recipe now gives another input.
    OtherInputThanStored,
    /// The same, for a case with `store = false`. Nothing but the lock says what that should be.
    OtherInputThanPinned,
    /// The case has `store = false`, and the lock does not *pin* it: it has no hash of the input.
    NotPinned,
    OtherAnswer,
}

impl LockMismatch {
    fn warning(self, cases: &[&Id]) -> Warning {
        let state = match self {
            Self::RecipeChanged => "stale, since the recipe has changed (`judge gen` renews them)",
            Self::OtherInputThanStored | Self::OtherInputThanPinned => {
                "not reproducible: the same recipe gave other bytes than generated.lock records"
            }
            Self::NotPinned => {
                "not in generated.lock, so nothing says that they are the setter's \
                 (`judge gen` pins them)"
            }
            Self::OtherAnswer => {
                "answered otherwise than generated.lock records \
                 (if the reference is right, `judge gen` renews them)"
            }
        };
        let kind = match self {
            Self::OtherInputThanPinned => WarningKind::IrreproducibleCases,
            _ => WarningKind::StaleCases,
        };
        let message = format!("generated cases are {state}: {}", listed(cases));
        Warning::new(kind, message)
    }
}

/// One warning for each kind of mismatch among the cases with the `wanted` indices.
pub fn lock_warnings(session: &Session, problem: &Problem, wanted: &[usize]) -> Vec<Warning> {
    if problem.authoring().generate.is_empty() || problem.description().test_set != TestSet::Own {
        return Vec::new();
    }
    compare_with_lock(session, problem, wanted).unwrap_or_else(|cause| {
        let message = format!("the generated cases may be stale: {cause}");
        vec![Warning::new(WarningKind::StaleCases, message)]
    })
}

fn compare_with_lock(
    session: &Session,
    problem: &Problem,
    wanted: &[usize],
) -> Result<Vec<Warning>> {
    let lock = GeneratedLock::read(problem)?;
    let planned = planned_cases(problem)?;
    let specs = problem.cases();
    let indices: HashMap<_, _> = wanted.iter().map(|&at| (&specs[at].id, at)).collect();
    let mut found: BTreeMap<LockMismatch, Vec<&Id>> = BTreeMap::new();
    let mut note = |mismatch, id| found.entry(mismatch).or_default().push(id);
    // A stored case is generated again only if its recipe has changed.
    let (mut changed, mut in_cache) = (Vec::new(), Vec::new());
    for case in &planned {
        let Some(&index) = indices.get(&case.id) else {
            continue;
        };
        // A case's spec has a recipe only if its input is not on disk, and so goes into the cache.
        match (lock.cases.get(case.id.as_str()), specs[index].recipe()) {
            (None, _) if !case.is_stored => note(LockMismatch::NotPinned, &case.id),
            (Some(locked), None) if case.has_changed_since(locked) => changed.push((case, locked)),
            (Some(locked), Some(_)) => in_cache.push((case, locked, index)),
            _ => {}
        }
    }

    let recipes = changed.iter().map(|(case, _)| &case.recipe);
    let generators = Generators::new(session, problem, recipes)?;
    let are_stale = session.map(&changed, |worker, (case, locked)| -> Result<_> {
        let input = generators.input(worker, &case.recipe)?;
        Ok(case.is_stale(locked, &case.lock_entry(&input.path)?))
    })?;
    for ((case, _), is_stale) in changed.iter().zip(are_stale) {
        if is_stale? {
            note(LockMismatch::RecipeChanged, &case.id);
        }
    }
    if !in_cache.is_empty() {
        let ready = ReadyCases::of(&Jury::new(session, problem)?)?;
        let mismatches = session.map(&in_cache, |_, (case, locked, index)| {
            mismatch_in_cache(problem, case, locked, &ready.case(*index))
        })?;
        for ((case, ..), mismatch) in in_cache.iter().zip(mismatches) {
            if let Some(mismatch) = mismatch? {
                note(mismatch, &case.id);
            }
        }
    }
    Ok(found.iter().map(|(kind, ids)| kind.warning(ids)).collect())
}

/// Compares a case that was `generated` into the cache with what the lock records for it.
fn mismatch_in_cache(
    problem: &Problem,
    planned: &PlannedCase,
    locked: &LockedCase,
    generated: &Case,
) -> Result<Option<LockMismatch>> {
    let today = planned.lock_entry(&generated.input)?;
    Ok(if planned.is_stored {
        let differs = today.contradicts(locked);
        differs.then_some(LockMismatch::OtherInputThanStored)
    } else if today.contradicts(locked) {
        Some(LockMismatch::OtherInputThanPinned)
    } else if today.hash != locked.hash {
        Some(LockMismatch::RecipeChanged)
    } else if let (Some(pinned), Some(answer)) = (&locked.answer, &generated.answer)
        && stored_hash(problem, answer)?.as_ref() != Some(pinned)
    {
        Some(LockMismatch::OtherAnswer)
    } else {
        None
    })
}
