//! Records and checks the dialogues of the samples of a problem with an interactor or with several
//! passes, which statements show.
//!
//! Each lies beside its input as `NAME.interaction`. The solution reads the lines that start with
//! `<`, and prints those that start with `>`. A line `---` separates two passes. `stored.rs`
//! compares such a file with what the programs say today.

mod stored;

use std::fs;
use std::path::PathBuf;

use super::cached::ReadyCases;
use super::planned::stored_hash;
use super::reference::Reference;
use crate::case::Jury;
use crate::scratch::ScratchFile;
use judge_base::model::text::listed;
use judge_base::model::{Case, Code, Context, Error, Finding, Id, Level, Problem, Result, SAMPLES};
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::GeneratedLock;
use stored::{StoredDialogue, compare_stored, dialogue_of};

/// Where a sample's dialogue is, or would be.
pub fn file_of(problem: &Problem, case: &Case) -> PathBuf {
    match CasePaths::of(problem, &case.id) {
        Ok(paths) => paths.dialogue(),
        Err(_) => case.input.with_extension("interaction"),
    }
}

/// For `judge check`: says which of the samples among `cases` have an up-to-date dialogue.
pub fn freshness(jury: &Jury, cases: &[Case]) -> Result<Vec<Finding>> {
    let problem = jury.problem;
    if !has_dialogues(jury) {
        return Ok(Vec::new());
    }
    let reference = Reference::of(jury.session, problem)?;
    let lock = GeneratedLock::read(problem)?;
    let (mut findings, mut current_count) = (Vec::new(), 0);
    for case in cases.iter().filter(|case| case.id.is_within(SAMPLES)) {
        // A reference that fails is reported when the solutions are judged.
        let Ok(today) = dialogue_of(jury, reference.as_solution(problem), case) else {
            continue;
        };
        let stored = compare_stored(jury, &reference, &lock, case, &today)?;
        match finding_on(&case.id, stored) {
            Some(finding) => findings.push(finding),
            None => current_count += 1,
        }
    }
    findings.extend(up_to_date(current_count));
    Ok(findings)
}

/// Fails if a sample among `cases` would be published with a dialogue that is out of date.
pub fn refuse_stale(jury: &Jury, cases: &[Case]) -> Result<()> {
    let mut findings = freshness(jury, cases)?.into_iter();
    match findings.find(|finding| finding.level >= Level::Defect) {
        Some(stale) => Err(Error::at(&jury.problem.origin().path, stale.message)),
        None => Ok(()),
    }
}

/// For `judge gen`: records the dialogues that are missing or out of date. What a person wrote is
/// replaced only if `renews_all`, and is then kept as a copy.
pub fn record(jury: &Jury, renews_all: bool) -> Result<Vec<Finding>> {
    let problem = jury.problem;
    if !has_dialogues(jury) {
        return Ok(Vec::new());
    }
    let indices = problem.sample_indices();
    let ready = ReadyCases::unverified(jury, &indices)?;
    let mut samples = Vec::from_iter(indices.into_iter().map(|index| ready.case(index)));
    // `gen` may just have removed a sample.
    samples.retain(|case| case.input.exists());
    let earlier = GeneratedLock::read(problem)?;
    let mut lock = earlier.clone();
    let mut findings = Vec::new();
    if !samples.is_empty() {
        findings = record_samples(jury, &samples, &mut lock, renews_all)?;
    }
    remove_obsolete(problem, &samples, &mut lock)?;
    if lock != earlier {
        lock.write(problem)?;
    }
    Ok(findings)
}

