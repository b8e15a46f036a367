//! The exact comparison: byte for byte, except for newlines at the very end.

use std::io::{self, BufRead};

use super::{Mismatch, common_prefix};

pub fn first_mismatch(
    mut answer: impl BufRead,
    mut output: impl BufRead,
) -> io::Result<Option<Mismatch>> {
    let (mut same, mut last_same_byte) = (0, b'\n');
    loop {
        let chunk = answer.fill_buf()?;
        let length = common_prefix(chunk, output.fill_buf()?);
        let Some(end) = chunk[..length].last() else {
            break;
        };
        same += length as u64;
        last_same_byte = *end;
        answer.consume(length);
        output.consume(length);
    }
    let (answer_blanks, answer_ends) = skip_newlines(&mut answer)?;
    let (output_blanks, output_ends) = skip_newlines(&mut output)?;
    if answer_ends && output_ends {
        return Ok(None);
    }
    // Once one text has ended, the mismatch in the other is at its next line that is not blank.
    let position = |blanks: u64, other_ends: bool| {
        if other_ends && (blanks > 0 || last_same_byte == b'\n') {
            same + blanks
        } else {
            same
        }
    };
    Ok(Some(Mismatch {
        answer: position(answer_blanks, output_ends),
        output: position(output_blanks, answer_ends),
    }))
}

/// Skips newlines. Returns their number, and whether the text ends after them.
fn skip_newlines(text: &mut impl BufRead) -> io::Result<(u64, bool)> {
    let mut count = 0;
    loop {
        let chunk = text.fill_buf()?;
        let newlines = chunk.iter().take_while(|byte| **byte == b'\n').count();
        if newlines == 0 {
            return Ok((count, chunk.is_empty()));
        }
        count += newlines as u64;
        text.consume(newlines);
    }
}
