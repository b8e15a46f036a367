//! What [`super::judge`] is asked, and what it answers.

use std::path::PathBuf;
use std::time::Duration;

use super::stopping::StoppingRule;
use judge_base::model::{Case, Error, Event, Problem, ProblemResult, Solution, TimeLimit, Warning};

/// Solutions to judge on cases, by the rules of one problem.
pub struct Assignment<'a> {
    pub problem: &'a Problem,
    pub solutions: Vec<&'a Solution>,
    pub cases: Cases,
    /// As it holds on this machine.
    pub time_limit: TimeLimit,
}

pub enum Cases {
    /// Some or all of the problem's, by index.
    Own(Vec<usize>),
    /// These belong to no group, and need not show what is required of a solution.
    Other(Vec<Case>),
}

#[derive(Clone, Default)]
pub struct Settings {
    pub stopping: StoppingRule,
    pub incremental: bool,
    pub keep_output: Option<PathBuf>,
    /// The results of a solution that the user named carry what it printed.
    pub transcribes: bool,
    /// A skipped solution is an error.
    pub strict: bool,
}

pub struct Judgement {
    /// One for each assignment, with a result for each of its solutions.
    pub problems: Vec<ProblemResult>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
    pub complete: bool,
}

pub trait Listener {
    fn event(&mut self, event: Event);

    /// The command that shows a surprise again.
    fn rerun_command(&self, surprise: Surprise) -> Option<String>;
}

pub struct Surprise<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    /// The case that is enough to show it, if one is.
    pub case: Option<&'a str>,
    pub inferred_limit: Option<Duration>,
}

/// For a caller that only wants the results.
pub struct Silent;

impl Listener for Silent {
    fn event(&mut self, _: Event) {}

    fn rerun_command(&self, _: Surprise) -> Option<String> {
        None
    }
}
