//! The facts of a solution's run, before any verdict.

use std::time::Duration;

use crate::output::Output;
use judge_base::model::Transcript;
use judge_exec::{Dialogue, Outcome, Request, Run};

/// The most bytes of each stream that a result carries for the terminal.
pub const MOST_SHOWN: usize = 1 << 20;
/// The file in which an interactor leaves what the checker needs.
pub const INTERACTION_RESULT: &str = "result.txt";
/// The file that the relay in `tester.rs` leaves once a tester has started it.
pub const RELAY_STARTED: &str = "relay-started";
/// The line that separates two passes in a dialogue.
pub const BETWEEN_PASSES: &[u8] = b"---\n";

#[derive(Default)]
pub struct Execution {
    pub outcome: Outcome,
    /// How many processes and threads the solution was allowed.
    pub task_limit: u64,
    /// The start and the end of the solution's stderr.
    pub stderr: String,
    /// Empty unless the run was transcribed.
    pub whole_stderr: Vec<u8>,
    /// The solution's stdout or output file. After a dialogue, what the interactor wrote for the
    /// checker.
    pub output: Output,
    /// The name of the output file, if the solution did not write it.
    pub missing_file: Option<String>,
    pub interactor_cpu: Option<Duration>,
    pub dialogue: Option<Dialogue>,
    /// The input and the output of each pass, in the form of a dialogue. Empty unless a problem with
    /// several passes and no interactor was transcribed.
    pub passes: Vec<u8>,
}

impl Execution {
    pub fn of(request: &Request, run: Run, output: Output) -> Self {
        Self {
            outcome: run.outcome,
            task_limit: request.limits.tasks,
            stderr: run.stderr,
            whole_stderr: run.whole_stderr,
            output,
            ..Self::default()
        }
    }

    /// Empty unless there was a dialogue or more than one pass, and it was transcribed.
    pub fn whole_dialogue(&self) -> &[u8] {
        let dialogue = self.dialogue.as_ref();
        dialogue.map_or(&self.passes, |dialogue| &dialogue.transcript)
    }

    /// What the run printed, cut to a length that the terminal can show.
    pub fn transcript(&self) -> Transcript {
        let cut = |bytes: &[u8]| match bytes.split_at_checked(MOST_SHOWN) {
            Some((shown, [_, ..])) => [shown, b"\n[--keep-output DIR saves the rest]"].concat(),
            _ => bytes.to_vec(),
        };
        Transcript {
            output: cut(&self.output.bytes(MOST_SHOWN as u64 + 1).unwrap_or_default()),
            stderr: cut(&self.whole_stderr),
            dialogue: cut(self.whole_dialogue()),
        }
    }

    /// Takes in an earlier pass. A case's time and memory are the largest of any of its passes, and
    /// its dialogue is that of all of them.
    pub fn merge_earlier_pass(&mut self, earlier: &Self) {
        let before = earlier.whole_dialogue();
        if !before.is_empty() {
            let dialogue = self.dialogue.as_mut();
            let own = dialogue.map_or(&mut self.passes, |dialogue| &mut dialogue.transcript);
            *own = [before, BETWEEN_PASSES, own].concat();
        }
        self.outcome.cpu = self.outcome.cpu.max(earlier.outcome.cpu);
        self.outcome.wall = self.outcome.wall.max(earlier.outcome.wall);
        self.outcome.peak_memory = self.outcome.peak_memory.max(earlier.outcome.peak_memory);
        self.interactor_cpu = self.interactor_cpu.max(earlier.interactor_cpu);
    }
}
