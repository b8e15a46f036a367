//! `judge gen`: writes the cases that `[[generate]]` blocks describe, with their answers.
//!
//! `generated.lock` has a hash of each file that the judge wrote. A file that no longer matches it
//! was edited by a person, and is never replaced without a copy. Below, `generated.lock` is
//! called *the lock*. A *recipe* says how one case is generated.

mod repair;
mod summary;

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use super::{git, reference_flags, starter_cases};
use judge_base::model::paths::display_path;
use judge_base::model::text::natural_order;
use judge_base::model::{Case, CaseSpec, Code, Context, Finding, Id, Problem, Result};
use judge_base::sys::files;
use judge_base::sys::write::{self, Backup, Existing};
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::{GeneratedLock, LockedCase};
use judge_engine::generate::{
    Freshness, Generators, PlannedCase, Reference, dialogues, obsolete, planned_cases, stored_hash,
    unrepeatable_cases,
};
use judge_engine::{Jury, ScratchFile, Session, Validation, Worker};
use judge_layouts::repository_of;
use summary::{Change, summary};

/// Who wrote a stored answer.
#[derive(Clone, Copy, PartialEq)]
enum AnswerAuthor {
    Judge,
    Person,
    /// There is no stored answer, or the lock has no hash to compare it with.
    Unknown,
}

/// The result of the work on one case. A failure is a finding, and the other cases go on.
type OrFinding<T> = Result<T, Box<Finding>>;

struct Generation<'a> {
    jury: Jury<'a>,
    validation: Validation<'a>,
    generators: Generators<'a>,
    reference: Option<Reference>,
    /// The lock as it was at the start.
    lock: GeneratedLock,
    /// The user has asked for every answer to be made again, even an edited one.
    renews_answers: bool,
    /// Takes the findings that are no failure, such as backups, from all workers.
    remarks: Sender<Finding>,
}

/// Brings the generated cases up to date. `renews_answers` is the flag `--answers`, which also has
/// the reference answer the hand-written cases.
pub fn generate(
    session: &Session,
    problem: &Problem,
    renews_answers: bool,
) -> Result<Vec<Finding>> {
    let planned = planned_cases(problem)?;
    let mut findings = repair::repair_lock(problem, &planned)?;
    let jury = Jury::new(session, problem)?;
    findings.extend(starter_cases::retire(&jury)?);
    let lock = GeneratedLock::read(problem)?;
    let mut handwritten = Vec::new();
    if renews_answers && problem.takes_answers() {
        handwritten = handwritten_cases(problem, &planned, &lock);
    }
    let has_cases = !planned.is_empty() || !handwritten.is_empty();
    let (remarks, remarked) = std::sync::mpsc::channel();
    let generation = Generation {
        renews_answers,
        remarks,
        validation: Validation::new(session, problem)?,
        generators: Generators::new(session, problem, planned.iter().map(|case| &case.recipe))?,
        jury,
        reference: if has_cases && problem.takes_answers() {
            Some(Reference::of(session, problem)?)
        } else {
            None
        },
        lock,
    };
    let mut outcomes = generation.update(&planned)?;
    let refreshed = session.map(&handwritten, |worker, case| {
        generation.refresh(worker, case)
    })?;
    outcomes.extend(handwritten.into_iter().map(|case| case.id).zip(refreshed));

    let mut changes = Vec::new();
    let mut failures = Vec::new();
    for (id, outcome) in &outcomes {
        match outcome {
            Ok(change) => changes.push((id, *change)),
            Err(failure) => failures.push(Finding::clone(failure)),
        }
    }
    findings.extend(summary(&changes));
    let is_answered = |change| !matches!(change, Change::None | Change::Removed);
    if changes.iter().any(|(_, change)| is_answered(*change)) {
        findings.extend(reference_flags::warning(problem));
    }
    let mut remarks: Vec<_> = remarked.try_iter().collect();
    remarks.sort_by(|a, b| natural_order(&a.subject, &b.subject));
    findings.extend(remarks);
    // A run that an interruption cut short shows no defect.
    if session.is_cancelled() {
        return Ok(findings);
    }
    findings.extend(failures);
    // A broken generator fails every case with the same message.
    findings.dedup_by(|a, b| a.message == b.message);
    match dialogues::record(&generation.jury, renews_answers) {
        Ok(recorded) => findings.extend(recorded),
        Err(error) => findings.push(error.into()),
    }
    if findings.iter().any(|finding| finding.code == Code::Stored) {
        findings.extend(add_git_rules(problem)?);
    }
    if findings.is_empty() {
        let message = "nothing to generate: problem.toml has no [[generate]]";
        findings.push(Code::NothingStored.says(message));
    }
    Ok(findings)
}

