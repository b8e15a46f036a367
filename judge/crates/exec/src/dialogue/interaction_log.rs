//! A whole dialogue in the form of an ICPC `.interaction` file: `>` starts the solution's lines,
//! and `<` the interactor's.

use crate::capture::{CUT_OFF_NOTICE, MAX_TRANSCRIPT_BYTES};
use judge_base::model::Speaker;

#[derive(Default)]
pub struct InteractionLog {
    pub text: Vec<u8>,
    /// The side that has begun the last line and not yet ended it.
    in_line: Option<Speaker>,
}

impl InteractionLog {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.text.len() > MAX_TRANSCRIPT_BYTES {
                return;
            }
            if self.in_line != Some(speaker) {
                if self.in_line.is_some() {
                    self.text.push(b'\n');
                }
                self.text.push(match speaker {
                    Speaker::Solution => b'>',
                    Speaker::Interactor => b'<',
                });
            }
            self.text.extend(piece);
            self.in_line = (!piece.ends_with(b"\n")).then_some(speaker);
            if self.text.len() > MAX_TRANSCRIPT_BYTES {
                self.text.extend(CUT_OFF_NOTICE);
            }
        }
    }
}
