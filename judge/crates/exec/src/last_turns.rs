//! The last turns of a dialogue.

use std::collections::VecDeque;

use judge_base::model::{Speaker, Utterance};

const KEPT_TURNS: usize = 20;
const KEPT_TURN_BYTES: usize = 2048;
const KEPT_TURN_LINES: usize = 8;

#[derive(Default)]
pub struct LastTurns {
    turns: VecDeque<(Speaker, Vec<u8>)>,
    /// How often the word has passed from one side to the other.
    pub turn_count: u32,
}

impl LastTurns {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != speaker) {
            self.turn_count = self.turn_count.saturating_add(1);
            self.turns.push_back((speaker, Vec::new()));
            self.turns
                .drain(..self.turns.len().saturating_sub(KEPT_TURNS));
        }
        if let Some((_, text)) = self.turns.back_mut() {
            text.extend_from_slice(bytes);
            text.drain(..text.len().saturating_sub(KEPT_TURN_BYTES));
        }
    }

    pub fn into_lines(self) -> Vec<Utterance> {
        let mut dialogue = Vec::new();
        for (from, bytes) in self.turns {
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<_> = text.lines().collect();
            let skipped = lines.len().saturating_sub(KEPT_TURN_LINES);
            let cut = (skipped > 0 || bytes.len() == KEPT_TURN_BYTES).then_some("…");
            let kept = cut.iter().chain(&lines[skipped..]);
            dialogue.extend(kept.map(|line| Utterance {
                from,
                text: (*line).to_owned(),
            }));
        }
        dialogue
    }
}
