//! What one thread needs to run programs: its runners, and its working folders.

use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;

use super::output::Output;
use super::scratch::{InputFile, Scratch, ScratchFolder};
use judge_base::model::{Error, Result};
use judge_exec::{Cancelled, Interaction, Outcome, Profile, Request, Run, Runner};

pub struct Worker {
    profile: Profile,
    runner: Runner,
    /// An interactor needs a second runner, since it runs at the same time as the solution.
    interactor_runner: Option<Runner>,
    /// One for each copy of a solution that runs as several processes.
    pub(super) copy_workers: Vec<Worker>,
    scratch: PathBuf,
    pub(super) solution_folder: ScratchFolder,
    /// The working folder of the problem's own programs, where they also leave their feedback.
    pub(super) tool_folder: ScratchFolder,
}

impl Worker {
    pub(super) fn new(profile: Profile, scratch: &Scratch) -> Self {
        Self {
            profile,
            runner: Runner::new(profile),
            interactor_runner: None,
            copy_workers: Vec::new(),
            scratch: scratch.path().to_owned(),
            solution_folder: scratch.folder("run"),
            tool_folder: scratch.folder("tool"),
        }
    }

    /// Gets the runner ready ahead of its first run.
    pub(super) fn warm_up(&mut self) {
        self.runner.warm_up();
    }

    /// Runs a program, and returns its run and its stdout, which is likely to repeat `answer`.
    pub(super) fn run(
        &mut self,
        request: &Request,
        stdin: Option<&InputFile>,
        answer: Option<File>,
        cancelled: Cancelled,
    ) -> Result<(Run, Output)> {
        let stdin = stdin.map(|input| &input.file);
        if let Some(mut file) = stdin {
            file.rewind().map_err(Error::new)?;
        }
        let mut output = Output::new(answer, &self.scratch);
        let run = self.runner.run(request, stdin, &mut output, cancelled);
        Ok((run.map_err(Error::new)?, output))
    }

    /// Runs a program on the judge's own stdout and stderr.
    pub(super) fn run_attached(
        &mut self,
        request: &Request,
        input: Option<&File>,
        cancelled: Cancelled,
    ) -> Result<Outcome> {
        let outcome = self.runner.run_attached(request, input, cancelled);
        outcome.map_err(Error::new)
    }

    /// Runs a solution against an interactor. If the interactor exits with none of the
    /// `finishing_codes`, the solution is stopped.
    pub(super) fn interact(
        &mut self,
        solution: &Request,
        interactor: &Request,
        finishing_codes: &[i32],
        cancelled: Cancelled,
    ) -> Result<Interaction> {
        let new_runner = || Runner::new(self.profile);
        let second_runner = self.interactor_runner.get_or_insert_with(new_runner);
        let (solution, interactor) = ((&mut self.runner, solution), (second_runner, interactor));
        judge_exec::interact(solution, interactor, finishing_codes, cancelled).map_err(Error::new)
    }
}
