//! The first step: running the solution once.

use std::ffi::OsString;

use super::execution::{Dialogue, Execution};
use super::jury::{BuiltSolution, Trial};
use super::protocol::accepting_codes;
use crate::output::Output;
use crate::scratch::{Folder, InputFile, in_scratch};
use crate::worker::Worker;
use judge_base::model::{Error, Faults, Id, Protocol, Result, Tool};
use judge_base::sys::{files, listing};
use judge_compile::Built;
use judge_exec::{Interaction, Probes, Request, Run};

/// The file in which a testlib interactor leaves what the checker needs.
const INTERACTION_RESULT: &str = "result.txt";
/// An interactor may use this many times the solution's limit, besides its own.
const INTERACTOR_SHARE: u32 = 5;

pub fn execute(
    trial: Trial,
    worker: &mut Worker,
    entrant: &BuiltSolution,
    input: &InputFile,
) -> Result<Execution> {
    let mut preloaded = lay_out_folder(trial, &mut worker.solution_folder, input)?;
    let (_, output_file) = trial.jury.problem.task().files();
    preloaded += worker
        .solution_folder
        .furnish(entrant.program, output_file.as_slice())?;
    let args = trial.case.rules.args.iter().map(OsString::from).collect();
    let wall = entrant.limits.wall();
    let folder = &worker.solution_folder.path;
    let request = Request {
        preloaded,
        probes: Probes {
            transcribes: entrant.is_transcribed || entrant.keep_output.is_some(),
            aborts_at_limit: entrant.program.debug,
        },
        ..trial
            .jury
            .session
            .request(entrant.program, args, entrant.limits, wall, folder)
    };
    match &trial.jury.interactor {
        None => run_alone(trial, worker, &request, input),
        Some(interactor) => run_with(interactor, trial, worker, &request, input),
    }
}

/// Gives the number of bytes that it put there.
fn lay_out_folder(trial: Trial, folder: &mut Folder, input: &InputFile) -> Result<u64> {
    folder.reset()?;
    let mut copies = Vec::new();
    if let Some(root) = &trial.case.rules.files {
        let mut faults = Faults::new();
        for file in listing::below(root, |_| true, &mut faults) {
            copies.push((Id::of(&file, root).path_in(&folder.path), file));
        }
        if let Some(fault) = faults.into_iter().next() {
            return Err(fault);
        }
    }
    if let (Some(name), _) = trial.jury.problem.task().files() {
        copies.push((folder.path.join(name), input.path.clone()));
    }
    let mut bytes = 0;
    for (copy, source) in copies {
        bytes += files::create(&copy, files::open(&source)?)
            .map_err(|cause| Error::new(in_scratch(cause)))?;
    }
    Ok(bytes)
}

fn run_alone(
    trial: Trial,
    worker: &mut Worker,
    request: &Request,
    input: &InputFile,
) -> Result<Execution> {
    let task = trial.jury.problem.task();
    let (input_file, output_file) = task.files();
    let stdin = if input_file.is_some() {
        None
    } else {
        Some(input)
    };
    let answer = match (task.comparison(), &trial.case.answer) {
        (Some(_), Some(answer)) => Some(files::open(answer)?),
        _ => None,
    };
    let (
        Run {
            outcome,
            stderr,
            whole_stderr,
        },
        output,
    ) = worker.run(request, stdin, answer, trial.cancelled)?;
    let mut execution = Execution {
        outcome,
        stderr,
        whole_stderr,
        output,
        ..Execution::default()
    };
    if let Some(name) = output_file {
        match worker.solution_folder.open(name) {
            Some(file) => execution.output = Output::of_file(file).map_err(Error::new)?,
            None => execution.missing_file = Some(name.to_owned()),
        }
    }
    Ok(execution)
}

fn run_with(
    (tool, interactor): &(&Tool, Built),
    trial: Trial,
    worker: &mut Worker,
    solution: &Request,
    input: &InputFile,
) -> Result<Execution> {
    let answer = trial.answer()?;
    let args = match tool.protocol {
        Protocol::Icpc => trial.icpc_arguments(worker, input, &answer),
        Protocol::Testlib | Protocol::Cms | Protocol::Cph => {
            let result = worker.tool_folder.path.join(INTERACTION_RESULT);
            [&input.path, &result, &answer.path]
                .map(OsString::from)
                .to_vec()
        }
    };
    let mut request = trial.tool_request(worker, interactor, args, &[input, &answer])?;
    // A solution that never stops asking must run out of time before the interactor does.
    request.bounds.cpu += solution.bounds.cpu * INTERACTOR_SHARE;
    let codes = accepting_codes(tool.protocol);
    let Interaction {
        solution,
        interactor,
        ruling,
        lines,
        transcript,
    } = worker.interact(solution, &request, codes, trial.cancelled)?;
    let result = worker
        .tool_folder
        .open(INTERACTION_RESULT)
        .map(Output::of_file);
    Ok(Execution {
        outcome: solution.outcome,
        stderr: solution.stderr,
        whole_stderr: solution.whole_stderr,
        output: result.transpose().map_err(Error::new)?.unwrap_or_default(),
        missing_file: None,
        interactor_cpu: Some(interactor.outcome.cpu),
        dialogue: Some(Dialogue {
            interactor,
            ruling,
            lines,
            transcript,
        }),
    })
}
