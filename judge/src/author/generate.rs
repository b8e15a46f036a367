//! `judge gen`: write the generated cases, and refresh answers.

use std::fs;
use std::path::Path;

use super::lock::{self, Lock, Record};
use super::recipes::{Planned, Recipes};
use super::validate::Validation;
use super::{Finding, Level, Reference, cut_short, listed, scratch_case, store, takes_answers};
use crate::compare::clean_bytes;
use crate::engine::{Prepared, Session, Worker};
use crate::model::text::count;
use crate::model::{Case, Context, Problem, Result, Verdict};

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    Input,
    Answer,
}

struct Generation<'a> {
    problem: &'a Problem,
    prepared: Prepared<'a>,
    validation: Validation<'a>,
    recipes: Recipes,
    reference: Option<Reference>,
    lock: Lock,
}

impl From<crate::model::Error> for Finding {
    fn from(error: crate::model::Error) -> Self {
        Level::Failure.says(error)
    }
}

pub fn generate(
    session: &Session,
    problem: &Problem,
    refresh_answers: bool,
) -> Result<Vec<Finding>> {
    let lock = Lock::read(problem)?;
    let validation = Validation::new(session, problem)?;
    let recipes = Recipes::new(session, problem, validation.format.as_ref())?;
    let is_planned = |id: &str| recipes.cases.iter().any(|planned| planned.id == id);
    let obsolete: Vec<_> = recipes.obsolete(&lock).into_iter().cloned().collect();
    let is_other = |case: &&Case| !lock.cases.contains_key(&case.id) && !is_planned(&case.id);
    let others: Vec<_> = problem
        .cases
        .iter()
        .filter(is_other)
        .filter(|_| refresh_answers && takes_answers(problem))
        .collect();
    let has_work = !recipes.cases.is_empty() || !others.is_empty();
    let this = Generation {
        problem,
        prepared: Prepared::new(session, problem)?,
        reference: (has_work && takes_answers(problem))
            .then(|| Reference::of(session, problem))
            .transpose()?,
        validation,
        recipes,
        lock,
    };

    let (mut lock, mut findings) = (this.lock.clone(), Vec::new());
    let mut changes = Vec::new();
    let made = session.map(&this.recipes.cases, |worker, planned| {
        (planned.id.clone(), this.case(worker, planned))
    })?;
    for (id, done) in made {
        match done {
            Ok((change, record)) => {
                lock.cases.insert(id.clone(), record);
                changes.push((change, id));
            }
            Err(finding) => findings.push(finding),
        }
    }
    let removed = if session.is_cancelled() {
        Ok(Vec::new())
    } else {
        this.remove(&obsolete, &mut lock)
    };
    if lock != this.lock {
        lock.write(problem)?;
    }
    for (id, done) in session.map(&others, |worker, case| {
        (case.id.clone(), this.refresh(worker, case))
    })? {
        match done {
            Ok(change) => changes.push((change, id)),
            Err(finding) => findings.push(finding),
        }
    }
    // What an interruption cut short is no defect, and one broken generator needs one message.
    findings.retain(|_| !session.is_cancelled());
    findings.dedup_by(|a, b| a.text == b.text);
    let mut findings = cut_short(findings);

    let with = |wanted| {
        changes
            .iter()
            .filter(|(change, _)| *change == wanted)
            .map(|(_, id)| id)
            .collect::<Vec<_>>()
    };
    let (written, unchanged, removed) = (with(Change::Input), with(Change::None).len(), removed?);
    let mut summary = Vec::new();
    summary.extend((!written.is_empty()).then(|| {
        format!(
            "wrote {}: {}",
            count(written.len(), "case"),
            listed(&written)
        )
    }));
    summary.extend(
        with(Change::Answer)
            .iter()
            .map(|id| format!("changed the answer of {id}")),
    );
    summary.extend(
        (!removed.is_empty())
            .then(|| format!("removed what is no longer generated: {}", listed(&removed))),
    );
    summary.extend((unchanged > 0).then(|| format!("{} up to date", count(unchanged, "case"))));
    if summary.is_empty() && findings.is_empty() && !session.is_cancelled() {
        findings.push(Level::Advice.says("nothing to generate: problem.toml has no [[generate]]"));
    }
    Ok(summary
        .into_iter()
        .map(|line| Level::Fine.says(line))
        .chain(findings)
        .collect())
}

