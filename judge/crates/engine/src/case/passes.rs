//! Executes and checks in turn. Most problems have one pass; in a multi-pass problem, the checker
//! asks for another by leaving its input in the feedback folder.

use std::fs;

use super::check::check;
use super::ending::{self, Decision, Ending};
use super::execute::execute;
use super::execution::{BETWEEN_PASSES, Execution, MOST_SHOWN};
use super::failure::Failure;
use super::jury::{BuiltSolution, CaseContext};
use crate::output::Output;
use crate::scratch::InputFile;
use crate::worker::Worker;
use judge_base::model::{Error, Protocol, Result, Speaker};
use judge_exec::Stop;

const NEXT_PASS: &str = "nextpass.in";

/// A pass that has been executed, and not yet checked.
pub struct Pass {
    input: InputFile,
    pub execution: Execution,
}

/// A solution's run on a case, through as many passes as it got.
pub struct CaseRun {
    /// The execution of the last pass, if the solution ever ran.
    pub execution: Option<Execution>,
    pub ending: Ending,
    /// The number of the last pass, from 1.
    pub pass: u32,
}

impl CaseRun {
    /// A run that could not even begin.
    pub fn broken(error: Error) -> Self {
        Self {
            execution: None,
            ending: Ending::Broken(error),
            pass: 1,
        }
    }
}

pub fn execute_first(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
) -> Result<Pass> {
    let input = context.begin(worker)?;
    execute_pass(context, worker, solution, input)
}

/// Executes the pass after number `done`, if the tool that accepted that one has asked for it.
fn execute_next(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    done: u32,
) -> Result<Option<Pass>> {
    match next_input(context, worker, done)? {
        Some(input) => execute_pass(context, worker, solution, input).map(Some),
        None => Ok(None),
    }
}

fn execute_pass(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    input: InputFile,
) -> Result<Pass> {
    let mut execution = execute(context, worker, solution, &input)?;
    let jury = context.jury;
    if solution.is_transcribed && jury.problem.passes() > 1 && jury.interactor.is_none() {
        execution.passes = as_dialogue(&input, &execution.output)?;
    }
    Ok(Pass { input, execution })
}

/// One pass as the lines of a dialogue.
fn as_dialogue(input: &InputFile, output: &Output) -> Result<Vec<u8>> {
    let mut dialogue = Vec::new();
    for (mark, text) in [(b"<", &Output::of_path(&input.path)?), (b">", output)] {
        let text = text.bytes(MOST_SHOWN as u64).map_err(Error::new)?;
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            dialogue.extend([mark, line.strip_suffix(b"\r").unwrap_or(line), b"\n"].concat());
        }
    }
    Ok(dialogue)
}

/// The dialogue of a solution that prints these outputs, if the checker accepts them and wants no
/// more passes.
pub fn replay(
    context: CaseContext,
    worker: &mut Worker,
    outputs: &[Output],
) -> Result<Option<Vec<u8>>> {
    let (mut next, mut passes) = (Some(context.begin(worker)?), Vec::new());
    for (done, output) in (1..).zip(outputs) {
        let Some(input) = next else { return Ok(None) };
        let Decision::Accepted { .. } = check(context, worker, &input, output)? else {
            return Ok(None);
        };
        passes.push(as_dialogue(&input, output)?);
        next = next_input(context, worker, done)?;
    }
    if next.is_some() {
        return Ok(None);
    }
    Ok(Some(passes.join(BETWEEN_PASSES)))
}

/// Checks the first pass, and executes and checks any further ones.
pub fn finish(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    mut pass: Pass,
) -> CaseRun {
    let mut number = 1;
    let ending = loop {
        let ending = ending_of(context, worker, solution, &pass).unwrap_or_else(Ending::Broken);
        match ending {
            Ending::Checked(Decision::Accepted { .. }) => {}
            Ending::Checked(Decision::Rejected { .. }) => {
                break overrule_rejection(context, worker, solution, &pass).unwrap_or(ending);
            }
            _ => break ending,
        }
        match execute_next(context, worker, solution, number) {
            Ok(None) => break ending,
            Ok(Some(mut next)) => {
                next.execution.merge_earlier_pass(&pass.execution);
                pass = next;
                number += 1;
            }
            Err(error) => break Ending::Broken(error),
        }
    };
    CaseRun {
        execution: Some(pass.execution),
        ending,
        pass: number,
    }
}

