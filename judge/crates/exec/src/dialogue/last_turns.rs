//! The last turns of a dialogue, which a report shows for a failed case. A turn is all that one
//! side writes before the other side writes again.

use std::collections::VecDeque;

use judge_base::model::{DialogueLine, Speaker};

const KEPT_TURNS: usize = 20;
const KEPT_TURN_BYTES: usize = 2048;
const KEPT_TURN_LINES: usize = 8;

#[derive(Default)]
pub struct LastTurns {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    /// The number of turns so far, including those that are no longer kept.
    pub turn_count: u32,
}

impl LastTurns {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != speaker) {
            self.turn_count = self.turn_count.saturating_add(1);
            self.turns.push_back((speaker, Vec::new()));
            let excess = self.turns.len().saturating_sub(KEPT_TURNS);
            self.turns.drain(..excess);
        }
        if let Some((_, text)) = self.turns.back_mut() {
            text.extend_from_slice(bytes);
            text.drain(..text.len().saturating_sub(KEPT_TURN_BYTES));
        }
    }

    /// The last lines of each kept turn. A turn whose start is missing begins with a line of `…`.
    pub fn into_lines(self) -> Vec<DialogueLine> {
        let mut dialogue = Vec::new();
        for (from, bytes) in self.turns {
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<_> = text.lines().collect();
            let skipped = lines.len().saturating_sub(KEPT_TURN_LINES);
            let utterance = |line: &str| DialogueLine {
                from,
                text: line.to_owned(),
            };
            if skipped > 0 || bytes.len() == KEPT_TURN_BYTES {
                dialogue.push(utterance("…"));
            }
            dialogue.extend(lines[skipped..].iter().copied().map(utterance));
        }
        dialogue
    }
}
