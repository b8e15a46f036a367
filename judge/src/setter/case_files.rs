//! Reads the size, the start or the hash of a case's file, for the setter's commands and the search.

use std::io::{BufRead, Read};
use std::path::Path;

use judge_base::model::{Case, Context, Problem, Result};
use judge_base::read;

/// The size in bytes. An input that cannot be read counts as the largest.
pub fn input_size(case: &Case) -> u64 {
    case.input.metadata().map_or(u64::MAX, |file| file.len())
}

/// At most `limit` bytes of a stored file, as programs get it.
pub fn stored_start(path: &Path, raw: bool, limit: u64) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    let mut text = read::stored_text(path, raw)?.take(limit);
    text.read_to_end(&mut start).at(path)?;
    Ok(start)
}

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
