//! `judge gen`: write the generated cases, and refresh answers.

use std::collections::HashSet;
use std::fs;
use std::sync::mpsc::Sender;

use judge_base::model::text::{count, listed, natural_order};
use judge_base::model::{Case, CaseSpec, Code, Context, Finding, Id, Problem, Result};
use judge_base::sys::files;
use judge_base::sys::write::{self, Backup, Existing};
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::{Lock, LockedCase};
use judge_engine::generate::{
    Freshness, Generators, Planned, Reference, dialogues, obsolete, planned_cases, stored_hash,
};
use judge_engine::{Jury, ScratchFile, Session, Validation, Worker};

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    Input,
    Answer,
    /// The lock has the hashes of a case that is not stored.
    Pinned,
    Removed,
}

/// Who wrote a stored answer.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    Judge,
    Person,
    Unknown,
}

type Done<T> = Result<T, Box<Finding>>;

struct Generation<'a> {
    jury: Jury<'a>,
    validation: Validation<'a>,
    generators: Generators<'a>,
    reference: Option<Reference>,
    /// As it was at the start.
    lock: Lock,
    /// The user has asked for every answer anew, edited ones too.
    renews_answers: bool,
    remarks: Sender<Finding>,
}

pub fn generate(
    session: &Session,
    problem: &Problem,
    refresh_answers: bool,
) -> Result<Vec<Finding>> {
    let lock = Lock::read(problem)?;
    let planned = planned_cases(problem)?;
    let mut others = Vec::new();
    if refresh_answers && problem.takes_answers() {
        let ids = planned.iter().map(|case| case.id.as_str());
        let generated: HashSet<_> = ids.chain(lock.cases.keys().map(String::as_str)).collect();
        let own = problem
            .cases()
            .iter()
            .filter(|case| !generated.contains(case.id.as_str()));
        others.extend(own.filter_map(CaseSpec::stored));
    }
    let needs_reference = problem.takes_answers() && !(planned.is_empty() && others.is_empty());
    let (remarks, remarked) = std::sync::mpsc::channel();
    let generation = Generation {
        renews_answers: refresh_answers,
        remarks,
        validation: Validation::new(session, problem)?,
        generators: Generators::new(session, problem, planned.iter().map(|case| &case.recipe))?,
        jury: Jury::new(session, problem)?,
        reference: needs_reference
            .then(|| Reference::of(session, problem))
            .transpose()?,
        lock,
    };
    let mut outcomes = generation.update(&planned)?;
    let refreshed = session.map(&others, |worker, case| generation.refresh(worker, case))?;
    outcomes.extend(others.into_iter().map(|case| case.id).zip(refreshed));

    let mut findings = summary(&outcomes);
    let mut remarks: Vec<_> = remarked.try_iter().collect();
    remarks.sort_by(|a, b| natural_order(&a.subject, &b.subject));
    findings.extend(remarks);
    // What an interruption cut short is no defect.
    if !session.is_cancelled() {
        findings.extend(
            outcomes
                .into_iter()
                .filter_map(|(_, done)| done.err().map(|fault| *fault)),
        );
        // One broken generator needs one message.
        findings.dedup_by(|a, b| a.message == b.message);
        findings.extend(
            dialogues::record(&generation.jury, refresh_answers)
                .unwrap_or_else(|error| vec![error.into()]),
        );
        if findings.is_empty() {
            findings.push(
                Code::NothingStored.says("nothing to generate: problem.toml has no [[generate]]"),
            );
        }
    }
    Ok(findings)
}

fn summary(outcomes: &[(Id, Done<Change>)]) -> Vec<Finding> {
    let with = |wanted: Change| -> Vec<&Id> {
        let same = outcomes
            .iter()
            .filter(|(_, done)| done.as_ref().is_ok_and(|change| *change == wanted));
        same.map(|(id, _)| id).collect()
    };
    let [written, answered, pinned, removed, unchanged] = [
        Change::Input,
        Change::Answer,
        Change::Pinned,
        Change::Removed,
        Change::None,
    ]
    .map(with);
    let mut findings = vec![Code::Stored.about_all(
        &written,
        format!(
            "wrote {}: {}",
            count(written.len(), "case"),
            listed(&written)
        ),
    )];
    findings.extend(
        answered
            .iter()
            .map(|id| Code::Stored.about(id, format!("changed the answer of {id}"))),
    );
    findings.push(Code::Stored.about_all(
        &pinned,
        format!(
            "pinned {} in generated.lock, and stored none: {}",
            count(pinned.len(), "case"),
            listed(&pinned)
        ),
    ));
    findings.push(Code::Removed.about_all(
        &removed,
        format!("removed what is no longer generated: {}", listed(&removed)),
    ));
    findings.push(Code::GeneratedUpToDate.counts(unchanged.len(), "case", "up to date"));
    findings.retain(|finding| finding.count > 0);
    findings
}

