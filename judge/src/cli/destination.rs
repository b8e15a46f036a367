//! Writes a report to the file or the stream that a flag names, without losing a file of the
//! user's.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::report::{self, Stream, events};
use judge_base::cache::{Cache, WrittenFiles};
use judge_base::model::paths::{display_path, extension_of};
use judge_base::model::{Context, Error, Faults, Result, ok_if_no_faults};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::names::CaseFile;
use judge_layouts::find_problem;

/// A report of the judge's is recognised within this many bytes of its start.
const OPENING_BYTES: u64 = 1024;

pub fn is_stdout(path: &Path) -> bool {
    path == "-" || path == "/dev/stdout"
}

/// Fails if one of the reports could not be written, or would overwrite another. It is called before
/// the work, which may take hours. Each path comes with the extensions of its report's format.
pub fn probe<'a>(reports: impl Iterator<Item = (&'a Path, &'a [&'a str])>) -> Result<(), Faults> {
    let mut taken = HashSet::new();
    let mut faults = Faults::new();
    for (path, extensions) in reports {
        let place = if is_stdout(path) {
            PathBuf::from("-")
        } else {
            resolved(path).unwrap_or(path.to_owned())
        };
        if events::is_open() && is_stdout(path) {
            let error = Error::new("--events and a report cannot share stdout");
            faults.push(error.remedy("give the report a file"));
        } else if !files::is_null(path) && !taken.insert(place) {
            let error = Error::at(path, "is named for two reports");
            faults.push(error.remedy("give each its own file"));
        } else if let Err(error) = probe_one(path, extensions) {
            faults.push(error);
        }
    }
    ok_if_no_faults(faults, ())
}

fn probe_one(path: &Path, extensions: &[&str]) -> Result<()> {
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

/// Tells the user that a file was written, and what was kept as a backup.
pub fn report_written(path: &Path, backups: Vec<write::Backup>) {
    for backup in backups {
        report::print_note(&backup.to_string());
    }
    report::print_note(&format!("wrote {}", display_path(path)));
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

/// The stream for the text that people read, which is stderr if one of these reports takes stdout.
pub fn stream_beside<'a>(mut reports: impl Iterator<Item = &'a Path>) -> Stream {
    if reports.any(is_stdout) {
        Stream::Stderr
    } else {
        Stream::Stdout.actual()
    }
}

/// Calls [`probe`] for the flags `--json` and `--html`, and returns [`stream_beside`] them.
pub fn probe_json_and_html(json: Option<&Path>, html: Option<&Path>) -> Result<Stream, Faults> {
    let mut reports = Vec::new();
    if let Some(path) = json {
        refuse_problem_id(path)?;
        reports.push((path, &["json"][..]));
    }
    if let Some(path) = html {
        reports.push((path, &["html", "htm"]));
    }
    probe(reports.into_iter())?;
    Ok(stream_beside(json.into_iter().chain(html)))
}

/// In `judge check --json sum`, the flag takes the problem's id for its value.
fn refuse_problem_id(path: &Path) -> Result<()> {
    if path.extension().is_none()
        && path != "-"
        && !files::is_device(path)
        && find_problem(&path.to_string_lossy(), &[]).is_ok()
    {
        let error = Error::at(path, "is a problem, and --json takes the report's own name");
        return Err(error.remedy("put the problem first, or give - for stdout"));
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_reports_cannot_share_a_place_under_two_names() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("below")).unwrap();
        let path = |name: &str| folder.path().join(name);
        for (json, html, is_refused) in [
            (path("r.out"), path("below/../r.out"), true),
            ("-".into(), "/dev/stdout".into(), true),
            (path("r.json"), path("r.html"), false),
            ("/dev/null".into(), "/dev/null".into(), false),
        ] {
            let probed = probe_json_and_html(Some(&json), Some(&html));
            assert_eq!(probed.is_err(), is_refused, "{json:?}, {html:?}");
        }
    }
}
