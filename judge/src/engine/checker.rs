//! Checking one output: by comparison, by checker programs, or in a dialogue.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;

use super::protocol::{Decision, Reply, accepting_codes};
use super::verdict::early_verdict;
use super::worker::Given;
use super::{Output, Prepared, Worker, diagnose};
use crate::build::Built;
use crate::compare::{self, Cleaned, Cleaning};
use crate::exec::{self, Cancelled, Request, Run, Stop};
use crate::model::{
    Case, Checker, Comparison, Context, Error, Limits, Protocol, Result, Tool, Verdict,
};

/// The file in which a testlib interactor leaves what the checker needs.
pub const INTERACTION_RESULT: &str = "result.txt";

const INTERACTOR_SHARE: u32 = 5;

/// One pass of one case.
pub struct Pass<'a> {
    pub prepared: &'a Prepared<'a>,
    pub case: &'a Case,
    pub input: &'a Given,
    pub cancelled: Cancelled<'a>,
}

impl Worker<'_> {
    pub(super) fn check(&mut self, pass: &Pass, output: &Output) -> Result<Decision> {
        let (problem, case) = (pass.prepared.problem, pass.case);
        match (&problem.checker, &case.answer) {
            (Checker::Programs(tools), answer) if answer.is_some() || !problem.needs_answer => {
                self.run_checkers(pass, tools, output)
            }
            (Checker::Builtin(comparison), Some(answer)) => compare_with(
                case.comparison.unwrap_or(*comparison),
                answer,
                problem.raw,
                output,
            )
            .at(answer),
            _ => Ok(Decision::new(Verdict::Ran, "")),
        }
    }

    fn given_answer(&self, pass: &Pass) -> Result<Given> {
        match &pass.case.answer {
            Some(answer) => self.give("answer", answer, pass.prepared.problem.raw),
            None => self.stash("answer", io::empty()),
        }
    }

    fn icpc_arguments(&self, pass: &Pass, answer: &Given) -> Vec<OsString> {
        let paths = [
            pass.input.path.clone(),
            answer.path.clone(),
            self.tool_folder.path.join(""),
        ];
        let flags = pass.case.checker_args.iter().map(OsString::from);
        paths.into_iter().map(OsString::from).chain(flags).collect()
    }

    fn reply<'a>(
        &'a self,
        role: &'a str,
        tool: &'a Tool,
        run: &'a Run,
        stdout: &'a Output,
    ) -> Reply<'a> {
        Reply {
            role,
            source: &tool.program.path,
            protocol: tool.protocol,
            run,
            stdout,
            feedback: &self.tool_folder,
            confined: self.session.options.sandbox,
        }
    }

    fn run_checkers(&mut self, pass: &Pass, tools: &[Tool], output: &Output) -> Result<Decision> {
        let (answer, output) = (
            self.given_answer(pass)?,
            self.stash("output", output.reader())?,
        );
        let mut decision = Decision::new(Verdict::Accepted, "");
        for (tool, built) in tools.iter().zip(&pass.prepared.checkers) {
            let paths = |order: [&Given; 3]| order.map(|given| given.path.clone().into()).to_vec();
            let (args, stdin) = match tool.protocol {
                Protocol::Icpc => (self.icpc_arguments(pass, &answer), Some(&output)),
                Protocol::Testlib => (paths([pass.input, &output, &answer]), None),
                Protocol::Cms => (paths([pass.input, &answer, &output]), None),
            };
            let request = self.tool_request(
                pass.prepared.problem,
                built,
                args,
                &[pass.input, &answer, &output],
            );
            let (run, stdout) = self.execute(&request, stdin, None, pass.cancelled)?;
            decision = self.reply("checker", tool, &run, &stdout).decide()?;
            if decision.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(decision)
    }

    /// Runs the solution against the interactor. Gives both runs, and the verdict so far.
    pub(super) fn interact(
        &mut self,
        pass: &Pass,
        (tool, built): (&Tool, &Built),
        solution: &Request,
        limits: &Limits,
    ) -> Result<(Run, Run, Decision)> {
        let answer = self.given_answer(pass)?;
        let args = match tool.protocol {
            Protocol::Icpc => self.icpc_arguments(pass, &answer),
            _ => [
                &pass.input.path,
                &self.tool_folder.path.join(INTERACTION_RESULT),
                &answer.path,
            ]
            .map(OsString::from)
            .to_vec(),
        };
        let mut request =
            self.tool_request(pass.prepared.problem, built, args, &[pass.input, &answer]);
        // A solution that never stops asking must run out of time before the interactor does.
        request.bounds.cpu += limits.cpu * INTERACTOR_SHARE;
        let second = self
            .second_runner
            .get_or_insert_with(|| Self::new_runner(self.session));
        let talk = exec::interact(
            (&mut self.runner, solution),
            (second, &request),
            accepting_codes(tool.protocol),
            pass.cancelled,
        );
        let talk = talk.map_err(Error::new)?;

        let own = talk.solution.outcome;
        let failure =
            early_verdict(&own, limits).map(|(verdict, message)| Decision::new(verdict, message));
        let theirs = match talk.interactor.outcome.stopped {
            Some(Stop::Output) if own.stopped != Some(Stop::Request) => Ok(Decision::new(
                Verdict::WrongAnswer,
                "it exited while the interactor was still writing",
            )),
            _ => self
                .reply("interactor", tool, &talk.interactor, &Output::default())
                .decide(),
        };
        // A rejection stands, whatever it then made the solution do; one that only answers the
        // solution's own failure does not.
        let rejection_stands = own.stopped == Some(Stop::Request)
            || own.stopped.is_none()
                && talk.interactor_decided_alone
                && talk.interactor.outcome.stopped.is_none();
        let mut decision = match (theirs, failure) {
            (Err(error), _) => Decision::new(Verdict::JudgeError, error.to_string()),
            (Ok(theirs), Some(_)) if theirs.verdict == Verdict::WrongAnswer && rejection_stands => {
                theirs
            }
            (Ok(theirs), failure) => failure.unwrap_or(theirs),
        };
        decision.evidence.dialogue = talk.dialogue;
        if talk.deadlocked {
            decision.message += "; both sides were waiting to read";
            decision.evidence.hints.push(
                "flush the output after each line that the interactor must answer".to_owned(),
            );
        }
        Ok((talk.solution, talk.interactor, decision))
    }
}

fn compare_with(
    comparison: Comparison,
    answer: &Path,
    raw: bool,
    output: &Output,
) -> io::Result<Decision> {
    let accepted = Ok(Decision::new(Verdict::Accepted, ""));
    if output.is_answer() {
        return accepted;
    }
    let cleaning = compare::output_cleaning(comparison);
    let answer = || {
        Cleaned::new(
            File::open(answer)?,
            if raw { cleaning } else { Cleaning::Stored },
        )
    };
    let output = || Cleaned::new(output.reader(), cleaning);
    let Some(mismatch) = compare::first_mismatch(comparison, answer()?, output()?)? else {
        return accepted;
    };
    let difference = compare::explain(comparison, mismatch, &answer, &output)?;
    let mut decision = Decision::new(Verdict::WrongAnswer, difference.message);
    decision.evidence.diff = Some(difference.diff);
    decision.evidence.hints.extend(
        difference
            .leniency
            .map(|leniency| diagnose::leniency_hint(leniency, comparison)),
    );
    Ok(decision)
}
