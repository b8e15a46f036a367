//! The file, or the stream, that a report is written to.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::model::paths::extension_of;
use crate::model::{Error, Result, RunResult};
use crate::report::{self, FileFormat};
use crate::sys::write;

/// All reports of one format begin with the same bytes, at least this many.
const OPENING_BYTES: u64 = 12;

pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// Hours of judging must not end in finding that the results have nowhere to go. `extensions` are
/// those of the report's format.
pub fn probe(path: &Path, extensions: &[&str]) -> Result<()> {
    if path == "-" {
        return Ok(());
    }
    // `judge run --json a.py`, with the flag taken for a switch, must not cost the solution.
    if write::would_overwrite(path)
        && !extensions.contains(&extension_of(path).as_str())
        && !is_report(path)
    {
        let remedy = "the flag takes the report's own name, or - for stdout";
        return Err(Error::at(path, "is not a report, and would be overwritten").remedy(remedy));
    }
    write::probe_named(path)
}

fn is_report(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut opening));
    let opens = |format: &FileFormat| (format.render)(&RunResult::default()).starts_with(&opening);
    read.is_ok() && report::FILE_FORMATS.iter().any(opens)
}

pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    if path == "-" {
        print(content)
    } else {
        write::write_named(path, content)
    }
}

/// Writes data to stdout. A reader that has seen enough and left is no failure.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}