impl Generation<'_> {
    /// Brings the generated cases and the lock in line with the recipes.
    fn update(&self, planned: &[Planned]) -> Result<Vec<(Id, Done<Change>)>> {
        let Jury {
            session, problem, ..
        } = self.jury;
        let mut lock = self.lock.clone();
        let mut outcomes = Vec::new();
        let made = session.map(planned, |worker, case| {
            if case.is_stored {
                self.stored_case(worker, case)
            } else {
                self.unstored_case(worker, case)
            }
        })?;
        for (Planned { id, .. }, done) in planned.iter().zip(made) {
            let change = done.map(|(change, locked)| {
                let earlier = self.lock.cases.get(id.as_str());
                if earlier.is_some_and(|earlier| locked.contradicts(earlier)) {
                    const CAUSE: &str =
                        "the same recipe gave other bytes than generated.lock recorded";
                    let message = format!("{id} is not reproducible: {CAUSE}");
                    let _ = self
                        .remarks
                        .send(Code::GeneratedNotReproducible.about(id, message));
                }
                lock.cases.insert(id.to_string(), locked);
                change
            });
            outcomes.push((id.clone(), change));
        }
        for id in obsolete(planned, &self.lock)
            .into_iter()
            .take_while(|_| !session.is_cancelled())
        {
            match self.remove(&id) {
                Ok(is_removed) => {
                    lock.cases.remove(id.as_str());
                    if !is_removed
                        && CasePaths::of(problem, &id)
                            .is_ok_and(|paths| files::is_taken(&paths.input))
                    {
                        let _ = self.remarks.send(Code::NothingStored.about(&id, format!("{id} is no longer generated, and stays as your own, since it was edited")));
                    }
                    outcomes.extend(is_removed.then_some((id, Ok(Change::Removed))));
                }
                Err(error) => outcomes.push((id, Err(error.into()))),
            }
        }
        if lock != self.lock {
            lock.write(problem)?;
        }
        Ok(outcomes)
    }

    /// The reference's answer to a valid input, if it differs from what is stored.
    fn new_answer(
        &self,
        worker: &mut Worker,
        case: &Case,
        paths: &CasePaths,
    ) -> Done<Option<ScratchFile>> {
        let Some(file) = self.answer(worker, case)? else {
            return Ok(None);
        };
        let is_new = stored_hash(self.jury.problem, &file.path)?
            != stored_hash(self.jury.problem, &paths.answer)?;
        Ok(is_new.then_some(file))
    }

    fn answer(&self, worker: &mut Worker, case: &Case) -> Done<Option<ScratchFile>> {
        let problem = self.jury.problem;
        let id = &case.id;
        if let Some(complaint) = self.validation.complaint(worker, case, problem.is_raw())? {
            return Err(Code::InputInvalid
                .about(id, format!("{id} is invalid: {complaint}"))
                .into());
        }
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        let answered = reference
            .answer(&self.jury, worker, case)
            .map_err(|failed| reference.failure_on(id, *failed))?;
        Ok(Some(answered.file))
    }

    /// It is made and answered like any other, and only its hashes are kept.
    fn unstored_case(&self, worker: &mut Worker, planned: &Planned) -> Done<(Change, LockedCase)> {
        let (problem, id) = (self.jury.problem, &planned.id);
        let input = self.generators.input(worker, &planned.recipe)?;
        let mut locked = planned.locked(&input.path)?;
        let case = problem.new_case(id, &input.path);
        if let Some(answer) = self.answer(worker, &case)? {
            locked.answer = stored_hash(problem, &answer.path)?;
        }
        let earlier = self.lock.cases.get(id.as_str());
        let was_stored = planned.freshness(problem, &self.lock)? != Freshness::Missing;
        if was_stored && (earlier.is_none() || !self.remove(id)?) {
            return Err(Code::Error.about(id, format!("{id} has files that were edited or not generated, so they are left alone; rename or delete them")).into());
        }
        let change = match earlier.filter(|earlier| !was_stored && earlier.hash == locked.hash) {
            Some(earlier) if earlier.answer == locked.answer => Change::None,
            Some(_) => Change::Answer,
            None => Change::Pinned,
        };
        Ok((change, locked))
    }

    fn stored_case(&self, worker: &mut Worker, planned: &Planned) -> Done<(Change, LockedCase)> {
        let problem = self.jury.problem;
        let id = &planned.id;
        let paths = CasePaths::of(problem, id)?;
        let freshness = planned.freshness(problem, &self.lock)?;
        let was_locked = self.lock.cases.get(id.as_str());
        let (made, mut locked) = match (freshness, was_locked) {
            // A case made by an older generator stays as it is.
            (Freshness::Current, Some(locked)) => (None, locked.clone()),
            _ => {
                let input = self.generators.input(worker, &planned.recipe)?;
                let locked = planned.locked(&input.path)?;
                (Some(input), locked)
            }
        };
        let input = made.as_ref().map_or(&paths.input, |made| &made.path);
        let case = problem.new_case(id, input);
        let answer = self.new_answer(worker, &case, &paths)?;
        let is_new_input = stored_hash(problem, &paths.input)?.as_ref() != Some(&locked.hash);

        // Files that are just what would be written are taken over, as after a killed run.
        let replaces_answer = answer.is_some() && files::is_taken(&paths.answer);
        let replaces_any = is_new_input && freshness != Freshness::Missing || replaces_answer;
        let author = self.author_of_answer(id, &paths)?;
        let left_alone = |how| {
            Err(Code::Error
                .about(
                    id,
                    format!("{how}, so it is left alone; rename or delete it"),
                )
                .into())
        };
        match was_locked {
            None if replaces_any => {
                return left_alone(format!("{id} exists, and was not generated"));
            }
            _ if replaces_any && freshness == Freshness::Edited => {
                return left_alone(format!("{id} was edited after it was generated"));
            }
            _ if replaces_answer && author == Author::Person && !self.renews_answers => {
                return left_alone(format!(
                    "the answer of {id} was edited after it was generated"
                ));
            }
            _ => {}
        }
        let old_input = if freshness == Freshness::Missing {
            Existing::Refuse
        } else {
            Existing::Discard
        };
        let old_answer = if author == Author::Judge {
            Existing::Discard
        } else {
            Existing::Keep
        };
        let backups = paths.store(
            is_new_input.then_some((input, old_input)),
            answer
                .as_ref()
                .map(|answer| (answer.path.as_path(), old_answer)),
        )?;
        self.note(id, &backups);
        let change = match answer {
            _ if is_new_input => Change::Input,
            Some(_) => Change::Answer,
            None => Change::None,
        };
        // A lock that needs no change keeps its bytes.
        if self.reference.is_some()
            && (change != Change::None || made.is_some() || locked.answer.is_some())
        {
            locked.answer = stored_hash(problem, &paths.answer)?;
        }
        Ok((change, locked))
    }

    fn author_of_answer(&self, id: &Id, paths: &CasePaths) -> Result<Author> {
        let locked = self
            .lock
            .cases
            .get(id.as_str())
            .and_then(|locked| locked.answer.as_ref());
        Ok(
            match (locked, stored_hash(self.jury.problem, &paths.answer)?) {
                (Some(locked), Some(stored)) if *locked == stored => Author::Judge,
                (Some(_), Some(_)) => Author::Person,
                _ => Author::Unknown,
            },
        )
    }

    fn note(&self, id: &Id, backups: &[Backup]) {
        for backup in backups {
            let _ = self.remarks.send(Code::BackedUp.about(id, backup));
        }
    }

    fn refresh(&self, worker: &mut Worker, case: &Case) -> Done<Change> {
        let paths = CasePaths::of(self.jury.problem, &case.id)?;
        let Some(answer) = self.new_answer(worker, case, &paths)? else {
            return Ok(Change::None);
        };
        self.note(
            &case.id,
            &paths.store(None, Some((&answer.path, Existing::Keep)))?,
        );
        Ok(Change::Answer)
    }

    /// One that was edited has become the user's own, and stays.
    fn remove(&self, id: &Id) -> Result<bool> {
        let paths = CasePaths::of(self.jury.problem, id)?;
        let locked = &self.lock.cases[id.as_str()];
        let author = self.author_of_answer(id, &paths)?;
        if author == Author::Person
            || stored_hash(self.jury.problem, &paths.input)?.as_ref() != Some(&locked.hash)
        {
            return Ok(false);
        }
        fs::remove_file(&paths.input).at(&paths.input)?;
        match author {
            Author::Judge => fs::remove_file(&paths.answer).at(&paths.answer)?,
            _ => self.note(id, write::set_aside(&paths.answer)?.as_slice()),
        }
        Ok(true)
    }
}
