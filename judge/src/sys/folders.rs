//! Folders that programs write in: measuring, emptying and owning them.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process;
use crate::model::{Error, Result};

/// More entries than this count as endless output.
const MAX_ENTRIES: usize = 20_000;
const ENDLESS: u64 = 1 << 60;

/// The bytes in all files below a folder.
pub fn size(folder: &Path) -> u64 {
    let (mut bytes, mut entries) = (0u64, 0);
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let listing = match fs::read_dir(&folder) {
            Ok(listing) => listing,
            Err(cause) if cause.kind() == io::ErrorKind::InvalidFilename => return ENDLESS,
            Err(_) => continue,
        };
        for entry in listing.flatten() {
            entries += 1;
            match entry.metadata() {
                _ if entries > MAX_ENTRIES => return ENDLESS,
                Ok(metadata) if metadata.is_dir() => pending.push(entry.path()),
                Ok(metadata) => bytes = bytes.saturating_add(metadata.len()),
                Err(_) => {}
            }
        }
    }
    bytes.min(ENDLESS)
}

/// Removes a file or a tree, even one whose folders were made unreadable.
pub fn remove_tree(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
        empty_folder(path)?;
        fs::remove_dir(path)
    })
}

pub fn empty_folder(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| remove_tree(&entry?.path()))
}

/// Whether the disk has less than `bytes` left, or a small file cannot be written there, as when
/// a quota is used up.
pub fn is_nearly_full(folder: &Path, bytes: u64) -> bool {
    let is_low =
        |disk: rustix::fs::StatVfs| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < bytes;
    let probe = || io::Write::write_all(&mut tempfile::tempfile_in(folder)?, &[0; 16 * 1024]);
    let is_refused = |cause: io::Error| {
        matches!(
            cause.kind(),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
        )
    };
    rustix::fs::statvfs(folder).is_ok_and(is_low) || probe().is_err_and(is_refused)
}

/// This user's own folder for scratch space, where later judges find what a killed one left.
pub fn scratch_parent() -> Result<PathBuf> {
    let temp = std::env::temp_dir();
    let unusable = |cause: String| {
        Error::at(&temp, format!("no room for scratch files: {cause}"))
            .remedy("set TMPDIR to another folder")
    };
    let real = temp
        .canonicalize()
        .map_err(|cause| unusable(cause.to_string()))?;
    let parent = real.join(format!("judge-scratch-{}", process::user_id()));
    let made = fs::DirBuilder::new().mode(0o700).create(&parent);
    match parent.symlink_metadata() {
        Ok(folder) if folder.is_dir() && folder.uid() == process::user_id() => Ok(parent),
        Ok(_) => Err(unusable(format!(
            "{} belongs to someone else",
            parent.display()
        ))),
        Err(cause) => Err(unusable(made.err().unwrap_or(cause).to_string())),
    }
}

/// A hidden folder to fill and rename, with the permissions of any other new folder.
pub fn draft_in(parent: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(parent)?;
    tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o777))
        .tempdir_in(parent)
}

/// A temporary folder that is locked while its owner lives, so that a later judge can tell what a
/// killed one left behind.
pub struct Lease {
    path: PathBuf,
    _lock: File,
}

impl Lease {
    /// Makes a new folder in `parent`, after clearing the abandoned ones there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        // Held until the new folder is locked, or another judge would take it for abandoned.
        let gate = File::open(parent)?;
        if gate.lock().is_ok() {
            for entry in fs::read_dir(parent)?.flatten() {
                if File::open(entry.path()).is_ok_and(|folder| is_abandoned(&folder)) {
                    let _ = remove_tree(&entry.path());
                }
            }
        }
        let path = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(parent)?
            .keep();
        let lock = File::open(&path)?;
        let _ = lock.lock_shared();
        let _ = fs::write(path.join(Self::host()), []);
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn host() -> String {
        let name = rustix::system::uname();
        format!(
            ".on-{}",
            name.nodename().to_string_lossy().replace('/', "-")
        )
    }
}

/// Locks on folders do not reach across a network file system, so another host's get a day.
fn is_abandoned(folder: &File) -> bool {
    let is_ours = rustix::fs::statat(folder, Lease::host(), rustix::fs::AtFlags::empty()).is_ok();
    let age = || folder.metadata().ok()?.modified().ok()?.elapsed().ok();
    folder.try_lock().is_ok() && (is_ours || age() > Some(Duration::from_secs(86_400)))
}

impl Drop for Lease {
    fn drop(&mut self) {
        let _ = remove_tree(&self.path);
    }
}
