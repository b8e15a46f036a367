//! Turns a new case's text into what is stored: cleaned, and with Topcoder's literals written out.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use judge_base::model::units::MIB;
use judge_base::model::{Context, Problem, Result, Signature};
use judge_base::sys::files;
use judge_engine::{Output, ScratchFile, Session};

/// Literals are typed or pasted. A larger text is taken as it is, and never held in memory.
const MAX_LITERAL_BYTES: u64 = 16 * MIB;

/// One of the two functions in `literal`.
type Converter = fn(&Signature, &str) -> Option<Result<String, String>>;

/// Writes the text to a scratch file in its stored form. The inner error says what is wrong with
/// its literals.
pub fn normalised(
    session: &Session,
    problem: &Problem,
    text: &Output,
    convert: Converter,
) -> Result<Result<ScratchFile, String>> {
    let raw = problem.is_raw();
    let file = session.scratch.write_cleaned(text.reader(), raw)?;
    let path = &file.path;
    if raw {
        return Ok(Ok(file));
    }
    // Empty lines at the end are dropped, unless they may be a method's empty strings.
    let Some(signature) = problem.signature() else {
        drop_last_empty_lines(path).at(path)?;
        return Ok(Ok(file));
    };
    if path.metadata().at(path)?.len() > MAX_LITERAL_BYTES {
        return Ok(Ok(file));
    }
    let bytes = fs::read(path).at(path)?;
    let text = str::from_utf8(&bytes).ok();
    Ok(match text.and_then(|text| convert(signature, text)) {
        Some(Ok(converted)) => Ok(session.scratch.write(converted.as_bytes())?),
        Some(Err(cause)) => Err(cause),
        None => Ok(file),
    })
}

/// Leaves at most one line feed at the end. The file is read backwards, since it may be huge.
fn drop_last_empty_lines(path: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let length = file.metadata()?.len();
    // `content` shrinks to the length without the line feeds at the end.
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
