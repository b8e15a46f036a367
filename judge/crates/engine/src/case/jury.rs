//! Those who take part in judging a case.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::kept::Shelf;
use crate::scratch::InputFile;
use crate::session::Session;
use crate::tool::tool_request;
use crate::worker::Worker;
use judge_base::model::{Case, Limits, Problem, Result, Role, Tool};
use judge_compile::Built;
use judge_exec::{Cancelled, Request};

/// A problem with its checkers and its interactor built.
pub struct Jury<'a> {
    pub session: &'a Session,
    pub problem: &'a Problem,
    pub(super) checkers: Vec<(&'a Tool, Built)>,
    pub(super) interactor: Option<(&'a Tool, Built)>,
    pub(super) awaited: BTreeSet<&'a str>,
}

impl<'a> Jury<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let build =
            |tool: &'a Tool, role| Ok((tool, session.build_needed(problem, &tool.program, role)?));
        let checkers = problem
            .task()
            .checkers()
            .iter()
            .map(|tool| build(tool, Role::Checker));
        Ok(Self {
            session,
            problem,
            awaited: problem.awaited_messages(),
            checkers: checkers.collect::<Result<_>>()?,
            interactor: problem
                .task()
                .interactor()
                .map(|tool| build(tool, Role::Interactor))
                .transpose()?,
        })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Built> {
        self.checkers
            .iter()
            .chain(&self.interactor)
            .map(|(_, built)| built)
    }
}

/// A solution, built, and the limits that it runs under.
#[derive(Clone, Copy)]
pub struct BuiltSolution<'a> {
    pub program: &'a Built,
    pub limits: Limits,
    /// Where to save what each run printed.
    pub keep_output: Option<&'a Shelf>,
    /// Its results carry what it printed.
    pub is_transcribed: bool,
}

impl<'a> BuiltSolution<'a> {
    /// `time` is the limit before its language's factor.
    pub fn new(problem: &Problem, program: &'a Built, time: Duration) -> Self {
        let factor = program.language().time_factor.unwrap_or(1.0);
        Self {
            program,
            limits: problem.limits(time.mul_f64(factor)),
            keep_output: None,
            is_transcribed: false,
        }
    }

    /// A solution that is trusted to give answers gets the room of the problem's own programs.
    pub fn trusted(problem: &Problem, program: &'a Built, time: Duration) -> Self {
        let room = problem.tool_limits();
        let mut entrant = Self::new(problem, program, time.max(room.cpu));
        entrant.limits.memory = entrant.limits.memory.max(room.memory);
        entrant
    }
}

/// One case before the jury.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub jury: &'a Jury<'a>,
    pub case: &'a Case,
    pub cancelled: Cancelled<'a>,
}

impl Trial<'_> {
    /// Clears the feedback folder, which then lasts through all passes. Gives the first input.
    pub fn begin(&self, worker: &mut Worker) -> Result<InputFile> {
        if self.jury.programs().next().is_some() {
            worker.tool_folder.reset()?;
        }
        self.cleaned(&self.case.input)
    }

    fn cleaned(&self, path: &Path) -> Result<InputFile> {
        self.jury
            .session
            .scratch
            .cleaned_file(path, self.jury.problem.is_raw())
    }

    /// Programs get an empty file where there is no answer.
    pub fn answer(&self) -> Result<InputFile> {
        match &self.case.answer {
            Some(answer) => self.cleaned(answer),
            None => self.jury.session.scratch.input(io::empty()),
        }
    }

    pub fn icpc_arguments(
        &self,
        worker: &Worker,
        input: &InputFile,
        answer: &InputFile,
    ) -> Vec<OsString> {
        let paths =
            [&input.path, &answer.path, &worker.tool_folder.path.join("")].map(OsString::from);
        let flags = self.case.rules.checker_args.iter().map(OsString::from);
        paths.into_iter().chain(flags).collect()
    }

    pub fn tool_request(
        &self,
        worker: &Worker,
        tool: &Built,
        args: Vec<OsString>,
        files: &[&InputFile],
    ) -> Result<Request> {
        tool_request(
            self.jury.session,
            self.jury.problem,
            worker,
            tool,
            args,
            files,
        )
    }
}
