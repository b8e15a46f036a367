//! Judging one solution on one case: what every command comes down to.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::PoisonError;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::checker::{INTERACTION_RESULT, Pass};
use super::excerpts::add_excerpts;
use super::output::in_scratch;
use super::protocol::Decision;
use super::verdict::{early_verdict, is_close, load_could_explain};
use super::{Output, Prepared, Worker, diagnose};
use crate::build::Built;
use crate::exec::{self, Cancelled, Exit, Outcome, Request, Run, Stop, machine, signals};
use crate::load::files;
use crate::model::units::millis;
use crate::model::{Award, Case, CaseResult, Context, Error, Limits, Result, Verdict, Worth};

const NEXT_PASS: &str = "nextpass.in";

/// A solution on a problem.
#[derive(Clone)]
pub struct Trial<'a> {
    pub prepared: &'a Prepared<'a>,
    pub program: &'a Built,
    pub limits: Limits,
    /// The folder in which to save what each run printed.
    pub keep_output: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Judged {
    pub result: CaseResult,
    pub award: Option<Award>,
    /// The machine's state may have had a part in it.
    #[serde(skip)]
    pub is_volatile: bool,
}

impl Judged {
    /// The result outside any group, where less than a full share is a failure.
    pub fn in_full(mut self) -> CaseResult {
        let share = self.award.filter(|award| matches!(award, Award::Share(_)));
        super::grade::score_case(&mut self.result, share, Worth::default());
        CaseResult {
            score: None,
            ..self.result
        }
    }
}

/// How far a case got.
#[derive(Default)]
struct Attempt {
    /// The largest figures of any pass, and the end of the last.
    outcome: Option<Outcome>,
    interactor_cpu: Option<Duration>,
    stderr: String,
    output: Option<Output>,
    decision: Decision,
}

impl Attempt {
    fn record(&mut self, run: Run) {
        let before = self.outcome.unwrap_or_default();
        self.outcome = Some(Outcome {
            cpu: run.outcome.cpu.max(before.cpu),
            wall: run.outcome.wall.max(before.wall),
            peak_memory: run.outcome.peak_memory.max(before.peak_memory),
            ..run.outcome
        });
        self.stderr = run.stderr;
    }
}

