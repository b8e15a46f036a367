//! Writes a report to the file or the stream that a flag names, without losing a file of the
//! user's.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::report::{self, Stream};
use judge_base::cache::{Cache, WrittenFiles};
use judge_base::model::paths::extension_of;
use judge_base::model::{Context, Error, Result};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::names::CaseFile;
use judge_layouts::find_problem;

/// A report of the judge's is recognised within this many bytes of its start.
const OPENING_BYTES: u64 = 1024;

pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// Fails if a report could not be written here. It is called before the work, which may take hours.
/// `extensions` are those of the report's format.
pub fn probe(path: &Path, extensions: &[&str]) -> Result<()> {
    if path == "-" {
        return Ok(());
    }
    // Someone who takes `--json` for a switch and types `judge run --json a.py` must not lose the
    // solution.
    if let Some(file) = write::named_file(path)
        && file.is_file()
        && !is_report(&file)
        && is_other_work(&file, extensions)
    {
        let remedy = "the flag takes the report's own name, or - for stdout";
        return Err(Error::at(path, "is not a report, and would be overwritten").remedy(remedy));
    }
    write::probe_named(path)
}

/// Whether a file holds something of the user's, and is not named like a report of this format.
fn is_other_work(file: &Path, report_extensions: &[&str]) -> bool {
    let extension = extension_of(file);
    // A case or a settings file means something even when it is empty.
    let is_case = matches!(CaseFile::of(file), Some(CaseFile::Input | CaseFile::Answer));
    let is_empty = file.metadata().is_ok_and(|file| file.len() == 0);
    let has_meaning = !is_empty || is_case || extension == "toml";
    let is_named_as_report = report_extensions.contains(&extension.as_str());
    judge_layouts::is_marker(file) || (has_meaning && !is_named_as_report)
}

/// Whether the file starts as one of the judge's reports does.
fn is_report(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(OPENING_BYTES).read_to_end(&mut start));
    let text = String::from_utf8_lossy(&start);
    let words: String = text.split_whitespace().collect();
    let mut formats = report::FILE_FORMATS.iter();
    read.is_ok() && formats.any(|format| words.contains(format.marker))
}

/// Writes a report. An earlier report is replaced, unless it has been edited. That, or any other
/// file, is kept as a backup.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    if path == "-" {
        return print(content);
    }
    // A report must be written even if it says that the cache cannot be used.
    let cache = write::named_file(path).and_then(|_| Cache::open().ok());
    let written = cache.as_ref().map(|cache| WrittenFiles::open(cache, path));
    let existing = written.as_ref().map(|written| written.existing(path));
    for backup in write::write_named(path, content, existing.unwrap_or(Existing::Keep))? {
        report::print_warning(backup);
    }
    if let Some(written) = &written {
        written.record(path);
    }
    Ok(())
}

/// Writes data to stdout. It is no failure if the reader has closed the pipe, as `head` does.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to stdout: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Calls [`probe`] for a command whose only report is JSON. Returns the stream for the text that
/// people read, which is stderr if the JSON takes stdout.
pub fn probe_json(path: Option<&Path>) -> Result<Stream> {
    let Some(path) = path else {
        return Ok(Stream::Stdout);
    };
    // In `judge check --json sum`, the flag takes the problem's id for its value.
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

/// The same as [`probe_json`], for a command that may also write a web page.
pub fn probe_json_and_html(json: Option<&Path>, html: Option<&Path>) -> Result<Stream> {
    let stream = probe_json(json)?;
    let Some(path) = html else {
        return Ok(stream);
    };
    if json == html {
        let error = Error::at(path, "is named for two reports");
        return Err(error.remedy("give each its own file"));
    }
    probe(path, &["html", "htm"])?;
    Ok(if is_stdout(path) {
        Stream::Stderr
    } else {
        stream
    })
}

/// The absolute path with its links resolved, in as much of it as exists.
pub fn resolved(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).at(path)?;
    let resolved_from = |folder: &Path| {
        let rest = absolute.strip_prefix(folder).ok()?;
        Some(folder.real().ok()?.join(rest))
    };
    let resolved = absolute.ancestors().find_map(resolved_from);
    Ok(resolved.unwrap_or(absolute))
}
