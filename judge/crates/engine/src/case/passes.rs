//! Executing and checking in turn, for as many passes as the checker asks for.

use std::fs;

use super::check::{check, decision_of};
use super::ending::{self, Decision, Ending};
use super::execute::execute;
use super::execution::Execution;
use super::failure::Failure;
use super::jury::{BuiltSolution, Trial};
use super::protocol::is_usage;
use crate::output::Output;
use crate::scratch::InputFile;
use crate::worker::Worker;
use judge_base::model::{Error, Result, Role, Speaker};
use judge_exec::Stop;

const NEXT_PASS: &str = "nextpass.in";

/// A pass that has been executed.
pub struct Pass {
    input: InputFile,
    pub execution: Execution,
}

/// How far a case got.
pub struct Attempt {
    /// That of the last pass, if the solution ever ran.
    pub execution: Option<Execution>,
    pub ending: Ending,
    pub pass: u32,
}

impl From<Error> for Attempt {
    fn from(error: Error) -> Self {
        Self {
            execution: None,
            ending: Ending::Broken(error),
            pass: 1,
        }
    }
}

pub fn first(trial: Trial, worker: &mut Worker, entrant: &BuiltSolution) -> Result<Pass> {
    let input = trial.begin(worker)?;
    let execution = execute(trial, worker, entrant, &input)?;
    Ok(Pass { input, execution })
}

pub fn follow_through(
    trial: Trial,
    worker: &mut Worker,
    entrant: &BuiltSolution,
    mut pass: Pass,
) -> Attempt {
    let mut number = 1;
    let ending = loop {
        let ending = ending_of(trial, worker, entrant, &pass).unwrap_or_else(Ending::Broken);
        match ending {
            Ending::Checked(Decision::Accepted { .. }) => {}
            Ending::Checked(Decision::Rejected { .. }) => {
                break rejection(trial, worker, entrant, &pass).unwrap_or(ending);
            }
            _ => break ending,
        }
        match next(trial, worker, entrant, number) {
            Ok(None) => break ending,
            Ok(Some(mut next)) => {
                next.execution.include(&pass.execution);
                pass = next;
                number += 1;
            }
            Err(error) => break Ending::Broken(error),
        }
    };
    Attempt {
        execution: Some(pass.execution),
        ending,
        pass: number,
    }
}

fn ending_of(
    trial: Trial,
    worker: &mut Worker,
    entrant: &BuiltSolution,
    pass: &Pass,
) -> Result<Ending> {
    let Pass { input, execution } = pass;
    if execution.outcome.stopped == Some(Stop::Starved) {
        return Err(Error::new(format!("it {}", execution.outcome.starvation())));
    }
    let heap_sign = entrant.program.language().out_of_memory.as_deref();
    let failure = Failure::of(execution, &entrant.limits, heap_sign);
    let (Some((tool, built)), Some(dialogue)) = (&trial.jury.interactor, &execution.dialogue)
    else {
        return Ok(match failure {
            Some(failure) => Ending::Failed(failure),
            None => Ending::Checked(check(trial, worker, input, &execution.output)?),
        });
    };
    let its_words = dialogue
        .lines
        .iter()
        .filter(|line| line.from == Speaker::Interactor);
    // A program that is built on testlib knows how it is called.
    let was_not_ready = dialogue.ruling.interactor_took_no_part && !built.uses_testlib
        || its_words.take(1).any(|line| is_usage(&line.text));
    let reply = decision_of(
        trial,
        worker,
        Role::Interactor,
        (tool, built),
        &dialogue.interactor,
        &Output::default(),
        was_not_ready,
    );
    match ending::of_dialogue(&execution.outcome, failure, dialogue, reply) {
        Ending::Checked(Decision::Accepted { award: earlier, .. })
            if !trial.jury.checkers.is_empty() =>
        {
            let mut decision = check(trial, worker, input, &execution.output)?;
            if let Decision::Accepted { award, .. } = &mut decision {
                *award = award.or(earlier);
            }
            Ok(Ending::Checked(decision))
        }
        ending => Ok(ending),
    }
}

/// What lies behind a rejection, if it is more than a wrong answer.
fn rejection(
    trial: Trial,
    worker: &Worker,
    entrant: &BuiltSolution,
    pass: &Pass,
) -> Option<Ending> {
    if trial.jury.problem.passes() > 1 && worker.tool_folder.open(NEXT_PASS).is_some() {
        return Some(Ending::Broken(Error::new(format!(
            "the checker rejected the output, yet left a {NEXT_PASS}"
        ))));
    }
    // A thread whose heap is full dies alone, and the program then exits with 0.
    let heap_sign = entrant.program.language().out_of_memory.as_deref()?;
    pass.execution
        .stderr
        .contains(heap_sign)
        .then_some(Ending::Failed(Failure::HeapFull))
}

/// Executes another pass, if the one that was just accepted left an input for it.
fn next(
    trial: Trial,
    worker: &mut Worker,
    entrant: &BuiltSolution,
    done: u32,
) -> Result<Option<Pass>> {
    if trial.jury.programs().next().is_none() {
        return Ok(None);
    }
    let Some(left) = worker.tool_folder.open(NEXT_PASS) else {
        return Ok(None);
    };
    if done >= trial.jury.problem.passes() {
        return Err(Error::new(format!(
            "the checker asked for pass {}, and the problem allows {done}",
            done + 1
        )));
    }
    let input = trial.jury.session.scratch.input(left)?;
    fs::remove_file(worker.tool_folder.path.join(NEXT_PASS)).map_err(Error::new)?;
    let execution = execute(trial, worker, entrant, &input)?;
    Ok(Some(Pass { input, execution }))
}
