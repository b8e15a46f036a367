//! Opens and inspects single files. A path from a user may name anything: a device, a pipe, a link,
//! or a file that has another name too.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{SYSTEM, System, os};
use crate::model::{Context, Error, Result};

pub(crate) use super::os::files::{is_executable, is_usable};
pub use super::os::files::{
    link, make_executable, make_named_pipe, open_untrusted, plain_name, read_at,
};

/// `canonicalize`, but without the prefix `\\?\` that it adds on Windows, which few programs
/// accept.
pub trait RealPath {
    fn real(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// Opens a regular file, and refuses anything else, since opening or reading that could block.
pub fn open(path: &Path) -> Result<File> {
    if !fs::metadata(path).at(path)?.is_file() {
        return Err(Error::at(path, "not a regular file"));
    }
    File::open(path).at(path)
}

pub(crate) fn hash_stream(stream: impl Read) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(stream)?.finalize())
}

/// The hash of a regular file's content.
pub(super) fn hash(path: &Path) -> Result<blake3::Hash> {
    hash_stream(open(path)?).at(path)
}

/// Identifies a file, whichever of its names is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity(u64, u64);

pub fn identity(path: &Path) -> io::Result<Identity> {
    os::files::facts(path).map(|file| Identity(file.device, file.inode))
}

/// Metadata that changes whenever the file does, so that an unchanged file need not be read again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    inode: u64,
    size: u64,
    /// When the file was last changed in any way. Unlike the modification time, no ordinary program
    /// can set this.
    changed: (i64, i64),
}

impl Stamp {
    pub fn is_later_than(self, other: Self) -> bool {
        self.changed > other.changed
    }
}

pub fn stamp(path: &Path) -> io::Result<Stamp> {
    let file = os::files::facts(path)?;
    Ok(Stamp {
        inode: file.inode,
        size: file.size,
        changed: file.changed,
    })
}

/// Makes a link for each pair of a target and a path. On Windows a link is a copy, which fails if
/// its target is a link still to be made. Failures are therefore retried until a round makes no
/// progress.
pub fn link_all<'a>(links: impl IntoIterator<Item = (&'a Path, PathBuf)>) -> Result<()> {
    let mut pending = Vec::from_iter(links);
    loop {
        let count = pending.len();
        let mut last_error = None;
        for (target, path) in std::mem::take(&mut pending) {
            let made =
                fs::create_dir_all(path.with_file_name("")).and_then(|()| link(target, &path));
            if let Err(error) = made.at(&path) {
                last_error = Some(error);
                pending.push((target, path));
            }
        }
        match last_error {
            None => return Ok(()),
            Some(error) if pending.len() == count => return Err(error),
            Some(_) => {}
        }
    }
}

/// Whether a C program could open the file by this name. On Windows, only ASCII is sure to work.
pub fn is_plainly_named(path: &Path) -> bool {
    SYSTEM != System::Windows || path.as_os_str().is_ascii()
}

/// Whether the path names a device, such as `/dev/stdout` or the null device.
pub fn is_device(path: &Path) -> bool {
    // `/dev/shm` is a folder of ordinary files.
    (path.starts_with("/dev") && !path.starts_with("/dev/shm")) || is_null(path)
}

pub fn is_null(path: &Path) -> bool {
    path == "/dev/null"
        || (SYSTEM == System::Windows && path.as_os_str().eq_ignore_ascii_case("NUL"))
}

/// Whether anything has this name, even a broken link.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether the file starts with `#!`.
pub fn is_script(path: &Path) -> bool {
    first_bytes(path) == Some(*b"#!")
}

/// Whether the file starts like an executable of Linux, macOS or Windows.
pub fn is_compiled(path: &Path) -> bool {
    let magic_numbers = [
        b"\x7fELF",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ\x90\0",
    ];
    first_bytes(path).is_some_and(|start| magic_numbers.contains(&&start))
}

fn first_bytes<const N: usize>(path: &Path) -> Option<[u8; N]> {
    let mut start = [0; N];
    open(path).ok()?.read_exact(&mut start).ok()?;
    Some(start)
}

/// Writes one of the judge's own files, and creates the folders above it. Returns its size.
pub fn create(path: &Path, mut content: impl Read) -> io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    io::copy(&mut content, &mut File::create(path)?)
}

/// A form of the path that is the same for all its spellings: Windows and macOS ignore letter case.
pub fn folded(path: &Path) -> PathBuf {
    match SYSTEM {
        System::Linux => path.to_owned(),
        System::Windows | System::MacOs => path.to_string_lossy().to_lowercase().into(),
    }
}
