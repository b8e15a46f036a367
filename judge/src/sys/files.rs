//! Single files, which may be anything: special, a link, or another name for the same file.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use rustix::fs::OFlags;
use serde::{Deserialize, Serialize};

use crate::model::{Context, Error, Result};

/// Opens a regular file. Anything else could block.
pub fn open(path: &Path) -> Result<File> {
    if !fs::metadata(path).at(path)?.is_file() {
        return Err(Error::at(path, "not a regular file"));
    }
    File::open(path).at(path)
}

/// Opens a file that a program left behind. A link or a pipe could lead the judge astray.
pub fn open_untrusted(path: &Path) -> Option<File> {
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
    let file = File::options()
        .read(true)
        .custom_flags(flags.bits() as i32)
        .open(path)
        .ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Leaves the file's position alone.
pub fn read_at(file: &File, into: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(into, offset)
}

/// The same for all names of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(u64, u64);

pub fn identity(path: &Path) -> io::Result<Identity> {
    fs::metadata(path).map(|file| Identity(file.dev(), file.ino()))
}

/// When the file was last touched in any way. Unlike its modification time, nobody can set this.
pub fn change_time(file: &Metadata) -> (i64, i64) {
    (file.ctime(), file.ctime_nsec())
}

/// Changes whenever the file does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
}

impl Stamp {
    pub fn is_later_than(self, other: Self) -> bool {
        self.changed > other.changed
    }
}

pub fn stamp(path: &Path) -> io::Result<Stamp> {
    let file = fs::metadata(path)?;
    Ok(Stamp {
        inode: file.ino(),
        size: file.len(),
        changed: change_time(&file),
    })
}

pub fn is_executable(file: &Metadata) -> bool {
    file.is_file() && file.mode() & 0o111 != 0
}

/// Whether its owner may still read and run it, as [`make_executable`] left it.
pub fn is_usable(file: &Metadata) -> bool {
    file.mode() & 0o500 == 0o500
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// Whether anything has this name, even a broken link.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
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
