//! The file, or the stream, that a report is written to.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::report::{self, Stream};
use judge_base::model::paths::extension_of;
use judge_base::model::{Error, Result};
use judge_base::sys::files;
use judge_base::sys::write::{self, Existing};
use judge_layouts::find_problem;

/// A report shows what it is within this many.
const OPENING_BYTES: u64 = 1024;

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
    if let Some(file) = write::named_file(path)
        && file.is_file()
        && !is_report(&file)
    {
        let extension = extension_of(&file);
        let is_empty = file.metadata().is_ok_and(|file| file.len() == 0)
            && !["in", "ans", "toml"].contains(&extension.as_str());
        if judge_layouts::is_marker(&file) || !is_empty && !extensions.contains(&extension.as_str())
        {
            let remedy = "the flag takes the report's own name, or - for stdout";
            return Err(Error::at(path, "is not a report, and would be overwritten").remedy(remedy));
        }
    }
    write::probe_named(path)
}

fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut start));
    let words = String::from_utf8_lossy(&start)
        .split_whitespace()
        .collect::<String>();
    read.is_ok()
        && report::FILE_FORMATS
            .iter()
            .any(|format| words.contains(format.sign))
}

pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    if path == "-" {
        return print(content);
    }
    let is_own = write::named_file(path).is_none_or(|file| is_report(&file));
    for backup in write::write_named(
        path,
        content,
        if is_own {
            Existing::Discard
        } else {
            Existing::Keep
        },
    )? {
        report::print_warning(&backup.to_string());
    }
    Ok(())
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

/// The same for a command whose one report is JSON. Gives the stream that is left for people.
pub fn probe_json(path: Option<&Path>) -> Result<Stream> {
    let Some(path) = path else {
        return Ok(Stream::Stdout);
    };
    if path.extension().is_none()
        && path != "-"
        && !files::is_device(path)
        && find_problem(&path.to_string_lossy(), &[]).is_ok()
    {
        let error = Error::at(path, "is a problem, and --json takes the report's own name");
        return Err(error.remedy("put the problem first, or give - for stdout"));
    }
    probe(path, &["json"])?;
    Ok(if is_stdout(path) {
        Stream::Stderr
    } else {
        Stream::Stdout
    })
}
