//! Removes the cases that `judge new` wrote, once the problem is no longer the starter.
//!
//! That is so when one of them has become invalid, or gets another answer from the reference.

use std::fs;

use judge_base::model::text::listed;
use judge_base::model::{Case, Code, Context, Finding, Id, Result, SAMPLES};
use judge_base::sys::write::Existing;
use judge_base::testdata::CasePaths;
use judge_base::testdata::lock::GeneratedLock;
use judge_engine::generate::{Reference, stored_hash};
use judge_engine::{Jury, Validation};

/// The starter's cases whose answers are still those that `judge new` wrote.
struct RemainingCases {
    untouched: Vec<Case>,
    /// A person has replaced the input, and left the starter's answer beside it.
    with_new_input: Vec<Case>,
}

impl RemainingCases {
    fn of(jury: &Jury, lock: &GeneratedLock) -> Result<Self> {
        let problem = jury.problem;
        let (mut untouched, mut with_new_input) = (Vec::new(), Vec::new());
        for (id, written) in &lock.starter {
            let id = Id::new(id);
            let paths = CasePaths::of(problem, &id)?;
            let Some(input) = stored_hash(problem, &paths.input)? else {
                continue;
            };
            if stored_hash(problem, &paths.answer)? != written.answer {
                continue;
            }
            let case = Case {
                answer: written.answer.is_some().then_some(paths.answer),
                ..problem.new_case(&id, &paths.input)
            };
            if input == written.hash {
                untouched.push(case);
            } else if case.answer.is_some() {
                with_new_input.push(case);
            }
        }
        Ok(Self {
            untouched,
            with_new_input,
        })
    }

    fn no_longer_fit(&self, jury: &Jury, reference: &Reference) -> Result<bool> {
        let (session, problem) = (jury.session, jury.problem);
        let (validation, worker) = (Validation::new(session, problem)?, &mut session.worker());
        for case in &self.untouched {
            if validation
                .complaint(worker, case, problem.is_raw())?
                .is_some()
            {
                return Ok(true);
            }
            let fits = match (reference.answer(jury, worker, case), &case.answer) {
                (Err(_), _) => false,
                (Ok(_), None) => true,
                (Ok(today), Some(stored)) => {
                    stored_hash(problem, &today.file.path)? == stored_hash(problem, stored)?
                }
            };
            // A run that was cut short says nothing of the case.
            if !fits {
                return Ok(!session.is_cancelled());
            }
        }
        Ok(false)
    }
}

/// The lock and the reference, if the starter has left any case. An error is ignored here, since the
/// work that needs the lock or the reference reports it.
fn lock_and_reference(jury: &Jury) -> Option<(GeneratedLock, Reference)> {
    let lock = GeneratedLock::read(jury.problem).ok();
    let lock = lock.filter(|lock| !lock.starter.is_empty())?;
    Some((lock, Reference::of(jury.session, jury.problem).ok()?))
}

fn ids(cases: &[Case]) -> Vec<&Id> {
    Vec::from_iter(cases.iter().map(|case| &case.id))
}

/// For `judge check`.
pub fn advice(jury: &Jury) -> Result<Vec<Finding>> {
    let Some((lock, reference)) = lock_and_reference(jury) else {
        return Ok(Vec::new());
    };
    let remaining = RemainingCases::of(jury, &lock)?;
    if !remaining.no_longer_fit(jury, &reference)? {
        return Ok(Vec::new());
    }
    let ids = ids(&remaining.untouched);
    let message = format!("left from the starter: {}; run `judge gen`", listed(&ids));
    Ok(vec![Code::StarterOutlived.about_all(&ids, message)])
}

/// For `judge gen` and `judge add`. An input that a person has replaced gets its own answer.
pub fn retire(jury: &Jury) -> Result<Vec<Finding>> {
    let Some((mut lock, reference)) = lock_and_reference(jury) else {
        return Ok(Vec::new());
    };
    let (problem, remaining) = (jury.problem, RemainingCases::of(jury, &lock)?);
    let mut findings = Vec::new();
    if remaining.no_longer_fit(jury, &reference)? {
        for case in &remaining.untouched {
            for file in [&case.input].into_iter().chain(&case.answer) {
                fs::remove_file(file).at(file)?;
            }
            lock.starter.remove(case.id.as_str());
        }
        let ids = ids(&remaining.untouched);
        let mut message = format!("removed the starter's cases: {}", listed(&ids));
        if ids.iter().any(|id| id.is_within(SAMPLES)) {
            message += "\n`judge add` stores a sample of your own";
        }
        findings.push(Code::Removed.about_all(&ids, message));
    }
    for case in &remaining.with_new_input {
        let (id, worker) = (&case.id, &mut jury.session.worker());
        let validation = Validation::new(jury.session, problem)?;
        if validation
            .complaint(worker, case, problem.is_raw())?
            .is_none()
            && let Ok(answered) = reference.answer(jury, worker, case)
        {
            let answer = (answered.file.path.as_path(), Existing::Discard);
            CasePaths::of(problem, id)?.store(None, Some(answer))?;
            lock.starter.remove(id.as_str());
            let message = format!("answered {id}, whose answer was still the starter's");
            findings.push(Code::Stored.about(id, message));
        }
    }
    if !findings.is_empty() {
        lock.write(problem)?;
    }
    Ok(findings)
}
