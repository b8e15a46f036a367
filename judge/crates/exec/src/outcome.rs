//! The facts of a finished run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ends::Ends;
use judge_base::model::units::show_time;

pub struct Run {
    pub outcome: Outcome,
    /// Its two ends.
    pub stderr: String,
    /// Empty unless the run was transcribed.
    pub whole_stderr: Vec<u8>,
}

impl Run {
    pub(super) fn new(outcome: Outcome, mut errors: Ends) -> Self {
        Self {
            outcome,
            whole_stderr: errors.take_whole(),
            stderr: errors.into_text(),
        }
    }
}

/// The facts of a finished run, for its whole process tree.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub exit: Exit,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    /// Bytes of stdout and of written files.
    pub output: u64,
    /// Why it was killed, if it was.
    pub stopped: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    /// On Windows, the code of an exception.
    Signal(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// `idle` if it was asleep, rather than working or waiting for a core.
    Deadline {
        idle: bool,
    },
    /// It spent so long waiting for a core that the judge gave up.
    Starved,
    Memory,
    Output,
    Tasks,
    /// The judge asked for it.
    Request,
}

impl Outcome {
    /// Counts in its stdout, for which the judge asks it to stop once it passes `limit`.
    pub(super) fn with_printed(mut self, printed: u64, limit: u64) -> Self {
        self.output += printed;
        if printed > limit && self.stopped == Some(Stop::Request) {
            self.stopped = Some(Stop::Output);
        }
        self
    }

    /// What became of a run that was starved, in words that follow its name.
    pub fn starvation(&self) -> String {
        let [cpu, wall] = [self.cpu, self.wall].map(show_time);
        format!("got only {cpu} of CPU time in {wall}: the machine is too busy to judge it")
    }

    /// Whether it ended by itself, with this code.
    pub fn exited_with(&self, code: i32) -> bool {
        self.stopped.is_none() && self.exit == Exit::Code(code)
    }
}
