//! One thread's means of running programs.

use std::fs::File;
use std::io::Seek;
use std::path::PathBuf;

use super::output::Output;
use super::scratch::{Folder, InputFile, Scratch};
use judge_base::model::{Error, Result};
use judge_exec::{Cancelled, Interaction, Outcome, Profile, Request, Run, Runner};

pub struct Worker {
    profile: Profile,
    runner: Runner,
    /// An interactor runs at the same time as the solution.
    interactor_runner: Option<Runner>,
    scratch: PathBuf,
    pub(super) solution_folder: Folder,
    /// The working folder of the problem's own programs, and their feedback folder.
    pub(super) tool_folder: Folder,
}

impl Worker {
    pub(super) fn new(profile: Profile, scratch: &Scratch) -> Self {
        Self {
            profile,
            runner: Runner::new(profile),
            interactor_runner: None,
            scratch: scratch.path().to_owned(),
            solution_folder: scratch.folder("run"),
            tool_folder: scratch.folder("tool"),
        }
    }

    pub(super) fn warm_up(&mut self) {
        self.runner.warm_up();
    }

    /// `answer` is what the output is likely to repeat.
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

    pub(super) fn run_attached(
        &mut self,
        request: &Request,
        input: Option<&File>,
        cancelled: Cancelled,
    ) -> Result<Outcome> {
        self.runner
            .run_attached(request, input, cancelled)
            .map_err(Error::new)
    }

    pub(super) fn interact(
        &mut self,
        solution: &Request,
        interactor: &Request,
        accepting_codes: &[i32],
        cancelled: Cancelled,
    ) -> Result<Interaction> {
        let second = self
            .interactor_runner
            .get_or_insert_with(|| Runner::new(self.profile));
        judge_exec::interact(
            (&mut self.runner, solution),
            (second, interactor),
            accepting_codes,
            cancelled,
        )
        .map_err(Error::new)
    }
}
