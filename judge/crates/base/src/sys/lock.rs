//! Locks on files and folders, by which judges keep out of each other's way. They end with their process.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{SYSTEM, System};

/// Windows locks no folders, so there a file of this name in one carries its lock.
const CARRIER: &str = ".judge-lock";

fn lock_carrier(path: &Path) -> io::Result<File> {
    if SYSTEM == System::Windows && path.is_dir() {
        return File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path.join(CARRIER));
    }
    File::open(path)
}

/// Where the file system has no locks, holding and waiting do without.
pub struct Lock {
    _carrier: File,
}

impl Lock {
    pub fn shared(path: &Path) -> io::Result<Self> {
        let carrier = lock_carrier(path)?;
        let _ = carrier.lock_shared();
        Ok(Self { _carrier: carrier })
    }

    pub fn exclusive(path: &Path) -> io::Result<Self> {
        let carrier = lock_carrier(path)?;
        let _ = carrier.lock();
        Ok(Self { _carrier: carrier })
    }

    /// Whether it is a file that is only there to carry its folder's lock.
    pub fn is_carrier(path: &Path) -> bool {
        path.ends_with(CARRIER)
    }

    /// An exclusive lock, if it is certain that nobody holds any.
    pub fn if_unused(path: &Path) -> Option<Self> {
        let carrier = lock_carrier(path).ok()?;
        carrier.try_lock().ok()?;
        Some(Self { _carrier: carrier })
    }
}
