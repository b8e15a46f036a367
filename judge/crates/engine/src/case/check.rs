//! The second step: deciding on an output, by comparison or by checker programs.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use super::ending::Decision;
use super::hints;
use super::jury::Trial;
use super::protocol::Reply;
use crate::output::Output;
use crate::scratch::InputFile;
use crate::worker::Worker;
use judge_base::compare::{self, Cleaned, Cleaning};
use judge_base::model::{Comparison, Context, Evidence, Protocol, Result, Role, Tool};
use judge_compile::Built;
use judge_exec::Run;

pub fn check(
    trial: Trial,
    worker: &mut Worker,
    input: &InputFile,
    output: &Output,
) -> Result<Decision> {
    let problem = trial.jury.problem;
    match (problem.task().comparison(), &trial.case.answer) {
        (Some(general), Some(answer)) => {
            let comparison = trial.case.rules.comparison.unwrap_or(general);
            compare_with(comparison, answer, problem.is_raw(), output).at(answer)
        }
        (Some(_), None) => Ok(Decision::NoAnswer),
        (None, None) if problem.needs_answer() => Ok(Decision::NoAnswer),
        (None, _) => run_checkers(trial, worker, input, output),
    }
}

/// What a checker or an interactor that has ended decided.
pub fn decision_of(
    trial: Trial,
    worker: &Worker,
    role: Role,
    (tool, built): (&Tool, &Built),
    run: &Run,
    stdout: &Output,
    was_not_ready: bool,
) -> Result<Decision> {
    let reply = Reply {
        role,
        source: &tool.program.path,
        protocol: tool.protocol,
        uses_testlib: built.uses_testlib,
        awaited: &trial.jury.awaited,
        run,
        stdout,
        feedback: &worker.tool_folder,
        confined: trial.jury.session.options.sandbox,
        was_not_ready,
    };
    reply.decide()
}

fn run_checkers(
    trial: Trial,
    worker: &mut Worker,
    input: &InputFile,
    output: &Output,
) -> Result<Decision> {
    let answer = &trial.answer()?;
    let output = &trial.jury.session.scratch.input(output.reader())?;
    let paths = |files: &[&InputFile]| -> Vec<OsString> {
        files.iter().map(|file| file.path.clone().into()).collect()
    };
    let mut decision = Decision::accepted();
    for (tool, built) in &trial.jury.checkers {
        let (args, stdin) = match tool.protocol {
            Protocol::Icpc => (trial.icpc_arguments(worker, input, answer), Some(output)),
            Protocol::Testlib => {
                let mut args = paths(&[input, output, answer]);
                if built.takes_group {
                    args.extend(
                        trial
                            .case
                            .rules
                            .testlib_flags()
                            .into_iter()
                            .map(OsString::from),
                    );
                }
                (args, None)
            }
            Protocol::Cms => (paths(&[input, answer, output]), None),
            Protocol::Cph => (paths(&[input, output]), None),
        };
        let request = trial.tool_request(worker, built, args, &[input, answer, output])?;
        let (run, stdout) = worker.run(&request, stdin, None, trial.cancelled)?;
        decision = decision_of(
            trial,
            worker,
            Role::Checker,
            (tool, built),
            &run,
            &stdout,
            false,
        )?;
        if !matches!(decision, Decision::Accepted { .. }) {
            break;
        }
    }
    Ok(decision)
}

fn compare_with(
    comparison: Comparison,
    answer: &Path,
    raw: bool,
    output: &Output,
) -> io::Result<Decision> {
    if output.is_answer() {
        return Ok(Decision::accepted());
    }
    let cleaning = compare::output_cleaning(comparison);
    let answer_cleaning = if raw { cleaning } else { Cleaning::Stored };
    let answer = || Cleaned::new(File::open(answer)?, answer_cleaning);
    let output = || Cleaned::new(output.reader(), cleaning);
    let Some(mismatch) = compare::first_mismatch(comparison, answer()?, output()?)? else {
        return Ok(Decision::accepted());
    };
    let difference = compare::explain(comparison, mismatch, &answer, &output)?;
    let hint = difference
        .leniency
        .map(|leniency| hints::leniency_hint(leniency, comparison));
    let marks = Evidence {
        diff: Some(difference.diff),
        hints: Vec::from_iter(hint),
        ..Evidence::default()
    };
    Ok(Decision::Rejected {
        message: difference.message,
        marks: Box::new(marks),
    })
}
