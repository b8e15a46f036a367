//! The one path from a case to its verdict.
//!
//! `execute` runs the solution and gives an [`Execution`]: facts, and no verdict. If the run itself
//! did not fail, `check` gives a [`Decision`] on its output. `grade` is a pure function from these
//! to the result, and the only place that sets a case's verdict. Hints explain it, never change it.

mod check;
mod crash;
mod denial;
mod ending;
mod excerpts;
mod execute;
mod execution;
mod failure;
mod files_hint;
mod grade;
pub mod hints;
mod jury;
mod kept;
mod passes;
mod protocol;

use std::io;

pub use ending::Ending;
pub(super) use excerpts::excerpt_of;
pub use execution::Execution;
pub use failure::Failure;
pub use grade::{Observation, grade, verdict_of};
pub use jury::{BuiltSolution, Jury};
pub use kept::Shelf;

use super::output::Output;
use super::scratch::{ScratchFile, in_scratch};
use super::worker::Worker;
use ending::Decision;
use excerpts::add_excerpts;
use failure::{is_close, load_could_explain};
use grade::Measured;
use judge_base::model::{Case, CaseResult, Error, Result, Verdict};
use judge_base::sys::{folders, machine};
use judge_exec::Cancelled;
use jury::Trial;
use passes::Attempt;

/// A solution's output, which it was judged against as if that were the stored answer.
pub struct Answered {
    pub file: ScratchFile,
    pub result: CaseResult,
}

impl Jury<'_> {
    pub fn judge(&self, worker: &mut Worker, entrant: &BuiltSolution, case: &Case) -> CaseResult {
        grade(
            case,
            self.observe(worker, entrant, case, &|| self.session.is_cancelled()),
        )
    }

    /// All that `grade` needs. It is meaningless if `cancelled` has become true.
    pub(super) fn observe(
        &self,
        worker: &mut Worker,
        entrant: &BuiltSolution,
        case: &Case,
        cancelled: Cancelled,
    ) -> Observation {
        let trial = Trial {
            jury: self,
            case,
            cancelled,
        };
        observe_fairly(trial, worker, entrant, |worker| {
            match passes::first(trial, worker, entrant) {
                Ok(first) => passes::follow_through(trial, worker, entrant, first),
                Err(error) => error.into(),
            }
        })
    }

    /// Has a trusted solution make a case's answer. It must pass with that answer like any other.
    pub fn answer(
        &self,
        worker: &mut Worker,
        entrant: &BuiltSolution,
        case: &Case,
    ) -> Result<Answered, Box<CaseResult>> {
        let unanswered = Case {
            answer: None,
            ..case.clone()
        };
        let trial = Trial {
            jury: self,
            case: &unanswered,
            cancelled: &|| self.session.is_cancelled(),
        };
        let mut answer = None;
        let mut attempt = |worker: &mut Worker| -> Result<Attempt> {
            let first = passes::first(trial, worker, entrant)?;
            let printed = first.execution.output.reader();
            let file = answer.insert(
                self.session
                    .scratch
                    .write_cleaned(printed, self.problem.is_raw())?,
            );
            let case = &Case {
                answer: Some(file.path.clone()),
                ..case.clone()
            };
            Ok(passes::follow_through(
                Trial { case, ..trial },
                worker,
                entrant,
                first,
            ))
        };
        let observation = observe_fairly(trial, worker, entrant, |worker| {
            attempt(worker).unwrap_or_else(Attempt::from)
        });
        let result = grade(case, observation);
        match answer {
            Some(file) if !result.verdict.is_failure() => Ok(Answered { file, result }),
            _ => Err(Box::new(result)),
        }
    }

    /// What a solution prints, unchecked. Nothing, if its run fails.
    pub(super) fn output_of(
        &self,
        worker: &mut Worker,
        entrant: &BuiltSolution,
        case: &Case,
    ) -> Result<Option<Output>> {
        let trial = Trial {
            jury: self,
            case,
            cancelled: &|| self.session.is_cancelled(),
        };
        let _shared = self.session.share_machine();
        let execution = passes::first(trial, worker, entrant)?.execution;
        Ok(Failure::of(&execution, &entrant.limits, None)
            .is_none()
            .then_some(execution.output))
    }

    /// Judges a given output, as if a solution had printed it.
    pub fn judge_output(&self, worker: &mut Worker, case: &Case, output: &Output) -> CaseResult {
        let trial = Trial {
            jury: self,
            case,
            cancelled: &|| self.session.is_cancelled(),
        };
        let _shared = self.session.share_machine();
        let decision = trial
            .begin(worker)
            .and_then(|input| check::check(trial, worker, &input, output));
        let mut ending = decision.map_or_else(Ending::Broken, Ending::Checked);
        let mut evidence = ending.take_marks();
        add_excerpts(
            &mut evidence,
            grade::verdict_of(&ending),
            case,
            Some(output),
        );

        grade(
            case,
            Observation {
                evidence: Some(Box::new(evidence)),
                ..Observation::of(ending)
            },
        )
    }
}

