//! What is known of a run once it has ended. No verdict is decided here.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::capture::HeadAndTail;
use judge_base::model::units::show_time;

/// A finished run, with what it wrote to stderr.
pub struct Run {
    pub outcome: Outcome,
    /// The start and the end of stderr.
    pub stderr: String,
    /// All of stderr if the request asked for a transcript, and otherwise empty.
    pub whole_stderr: Vec<u8>,
}

impl Run {
    pub(super) fn new(outcome: Outcome, mut errors: HeadAndTail) -> Self {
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
    /// The bytes of stdout and of written files together.
    pub output: u64,
    /// Why the run was killed, or `None` if it ended by itself.
    pub stopped: Option<Stop>,
}

/// How the main process ended.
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

/// The reason for killing a run: a broken limit, or the judge's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// The wall limit passed. `idle` means that the program was asleep, rather than working or
    /// waiting for a core.
    Deadline {
        idle: bool,
    },
    /// The run waited so long for a free core that the judge gave up. The program is not at fault.
    Starved,
    Memory,
    Output,
    /// The run had too many processes and threads.
    Tasks,
    /// The judge no longer wanted the run.
    Request,
}

impl Outcome {
    /// Adds the bytes of stdout, which the monitor does not see. The judge reads stdout itself and
    /// requests a stop once it passes `limit`, so such a stop counts as one for output.
    pub(super) fn with_printed(mut self, printed: u64, limit: u64) -> Self {
        self.output += printed;
        if printed > limit && self.stopped == Some(Stop::Request) {
            self.stopped = Some(Stop::Output);
        }
        self
    }

    /// Describes a [`Stop::Starved`] run, in words that follow the program's name.
    pub fn starvation(&self) -> String {
        let [cpu, wall] = [self.cpu, self.wall].map(show_time);
        format!("got only {cpu} of CPU time in {wall}: the machine is too busy to judge it")
    }

    /// Whether the program ended by itself with this exit code.
    pub fn exited_with(&self, code: i32) -> bool {
        self.stopped.is_none() && self.exit == Exit::Code(code)
    }
}
