//! The one path from a case to its verdict. It has three steps:
//!
//! 1. `execute` runs the solution and gives an [`Execution`]: facts, and no verdict.
//! 2. If the run did not fail, `check` gives a [`Decision`] on its output.
//! 3. `grade` is a pure function from these to the result. Nothing else sets a case's verdict.
//!
//! This file has the ways in, which are methods of [`Jury`]: a problem with its checkers and its
//! interactor built. `passes.rs` takes the first two steps in turn. `hints/` explains a verdict,
//! and never changes it.

mod check;
mod ending;
mod execute;
mod execution;
mod failure;
mod grade;
pub mod hints;
mod jury;
mod manager;
mod output_dir;
mod passes;
mod processes;
mod protocol;
mod requests;
mod tester;

use std::io;

pub use ending::Ending;
pub use execution::Execution;
pub use failure::Failure;
pub use grade::{Observation, grade, verdict_of};
pub use jury::{BuiltSolution, Jury};
pub use output_dir::OutputDir;

use super::keys::case_key;
use super::output::Output;
use super::remembered::Repeatable;
use super::scratch::{ScratchFile, scratch_failure};
use super::worker::Worker;
use ending::Decision;
use failure::{is_close, load_could_explain};
use grade::Measured;
use judge_base::model::{Case, CaseResult, Error, KeptFiles, Result, Verdict};
use judge_base::sys::{folders, machine};
use judge_exec::Cancelled;
use jury::CaseContext;
use passes::CaseRun;

/// An answer that a trusted solution made, and that solution's result when judged against it.
pub struct Answered {
    pub file: ScratchFile,
    pub result: CaseResult,
}

impl Jury<'_> {
    pub fn judge(&self, worker: &mut Worker, solution: &BuiltSolution, case: &Case) -> CaseResult {
        let cancelled = &|| self.session.is_cancelled();
        grade(case, self.observe(worker, solution, case, cancelled))
    }

    /// Takes every step but `grade`. The observation means nothing if `cancelled` has become true.
    pub(super) fn observe(
        &self,
        worker: &mut Worker,
        solution: &BuiltSolution,
        case: &Case,
        cancelled: Cancelled,
    ) -> Observation {
        let context = self.context(case, cancelled);
        observe_fairly(context, worker, solution, |worker| {
            let first = passes::execute_first(context, worker, solution)?;
            Ok(passes::finish(context, worker, solution, first))
        })
    }

    /// Has a trusted solution make a case's answer. The solution is then judged against that answer
    /// like any other, and the error is its result if it fails.
    pub fn answer(
        &self,
        worker: &mut Worker,
        solution: &BuiltSolution,
        case: &Case,
    ) -> Result<Answered, Box<CaseResult>> {
        let cancelled = &|| self.session.is_cancelled();
        let with_answer = |answer| Case {
            answer,
            ..case.clone()
        };
        let unanswered = with_answer(None);
        let context = self.context(&unanswered, cancelled);
        let mut answer = None;
        let observation = observe_fairly(context, worker, solution, |worker| {
            let first = passes::execute_first(context, worker, solution)?;
            let (printed, raw) = (first.execution.output.reader(), self.problem.is_raw());
            let file = answer.insert(self.session.scratch.write_cleaned(printed, raw)?);
            let answered = with_answer(Some(file.path.clone()));
            let context = self.context(&answered, cancelled);
            Ok(passes::finish(context, worker, solution, first))
        });
        let result = grade(case, observation);
        match answer {
            Some(file) if !result.verdict.is_failure() => Ok(Answered { file, result }),
            _ => Err(Box::new(result)),
        }
    }

    /// What a solution prints, unchecked, or `None` if its run fails.
    pub(super) fn output_of(
        &self,
        worker: &mut Worker,
        solution: &BuiltSolution,
        case: &Case,
    ) -> Result<Option<Output>> {
        let cancelled = &|| self.session.is_cancelled();
        let context = self.context(case, cancelled);
        let _shared = self.session.share_machine();
        let execution = passes::execute_first(context, worker, solution)?.execution;
        let failure = Failure::of(&execution, &solution.limits, None);
        Ok(failure.is_none().then_some(execution.output))
    }

    /// The dialogue of a solution that prints these outputs in its passes, if it is accepted.
    pub(super) fn replay(&self, case: &Case, outputs: &[Output]) -> Result<Option<Vec<u8>>> {
        let cancelled = &|| self.session.is_cancelled();
        let _shared = self.session.share_machine();
        passes::replay(
            self.context(case, cancelled),
            &mut self.session.worker(),
            outputs,
        )
    }

    /// Judges a given output, as if a solution had printed it.
    pub fn judge_output(&self, worker: &mut Worker, case: &Case, output: &Output) -> CaseResult {
        let (session, problem) = (self.session, self.problem);
        let key = || {
            let key = session.work_key("given output", problem, self.programs())?;
            let key = key
                .with(case_key(case, problem.is_raw())?)
                .with_value((&case.id, case.rules.worth));
            key.with_stream(output.reader()).map_err(Error::new)
        };
        let result = session.unless_known(key, || {
            let result = self.check_output(worker, case, output);
            match result.verdict {
                Verdict::JudgeError => Ok((result, Repeatable::No)),
                _ => Ok((result, Repeatable::Yes)),
            }
        });
        result.unwrap_or_else(|error| grade(case, Observation::of(Ending::Broken(error))))
    }

    fn check_output(&self, worker: &mut Worker, case: &Case, output: &Output) -> CaseResult {
        let cancelled = &|| self.session.is_cancelled();
        let context = self.context(case, cancelled);
        let _shared = self.session.share_machine();
        let input = context.begin(worker);
        let decision = input.and_then(|input| check::check(context, worker, &input, output));
        let mut ending = decision.map_or_else(Ending::Broken, Ending::Checked);
        let mut evidence = ending.take_evidence();
        hints::add_excerpts(&mut evidence, verdict_of(&ending), case, Some(output));
        let mut observation = Observation::of(ending);
        observation.evidence = Some(Box::new(evidence));
        grade(case, observation)
    }
}

