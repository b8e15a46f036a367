//! The reference: the solution whose outputs are taken for the answers.

use std::path::Path;
use std::time::Duration;

use crate::case::{Answered, BuiltSolution, Jury};
use crate::scratch::ScratchFile;
use crate::session::Session;
use crate::worker::Worker;
use judge_base::model::paths::display_path;
use judge_base::model::{
    Case, CaseResult, Code, Error, Finding, Id, Problem, Program, Result, Role, TimeLimit,
};
use judge_compile::Built;

/// Stands in for a time limit that would have to be inferred.
const GENEROUS_LIMIT: Duration = Duration::from_secs(10);

pub struct Reference {
    /// The path of its source, as messages show it.
    pub name: String,
    pub built: Built,
    /// The problem's time limit on this machine.
    time: Duration,
}

impl Reference {
    pub fn new(session: &Session, problem: &Problem, program: &Program) -> Result<Self> {
        Ok(Self {
            name: display_path(&program.path),
            built: session.build_needed(problem, program, Role::Reference)?,
            time: Self::time_limit(session, problem),
        })
    }

    /// Builds the problem's own reference.
    pub fn of(session: &Session, problem: &Problem) -> Result<Self> {
        let Some(program) = &problem.authoring().reference else {
            let cause = "there is no reference solution to give answers";
            let remedy = "name one solution reference.*, or set `reference` in problem.toml";
            return Err(Error::at(&problem.origin().path, cause).remedy(remedy));
        };
        Self::new(session, problem, program)
    }

    /// The time limit for work on single cases, which cannot wait for one to be inferred.
    pub fn time_limit(session: &Session, problem: &Problem) -> Duration {
        match session.time_limit(problem) {
            TimeLimit::Fixed(limit) => limit,
            TimeLimit::Inferred(_) => GENEROUS_LIMIT,
        }
    }

    /// The reference, with the generous limits that it has while it makes answers.
    pub fn as_solution(&self, problem: &Problem) -> BuiltSolution<'_> {
        BuiltSolution::trusted(problem, &self.built, self.time)
    }

    /// Makes the case's answer. The error is the reference's result, if it fails.
    pub fn answer(
        &self,
        jury: &Jury,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<Answered, Box<CaseResult>> {
        jury.answer(worker, &self.as_solution(jury.problem), case)
    }

    /// The same, where a failure ends the work.
    pub fn needed_answer(
        &self,
        jury: &Jury,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<ScratchFile> {
        let answered = self.answer(jury, worker, case).map_err(|failed| {
            let (id, verdict, reason) = (&case.id, failed.verdict, failed.message);
            let message = format!("cannot make the answer of test {id}: {verdict} ({reason})");
            Error::at(Path::new(&self.name), message)
        })?;
        Ok(answered.file)
    }

    /// The finding that the reference got the result `failed` on the case `id`.
    pub fn failure_on(&self, id: &Id, failed: CaseResult) -> Finding {
        let (name, verdict) = (&self.name, failed.verdict);
        let message = format!("the reference {name} gets {verdict} on {id}");
        Code::ReferenceFails.about(id, message).caused_by(failed)
    }
}
