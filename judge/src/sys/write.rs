//! Writing files so that nobody ever sees half of one.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::model::{Context, Error, Result};

/// A hidden file beside `path`, ready to take its place.
fn draft(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let folder = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    io::copy(&mut content, &mut file)?;
    Ok(file)
}

/// Writes all the files in full before any takes its place.
pub fn write_together(
    files: impl IntoIterator<Item = (impl AsRef<Path>, impl Read)>,
) -> Result<()> {
    let mut drafts = Vec::new();
    for (path, content) in files {
        drafts.push((draft(path.as_ref(), content).at(path.as_ref())?, path));
    }
    for (draft, path) in drafts {
        draft
            .persist(&path)
            .map_err(|failure| Error::at(path.as_ref(), failure.error))?;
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
        draft(&path.canonicalize().unwrap_or(path.to_owned()), io::empty()).at(path)?;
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
    write_together([(&path.canonicalize().unwrap_or(path.to_owned()), content)])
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
        write_together([(backup, earlier.as_slice())])?;
    }
    Ok(backup)
}
