//! Files and folders, where they need more than the standard library has for every system.

use std::fs::{self, DirEntry, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::OFlags;

pub const NULL: &str = "/dev/null";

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

/// Its device, inode, size and time of change.
pub fn facts(path: &Path) -> io::Result<(u64, u64, u64, (i64, i64))> {
    let file = fs::metadata(path)?;
    Ok((
        file.dev(),
        file.ino(),
        file.len(),
        (file.ctime(), file.ctime_nsec()),
    ))
}

/// A name for the same thing that any program can open.
pub fn plain_name(path: PathBuf) -> PathBuf {
    path
}

pub fn current_metadata(entry: &DirEntry) -> io::Result<Metadata> {
    entry.metadata()
}

/// For temporary files or folders with the permissions of any other new one.
pub fn ordinary_draft(is_folder: bool) -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(if is_folder {
        0o777
    } else {
        0o666
    }));
    builder
}

/// Takes back a folder that a program has made unreadable.
pub fn reclaim(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}

/// The folder in `parent` that has this name and is this user's alone.
pub fn private_folder(parent: &Path, name: &str) -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let path = parent.join(format!("{name}-{user}"));
    let made = fs::DirBuilder::new().mode(0o700).create(&path);
    match path.symlink_metadata() {
        Ok(folder) if folder.is_dir() && folder.uid() == user => Ok(path),
        Ok(_) => Err(io::Error::other(format!(
            "{} belongs to someone else",
            path.display()
        ))),
        Err(cause) => Err(made.err().unwrap_or(cause)),
    }
}

pub fn free_space(folder: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(folder).ok()?;
    (disk.f_blocks > 0).then_some(disk.f_bavail * disk.f_frsize)
}

pub fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}
