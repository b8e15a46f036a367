//! Tells whether two inputs are the same, to find duplicate cases.

use std::io::BufRead;
use std::path::Path;

use judge_base::model::{Context, Problem, Result};
use judge_base::read;

/// A hash of the input as programs get it, without the whitespace at its end.
pub fn input_identity(problem: &Problem, path: &Path) -> Result<blake3::Hash> {
    let mut text = read::stored_text(path, problem.is_raw())?;
    // `trimmed` is `all` as it was after the last byte that is not whitespace.
    let mut all = blake3::Hasher::new();
    let mut trimmed = all.clone();
    while let chunk @ [_, ..] = text.fill_buf().at(path)? {
        let (content, blank) = chunk.split_at(chunk.trim_ascii_end().len());
        if !content.is_empty() {
            trimmed = all.update(content).clone();
        }
        all.update(blank);
        let length = chunk.len();
        text.consume(length);
    }
    Ok(trimmed.finalize())
}
