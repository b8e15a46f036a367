//! Compares cases with the hashes that their problem records: in our own `generated.lock`, or in
//! Library Checker's `hash.json`.

use std::collections::HashSet;

use super::comparison::{ComparedCases, HashKind, Mismatch, Mismatches};
use super::inputs::Generators;
use super::planned::{PlannedCase, planned_cases};
use super::recipe_check::wait_for_another_seed;
use crate::case::Jury;
use crate::worker::Worker;
use judge_base::model::{Case, Id, KnownHashes, Recipe, Result};
use judge_base::read::Cleaning;
use judge_base::testdata::lock::{GeneratedLock, LockedCase};

/// Compares the cases of `[[generate]]` blocks with the lock. Returns the recipes of the stored
/// cases for which the lock does not know all that they were made from.
pub fn compare_with_lock(
    cases: &ComparedCases,
    found: &mut Mismatches,
) -> Result<Vec<(Id, Recipe)>> {
    let (session, problem) = (cases.session, cases.problem);
    if problem.authoring().generate.is_empty() {
        return Ok(Vec::new());
    }
    let lock = GeneratedLock::read(problem)?;
    let (mut known, mut unknown) = (Vec::new(), Vec::new());
    for planned in planned_cases(problem)? {
        let Some(case) = cases.get(&planned.id) else {
            continue;
        };
        let is_on_disk = cases.is_on_disk(&case.id);
        if is_on_disk && session.options.trusts_stored {
            continue;
        }
        match lock.cases.get(case.id.as_str()) {
            Some(locked) if is_on_disk && planned.lacks_libraries_in(locked) => {
                unknown.push((planned.id.clone(), planned.recipe.clone()));
                known.push((planned.restated(locked), planned, case));
            }
            Some(locked) => known.push((locked.clone(), planned, case)),
            None if is_on_disk => unknown.push((planned.id, planned.recipe)),
            None if !planned.is_stored => found.add(Mismatch::NotPinned, &case.id),
            None => {}
        }
    }
    // A stored case is generated again only if its recipe has changed.
    let changed = known.iter().filter(|(locked, planned, case)| {
        cases.is_on_disk(&case.id) && planned.has_changed_since(locked)
    });
    let recipes = changed.map(|(_, planned, _)| &planned.recipe);
    let generators = Generators::new(session, problem, recipes)?;
    let mismatches = session.map(&known, |worker, (locked, planned, case)| {
        lock_mismatch(cases, &generators, worker, planned, locked, case)
    })?;
    for ((.., case), mismatch) in known.iter().zip(mismatches) {
        if let Some(mismatch) = mismatch? {
            found.add(mismatch, &case.id);
        }
    }
    Ok(unknown)
}

fn lock_mismatch(
    cases: &ComparedCases,
    generators: &Generators,
    worker: &mut Worker,
    planned: &PlannedCase,
    locked: &LockedCase,
    case: &Case,
) -> Result<Option<Mismatch>> {
    let id = &case.id;
    let kind = HashKind::Lock(Cleaning::of_stored(cases.problem.is_raw()));
    let (is_on_disk, has_changed) = (cases.is_on_disk(id), planned.has_changed_since(locked));
    if cases.hash(&format!("{id}.in"), &case.input, kind)? != locked.hash {
        return Ok(Some(match (is_on_disk, has_changed) {
            (true, _) => Mismatch::Edited,
            (false, true) => Mismatch::RecipeChanged,
            (false, false) => Mismatch::NotReproducible,
        }));
    }
    if is_on_disk && has_changed {
        let today = generators.input(worker, &planned.recipe)?;
        if kind.of_file(&today.path)? != locked.hash {
            return Ok(Some(Mismatch::RecipeChanged));
        }
    }
    if let (Some(pinned), Some(answer)) = (&locked.answer, &case.answer)
        && cases.hash(&format!("{id}.ans"), answer, kind)? != *pinned
    {
        return Ok(Some(Mismatch::OtherAnswer));
    }
    Ok(None)
}

/// The stored cases that `judge gen` must keep: nothing shows that their recipe has changed, and
/// their generator gives another input each time, so they could never be made again.
pub fn unrepeatable_cases(
    jury: &Jury,
    generators: &Generators,
    planned: &[PlannedCase],
    lock: &GeneratedLock,
) -> Result<HashSet<Id>> {
    let locked = |case: &PlannedCase| lock.cases.get(case.id.as_str());
    let hashes = |cases: &[&PlannedCase]| {
        jury.session.map(cases, |worker, case| {
            let input = generators.input(worker, &case.recipe).ok()?;
            Some(case.lock_entry(&input.path).ok()?.hash)
        })
    };
    let mut cases = Vec::from_iter(planned.iter().filter(|case| case.is_stored));
    cases.retain(|case| locked(case).is_some_and(|locked| case.lacks_libraries_in(locked)));
    if cases.is_empty() {
        return Ok(HashSet::new());
    }
    let first = hashes(&cases)?;
    wait_for_another_seed();
    let second = hashes(&cases)?;
    let varying = cases.iter().zip(first.iter().zip(&second));
    let varying = varying.filter(|(_, (first, second))| first != second);
    Ok(varying.map(|(case, _)| case.id.clone()).collect())
}

pub fn compare_with_known_hashes(
    cases: &ComparedCases,
    known: &KnownHashes,
    found: &mut Mismatches,
) -> Result<()> {
    let mut files = Vec::new();
    for spec in cases.problem.cases() {
        if let Some(Case { input, answer, .. }) = cases.get(&spec.id) {
            files.push((format!("{}.in", spec.id), input));
            files.extend(answer.map(|answer| (format!("{}.out", spec.id), answer)));
        }
    }
    let mismatches = cases.session.map(&files, |_, (name, path)| -> Result<_> {
        let Some(hash) = known.by_name.get(name) else {
            return Ok(Some(Mismatch::NoKnownHash));
        };
        // On Windows, programs and checkouts end their lines with CRLF.
        for cleaning in [Cleaning::None, Cleaning::Output] {
            if cases.hash(name, path, HashKind::Sha256(cleaning))? == *hash {
                return Ok(None);
            }
        }
        Ok(Some(Mismatch::UnlikeKnownHash))
    })?;
    for ((name, _), mismatch) in files.iter().zip(mismatches) {
        if let Some(mismatch) = mismatch? {
            found.add(mismatch, name);
        }
    }
    Ok(())
}
