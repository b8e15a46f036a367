//! `judge exec`: runs a program once on the user's own stdin and stdout, under a problem's limits.

use std::fs::File;
use std::io::{self, Write};
use std::time::Duration;

use super::case::{BuiltSolution, Ending, Execution, Failure, verdict_of};
use super::session::Session;
use judge_base::model::{Error, Problem, Result};
use judge_base::sys::files;
use judge_compile::Built;
use judge_exec::Outcome;

pub struct AttachedRun {
    pub outcome: Outcome,
    /// The verdict and its reason, if the run failed.
    pub failure: Option<String>,
}

/// Runs `program` for at most `time` of CPU time. Without `input`, it reads the judge's stdin.
///
/// If the problem uses files in place of streams, the input is copied into its input file, and its
/// output file is printed afterwards.
pub fn run_attached(
    session: &Session,
    problem: &Problem,
    program: &Built,
    time: Duration,
    input: Option<File>,
) -> Result<AttachedRun> {
    let mut worker = session.worker();
    let folder = &mut worker.solution_folder;
    folder.reset()?;
    let (input_file, output_file) = problem.task().files();
    let mut preloaded = folder.add_working_files(program, output_file.as_slice())?;
    if let Some(name) = input_file {
        let path = folder.path.join(name);
        let copied = match &input {
            Some(file) => files::create(&path, file),
            None => files::create(&path, io::stdin()),
        };
        preloaded += copied.map_err(Error::new)?;
    }
    let limits = BuiltSolution::new(problem, program, time).limits;
    let mut request = session.request(program, Vec::new(), limits, &folder.path);
    request.preloaded = preloaded;
    request.debug.aborts_at_limit = program.debug;
    let outcome = worker.run_attached(&request, input.as_ref(), &|| session.is_cancelled())?;

    let mut execution = Execution {
        outcome,
        task_limit: request.limits.tasks,
        ..Execution::default()
    };
    if let Some(name) = output_file {
        match worker.solution_folder.open(name) {
            Some(mut file) => {
                let _ = io::copy(&mut file, &mut io::stdout()).and_then(|_| io::stdout().flush());
            }
            None => execution.missing_file = Some(name.to_owned()),
        }
    }
    let ending = Failure::of(&execution, &limits, None).map(Ending::Failed);
    let failure = ending.map(|ending| format!("{}: {ending}", verdict_of(&ending)));
    Ok(AttachedRun { outcome, failure })
}
