//! Guesses an input format from the files of a problem's cases, and from its statement.
//!
//! `judge_input::infer` does the guessing. This file reads the files and says what was ignored.

use std::io::Read;
use std::path::Path;

use crate::statement::NamedStatement;
use judge_base::model::text::count;
use judge_base::model::units::MIB;
use judge_base::model::{Context, GuessedFormat, Result, StatementUse};
use judge_base::read;
use judge_input::{Guess, infer, is_printable_ascii, tidied};

/// The smallest inputs are read, up to this many bytes in all.
const MAX_TOTAL_BYTES: u64 = 32 * MIB;

pub struct GuessResult {
    /// The guess and its summary for reports. `None` if no format fits the cases.
    pub guess: Option<(Guess, GuessedFormat)>,
    /// The inputs that it comes from.
    pub inputs: Vec<Vec<u8>>,
    pub notes: Vec<String>,
}

pub fn guess_format(
    inputs: &[&Path],
    statement: Option<&NamedStatement>,
    should_stop: &dyn Fn() -> bool,
) -> Result<GuessResult> {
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
    let with_summary = |guess: Guess| {
        let summary = GuessedFormat {
            text: guess.written.text.clone(),
            cases: texts.len(),
            widened: false,
            validated: false,
            statement: statement.map(|statement| StatementUse {
                name: statement.name.clone(),
                unread: guess.unread.iter().map(|it| it.sentence.clone()).collect(),
                guessed: guess.guessed_parts(),
            }),
        };
        (guess, summary)
    };
    Ok(GuessResult {
        guess: infer(&texts, statement.map(NamedStatement::says), should_stop).map(with_summary),
        inputs: texts,
        notes,
    })
}