fn handwritten_cases(
    problem: &Problem,
    planned: &[PlannedCase],
    lock: &GeneratedLock,
) -> Vec<Case> {
    let ids = planned.iter().map(|case| case.id.as_str());
    let generated: HashSet<_> = ids.chain(lock.cases.keys().map(String::as_str)).collect();
    let mut cases = Vec::from_iter(problem.cases().iter().filter_map(CaseSpec::stored));
    // An input is missing if it was one of the starter's, which have just been removed.
    cases.retain(|case| !generated.contains(case.id.as_str()) && case.input.exists());
    cases
}

fn add_git_rules(problem: &Problem) -> Result<Vec<Finding>> {
    let folder = &problem.origin().path;
    let root = repository_of(folder).filter(|root| git::is_in_work_tree(root));
    let root = root.unwrap_or(folder.clone());
    if !git::is_in_work_tree(&root) {
        return Ok(Vec::new());
    }
    let finding = |file: &PathBuf| {
        let file = display_path(file);
        Code::Stored.about(&file, format!("added a line to {file}"))
    };
    Ok(git::add_rules(&root)?.iter().map(finding).collect())
}

/// The failure of a case whose file may be a person's work.
fn left_alone<T>(id: &Id, obstacle: String) -> OrFinding<T> {
    let message = format!("{obstacle}, so it is left alone; rename or delete it");
    Err(Code::Error.about(id, message).into())
}

