//! The places that programs, and the compilers that build them, must not read.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_base::model::FileAccess;
use judge_base::sys::files::RealPath;
use judge_exec::Access;

use crate::disk::is_in_any;

/// The secrets are the test data and the judge's own folders. If there are more secret paths than
/// this, a run is told only of those that it could otherwise reach.
const MAX_UNFILTERED_SECRETS: usize = 64;

/// All paths are real ones, without symbolic links.
#[derive(Default)]
pub struct Boundaries {
    /// The folders and single files that hold test data.
    pub test_data: BTreeSet<PathBuf>,
    /// The judge's cache and scratch space, which hold other programs and generated cases.
    pub own_folders: Vec<PathBuf>,
    /// The problems' programs, and all submissions.
    pub programs: Vec<PathBuf>,
    /// The user's home and repositories. They stay hidden even if a toolchain is installed around
    /// them.
    pub private: Vec<PathBuf>,
}

impl Boundaries {
    pub fn is_test_data(&self, real: &Path) -> bool {
        real.ancestors().any(|above| self.test_data.contains(above))
    }

    /// Whether a program in `folder` must not have the file at this real path. A program from an
    /// archive lies in the cache itself, so the cache is not forbidden to it.
    pub fn forbids(&self, real: &Path, folder: &Path) -> bool {
        let is_off_limits = |own: &PathBuf| real.starts_with(own) && !folder.starts_with(own);
        self.is_test_data(real) || self.own_folders.iter().any(is_off_limits)
    }

    /// The sandbox's rules for a program or its compiler. It may read `toolchain`, except for
    /// secrets, programs and private folders inside. It may read `libraries`, which the user chose,
    /// except for secrets.
    pub fn access(
        &self,
        file_access: &FileAccess,
        toolchain: Vec<PathBuf>,
        libraries: Vec<PathBuf>,
    ) -> Access {
        let mut secret = Vec::from_iter(self.test_data.iter().chain(&self.own_folders).cloned());
        if secret.len() > MAX_UNFILTERED_SECRETS {
            let granted = toolchain.iter().chain(&libraries);
            let mut roots: Vec<_> = granted.filter_map(|path| path.real().ok()).collect();
            roots.extend(judge_exec::SYSTEM_FOLDERS.iter().map(PathBuf::from));
            secret.retain(|path| is_in_any(path, &roots));
        }
        let hidden = [&secret[..], &self.programs, &self.private].concat();
        if matches!(file_access, FileAccess::Submission(_)) {
            secret.extend(self.programs.iter().cloned());
            // A library's git history may hold copies of the secret files.
            let histories = libraries.iter().map(|folder| folder.join(".git"));
            secret.extend(histories.filter_map(|history| history.real().ok()));
        }
        let os_strings = |paths: Vec<PathBuf>| paths.into_iter().map(OsString::from).collect();
        Access {
            read: os_strings(toolchain),
            hidden: os_strings(hidden),
            libraries: os_strings(libraries),
            secret: os_strings(secret),
            write: Vec::new(),
        }
    }
}
