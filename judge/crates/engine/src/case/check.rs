//! The second step: decides on an output, by comparing it with the answer or by running checkers.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::Path;

use super::ending::Decision;
use super::hints;
use super::jury::{BuiltTool, CaseContext};
use super::protocol::Complaint;
use crate::output::Output;
use crate::scratch::{InputFile, scratch_failure};
use crate::worker::Worker;
use judge_base::compare;
use judge_base::model::{Comparison, Context, Evidence, Protocol, Result};
use judge_base::read::{Cleaned, Cleaning};
use judge_base::sys::files;
use judge_exec::Run;

/// The names under which CMS puts the input, the answer and the output in a checker's folder.
const CMS_FILES: [&str; 3] = ["input.txt", "correct_output.txt", "user_output.txt"];

pub fn check(
    context: CaseContext,
    worker: &mut Worker,
    input: &InputFile,
    output: &Output,
) -> Result<Decision> {
    let problem = context.jury.problem;
    match (problem.task().comparison(), &context.case.answer) {
        (Some(general), Some(answer)) => {
            let comparison = context.case.rules.comparison.unwrap_or(general);
            compare_with(comparison, answer, problem.is_raw(), output).at(answer)
        }
        (Some(_), None) => Ok(Decision::NoAnswer),
        (None, None) if problem.needs_answer() => Ok(Decision::NoAnswer),
        (None, _) => run_checkers(context, worker, input, output),
    }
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
    let start = output.checkpoint();
    let answer = |offset| {
        let mut file = File::open(answer)?;
        file.seek(SeekFrom::Start(offset))?;
        Cleaned::new(file, answer_cleaning)
    };
    let output = |offset| Cleaned::new(output.reader_from(offset), cleaning);
    let (answer_rest, output_rest) = (answer(start.offset)?, output(start.offset)?);
    let Some(mismatch) = compare::first_mismatch(comparison, answer_rest, output_rest)? else {
        return Ok(Decision::accepted());
    };
    let difference = compare::explain(comparison, start, mismatch, &answer, &output)?;
    let mut evidence = Box::<Evidence>::default();
    evidence.diff = Some(difference.diff);
    if let Some(leniency) = difference.leniency {
        evidence.hints = vec![hints::leniency_hint(leniency, comparison)];
    }
    let message = difference.message;
    Ok(Decision::Rejected { message, evidence })
}

/// Runs the checkers in turn. All must accept, and the last one gives the message and the award.
fn run_checkers(
    context: CaseContext,
    worker: &mut Worker,
    input: &InputFile,
    output: &Output,
) -> Result<Decision> {
    let answer = &context.answer()?;
    let output_file = &context.jury.session.scratch.input(output.reader())?;
    let mut decision = Decision::accepted();
    for checker in &context.jury.checkers {
        let call = CheckerCall {
            context,
            checker,
            input,
            answer,
        };
        let (run, stdout) = call.run_on(worker, output_file)?;
        let reply = context.reply(worker, checker, (&run, &stdout), output);
        decision = reply.checker_decision()?;
        if matches!(decision, Decision::Accepted { .. }) {
            continue;
        }
        if let Some(complaint) = reply.complaint()
            && call.is_about_arguments(worker, &complaint)?
        {
            // The experiments needed the worker, so the reply has to be gathered again.
            let reply = context.reply(worker, checker, (&run, &stdout), output);
            return Err(reply.wrong_call());
        }
        break;
    }
    Ok(decision)
}

/// One checker, with the files of one case.
struct CheckerCall<'a> {
    context: CaseContext<'a>,
    checker: &'a BuiltTool<'a>,
    input: &'a InputFile,
    answer: &'a InputFile,
}

impl CheckerCall<'_> {
    /// Calls the checker as its protocol says, and returns its run and its stdout.
    fn run_on(&self, worker: &mut Worker, output: &InputFile) -> Result<(Run, Output)> {
        let (context, checker) = (self.context, self.checker);
        let (input, answer) = (self.input, self.answer);
        let paths = |files: &[&InputFile]| -> Vec<OsString> {
            files.iter().map(|file| file.path.clone().into()).collect()
        };
        let (args, stdin) = match checker.declared.protocol {
            Protocol::Icpc => (context.icpc_args(worker, input, answer), Some(output)),
            Protocol::Testlib => {
                let mut args = paths(&[input, output, answer]);
                if checker.built.takes_group {
                    let flags = context.case.rules.testlib_flags();
                    args.extend(flags.into_iter().map(OsString::from));
                }
                (args, None)
            }
            Protocol::Cms => {
                for (name, file) in CMS_FILES.into_iter().zip([input, answer, output]) {
                    let link = worker.tool_folder.path.join(name);
                    if !files::is_taken(&link) {
                        files::link(&file.path, &link).map_err(scratch_failure)?;
                    }
                }
                (paths(&[input, answer, output]), None)
            }
            Protocol::Cph | Protocol::Atcoder => (paths(&[input, output]), None),
        };
        let request = context.tool_request(worker, checker, args, &[input, answer, output])?;
        worker.run(&request, stdin, None, context.cancelled)
    }

    /// Whether a rejection is really the checker's complaint about how it was called.
    ///
    /// The exit code cannot tell the two apart, so this experiments. The complaint is about the
    /// arguments if the checker also makes it without any, and about the case's own answer too.
    /// Neither experiment involves the solution's output.
    fn is_about_arguments(&self, worker: &mut Worker, complaint: &Complaint) -> Result<bool> {
        let (context, checker) = (self.context, self.checker);
        if context.case.answer.is_none() {
            return Ok(false);
        }
        let complaint_in = |worker: &Worker, (run, stdout): (Run, Output)| {
            let no_output = Output::default();
            let reply = context.reply(worker, checker, (&run, &stdout), &no_output);
            reply.complaint()
        };
        let without_args = checker.complaint_without_args.get_or_init(|| {
            // All cases share this result, so the end of this one case must not cut the run short.
            let cancelled = &|| context.jury.session.is_cancelled();
            let request = context.tool_request(worker, checker, vec![], &[]).ok()?;
            let ran = worker.run(&request, None, None, cancelled).ok()?;
            complaint_in(worker, ran)
        });
        if without_args.as_ref() != Some(complaint) {
            return Ok(false);
        }
        let ran = self.run_on(worker, self.answer)?;
        Ok(complaint_in(worker, ran).as_ref() == Some(complaint))
    }
}
