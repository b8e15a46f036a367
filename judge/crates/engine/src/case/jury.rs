//! The programs that take part in judging a case, built and ready to run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use super::output_dir::OutputDir;
use super::protocol::{Complaint, Reply};
use crate::output::Output;
use crate::record::Recording;
use crate::scratch::InputFile;
use crate::session::Session;
use crate::tool::tool_request;
use crate::worker::Worker;
use judge_base::model::{Case, Limits, Problem, Result, Role, Tool};
use judge_compile::Built;
use judge_exec::{Cancelled, Request, Run};

/// A problem with its checkers and its interactor built.
pub struct Jury<'a> {
    pub session: &'a Session,
    pub problem: &'a Problem,
    pub(super) checkers: Vec<BuiltTool<'a>>,
    pub(super) interactor: Option<BuiltTool<'a>>,
    /// The texts that some solution is expected to get in a checker's message.
    expected_messages: BTreeSet<&'a str>,
}

/// A checker or an interactor.
pub struct BuiltTool<'a> {
    pub role: Role,
    pub declared: &'a Tool,
    pub built: Built,
    /// What a checker says when it gets no arguments, once that has been tried.
    pub complaint_without_args: OnceLock<Option<Complaint>>,
    /// Whether a CMS manager writes to its first pipe, once that has been tried.
    pub swaps_pipes: OnceLock<Result<bool>>,
}

impl<'a> Jury<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let build = |declared: &'a Tool, role| {
            Ok(BuiltTool {
                role,
                declared,
                built: session.build_needed(problem, &declared.program, role)?,
                complaint_without_args: OnceLock::new(),
                swaps_pipes: OnceLock::new(),
            })
        };
        let task = problem.task();
        let checkers = task.checkers().iter();
        let checkers = checkers.map(|tool| build(tool, Role::Checker));
        let checkers = checkers.collect::<Result<_>>()?;
        let interactor = task.interactor().map(|tool| build(tool, Role::Interactor));
        Ok(Self {
            session,
            problem,
            checkers,
            interactor: interactor.transpose()?,
            expected_messages: problem.expected_messages(),
        })
    }

    /// The checkers and the interactor.
    pub fn programs(&self) -> impl Iterator<Item = &Built> {
        let tools = self.checkers.iter().chain(&self.interactor);
        tools.map(|tool| &tool.built)
    }

    /// Whether a case is one run from an input to an output, with no dialogue and no second pass.
    pub(crate) fn is_single_run(&self) -> bool {
        self.interactor.is_none() && self.problem.passes() == 1
    }

    pub(super) fn has_programs(&self) -> bool {
        self.programs().next().is_some()
    }

    pub(super) fn context(&'a self, case: &'a Case, cancelled: Cancelled<'a>) -> CaseContext<'a> {
        CaseContext {
            jury: self,
            case,
            cancelled,
        }
    }
}

/// A built solution, and how to run it.
#[derive(Clone, Copy)]
pub struct BuiltSolution<'a> {
    pub program: &'a Built,
    pub limits: Limits,
    /// Where to save what each run printed.
    pub(crate) output_dir: Option<&'a OutputDir<'a>>,
    /// The record of this run, if the problem is heuristic.
    pub(crate) recording: Option<&'a Recording>,
    /// Each result is to carry what the run printed.
    pub(crate) is_transcribed: bool,
}

impl<'a> BuiltSolution<'a> {
    /// `time` is the time limit, before the factor of the program's language is applied.
    pub fn new(problem: &Problem, program: &'a Built, time: Duration) -> Self {
        let factor = program.language().time_factor.unwrap_or(1.0);
        Self {
            program,
            limits: problem.limits(time.mul_f64(factor)),
            output_dir: None,
            recording: None,
            is_transcribed: false,
        }
    }

    /// A solution that is trusted to give answers gets at least the limits of the problem's tools.
    pub fn trusted(problem: &Problem, program: &'a Built, time: Duration) -> Self {
        let tool_limits = problem.tool_limits();
        let mut solution = Self::new(problem, program, time.max(tool_limits.cpu));
        solution.limits.memory = solution.limits.memory.max(tool_limits.memory);
        solution
    }
}

/// What every step needs while it works on one case.
#[derive(Clone, Copy)]
pub struct CaseContext<'a> {
    pub jury: &'a Jury<'a>,
    pub case: &'a Case,
    pub cancelled: Cancelled<'a>,
}

impl<'a> CaseContext<'a> {
    /// Empties the tools' folder, which then lasts through all passes, and opens the case's input.
    pub fn begin(&self, worker: &mut Worker) -> Result<InputFile> {
        if self.jury.has_programs() {
            worker.tool_folder.reset()?;
        }
        self.open_cleaned(&self.case.input)
    }

    fn open_cleaned(&self, path: &Path) -> Result<InputFile> {
        let raw = self.jury.problem.is_raw();
        self.jury.session.scratch.cleaned_file(path, raw)
    }

    /// Opens the case's answer for a tool. That is an empty file if the case has no answer.
    pub fn answer(&self) -> Result<InputFile> {
        match &self.case.answer {
            Some(answer) => self.open_cleaned(answer),
            None => self.jury.session.scratch.input(io::empty()),
        }
    }

    /// `INPUT ANSWER FEEDBACK/`, and then the case's own flags.
    pub fn icpc_args(
        &self,
        worker: &Worker,
        input: &InputFile,
        answer: &InputFile,
    ) -> Vec<OsString> {
        let feedback = worker.tool_folder.path.join("");
        let paths = [&input.path, &answer.path, &feedback].map(OsString::from);
        let flags = self.case.rules.checker_args.iter().map(OsString::from);
        paths.into_iter().chain(flags).collect()
    }

    /// The request to run a tool that may read `files`.
    pub fn tool_request(
        &self,
        worker: &Worker,
        tool: &BuiltTool,
        args: Vec<OsString>,
        files: &[&InputFile],
    ) -> Result<Request> {
        let (session, problem) = (self.jury.session, self.jury.problem);
        tool_request(session, problem, worker, &tool.built, args, files)
    }

    /// Gathers what a tool left behind, after it had been given `solution_output`.
    pub fn reply(
        &self,
        worker: &'a Worker,
        tool: &'a BuiltTool,
        (run, stdout): (&'a Run, &'a Output),
        solution_output: &'a Output,
    ) -> Reply<'a> {
        Reply {
            role: tool.role,
            source: &tool.declared.program.path,
            protocol: tool.declared.protocol,
            uses_testlib: tool.built.uses_testlib,
            is_sandboxed: self.jury.session.options.sandbox,
            objective: self.jury.problem.objective(),
            expected_messages: &self.jury.expected_messages,
            run,
            stdout,
            feedback: &worker.tool_folder,
            solution_output,
        }
    }
}
