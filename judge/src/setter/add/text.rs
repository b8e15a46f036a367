//! Turns a new case's text into what is stored: cleaned, and with Topcoder's literals written out.

use std::fs::File;
use std::io;
use std::path::Path;

use judge_base::model::units::MIB;
use judge_base::model::{Context, Error, Problem, Result, Signature};
use judge_base::read::clean_bytes;
use judge_base::sys::files;
use judge_engine::{Output, ScratchFile, Session};

/// Literals are typed or pasted. A larger text is taken as it is, and never held in memory.
const MAX_LITERAL_BYTES: u64 = 16 * MIB;

/// One of the two functions in `literal`.
pub type Converter = fn(&Signature, &str) -> Option<Result<String, String>>;

/// Writes the text to a scratch file in its stored form. The inner error says what is wrong with
/// its literals.
pub fn normalised(
    session: &Session,
    problem: &Problem,
    text: &Output,
    convert: Converter,
) -> Result<Result<ScratchFile, String>> {
    let file = session
        .scratch
        .write_cleaned(text.reader(), problem.is_raw())?;
    // Empty lines at the end are dropped, unless they may be a method's empty strings.
    if !problem.is_raw() && problem.signature().is_none() {
        drop_last_empty_lines(&file.path).at(&file.path)?;
    }
    Ok(match written_out(problem, text, convert)? {
        Some(Ok(converted)) => Ok(session.scratch.write(converted.as_bytes())?),
        Some(Err(cause)) => Err(cause),
        None => Ok(file),
    })
}

/// The stored form of a text that is written as literals. Any other text gives `None`.
pub fn written_out(
    problem: &Problem,
    text: &Output,
    convert: Converter,
) -> Result<Option<Result<String, String>>> {
    let Some(signature) = problem.signature() else {
        return Ok(None);
    };
    let bytes = text.bytes(MAX_LITERAL_BYTES + 1).map_err(Error::new)?;
    if problem.is_raw() || bytes.len() as u64 > MAX_LITERAL_BYTES {
        return Ok(None);
    }
    let text = String::from_utf8(clean_bytes(&bytes)).ok();
    Ok(text.and_then(|text| convert(signature, &text)))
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
