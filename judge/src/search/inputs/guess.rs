//! Guessing an input format from the files of a problem's cases.
//!
//! `judge_input::infer` does the guessing. This file reads the cases and says what was ignored.

use std::io::Read;
use std::path::Path;

use judge_base::model::text::count;
use judge_base::model::units::MIB;
use judge_base::model::{Context, Result};
use judge_base::read;
use judge_input::{Guess, infer, is_printable_ascii, tidied};

/// The smallest inputs are read, up to this many bytes in all.
const MAX_TOTAL_BYTES: u64 = 32 * MIB;

pub struct GuessResult {
    /// `None` if no format fits the cases.
    pub guess: Option<Guess>,
    pub cases_read: usize,
    pub notes: Vec<String>,
}

pub fn guess_format(inputs: &[&Path], should_stop: &dyn Fn() -> bool) -> Result<GuessResult> {
    let mut by_size = Vec::new();
    for path in inputs {
        by_size.push((path.metadata().at(path)?.len(), *path));
    }
    by_size.sort();

    let mut texts = Vec::new();
    let mut with_trailing_spaces = 0;
    let mut total_bytes = 0;
    for (size, path) in by_size {
        total_bytes += size;
        if total_bytes > MAX_TOTAL_BYTES {
            break;
        }
        let mut text = Vec::new();
        let mut cleaned = read::stored_text(path, false)?;
        cleaned.read_to_end(&mut text).at(path)?;
        let mut lines = text.split(|&byte| byte == b'\n');
        if lines.any(|line| line.trim_ascii_end() != line) {
            with_trailing_spaces += 1;
        }
        texts.push(tidied(&text));
    }

    let mut notes = Vec::new();
    if texts.len() < inputs.len() {
        let cases = count(inputs.len() - texts.len(), "case");
        notes.push(format!("the guess leaves out {cases} too large to read"));
    }
    if with_trailing_spaces > 0 {
        let cases = count(with_trailing_spaces, "case");
        let note = format!("the guess ignores the spaces at the ends of lines in {cases}");
        notes.push(note);
    }
    if !texts.iter().all(|text| is_printable_ascii(text)) {
        let note = "a case has a tab or a character beyond ASCII, and no guess covers those";
        notes.push(note.to_owned());
    }
    Ok(GuessResult {
        guess: infer(&texts, should_stop),
        cases_read: texts.len(),
        notes,
    })
}