/// Makes the attempt, and makes it again alone if other runs could have caused its timeout.
fn observe_fairly(
    trial: Trial,
    worker: &mut Worker,
    entrant: &BuiltSolution,
    mut attempt: impl FnMut(&mut Worker) -> Attempt,
) -> Observation {
    let session = trial.jury.session;
    let shared = session.share_machine();
    let mut last = attempt(worker);
    drop(shared);
    let is_oversubscribed = || session.jobs > machine::cores();
    let is_suspect = |execution: &Execution| {
        load_could_explain(&execution.outcome, &entrant.limits, is_oversubscribed)
    };
    let rerun_alone = session.jobs > 1
        && grade::verdict_of(&last.ending) == Verdict::TimeLimit
        && last.execution.as_ref().is_some_and(is_suspect);
    if rerun_alone && !(trial.cancelled)() {
        log::debug!("{}: running it again alone", trial.case.id);
        let _alone = session.take_machine();
        last = attempt(worker);
    }
    if let Err(error) = wrap_up(trial, worker, entrant, &last) {
        last.ending = Ending::Broken(error);
    }
    let transcript = last
        .execution
        .as_ref()
        .filter(|_| entrant.is_transcribed)
        .map(|execution| Box::new(execution.transcript()));
    Observation {
        rerun_alone,
        transcript,
        ..summarise(trial, entrant, last)
    }
}

/// Keeps the output if that is wanted, and makes sure that the attempt can be believed.
fn wrap_up(
    trial: Trial,
    worker: &Worker,
    entrant: &BuiltSolution,
    attempt: &Attempt,
) -> Result<()> {
    if (trial.cancelled)() {
        return Err(Error::new("the run was cancelled"));
    }
    if let (Some(shelf), Some(execution)) = (entrant.keep_output, &attempt.execution) {
        shelf.save(&trial.case.id, execution)?;
    }
    // A program that could not write its files is not to blame for what it did next.
    let verdict = grade::verdict_of(&attempt.ending);
    if verdict.is_failure()
        && verdict != Verdict::OutputLimit
        && folders::is_nearly_full(&worker.solution_folder.path, 0)
    {
        return Err(Error::new(in_scratch(io::ErrorKind::StorageFull.into())));
    }
    Ok(())
}

/// Takes what reports will need, while the output still exists.
fn summarise(trial: Trial, entrant: &BuiltSolution, attempt: Attempt) -> Observation {
    let Attempt {
        execution,
        mut ending,
        pass,
    } = attempt;
    let measured = execution.as_ref().map(|execution| Measured {
        outcome: execution.outcome,
        interactor_cpu: execution.interactor_cpu,
        close: is_close(&execution.outcome, &entrant.limits),
    });
    let pass = (trial.jury.problem.passes() > 1).then_some(pass);
    // An award may yet turn out to be too little.
    if matches!(
        ending,
        Ending::Checked(Decision::Accepted { award: None, .. })
    ) {
        return Observation {
            measured,
            pass,
            ..Observation::of(ending)
        };
    }
    let marks = ending.take_marks();
    let (message, evidence) = hints::diagnose(trial, entrant.program, &ending, marks, execution);
    Observation {
        measured,
        pass,
        message,
        evidence: Some(Box::new(evidence)),
        ..Observation::of(ending)
    }
}
