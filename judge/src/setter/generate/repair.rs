//! Repairs a lock after a merge. Where the branches disagree on a case, its files decide.

use std::collections::HashSet;

use judge_base::model::text::listed;
use judge_base::model::{Code, Finding, Id, Problem, Result};
use judge_base::sys::write;
use judge_base::testdata::lock::MergedLock;
use judge_base::testdata::{CasePaths, folder_of};
use judge_engine::generate::{PlannedCase, stored_hash};

/// Leaves the lock with one entry for each case. Files that are neither branch's, such as those
/// with conflict markers, are set aside, so that they are generated anew.
pub fn repair_lock(problem: &Problem, planned: &[PlannedCase]) -> Result<Vec<Finding>> {
    let merged = MergedLock::read_in(folder_of(problem)?)?;
    if !merged.needs_repair() {
        return Ok(Vec::new());
    }
    let planned = HashSet::<_>::from_iter(planned.iter().map(|case| case.id.as_str()));
    let (mut lock, mut set_aside) = (merged.lock, Vec::new());
    for (id, rivals) in merged.rival_cases {
        let paths = CasePaths::of(problem, &Id::new(&id))?;
        let input = stored_hash(problem, &paths.input)?;
        let answer = stored_hash(problem, &paths.answer)?;
        let fitting = rivals
            .into_iter()
            .filter(|it| input.as_ref() == Some(&it.hash));
        if let Some(mut entry) = fitting.max_by_key(|it| it.answer == answer) {
            // An answer without a hash is replaced if it is wrong, and a copy is kept.
            entry.answer.take_if(|hash| answer.as_ref() != Some(hash));
            lock.cases.insert(id, entry);
        } else if input.is_some() && planned.contains(id.as_str()) {
            write::set_aside(&paths.input)?;
            write::set_aside(&paths.answer)?;
            set_aside.push(id);
        }
    }
    for (id, rivals) in merged.rival_dialogues {
        let path = CasePaths::of(problem, &Id::new(&id))?.dialogue();
        if let Some(hash) = stored_hash(problem, &path)?
            && rivals.contains(&hash)
        {
            lock.dialogues.insert(id, hash);
        } else if write::set_aside(&path)?.is_some() {
            set_aside.push(id);
        }
    }
    lock.write(problem)?;
    let mut findings = vec![Code::Stored.says("repaired generated.lock after a merge")];
    if !set_aside.is_empty() {
        let names = listed(&set_aside);
        let message = format!("the merge had mixed the files of {names}; they are kept as backups");
        findings.push(Code::BackedUp.about_all(&set_aside, message));
    }
    Ok(findings)
}