/// Calls `run_case`, and calls it again with the machine to itself if other runs could have caused
/// a timeout.
fn observe_fairly(
    context: CaseContext,
    worker: &mut Worker,
    solution: &BuiltSolution,
    mut run_case: impl FnMut(&mut Worker) -> Result<CaseRun>,
) -> Observation {
    let session = context.jury.session;
    let shared = session.share_machine();
    let mut run = run_case(worker).unwrap_or_else(CaseRun::broken);
    drop(shared);
    let processes = context.jury.problem.task().processes();
    let is_oversubscribed = || session.jobs * processes > machine::cores();
    let rerun_alone = session.jobs > 1
        && verdict_of(&run.ending) == Verdict::TimeLimit
        && run.execution.as_ref().is_some_and(|execution| {
            load_could_explain(&execution.outcome, &solution.limits, is_oversubscribed)
        });
    if rerun_alone && !(context.cancelled)() {
        log::debug!("{}: running it again alone", context.case.id);
        let _alone = session.take_machine();
        run = run_case(worker).unwrap_or_else(CaseRun::broken);
    }
    let kept = save_and_verify(context, worker, solution, &run).unwrap_or_else(|error| {
        run.ending = Ending::Broken(error);
        None
    });
    Observation {
        rerun_alone,
        kept,
        ..summarise(context, solution, run)
    }
}

/// Saves the output if that is wanted, and makes sure that nothing outside the run spoilt it.
fn save_and_verify(
    context: CaseContext,
    worker: &Worker,
    solution: &BuiltSolution,
    run: &CaseRun,
) -> Result<Option<Box<KeptFiles>>> {
    if (context.cancelled)() {
        return Err(Error::new("the run was cancelled"));
    }
    let mut kept = None;
    if let (Some(output_dir), Some(execution)) = (solution.output_dir, &run.execution) {
        let can_be_answer =
            context.jury.is_single_run() && matches!(run.ending, Ending::Checked(_));
        let saved = output_dir.save(&context.case.id, execution, can_be_answer)?;
        kept = Some(Box::new(saved));
    }
    if let (Some(recording), Some(execution)) = (solution.recording, &run.execution) {
        recording.save_output(&context.case.id, &execution.output, &execution.stderr)?;
    }
    // A program that could not write its files is not to blame for what it did next. One that broke
    // the output limit is to blame whatever the state of the disk.
    let verdict = verdict_of(&run.ending);
    if verdict.is_failure()
        && verdict != Verdict::OutputLimit
        && folders::is_nearly_full(&worker.solution_folder.path, 0)
    {
        return Err(scratch_failure(io::ErrorKind::StorageFull.into()));
    }
    Ok(kept)
}

/// Takes from a run what reports will need, while its output still exists.
fn summarise(context: CaseContext, solution: &BuiltSolution, mut run: CaseRun) -> Observation {
    let evidence = run.ending.take_evidence();
    let mut observation = Observation::of(run.ending);
    if context.jury.problem.passes() > 1 {
        observation.pass = Some(run.pass);
    }
    if let Some(execution) = &run.execution {
        observation.measured = Some(Measured {
            outcome: execution.outcome,
            interactor_cpu: execution.interactor_cpu,
            close: is_close(&execution.outcome, &solution.limits),
        });
        if solution.is_transcribed {
            observation.transcript = Some(Box::new(execution.transcript()));
        }
    }
    // An accepted output with an award still needs evidence: `grade` may find the award too small.
    let ending = &observation.ending;
    if let Ending::Checked(Decision::Accepted { award: None, .. }) = ending {
        return observation;
    }
    let (session, problem) = (context.jury.session, context.jury.problem);
    let (case, program, execution) = (context.case, solution.program, run.execution);
    let (message, evidence) =
        hints::diagnose(session, problem, case, program, ending, evidence, execution);
    observation.message = message;
    observation.evidence = Some(Box::new(evidence));
    observation
}
