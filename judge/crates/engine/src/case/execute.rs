//! The first step: runs the solution once, alone or against an interactor.

use super::execution::{Execution, INTERACTION_RESULT};
use super::jury::{BuiltSolution, CaseContext};
use super::manager::Connection;
use super::processes;
use super::protocol::finishing_codes;
use super::requests::{interactor_request, solution_request};
use crate::output::Output;
use crate::scratch::InputFile;
use crate::worker::Worker;
use judge_base::model::{Error, Protocol, Result};
use judge_base::sys::files;
use judge_exec::Request;

pub fn execute(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    input: &InputFile,
) -> Result<Execution> {
    let interactor = context.jury.interactor.as_ref();
    if let Some(manager) = interactor.filter(|tool| tool.declared.processes > 1) {
        return processes::run(context, worker, solution, manager, input);
    }
    let connection = Connection::of(context, worker, input)?;
    let mut request = solution_request(context, &mut worker.solution_folder, solution, input)?;
    connection.apply_to_solution(&mut request);
    let Some(interactor) = interactor else {
        return run_alone(context, worker, &request, input);
    };
    let answer = context.answer()?;
    let mut other = interactor_request(context, worker, interactor, solution, [input, &answer])?;
    connection.apply_to_interactor(&mut other);
    run_dialogue(
        context,
        worker,
        [&request, &other],
        interactor.declared.protocol,
    )
}

fn run_alone(
    context: CaseContext,
    worker: &mut Worker,
    request: &Request,
    input: &InputFile,
) -> Result<Execution> {
    let task = context.jury.problem.task();
    let (input_file, output_file) = task.files();
    let stdin = input_file.is_none().then_some(input);
    // The output is compared with the answer as it streams by, unless a checker will judge it.
    let answer = match (task.comparison(), &context.case.answer) {
        (Some(_), Some(answer)) => Some(files::open(answer)?),
        _ => None,
    };
    let (run, stdout) = worker.run(request, stdin, answer, context.cancelled)?;
    let mut execution = Execution::of(request, run, stdout);
    if let Some(name) = output_file {
        match worker.solution_folder.open(name) {
            Some(file) => execution.output = Output::of_file(file).map_err(Error::new)?,
            None => execution.missing_file = Some(name.to_owned()),
        }
    }
    Ok(execution)
}

fn run_dialogue(
    context: CaseContext,
    worker: &mut Worker,
    [solution, interactor]: [&Request; 2],
    protocol: Protocol,
) -> Result<Execution> {
    let codes = finishing_codes(protocol);
    let interaction = worker.interact(solution, interactor, codes, context.cancelled)?;
    let result = match worker.tool_folder.open(INTERACTION_RESULT) {
        Some(file) => Output::of_file(file).map_err(Error::new)?,
        None => Output::default(),
    };
    Ok(Execution {
        interactor_cpu: Some(interaction.dialogue.interactor.outcome.cpu),
        dialogue: Some(interaction.dialogue),
        ..Execution::of(solution, interaction.solution, result)
    })
}
