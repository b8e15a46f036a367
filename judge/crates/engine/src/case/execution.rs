//! The facts of a solution's run, before any verdict.

use std::time::Duration;

use crate::output::Output;
use judge_base::model::{Transcript, Utterance};
use judge_exec::{Outcome, Ruling, Run};

#[derive(Default)]
pub struct Execution {
    pub outcome: Outcome,
    pub stderr: String,
    pub whole_stderr: Vec<u8>,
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
    pub transcript: Vec<u8>,
}

/// Of each stream, no more than this is held for the terminal.
const MOST_SHOWN: usize = 1 << 20;

impl Execution {
    pub fn transcript(&self) -> Transcript {
        let shown =
            |bytes: &[u8]| match bytes.get(..MOST_SHOWN).filter(|_| bytes.len() > MOST_SHOWN) {
                Some(start) => [start, b"\n[--keep-output DIR saves the rest]"].concat(),
                None => bytes.to_vec(),
            };
        Transcript {
            output: shown(&self.output.bytes(MOST_SHOWN as u64 + 1).unwrap_or_default()),
            stderr: shown(&self.whole_stderr),
            dialogue: shown(
                self.dialogue
                    .as_ref()
                    .map_or(&[], |dialogue| &dialogue.transcript),
            ),
        }
    }

    /// The figures of a case are the largest of any of its passes, and its dialogue is that of all.
    pub fn include(&mut self, earlier: &Self) {
        if let (Some(own), Some(earlier)) = (&mut self.dialogue, &earlier.dialogue)
            && !earlier.transcript.is_empty()
        {
            own.transcript = [&earlier.transcript, b"---\n".as_slice(), &own.transcript].concat();
        }
        self.outcome.cpu = self.outcome.cpu.max(earlier.outcome.cpu);
        self.outcome.wall = self.outcome.wall.max(earlier.outcome.wall);
        self.outcome.peak_memory = self.outcome.peak_memory.max(earlier.outcome.peak_memory);
        self.interactor_cpu = self.interactor_cpu.max(earlier.interactor_cpu);
    }
}
