//! Writing files so that nobody ever sees half of one.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::compare::clean_bytes;
use crate::load::files;
use crate::model::{Context, Error, Problem, Result};

/// A hidden file beside `path`, ready to take its place.
fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    file.write_all(content)?;
    Ok(file)
}

/// Writes all the files in full before any takes its place.
pub fn write_together(files: &[(&Path, &[u8])]) -> Result<()> {
    let drafts = files
        .iter()
        .map(|(path, content)| draft(path, content).at(path))
        .collect::<Result<Vec<_>>>()?;
    for (draft, (path, _)) in drafts.into_iter().zip(files) {
        draft
            .persist(path)
            .map_err(|failure| Error::at(path, failure.error))?;
    }
    Ok(())
}

fn is_replaceable(path: &Path) -> bool {
    let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    !is_device && !path.metadata().is_ok_and(|file| !file.is_file())
}

/// Whether [`write_named`] would replace an existing file.
pub fn would_overwrite(path: &Path) -> bool {
    is_replaceable(path) && path.is_file()
}

/// Fails where [`write_named`] would, as far as that shows without touching the file.
pub fn probe_named(path: &Path) -> Result<()> {
    if path.is_dir() {
        return Err(Error::at(path, "is a folder").remedy("name a file"));
    }
    if is_replaceable(path) {
        draft(&path.canonicalize().unwrap_or(path.to_owned()), b"").at(path)?;
    }
    Ok(())
}

/// Replaces a file that the user named. A device or a pipe is written to instead.
pub fn write_named(path: &Path, content: &[u8]) -> Result<()> {
    if !is_replaceable(path) {
        return fs::File::options()
            .append(true)
            .open(path)
            .and_then(|mut file| file.write_all(content))
            .at(path);
    }
    write_together(&[(&path.canonicalize().unwrap_or(path.to_owned()), content)])
}

/// Copies a file that `content` is about to replace to the first free `NAME.~N~`, unless nothing
/// would be lost. Like an editor's backup, that is never taken for a case.
pub fn back_up(path: &Path, content: &[u8]) -> Result<Option<PathBuf>> {
    if !would_overwrite(path) {
        return Ok(None);
    }
    let earlier = fs::read(path).at(path)?;
    if earlier.is_empty() || earlier == content {
        return Ok(None);
    }
    let backup = (1..)
        .map(|number| path.with_added_extension(format!("~{number}~")))
        .find(|backup| backup.symlink_metadata().is_err());
    if let Some(backup) = &backup {
        write_together(&[(backup, &earlier)])?;
    }
    Ok(backup)
}

/// A stored file as programs get it.
pub fn read(problem: &Problem, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut files::open(path)?, &mut bytes).at(path)?;
    Ok(if problem.raw {
        bytes
    } else {
        clean_bytes(&bytes)
    })
}

pub fn testdata(problem: &Problem) -> Result<&Path> {
    let read_only = || {
        Error::at(
            &problem.origin.path,
            "cases can only be stored in a problem with a problem.toml",
        )
    };
    problem.authoring.testdata.as_deref().ok_or_else(read_only)
}

/// Where a case's input and answer are, or would be.
pub fn paths(problem: &Problem, id: &str) -> Result<(PathBuf, PathBuf)> {
    let root = testdata(problem)?;
    let existing = |extensions: &[&str]| {
        let candidates: Vec<_> = extensions
            .iter()
            .map(|extension| root.join(format!("{id}.{extension}")))
            .collect();
        let found = candidates
            .iter()
            .find(|path| path.symlink_metadata().is_ok() && !files::is_compiled(path));
        found.unwrap_or(&candidates[0]).clone()
    };
    Ok((
        existing(&["in", "IN", "In"]),
        existing(&["ans", "ANS", "Ans", "out", "OUT", "Out"]),
    ))
}
