//! The solution that gives answers.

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
    pub name: String,
    pub built: Built,
    /// The problem's time limit on this machine.
    time: Duration,
}

impl Reference {
    /// The finding that it fails on this case.
    pub fn failure_on(&self, id: &Id, failed: CaseResult) -> Finding {
        let message = format!(
            "the reference {} gets {} on {id}",
            self.name, failed.verdict
        );
        Code::ReferenceFails.about(id, message).resting_on(failed)
    }

    pub fn new(session: &Session, problem: &Problem, program: &Program) -> Result<Self> {
        Ok(Self {
            name: display_path(&program.path),
            built: session.build_needed(problem, program, Role::Reference)?,
            time: Self::time_limit(session, problem),
        })
    }

    /// The problem's own.
    pub fn of(session: &Session, problem: &Problem) -> Result<Self> {
        let Some(program) = &problem.authoring().reference else {
            let error = Error::at(
                &problem.origin().path,
                "there is no reference solution to give answers",
            );
            return Err(
                error.remedy("name one solution reference.*, or set `reference` in problem.toml")
            );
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

    pub fn entrant(&self, problem: &Problem) -> BuiltSolution<'_> {
        BuiltSolution::trusted(problem, &self.built, self.time)
    }

    pub fn answer(
        &self,
        jury: &Jury,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<Answered, Box<CaseResult>> {
        jury.answer(worker, &self.entrant(jury.problem), case)
    }

    /// The same, where a failure ends the work.
    pub fn needed_answer(
        &self,
        jury: &Jury,
        worker: &mut Worker,
        case: &Case,
    ) -> Result<ScratchFile> {
        match self.answer(jury, worker, case) {
            Ok(answered) => Ok(answered.file),
            Err(failed) => {
                let message = format!(
                    "cannot make the answer of test {}: {} ({})",
                    case.id, failed.verdict, failed.message
                );
                Err(Error::at(Path::new(&self.name), message))
            }
        }
    }
}
