//! What [`super::judge`] is asked for, and what it gives back.

use std::path::PathBuf;
use std::time::Duration;

use super::stopping::StoppingRule;
use crate::record::RecordSettings;
use judge_base::model::{Case, Error, Event, Problem, ProblemResult, Solution, TimeLimit, Warning};

/// Solutions to judge on some cases, by the rules of one problem.
pub struct Assignment<'a> {
    pub problem: &'a Problem,
    pub solutions: Vec<&'a Solution>,
    pub cases: Cases,
    /// The time limit, already scaled for this machine.
    pub time_limit: TimeLimit,
}

pub enum Cases {
    /// Some or all of the problem's own cases, by index.
    Own(Vec<usize>),
    /// Cases from elsewhere. They belong to no group, and a wrong solution need not fail on them.
    Other(Vec<Case>),
}

#[derive(Clone, Default)]
pub struct JudgingSettings {
    pub stopping: StoppingRule,
    /// The results of earlier runs are reused where nothing has changed.
    pub incremental: bool,
    /// The folder in which to save what each run printed.
    pub keep_output: Option<PathBuf>,
    /// Only the solutions that the user named have their outputs saved there.
    pub keeps_only_named: bool,
    /// The listener is told of each build and each case. A crash is then traced to its line, which
    /// an editor has no other way to mark.
    pub reports_steps: bool,
    /// The results of a solution that the user named carry what it printed.
    pub transcribes: bool,
    /// If set, the runs of heuristic problems are recorded.
    pub records: Option<RecordSettings>,
    /// `--strict`: a skipped solution is an error, and so are some warnings.
    pub strict: bool,
}

#[derive(Default)]
pub struct Judgement {
    /// One for each assignment, with a result for each of its solutions.
    pub problems: Vec<ProblemResult>,
    pub errors: Vec<Error>,
    /// What is wrong with the cases. The listener has not been told, and the caller decides
    /// whether they fail the run.
    pub warnings: Vec<Warning>,
    /// False after a cancellation, or if `--fail-fast` ended the run.
    pub complete: bool,
}

/// Follows a run as it goes. It is only called on the thread that called [`super::judge`].
pub trait Listener {
    fn event(&mut self, event: Event);

    /// The command with which the user can see an unexpected result again.
    fn rerun_command(&self, unexpected: UnexpectedResult) -> Option<String>;
}

/// A solution that did not do what was expected of it.
pub struct UnexpectedResult<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    /// The id of a case that shows this by itself, if there is such a case.
    pub case: Option<&'a str>,
    /// The time limit, if it was inferred.
    pub inferred_limit: Option<Duration>,
}

/// The listener for a caller that only wants the results.
pub struct Silent;

impl Listener for Silent {
    fn event(&mut self, _: Event) {}

    fn rerun_command(&self, _: UnexpectedResult) -> Option<String> {
        None
    }
}
