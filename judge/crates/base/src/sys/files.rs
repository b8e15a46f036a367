//! Single files, which may be anything: special, a link, or another name for the same file.

use std::fs::{self, File};
use std::io::{self, Read};

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{SYSTEM, System, os};
use crate::model::{Context, Error, Result};

pub use super::os::files::{
    is_executable, is_usable, link, make_executable, open_untrusted, plain_name, read_at,
};

/// `canonicalize`, without the `\\?\` that it puts before paths on Windows and few programs take.
pub trait RealPath {
    fn real(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Opens a regular file. Anything else could block.
pub fn open(path: &Path) -> Result<File> {
    if !fs::metadata(path).at(path)?.is_file() {
        return Err(Error::at(path, "not a regular file"));
    }
    File::open(path).at(path)
}

/// The same for all names of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(u64, u64);

pub fn identity(path: &Path) -> io::Result<Identity> {
    os::files::facts(path).map(|(device, inode, ..)| Identity(device, inode))
}

/// Changes whenever the file does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    /// When it was last touched in any way. Unlike its modification time, no ordinary program sets this.
    changed: (i64, i64),
}

impl Stamp {
    pub fn is_later_than(self, other: Self) -> bool {
        self.changed > other.changed
    }
}

pub fn stamp(path: &Path) -> io::Result<Stamp> {
    let (_, inode, size, changed) = os::files::facts(path)?;
    Ok(Stamp {
        inode,
        size,
        changed,
    })
}

/// Makes each path stand for its target, which may be another of them. Where links are copies, the order matters.
pub fn link_all<'a>(links: impl IntoIterator<Item = (&'a Path, PathBuf)>) -> Result<()> {
    let mut pending = Vec::from_iter(links);
    loop {
        let (before, mut failure) = (pending.len(), None);
        pending.retain(|(target, path)| {
            let made =
                fs::create_dir_all(path.with_file_name("")).and_then(|()| link(target, path));
            made.at(path)
                .map_err(|error| failure = Some(error))
                .is_err()
        });
        match failure {
            None => return Ok(()),
            Some(error) if pending.len() == before => return Err(error),
            Some(_) => {}
        }
    }
}

/// Whether a program in C could open it by this name.
pub fn is_plainly_named(path: &Path) -> bool {
    super::SYSTEM != super::System::Windows || path.as_os_str().is_ascii()
}

/// Whether the name stands for a device, such as the one that discards all.
pub fn is_device(path: &Path) -> bool {
    path.starts_with("/dev") && !path.starts_with("/dev/shm") || is_null(path)
}

pub fn is_null(path: &Path) -> bool {
    path == "/dev/null"
        || path.as_os_str().eq_ignore_ascii_case(os::files::NULL)
            && super::SYSTEM == super::System::Windows
}

/// Whether anything has this name, even a broken link.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok()) && start == *b"#!"
}

pub fn is_compiled(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok());
    is_read
        && matches!(
            &start,
            b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" | b"MZ\x90\0"
        )
}

/// Writes one of the judge's own files, and the folders above it. Gives its size.
pub fn create(path: &Path, mut content: impl Read) -> io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    io::copy(&mut content, &mut File::create(path)?)
}

/// The same for all spellings of a path that name one file: Windows and macOS ignore letter case.
pub fn folded(path: &Path) -> PathBuf {
    match SYSTEM {
        System::Linux => path.to_owned(),
        System::Windows | System::MacOs => path.to_string_lossy().to_lowercase().into(),
    }
}