impl Generation<'_> {
    fn stored(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        path.symlink_metadata()
            .is_ok()
            .then(|| store::read(self.problem, path))
            .transpose()
    }

    /// The reference's answer, cleaned as it would be when read back.
    fn answer(&self, worker: &mut Worker, case: &Case) -> Result<Option<Vec<u8>>, Finding> {
        if let Some(complaint) = self.validation.complaint(worker, case, self.problem.raw)? {
            return Err(Level::Defect.says(format!("{} is invalid: {complaint}", case.id)));
        }
        let Some(reference) = &self.reference else {
            return Ok(None);
        };
        match reference.answer(worker, &self.prepared, case) {
            Ok(answer) => Ok(Some(if self.problem.raw {
                answer
            } else {
                clean_bytes(&answer)
            })),
            Err(failed) => {
                let level = if failed.verdict == Verdict::JudgeError {
                    Level::Failure
                } else {
                    Level::Defect
                };
                Err(level.shows(
                    format!(
                        "the reference {} gets {} on {}",
                        reference.name, failed.verdict, case.id
                    ),
                    *failed,
                ))
            }
        }
    }

    fn case(&self, worker: &mut Worker, planned: &Planned) -> Result<(Change, Record), Finding> {
        let (input_path, answer_path) = store::paths(self.problem, &planned.id)?;
        let (old_input, old_answer) = (self.stored(&input_path)?, self.stored(&answer_path)?);
        let locked = self.lock.cases.get(&planned.id);
        let is_ours = locked.is_some_and(|record| {
            old_input
                .as_ref()
                .is_none_or(|input| lock::hash(input) == record.hash)
        });
        // A case made by an older generator stays as it is.
        let (input, record) = match (
            locked.filter(|record| is_ours && record.recipe == planned.recipe),
            &old_input,
        ) {
            (Some(record), Some(input)) => (input.clone(), record.clone()),
            _ => {
                let input = self.recipes.make(worker, self.problem, planned)?;
                let record = self.recipes.record(planned, &input);
                (input, record)
            }
        };
        let answer = self.answer(
            worker,
            &scratch_case(worker, self.problem, &planned.id, &input, None)?,
        )?;

        let is_new_input = old_input.as_ref() != Some(&input);
        let new_answer = answer.filter(|answer| old_answer.as_ref() != Some(answer));
        // Files that are just what would be written are taken over, as after a killed run.
        if !is_ours
            && (is_new_input && old_input.is_some() || new_answer.is_some() && old_answer.is_some())
        {
            let how = if locked.is_some() {
                "was edited after it was generated"
            } else {
                "exists, and was not generated"
            };
            return Err(Level::Failure.says(format!(
                "{} {how}, so it is left alone; rename or delete it",
                planned.id
            )));
        }
        let mut files: Vec<_> = new_answer
            .iter()
            .map(|answer| (answer_path.as_path(), &answer[..]))
            .collect();
        files.extend(is_new_input.then_some((input_path.as_path(), &input[..])));
        store::write_together(&files)?;
        let change = if is_new_input {
            Change::Input
        } else if files.is_empty() {
            Change::None
        } else {
            Change::Answer
        };
        Ok((change, record))
    }

    fn refresh(&self, worker: &mut Worker, case: &Case) -> Result<Change, Finding> {
        let (_, path) = store::paths(self.problem, &case.id)?;
        let old = self.stored(&path)?;
        match self.answer(worker, case)? {
            Some(answer) if old.as_ref() != Some(&answer) => {
                store::write_together(&[(&path, &answer)])?
            }
            _ => return Ok(Change::None),
        }
        Ok(Change::Answer)
    }

    /// One that was edited has become the user's own, and stays.
    fn remove(&self, obsolete: &[String], lock: &mut Lock) -> Result<Vec<String>> {
        let mut removed = Vec::new();
        for id in obsolete {
            let (input, answer) = store::paths(self.problem, id)?;
            if self
                .stored(&input)?
                .is_some_and(|text| lock::hash(&text) == self.lock.cases[id].hash)
            {
                for path in [input, answer].into_iter().filter(|path| path.exists()) {
                    fs::remove_file(&path).at(&path)?;
                }
                removed.push(id.clone());
            }
            lock.cases.remove(id);
        }
        Ok(removed)
    }
}