impl Generation<'_> {
    /// Brings the generated cases and the lock in line with the recipes.
    fn update(&self, planned: &[PlannedCase]) -> Result<Vec<(Id, OrFinding<Change>)>> {
        let (session, problem) = (self.jury.session, self.jury.problem);
        let mut lock = self.lock.clone();
        let mut outcomes = Vec::new();
        let unrepeatable = unrepeatable_cases(&self.jury, &self.generators, planned, &self.lock)?;
        let made = session.map(planned, |worker, case| {
            if case.is_stored {
                self.stored_case(worker, case, unrepeatable.contains(&case.id))
            } else {
                self.unstored_case(worker, case)
            }
        })?;
        for (PlannedCase { id, .. }, done) in planned.iter().zip(made) {
            let change = done.map(|(change, locked)| {
                let earlier = self.lock.cases.get(id.as_str());
                if earlier.is_some_and(|earlier| locked.contradicts(earlier)) {
                    let cause = "the same recipe gave other bytes than generated.lock recorded";
                    let message = format!("{id} is not reproducible: {cause}");
                    self.remark(Code::GeneratedNotReproducible.about(id, message));
                }
                lock.cases.insert(id.to_string(), locked);
                change
            });
            outcomes.push((id.clone(), change));
        }
        for id in obsolete(planned, &self.lock) {
            if session.is_cancelled() {
                break;
            }
            let removed = self.remove_unless_edited(&id);
            if removed.is_ok() {
                lock.cases.remove(id.as_str());
            }
            match removed {
                Ok(true) => outcomes.push((id, Ok(Change::Removed))),
                Ok(false) => {
                    if files::is_taken(&CasePaths::of(problem, &id)?.input) {
                        let message = format!(
                            "{id} is no longer generated, and stays as your own, since it was edited"
                        );
                        self.remark(Code::NothingStored.about(&id, message));
                    }
                }
                Err(error) => outcomes.push((id, Err(error.into()))),
            }
        }
        if lock != self.lock {
            lock.write(problem)?;
        }
        Ok(outcomes)
    }

    /// The same as [`Self::validate_and_answer`], but gives no answer that is stored already.
    fn new_answer(
        &self,
        worker: &mut Worker,
        case: &Case,
        paths: &CasePaths,
    ) -> OrFinding<Option<ScratchFile>> {
        let Some(file) = self.validate_and_answer(worker, case)? else {
            return Ok(None);
        };
        let is_new = stored_hash(self.jury.problem, &file.path)?
            != stored_hash(self.jury.problem, &paths.answer)?;
        Ok(is_new.then_some(file))
    }

    /// The reference's answer, if the problem takes answers. An invalid input is a failure.
    fn validate_and_answer(
        &self,
        worker: &mut Worker,
        case: &Case,
    ) -> OrFinding<Option<ScratchFile>> {
        let problem = self.jury.problem;
        let id = &case.id;
        if let Some(complaint) = self.validation.complaint(worker, case, problem.is_raw())? {
            let message = format!("{id} is invalid: {complaint}");
            return Err(Code::InputInvalid.about(id, message).into());
        }
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let answered = reference
            .answer(&self.jury, worker, case)
            .map_err(|failed| reference.failure_on(id, *failed))?;
        Ok(Some(answered.file))
    }

    /// Makes and answers a case with `store = false`, and keeps only its hashes.
    fn unstored_case(
        &self,
        worker: &mut Worker,
        planned: &PlannedCase,
    ) -> OrFinding<(Change, LockedCase)> {
        let (problem, id) = (self.jury.problem, &planned.id);
        let input = self.generators.input(worker, &planned.recipe)?;
        let mut locked = planned.lock_entry(&input.path)?;
        let case = problem.new_case(id, &input.path);
        if let Some(answer) = self.validate_and_answer(worker, &case)? {
            locked.answer = stored_hash(problem, &answer.path)?;
        }
        let earlier = self.lock.cases.get(id.as_str());
        let was_stored = planned.freshness(problem, &self.lock)? != Freshness::Missing;
        if was_stored && (earlier.is_none() || !self.remove_unless_edited(id)?) {
            let message = format!(
                "{id} has files that were edited or not generated, so they are left alone; \
                 rename or delete them"
            );
            return Err(Code::Error.about(id, message).into());
        }
        let change = match earlier {
            Some(earlier) if was_stored || earlier.hash != locked.hash => Change::Pinned,
            Some(earlier) if earlier.answer != locked.answer => Change::Answer,
            Some(_) => Change::None,
            None => Change::Pinned,
        };
        Ok((change, locked))
    }

    /// Makes, answers and stores a case, as far as it is not up to date.
    fn stored_case(
        &self,
        worker: &mut Worker,
        planned: &PlannedCase,
        is_unrepeatable: bool,
    ) -> OrFinding<(Change, LockedCase)> {
        let problem = self.jury.problem;
        let id = &planned.id;
        let paths = CasePaths::of(problem, id)?;
        let freshness = planned.freshness(problem, &self.lock)?;
        let was_locked = self.lock.cases.get(id.as_str());
        let (made, mut locked) = match (freshness, was_locked) {
            // A case made by an older generator stays as it is.
            (Freshness::Current, Some(locked)) => (None, locked.clone()),
            (Freshness::Stale, Some(locked)) if is_unrepeatable => (None, planned.restated(locked)),
            _ => {
                let input = self.generators.input(worker, &planned.recipe)?;
                let locked = planned.lock_entry(&input.path)?;
                (Some(input), locked)
            }
        };
        let input = made.as_ref().map_or(&paths.input, |made| &made.path);
        let case = problem.new_case(id, input);
        let answer = self.new_answer(worker, &case, &paths)?;
        let is_new_input = stored_hash(problem, &paths.input)?.as_ref() != Some(&locked.hash);

        // A file that already holds what would be written is accepted, as after a run that was
        // killed.
        let replaces_answer = answer.is_some() && files::is_taken(&paths.answer);
        let replaces_input = is_new_input && freshness != Freshness::Missing;
        let author = self.author_of_answer(id, &paths)?;
        let was_edited = "was edited after it was generated";
        if replaces_input || replaces_answer {
            if was_locked.is_none() {
                return left_alone(id, format!("{id} exists, and was not generated"));
            }
            if freshness == Freshness::Edited {
                return left_alone(id, format!("{id} {was_edited}"));
            }
        }
        if replaces_answer && author == AnswerAuthor::Person && !self.renews_answers {
            return left_alone(id, format!("the answer of {id} {was_edited}"));
        }
        let old_input = if freshness == Freshness::Missing {
            Existing::Refuse
        } else {
            Existing::Discard
        };
        let old_answer = if author == AnswerAuthor::Judge {
            Existing::Discard
        } else {
            Existing::Keep
        };
        let answer_file = answer.as_ref().map(|new| (new.path.as_path(), old_answer));
        let backups = paths.store(is_new_input.then_some((input, old_input)), answer_file)?;
        self.report_backups(id, &backups);
        let change = if is_new_input {
            Change::Input
        } else if answer.is_some() {
            Change::Answer
        } else {
            Change::None
        };
        // A lock may lack the hashes of answers. They are not added while nothing else changes.
        let has_changed = change != Change::None || made.is_some();
        if self.reference.is_some() && (has_changed || locked.answer.is_some()) {
            locked.answer = stored_hash(problem, &paths.answer)?;
        }
        Ok((change, locked))
    }

    fn author_of_answer(&self, id: &Id, paths: &CasePaths) -> Result<AnswerAuthor> {
        let case = self.lock.cases.get(id.as_str());
        let locked = case.and_then(|case| case.answer.as_ref());
        let stored = stored_hash(self.jury.problem, &paths.answer)?;
        Ok(match (locked, stored) {
            (Some(locked), Some(stored)) if *locked == stored => AnswerAuthor::Judge,
            (Some(_), Some(_)) => AnswerAuthor::Person,
            _ => AnswerAuthor::Unknown,
        })
    }

    fn remark(&self, finding: Finding) {
        // The receiver outlives the work, so sending cannot fail.
        let _ = self.remarks.send(finding);
    }

    fn report_backups(&self, id: &Id, backups: &[Backup]) {
        for backup in backups {
            self.remark(Code::BackedUp.about(id, backup));
        }
    }

    /// Has the reference answer a hand-written case again.
    fn refresh(&self, worker: &mut Worker, case: &Case) -> OrFinding<Change> {
        let paths = CasePaths::of(self.jury.problem, &case.id)?;
        let Some(answer) = self.new_answer(worker, case, &paths)? else {
            return Ok(Change::None);
        };
        let backups = paths.store(None, Some((&answer.path, Existing::Keep)))?;
        self.report_backups(&case.id, &backups);
        Ok(Change::Answer)
    }

    /// Removes a generated case's files, and says whether it did. An edited case has become the
    /// user's, and stays.
    fn remove_unless_edited(&self, id: &Id) -> Result<bool> {
        let paths = CasePaths::of(self.jury.problem, id)?;
        let locked = &self.lock.cases[id.as_str()];
        let author = self.author_of_answer(id, &paths)?;
        if author == AnswerAuthor::Person
            || stored_hash(self.jury.problem, &paths.input)?.as_ref() != Some(&locked.hash)
        {
            return Ok(false);
        }
        fs::remove_file(&paths.input).at(&paths.input)?;
        match author {
            AnswerAuthor::Judge => fs::remove_file(&paths.answer).at(&paths.answer)?,
            _ => self.report_backups(id, write::set_aside(&paths.answer)?.as_slice()),
        }
        Ok(true)
    }
}
