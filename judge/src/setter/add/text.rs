//! A new case's files as they are stored: cleaned, and with Topcoder's literals written out.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use judge_base::model::units::MIB;
use judge_base::model::{Context, Problem, Result, Signature};
use judge_base::sys::files;
use judge_engine::{Output, ScratchFile, Session};

/// Literals are typed or pasted. A larger text is taken as it is, and never held in memory.
const MAX_LITERAL_BYTES: u64 = 16 * MIB;

type Converter = fn(&Signature, &str) -> Option<Result<String, String>>;

/// The inner error says what is wrong with the literals.
pub fn normalised(
    session: &Session,
    problem: &Problem,
    text: &Output,
    convert: Converter,
) -> Result<Result<ScratchFile, String>> {
    let file = session
        .scratch
        .write_cleaned(text.reader(), problem.is_raw())?;
    let path = &file.path;
    match problem.signature() {
        _ if problem.is_raw() => {}
        // Only under a signature does a last empty line mean something: an empty string.
        None => drop_last_empty_lines(path).at(path)?,
        Some(signature) if path.metadata().at(path)?.len() <= MAX_LITERAL_BYTES => {
            let bytes = fs::read(path).at(path)?;
            match str::from_utf8(&bytes)
                .ok()
                .and_then(|text| convert(signature, text))
            {
                Some(Ok(converted)) => return session.scratch.write(converted.as_bytes()).map(Ok),
                Some(Err(cause)) => return Ok(Err(cause)),
                None => {}
            }
        }
        Some(_) => {}
    }
    Ok(Ok(file))
}

fn drop_last_empty_lines(path: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let length = file.metadata()?.len();
    let (mut content, mut block) = (length, [0; 4096]);
    while content > 0 {
        let start = content.saturating_sub(block.len() as u64);
        let read = files::read_at(&file, &mut block[..(content - start) as usize], start)?;
        let last = block[..read].iter().rposition(|byte| *byte != b'\n');
        content = start + last.map_or(0, |last| last as u64 + 1);
        if last.is_some() {
            break;
        }
    }
    file.set_len(length.min(content + 1))
}
