//! Folders that programs write in: measuring, emptying and owning them.

use std::{fs, io};

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::files::RealPath;
use super::lock::Lock;
use super::os::files as os;
use super::process;
use crate::model::{Error, Result};

pub use super::os::files::{rename, touch};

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
            match os::current_metadata(&entry) {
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
        os::reclaim(path)?;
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
    let probe = || io::Write::write_all(&mut tempfile::tempfile_in(folder)?, &[0; 16 * 1024]);
    let is_refused = |cause: io::Error| {
        matches!(
            cause.kind(),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded
        )
    };
    os::free_space(folder).is_some_and(|free| free < bytes) || probe().is_err_and(is_refused)
}

/// This user's own folder for scratch space, where later judges find what a killed one left.
pub fn scratch_parent() -> Result<PathBuf> {
    let temp = std::env::temp_dir();
    let made = temp
        .real()
        .and_then(|real| os::private_folder(&real, "judge-scratch"));
    made.map(os::plain_name).map_err(|cause| {
        Error::at(&temp, format!("no room for scratch files: {cause}")).remedy(format!(
            "set {} to another folder",
            super::env::TEMPORARY[0]
        ))
    })
}

/// A hidden folder to fill and rename, with the permissions of any other new folder.
pub fn draft_in(parent: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(parent)?;
    os::ordinary_draft(true).tempdir_in(parent)
}

/// A temporary folder that is locked while its owner lives, so that a later judge can tell what a
/// killed one left behind.
pub struct Lease {
    path: PathBuf,
    lock: Option<Lock>,
}

impl Lease {
    /// Makes a new folder in `parent`, after clearing the abandoned ones there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        // Held until the new folder is locked, or another judge would take it for abandoned.
        let _gate = Lock::exclusive(parent)?;
        for entry in fs::read_dir(parent)?.flatten() {
            if is_abandoned(&entry.path()) {
                let _ = remove_tree(&entry.path());
            }
        }
        let path = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(parent)?
            .keep();
        let lock = Some(Lock::shared(&path)?);
        let _ = fs::write(path.join(Self::host()), []);
        Ok(Self { path, lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn host() -> String {
        format!(".on-{}", process::host_name().replace('/', "-"))
    }
}

/// Locks on folders do not reach across a network file system, so another host's get a day.
fn is_abandoned(folder: &Path) -> bool {
    let is_ours = folder.join(Lease::host()).exists();
    let age = || folder.metadata().ok()?.modified().ok()?.elapsed().ok();
    Lock::if_unused(folder).is_some() && (is_ours || age() > Some(Duration::from_secs(86_400)))
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Windows removes no folder in which a file is open.
        self.lock = None;
        let _ = remove_tree(&self.path);
    }
}