fn ending_of(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    Pass { input, execution }: &Pass,
) -> Result<Ending> {
    let (jury, outcome) = (context.jury, &execution.outcome);
    if outcome.stopped == Some(Stop::Starved) {
        return Err(Error::new(format!("it {}", outcome.starvation())));
    }
    let out_of_memory = solution.program.language().out_of_memory.as_deref();
    let failure = Failure::of(execution, &solution.limits, out_of_memory);
    let (Some(interactor), Some(dialogue)) = (&jury.interactor, &execution.dialogue) else {
        return Ok(match failure {
            Some(failure) => Ending::Failed(failure),
            None => Ending::Checked(check(context, worker, input, &execution.output)?),
        });
    };

    // What the interactor heard and said stands in for a checker's given output and its stdout.
    let heard = Output::of_bytes(dialogue.last_words_of(Speaker::Solution).into());
    let said = Output::of_bytes(dialogue.last_words_of(Speaker::Interactor).into());
    let reply = context.reply(worker, interactor, (&dialogue.interactor, &said), &heard);
    let decision = reply.interactor_decision(ending::part_played(outcome, &failure, dialogue));
    // An atcoder interactor exits with 0 even when it rejects, so the solution was not stopped. It
    // may then have run out of time while it waited for a reply.
    let has_rejected_first = interactor.declared.protocol == Protocol::Atcoder
        && dialogue.facts.interactor_decided_alone
        && matches!(decision, Ok(Decision::Rejected { .. }));
    let failure = if has_rejected_first { None } else { failure };
    match ending::of_dialogue(outcome, failure, dialogue, decision) {
        // A checker then judges what the interactor wrote. Its award, if any, takes precedence.
        Ending::Checked(Decision::Accepted { award: earlier, .. }) if !jury.checkers.is_empty() => {
            let mut decision = check(context, worker, input, &execution.output)?;
            if let Decision::Accepted { award, .. } = &mut decision {
                *award = award.or(earlier);
            }
            Ok(Ending::Checked(decision))
        }
        ending => Ok(ending),
    }
}

/// The true ending of a pass whose output was rejected, if it is more than a wrong answer.
fn overrule_rejection(
    context: CaseContext,
    worker: &Worker,
    solution: &BuiltSolution,
    pass: &Pass,
) -> Option<Ending> {
    if context.jury.problem.passes() > 1 && worker.tool_folder.open(NEXT_PASS).is_some() {
        let message = format!("the checker rejected the output, yet left a {NEXT_PASS}");
        return Some(Ending::Broken(Error::new(message)));
    }
    // A thread whose heap is full dies alone, and the program then exits with 0.
    let out_of_memory = solution.program.language().out_of_memory.as_deref()?;
    let is_heap_full = pass.execution.stderr.contains(out_of_memory);
    is_heap_full.then_some(Ending::Failed(Failure::HeapFull))
}

/// The input of another pass, if the tool that accepted pass number `done` has left one.
fn next_input(context: CaseContext, worker: &Worker, done: u32) -> Result<Option<InputFile>> {
    if !context.jury.has_programs() {
        return Ok(None);
    }
    let Some(next_input) = worker.tool_folder.open(NEXT_PASS) else {
        return Ok(None);
    };
    if done >= context.jury.problem.passes() {
        let next = done + 1;
        let message = format!("the checker asked for pass {next}, and the problem allows {done}");
        return Err(Error::new(message));
    }
    let input = context.jury.session.scratch.input(next_input)?;
    fs::remove_file(worker.tool_folder.path.join(NEXT_PASS)).map_err(Error::new)?;
    Ok(Some(input))
}
