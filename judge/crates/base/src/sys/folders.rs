//! Measures, empties and removes the folders that programs write in, and makes temporary ones.

use std::io::ErrorKind::{InvalidFilename, QuotaExceeded, StorageFull};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::files::RealPath;
use super::lock::FileLock;
use super::os::files as os;
use super::process;
use crate::model::{Error, Result};

pub use super::os::files::{rename, touch};

const MAX_ENTRIES: usize = 20_000;
/// A size that is beyond any output limit.
const ENDLESS: u64 = 1 << 60;

/// The bytes in all files below a folder. A tree that has too many entries, or is too deep to
/// measure, counts as endless.
pub fn size(folder: &Path) -> u64 {
    let (mut bytes, mut entries) = (0u64, 0);
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let listing = match fs::read_dir(&folder) {
            Ok(listing) => listing,
            Err(cause) if cause.kind() == InvalidFilename => return ENDLESS,
            Err(_) => continue,
        };
        for entry in listing.flatten() {
            entries += 1;
            if entries > MAX_ENTRIES {
                return ENDLESS;
            }
            match os::current_metadata(&entry) {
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
    let is_refused = |cause: io::Error| matches!(cause.kind(), StorageFull | QuotaExceeded);
    os::free_space(folder).is_some_and(|free| free < bytes) || probe().is_err_and(is_refused)
}

/// The folder that holds this user's scratch folders. Its name is fixed, so that later judges find
/// what a killed one left.
pub fn scratch_parent() -> Result<PathBuf> {
    let temp = std::env::temp_dir();
    let made = temp
        .real()
        .and_then(|real| os::private_folder(&real, "judge-scratch"));
    made.map(os::plain_name).map_err(|cause| {
        let remedy = format!("set {} to another folder", super::env::TEMPORARY[0]);
        Error::at(&temp, format!("no room for scratch files: {cause}")).remedy(remedy)
    })
}

/// Makes a hidden folder to fill and then rename. It has the permissions of any other new folder.
pub fn draft_in(parent: &Path) -> io::Result<tempfile::TempDir> {
    fs::create_dir_all(parent)?;
    os::temp_builder(0o777).tempdir_in(parent)
}

/// A temporary folder that is removed on drop. It is locked while its owner lives, so that a later
/// judge can recognise and remove one that a killed judge left behind.
pub struct TempFolder {
    path: PathBuf,
    lock: Option<FileLock>,
}

impl TempFolder {
    /// Makes a new folder in `parent`, after clearing the abandoned ones there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        // This is held until the new folder is locked, or another judge would take that folder for
        // abandoned.
        let _parent_lock = FileLock::exclusive(parent)?;
        for entry in fs::read_dir(parent)?.flatten() {
            if is_abandoned(&entry.path()) {
                let _ = remove_tree(&entry.path());
            }
        }
        let path = tempfile::Builder::new()
            .prefix("")
            .tempdir_in(parent)?
            .keep();
        let lock = Some(FileLock::shared(&path)?);
        let _ = fs::write(path.join(Self::host_marker()), []);
        Ok(Self { path, lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name of the empty file that records which machine made a folder.
    fn host_marker() -> String {
        format!(".on-{}", process::host_name().replace('/', "-"))
    }
}

/// Whether the folder's owner has died. Locks on folders do not reach across a network file system,
/// so a folder from another machine must also be a day old.
fn is_abandoned(folder: &Path) -> bool {
    let is_ours = folder.join(TempFolder::host_marker()).exists();
    let age = || folder.metadata().ok()?.modified().ok()?.elapsed().ok();
    FileLock::if_unused(folder).is_some() && (is_ours || age() > Some(Duration::from_secs(86_400)))
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        // Windows removes no folder in which a file is open.
        self.lock = None;
        let _ = remove_tree(&self.path);
    }
}
