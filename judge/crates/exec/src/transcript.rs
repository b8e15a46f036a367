//! A dialogue in full, as in an ICPC `.interaction` file: `>` starts the solution's lines, `<` the interactor's.

use super::ends::MOST_TRANSCRIBED;
use judge_base::model::Speaker;

#[derive(Default)]
pub struct Transcript {
    pub text: Vec<u8>,
    /// Who has begun a line and not ended it.
    in_line: Option<Speaker>,
}

impl Transcript {
    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.text.len() > MOST_TRANSCRIBED {
                return;
            }
            if self.in_line != Some(speaker) {
                self.text.extend(self.in_line.map(|_| b'\n'));
                self.text.push(if speaker == Speaker::Solution {
                    b'>'
                } else {
                    b'<'
                });
            }
            self.text.extend(piece);
            self.in_line = (!piece.ends_with(b"\n")).then_some(speaker);
            if self.text.len() > MOST_TRANSCRIBED {
                self.text.extend(b"\n[the rest is left out]\n");
            }
        }
    }
}
