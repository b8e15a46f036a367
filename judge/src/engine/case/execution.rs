//! The facts of a solution's run, before any verdict.

use std::time::Duration;

use crate::engine::output::Output;
use crate::exec::{Outcome, Ruling, Run};
use crate::model::Utterance;

#[derive(Default)]
pub struct Execution {
    pub outcome: Outcome,
    pub stderr: String,
    /// What it printed or wrote; or what the interactor wrote for the checker.
    pub output: Output,
    /// It should have written this file, and did not.
    pub missing_file: Option<String>,
    pub interactor_cpu: Option<Duration>,
    pub dialogue: Option<Dialogue>,
}

pub struct Dialogue {
    pub interactor: Run,
    pub ruling: Ruling,
    pub lines: Vec<Utterance>,
}

impl Execution {
    /// The figures of a case are the largest of any of its passes.
    pub fn include_figures_of(&mut self, earlier: &Self) {
        self.outcome.cpu = self.outcome.cpu.max(earlier.outcome.cpu);
        self.outcome.wall = self.outcome.wall.max(earlier.outcome.wall);
        self.outcome.peak_memory = self.outcome.peak_memory.max(earlier.outcome.peak_memory);
        self.interactor_cpu = self.interactor_cpu.max(earlier.interactor_cpu);
    }
}