fn record_samples(
    jury: &Jury,
    samples: &[Case],
    lock: &mut GeneratedLock,
    renews_all: bool,
) -> Result<Vec<Finding>> {
    use StoredDialogue::*;
    let problem = jury.problem;
    let reference = Reference::of(jury.session, problem)?;
    let (mut findings, mut written, mut current_count) = (Vec::new(), Vec::new(), 0);
    for case in samples {
        if jury.session.is_cancelled() {
            break;
        }
        let id = &case.id;
        let today = match dialogue_of(jury, reference.as_solution(problem), case) {
            Ok(dialogue) => dialogue,
            Err(failed) => {
                findings.push(reference.failure_on(id, *failed));
                continue;
            }
        };
        let stored = compare_stored(jury, &reference, lock, case, &today)?;
        let existing = match (stored, renews_all) {
            (Missing, _) => Existing::Refuse,
            (Outdated, _) | (Varying, true) => Existing::Discard,
            (Possible | Edited | Impossible, true) => Existing::Keep,
            (Same, _) | (Possible, false) => {
                current_count += 1;
                continue;
            }
            (Varying, false) => {
                findings.extend(finding_on(id, Varying));
                continue;
            }
            (Edited | Impossible, false) => {
                findings.extend(finding_on(id, Impossible));
                continue;
            }
        };
        let path = CasePaths::of(problem, id)?.dialogue();
        for backup in write::write([(&path, today.as_slice(), existing)])?.iter() {
            findings.push(Code::BackedUp.about(id, backup));
        }
        if let Some(hash) = stored_hash(problem, &path)? {
            lock.dialogues.insert(id.to_string(), hash);
        }
        written.push(id);
    }
    if !written.is_empty() {
        let message = format!("recorded the dialogue of {}", listed(&written));
        findings.push(Code::Stored.about_all(&written, message));
    }
    findings.extend(up_to_date(current_count));
    Ok(findings)
}

/// Forgets the dialogues of samples that are gone, and deletes those that nobody has edited.
fn remove_obsolete(problem: &Problem, samples: &[Case], lock: &mut GeneratedLock) -> Result<()> {
    for (id, recorded) in lock.dialogues.clone() {
        if samples.iter().any(|case| case.id.as_str() == id) {
            continue;
        }
        let path = CasePaths::of(problem, &Id::new(&id))?.dialogue();
        if stored_hash(problem, &path)? == Some(recorded) {
            fs::remove_file(&path).at(&path)?;
        }
        lock.dialogues.remove(&id);
    }
    Ok(())
}

fn has_dialogues(jury: &Jury) -> bool {
    let has_reference = jury.problem.authoring().reference.is_some();
    !jury.is_single_run() && jury.problem.is_native() && has_reference
}

/// The reference's dialogue, for a sample that has none stored.
pub fn made_now(jury: &Jury, reference: &Reference, case: &Case) -> Result<ScratchFile> {
    let dialogue =
        dialogue_of(jury, reference.as_solution(jury.problem), case).map_err(|failed| {
            let failure = reference.failure_on(&case.id, *failed);
            Error::at(&jury.problem.origin().path, failure.message)
        })?;
    jury.session.scratch.write(dialogue.as_slice())
}

/// What is wrong with a sample's stored dialogue, if anything.
fn finding_on(id: &Id, stored: StoredDialogue) -> Option<Finding> {
    let (code, state) = match stored {
        StoredDialogue::Same | StoredDialogue::Possible => return None,
        StoredDialogue::Missing => {
            let message = format!("{id} has no dialogue to show; `judge gen` records it");
            return Some(Code::DialogueMissing.about(id, message));
        }
        StoredDialogue::Outdated => (Code::DialogueStale, "is out of date; run `judge gen`"),
        StoredDialogue::Edited => (
            Code::DialogueStale,
            "was edited, and is not what the interactor says; run `judge gen --answers`",
        ),
        StoredDialogue::Varying => (
            Code::DialogueDiffers,
            "differs from run to run, so the stored one is not checked; \
             fix the seeds of the reference and the interactor",
        ),
        StoredDialogue::Impossible => (
            Code::DialogueDiffers,
            "was written by hand, and is not what the interactor says; \
             `judge gen --answers` replaces it",
        ),
    };
    Some(code.about(id, format!("the dialogue of {id} {state}")))
}

fn up_to_date(count: usize) -> Option<Finding> {
    (count > 0).then(|| Code::DialoguesUpToDate.counts(count, "sample dialogue", "up to date"))
}
