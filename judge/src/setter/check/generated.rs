//! Checks that the generated cases are those that their recipes give today. A *recipe* says
//! how a case is generated, and the *lock*, `generated.lock`, has the hashes of what was generated.

use std::collections::HashMap;
use std::path::PathBuf;

use super::{CheckContext, faults_or};
use judge_base::model::text::listed;
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Code, Finding, Id, Problem, Recipe, Result};
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::GeneratedLock;
use judge_engine::Worker;
use judge_engine::generate::{
    Freshness, Generators, PlannedCase, obsolete, planned_cases, stored_hash,
};

/// `store = false` is suggested for the blocks of this size, if together they reach the total.
const LARGE_BLOCK_BYTES: u64 = MIB;
const LARGE_TOTAL_BYTES: u64 = 8 * MIB;

/// The ways in which a case can be out of date, in the order in which they are reported.
const FAULTS: [(Code, &str); 6] = [
    (
        Code::GeneratedAnswerChanged,
        "answered otherwise than generated.lock records; if the reference is right, run `judge gen`",
    ),
    (
        Code::GeneratedNotReproducible,
        "not reproducible: the same seed gave other bytes",
    ),
    (
        Code::GeneratedEdited,
        "stale: edited by hand; rename or delete, then run `judge gen`",
    ),
    (
        Code::GeneratedObsolete,
        "stale: no longer generated; run `judge gen`",
    ),
    (
        Code::GeneratedMissing,
        "stale: not generated yet; run `judge gen`",
    ),
    (
        Code::GeneratedStale,
        "stale: the recipe has changed; run `judge gen`",
    ),
];

pub fn check(context: &CheckContext) -> Result<Vec<Finding>> {
    let (session, problem, cases) = (context.session, context.problem, context.cases);
    // A package has no lock, and `recipes.rs` checks it.
    if !problem.is_native() {
        return Ok(Vec::new());
    }
    let lock = GeneratedLock::read(problem)?;
    let planned = planned_cases(problem)?;
    let generators = Generators::new(session, problem, planned.iter().map(|case| &case.recipe))?;
    let answers: HashMap<_, _> = cases
        .iter()
        .filter_map(|case| Some((&case.id, case.answer.as_deref()?)))
        .collect();
    let fault = |worker: &mut Worker, case: &PlannedCase| -> Result<Option<Code>> {
        let entry = lock.cases.get(case.id.as_str());
        // A case with `store = false` should have no file, and any other case should have one.
        let locked = match (case.freshness(problem, &lock)?, entry) {
            (Freshness::Edited, _) => return Ok(Some(Code::GeneratedEdited)),
            (Freshness::Missing, Some(locked)) if !case.is_stored => locked,
            (Freshness::Stale | Freshness::Current, Some(locked)) if case.is_stored => locked,
            (Freshness::Stale | Freshness::Current, _) => return Ok(Some(Code::GeneratedStale)),
            _ => return Ok(Some(Code::GeneratedMissing)),
        };
        let again = case.entry_today(context.jury, &generators, worker)?;
        Ok(if case.is_stale(locked, &again) {
            Some(Code::GeneratedStale)
        } else if again.contradicts(locked) {
            Some(Code::GeneratedNotReproducible)
        } else if (!case.is_stored || locked.answer.is_some())
            && let Some(answer) = answers.get(&case.id)
            && stored_hash(problem, answer)? != locked.answer
        {
            Some(Code::GeneratedAnswerChanged)
        } else {
            None
        })
    };
    // One edit of a recipe makes all its cases stale, which is one defect.
    let mut by_fault = HashMap::from([(Code::GeneratedObsolete, obsolete(&planned, &lock))]);
    for (case, fault) in planned.iter().zip(session.map(&planned, fault)?) {
        if let Some(code) = fault? {
            by_fault.entry(code).or_default().push(case.id.clone());
        }
    }
    let faults = FAULTS.iter().filter_map(|(code, state)| {
        let ids = by_fault.get(code).filter(|ids| !ids.is_empty())?;
        let verb = if ids.len() == 1 { "is" } else { "are" };
        Some(code.about_all(ids, format!("{} {verb} {state}", listed(ids))))
    });
    let state = "up to date and reproducible";
    let success = Code::GeneratedUpToDate.counts(planned.len(), "generated case", state);
    let mut findings = faults_or(faults.collect(), success);
    findings.extend(advice_on_size(problem));
    Ok(findings)
}

/// Points out the blocks whose stored cases weigh most on a repository.
fn advice_on_size(problem: &Problem) -> Option<Finding> {
    let bytes_of = |(id, _): (Id, Recipe)| {
        let paths = CasePaths::of(problem, &id).ok()?;
        let size = |path: PathBuf| path.metadata().map_or(0, |file| file.len());
        Some(size(paths.input) + size(paths.answer))
    };
    let (mut names, mut total) = (Vec::new(), 0);
    for block in &problem.authoring().generate {
        let bytes: u64 = block.recipes().filter_map(bytes_of).sum();
        if block.is_stored && bytes >= LARGE_BLOCK_BYTES {
            names.push(&block.name);
            total += bytes;
        }
    }
    if total < LARGE_TOTAL_BYTES {
        return None;
    }
    let (size, blocks) = (show_size(total), listed(&names));
    let message = format!(
        "the generated cases of {blocks} take {size}; with `store = false` in a block, \
         only their hashes are kept"
    );
    Some(Code::GeneratedLarge.about_all(&names, message))
}