impl Worker<'_> {
    /// Runs a solution for its output, which is given if it ran to a clean end.
    pub fn answer(&mut self, trial: &Trial, case: &Case) -> Result<Output, Box<CaseResult>> {
        let session = self.session;
        let mut attempt = Attempt::default();
        let unanswered = Case {
            answer: None,
            ..case.clone()
        };
        let done = self.attempt(
            trial,
            &unanswered,
            false,
            &|| session.is_cancelled(),
            &mut attempt,
        );
        match self.conclude(trial, case, attempt, done) {
            (judged, _) if judged.result.verdict.is_failure() => Err(Box::new(judged.result)),
            (_, output) => Ok(output.unwrap_or_default()),
        }
    }

    /// Checks a given output, as if a solution had printed it.
    pub fn judge_output(&mut self, prepared: &Prepared, case: &Case, output: Output) -> CaseResult {
        let session = self.session;
        let decision = self.tool_folder.reset().and_then(|()| {
            let input = self.give("input", &case.input, prepared.problem.raw)?;
            self.check(
                &Pass {
                    prepared,
                    case,
                    input: &input,
                    cancelled: &|| session.is_cancelled(),
                },
                &output,
            )
        });
        let mut decision =
            decision.unwrap_or_else(|error| Decision::new(Verdict::JudgeError, error.to_string()));
        add_excerpts(&mut decision, case, Some(&output));
        let result = CaseResult {
            verdict: decision.verdict,
            message: decision.message,
            evidence: Some(Box::new(decision.evidence)),
            ..CaseResult::skipped(&case.id)
        };
        let award = decision.award.filter(|_| !prepared.problem.scored);
        Judged {
            result,
            award,
            is_volatile: false,
        }
        .in_full()
    }

    /// The result is meaningless if `cancelled` has become true.
    pub fn judge(&mut self, trial: &Trial, case: &Case, cancelled: Cancelled) -> Judged {
        let session = self.session;
        let mut attempt = Attempt::default();
        let shared = session.floor.read().unwrap_or_else(PoisonError::into_inner);
        let mut done = self.attempt(trial, case, true, cancelled, &mut attempt);
        drop(shared);
        let is_suspect = |outcome: Outcome| {
            load_could_explain(&outcome, &trial.limits, || session.jobs > machine::cores())
        };
        let reruns = session.jobs > 1
            && attempt.decision.verdict == Verdict::TimeLimit
            && attempt.outcome.is_some_and(is_suspect);
        if reruns && !cancelled() {
            let _alone = session
                .floor
                .write()
                .unwrap_or_else(PoisonError::into_inner);
            attempt = Attempt::default();
            done = self.attempt(trial, case, true, cancelled, &mut attempt);
        }
        if cancelled() {
            done = Err(Error::new("the run was cancelled"));
        }
        let (mut judged, _) = self.conclude(trial, case, attempt, done);
        judged.result.rerun_alone = reruns;
        judged
    }

    /// Goes through the passes. Unless it `checks`, it ends with the first output.
    fn attempt(
        &mut self,
        trial: &Trial,
        case: &Case,
        checks: bool,
        cancelled: Cancelled,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let (prepared, problem) = (trial.prepared, trial.prepared.problem);
        let interactor = problem
            .interactor
            .as_ref()
            .zip(prepared.interactor.as_ref());
        let has_checkers = !prepared.checkers.is_empty();
        let mut input = self.give("input", &case.input, problem.raw)?;
        if interactor.is_some() || has_checkers {
            self.tool_folder.reset()?;
        }
        for number in 1.. {
            let pass = Pass {
                prepared,
                case,
                input: &input,
                cancelled,
            };
            let request = self.solution_request(trial, &pass)?;
            if let Some(interactor) = interactor {
                let (run, theirs, decision) =
                    self.interact(&pass, interactor, &request, &trial.limits)?;
                attempt.record(run);
                attempt.interactor_cpu = attempt.interactor_cpu.max(Some(theirs.outcome.cpu));
                attempt.decision = decision;
                let result = self
                    .tool_folder
                    .open(INTERACTION_RESULT)
                    .map(Output::of_file);
                attempt.output = result.transpose().map_err(Error::new)?;
            } else {
                self.run_batch(trial, &pass, &request, attempt)?;
            }
            if attempt.decision.verdict == Verdict::Accepted
                && checks
                && (interactor.is_none() || has_checkers)
            {
                let checked = self.check(&pass, attempt.output.get_or_insert_default())?;
                let before = std::mem::replace(&mut attempt.decision, checked);
                attempt.decision.evidence.dialogue = before.evidence.dialogue;
                attempt.decision.award = attempt.decision.award.or(before.award);
            }
            let decision = &mut attempt.decision;
            if problem.passes > 1 && decision.verdict.is_failure() {
                decision.message = format!("pass {number}: {}", decision.message);
            }
            let may_go_on = checks
                && decision.verdict == Verdict::Accepted
                && (interactor.is_some() || has_checkers);
            let Some(next) = may_go_on
                .then(|| self.tool_folder.open(NEXT_PASS))
                .flatten()
            else {
                break;
            };
            if number >= problem.passes {
                return Err(Error::new(format!(
                    "the checker asked for pass {}, and the problem allows {number}",
                    number + 1
                )));
            }
            input = self.stash("next-input", next)?;
            fs::remove_file(self.tool_folder.path.join(NEXT_PASS)).map_err(Error::new)?;
        }
        Ok(())
    }

    /// Also lays out the solution's folder.
    fn solution_request(&mut self, trial: &Trial, pass: &Pass) -> Result<Request> {
        self.solution_folder.reset()?;
        let mut copies = Vec::new();
        if let Some(folder) = &pass.case.files {
            let mut faults = Vec::new();
            copies.extend(
                files::below(folder, |_| true, &mut faults)
                    .into_iter()
                    .map(|file| (files::relative(&file, folder), file)),
            );
            faults.into_iter().next().map_or(Ok(()), Err)?;
        }
        copies.extend(
            trial
                .prepared
                .problem
                .input_file
                .clone()
                .map(|name| (name, pass.input.path.clone())),
        );
        let mut preloaded = 0;
        for (name, source) in copies {
            preloaded += save(&self.solution_folder.path.join(name), files::open(&source)?)
                .map_err(|cause| Error::new(in_scratch(cause)))?;
        }
        let args = pass.case.args.iter().map(OsString::from).collect();
        let wall = trial.limits.cpu * 2 + Duration::from_secs(1);
        Ok(Request {
            preloaded,
            ..self.request(
                trial.program,
                args,
                trial.limits,
                wall,
                &self.solution_folder,
            )
        })
    }

    /// Leaves the verdict at AC if there is an output to check.
    fn run_batch(
        &mut self,
        trial: &Trial,
        pass: &Pass,
        request: &Request,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let problem = trial.prepared.problem;
        let stdin = Some(pass.input).filter(|_| problem.input_file.is_none());
        let likely = pass
            .case
            .answer
            .as_deref()
            .filter(|_| trial.prepared.checkers.is_empty());
        let (run, mut output) = self.execute(
            request,
            stdin,
            likely.map(files::open).transpose()?,
            pass.cancelled,
        )?;
        let mut failure = early_verdict(&run.outcome, &trial.limits);
        if let Some(name) = &problem.output_file {
            match self.solution_folder.open(name) {
                Some(file) => output = Output::of_file(file).map_err(Error::new)?,
                None => {
                    failure = failure.or(Some((
                        Verdict::WrongAnswer,
                        format!("it wrote no file {name}"),
                    )))
                }
            }
        }
        let (verdict, message) = failure.unwrap_or((Verdict::Accepted, String::new()));
        attempt.record(run);
        (attempt.decision, attempt.output) = (Decision::new(verdict, message), Some(output));
        Ok(())
    }

    fn conclude(
        &mut self,
        trial: &Trial,
        case: &Case,
        mut attempt: Attempt,
        done: Result<()>,
    ) -> (Judged, Option<Output>) {
        let outcome = attempt.outcome;
        let done = done
            .and_then(|()| keep(trial, case, &attempt))
            .and_then(|()| {
                // A program that could not write its files is not to blame for what it did next.
                let may_be_starved = attempt.decision.verdict.is_failure()
                    && attempt.decision.verdict != Verdict::OutputLimit;
                match may_be_starved && exec::is_nearly_full(&self.solution_folder.path, 0) {
                    true => Err(Error::new(in_scratch(io::ErrorKind::StorageFull.into()))),
                    false => Ok(()),
                }
            });
        if let Err(error) = done {
            (attempt.decision.verdict, attempt.decision.message) =
                (Verdict::JudgeError, error.to_string());
        }
        let mut decision = attempt.decision;
        let mut result = CaseResult {
            verdict: decision.verdict,
            cpu_ms: outcome.map(|outcome| millis(outcome.cpu)),
            wall_ms: outcome.map(|outcome| millis(outcome.wall)),
            memory_kib: outcome.map(|outcome| outcome.peak_memory / 1024),
            message: std::mem::take(&mut decision.message),
            interactor_cpu_ms: attempt.interactor_cpu.map(millis),
            close: outcome.is_some_and(|outcome| is_close(&outcome, &trial.limits)),
            ..CaseResult::skipped(&case.id)
        };
        // A partial score may yet be a failure.
        if result.verdict != Verdict::Accepted || decision.award.is_some() {
            add_excerpts(&mut decision, case, attempt.output.as_ref());
            decision.evidence.stderr = attempt.stderr;
            diagnose::explain(
                &mut result,
                &mut decision.evidence,
                trial.program,
                self.session.options.sandbox,
            );
            diagnose::suggest_interface(
                result.verdict,
                &mut decision.evidence,
                trial.prepared.problem,
                trial.program,
            );
            result.evidence = Some(Box::new(decision.evidence));
        }
        let is_volatile = outcome.is_none_or(|outcome| match (outcome.stopped, outcome.exit) {
            (None, Exit::Signal(signal)) => signals::is_external(signal),
            (stopped, _) => matches!(stopped, Some(Stop::Deadline { .. })),
        });
        (
            Judged {
                result,
                award: decision.award,
                is_volatile,
            },
            attempt.output,
        )
    }
}

fn save(path: &Path, mut content: impl Read) -> io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    io::copy(&mut content, &mut File::create(path)?)
}

fn kept_paths(folder: &Path, case: &Case) -> [PathBuf; 2] {
    ["out", "err"].map(|extension| folder.join(format!("{}.{extension}", case.id)))
}

/// For a case that was run ahead, and then not needed.
pub fn discard_kept(folder: &Path, case: &Case) {
    kept_paths(folder, case)
        .iter()
        .for_each(|path| drop(fs::remove_file(path)));
}

fn keep(trial: &Trial, case: &Case, attempt: &Attempt) -> Result<()> {
    let Some(folder) = &trial.keep_output else {
        return Ok(());
    };
    let [out, err] = kept_paths(folder, case);
    save(
        &out,
        attempt
            .output
            .as_ref()
            .unwrap_or(&Output::default())
            .reader(),
    )
    .at(&out)?;
    match attempt.stderr.is_empty() {
        true => drop(fs::remove_file(err)),
        false => drop(save(&err, attempt.stderr.as_bytes()).at(&err)?),
    }
    Ok(())
}
