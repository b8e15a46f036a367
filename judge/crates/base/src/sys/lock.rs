//! Advisory locks on files and folders, which keep judges that run at once out of each other's way.
//! The system releases a lock when its process ends.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{SYSTEM, System};

/// Windows cannot lock a folder, so there a file of this name inside the folder is locked instead.
const LOCK_FILE: &str = ".judge-lock";

fn open_for_locking(path: &Path) -> io::Result<File> {
    if SYSTEM == System::Windows && path.is_dir() {
        return File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path.join(LOCK_FILE));
    }
    File::open(path)
}

/// A lock that is held until it is dropped. On a file system without locks, [`Self::shared`] and
/// [`Self::exclusive`] succeed without locking anything.
pub struct FileLock {
    _file: File,
}

impl FileLock {
    pub fn shared(path: &Path) -> io::Result<Self> {
        let file = open_for_locking(path)?;
        let _ = file.lock_shared();
        Ok(Self { _file: file })
    }

    pub(crate) fn exclusive(path: &Path) -> io::Result<Self> {
        let file = open_for_locking(path)?;
        let _ = file.lock();
        Ok(Self { _file: file })
    }

    /// Whether the path names a file that only exists to be locked in its folder's place.
    pub(crate) fn is_lock_file(path: &Path) -> bool {
        path.ends_with(LOCK_FILE)
    }

    /// An exclusive lock, if it is certain that nobody holds any.
    pub fn if_unused(path: &Path) -> Option<Self> {
        let file = open_for_locking(path).ok()?;
        file.try_lock().ok()?;
        Some(Self { _file: file })
    }
}
