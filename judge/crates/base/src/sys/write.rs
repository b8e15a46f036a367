//! The one way in which users' files are written. A file is first written as a hidden draft and
//! then renamed into place, so no reader sees half of it. The caller says with [`Existing`] what is
//! to become of a file that is already there.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::files::RealPath;
use super::{SYSTEM, System, files, os};
use crate::model::paths::{display_path, name_of, unfit_for_windows};
use crate::model::{Context, Error, Result};

/// What to do if a file with the same name exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Existing {
    /// Fail and leave the file alone, even if it appeared only a moment ago.
    Refuse,
    /// Keep a backup of the file, since a person may have written it.
    Keep,
    /// Replace the file, which is the judge's own earlier output.
    Discard,
}

/// Where a file's earlier content now is.
pub struct Backup {
    original: PathBuf,
    copy: PathBuf,
}

impl std::fmt::Display for Backup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [original, copy] = [&self.original, &self.copy].map(|path| display_path(path));
        write!(f, "the earlier {original} is now {copy}")
    }
}

/// Writes each content to its path, and returns the backups that were made. All the drafts are
/// complete before any is renamed. A link is replaced, never followed.
pub fn write(
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl Read, Existing)>,
) -> Result<Vec<Backup>> {
    let mut drafts = Vec::new();
    for (path, content, existing) in files {
        let path = path.as_ref().to_owned();
        if SYSTEM == System::Windows
            && let Some(cause) = unfit_for_windows(&name_of(&path))
        {
            return Err(Error::at(&path, cause));
        }
        drafts.push((draft(&path, content).at(&path)?, path, existing));
    }
    let mut backups = Vec::new();
    // The files that are certainly new, and so are removed again if a later one fails.
    let mut created = Vec::new();
    for (draft, path, existing) in drafts {
        if existing == Existing::Keep && !has_content_of(&path, draft.path())? {
            backups.extend(back_up(&path)?);
        }
        let placed = match existing {
            Existing::Refuse => draft.persist_noclobber(&path),
            Existing::Keep | Existing::Discard => draft.persist(&path),
        };
        if let Err(failure) = placed {
            for path in created {
                let _ = fs::remove_file(path);
            }
            return Err(match failure.error.kind() {
                io::ErrorKind::AlreadyExists => Error::at(&path, "this exists, and is left alone"),
                _ => Error::at(&path, failure.error),
            });
        }
        if existing == Existing::Refuse {
            created.push(path);
        }
    }
    Ok(backups)
}

/// Removes a file that a person may have written, and keeps a copy.
pub fn set_aside(path: &Path) -> Result<Option<Backup>> {
    let backup = back_up(path)?;
    if files::is_taken(path) {
        fs::remove_file(path).at(path)?;
    }
    Ok(backup)
}

/// A hidden file beside `path`, ready to take its place.
fn draft(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = os::files::temp_builder(0o666).tempfile_in(folder)?;
    io::copy(&mut content, &mut file)?;
    Ok(file)
}

fn has_content_of(path: &Path, other: &Path) -> Result<bool> {
    Ok(path.is_file() && files::hash(path)? == files::hash(other)?)
}

/// Copies a file to the first free `NAME.~N~`, unless it is empty or missing. Such a name counts as
/// clutter, so the copy is never taken for a case.
fn back_up(path: &Path) -> Result<Option<Backup>> {
    let has_content = |file: fs::Metadata| file.is_file() && file.len() > 0;
    if !path.metadata().is_ok_and(has_content) {
        return Ok(None);
    }
    let mut file = draft(path, files::open(path)?).at(path)?;
    let mut number = 0;
    loop {
        number += 1;
        let copy = path.with_added_extension(format!("~{number}~"));
        match file.persist_noclobber(&copy) {
            Ok(_) => {
                let original = path.to_owned();
                return Ok(Some(Backup { original, copy }));
            }
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => {
                file = failure.file
            }
            Err(failure) => return Err(Error::at(&copy, failure.error)),
        }
    }
}

/// The file that would be replaced by writing to a path from the command line, with links followed.
/// Returns `None` for a device or a pipe.
pub fn named_file(path: &Path) -> Option<PathBuf> {
    let is_stream = files::is_device(path) || path.metadata().is_ok_and(|file| !file.is_file());
    (!is_stream).then(|| path.real().unwrap_or(path.to_owned()))
}

/// Fails where [`write_named`] would, as far as that shows without touching the file.
pub fn probe_named(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::at(path, "is a folder").remedy("name a file"));
    }
    if let Some(file) = named_file(path) {
        draft(&file, io::empty()).at(path)?;
    }
    Ok(())
}

/// Writes to a file, a device or a pipe that the user named.
pub fn write_named(path: &Path, content: &[u8], existing: Existing) -> Result<Vec<Backup>> {
    if let Some(file) = named_file(path) {
        return write([(file, content, existing)]);
    }
    if files::is_null(path) {
        return Ok(Vec::new());
    }
    let stream = fs::File::options().append(true).open(path);
    stream
        .and_then(|mut stream| stream.write_all(content))
        .at(path)?;
    Ok(Vec::new())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_leaves_none_of_the_files_and_keeping_loses_no_version() {
        let folder = tempfile::tempdir().unwrap();
        let [new, old] = ["new", "old"].map(|name| folder.path().join(name));
        fs::write(&old, "1").unwrap();
        assert!(write([&new, &old].map(|path| (path, &b"2"[..], Existing::Refuse))).is_err());
        assert!(!new.exists());
        for text in ["2", "2", "3"] {
            write([(&old, text.as_bytes(), Existing::Keep)]).unwrap();
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(["old.~1~", "old.~2~", "old"].map(read), ["1", "2", "3"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
