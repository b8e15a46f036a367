//! What programs, and the compilers that build them, are kept from.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_base::model::Reach;
use judge_base::sys::files::RealPath;
use judge_exec::Access;

/// Beyond this many, only the paths that a program could otherwise reach are sent with each run.
const SHORT_LIST: usize = 64;

/// All paths are real ones, without symbolic links.
#[derive(Default)]
pub struct Boundaries {
    /// Folders and single files.
    pub test_data: BTreeSet<PathBuf>,
    /// The cache and the scratch space, which hold other programs and made cases.
    pub own_folders: Vec<PathBuf>,
    /// The problems' programs, and all submissions.
    pub programs: Vec<PathBuf>,
    /// The user's home and repositories, which are no part of a toolchain around them.
    pub private: Vec<PathBuf>,
}

impl Boundaries {
    pub fn is_test_data(&self, real: &Path) -> bool {
        real.ancestors().any(|above| self.test_data.contains(above))
    }

    /// Whether a program in `folder` must not have this file. One from an archive lies in the cache.
    pub fn forbids(&self, real: &Path, folder: &Path) -> bool {
        let is_anothers = |own: &PathBuf| real.starts_with(own) && !folder.starts_with(own);
        self.is_test_data(real) || self.own_folders.iter().any(is_anothers)
    }

    /// `toolchain` is cut down to what is nobody's work. `libraries` are the user's own choice, and
    /// lose only what is secret.
    pub fn access(
        &self,
        reach: &Reach,
        toolchain: Vec<PathBuf>,
        libraries: Vec<PathBuf>,
    ) -> Access {
        let mut secret: Vec<_> = self
            .test_data
            .iter()
            .chain(&self.own_folders)
            .cloned()
            .collect();
        if secret.len() > SHORT_LIST {
            let granted = toolchain
                .iter()
                .chain(&libraries)
                .filter_map(|path| path.real().ok());
            let roots: Vec<_> = granted
                .chain(judge_exec::SYSTEM_FOLDERS.iter().map(PathBuf::from))
                .collect();
            secret.retain(|path| roots.iter().any(|root| path.starts_with(root)));
        }
        let hidden = [&secret[..], &self.programs, &self.private].concat();
        if matches!(reach, Reach::Submission(_)) {
            secret.extend(self.programs.iter().cloned());
            // A repository's history holds all its files again.
            let histories = libraries.iter().map(|folder| folder.join(".git"));
            secret.extend(histories.filter_map(|history| history.real().ok()));
        }
        let sent = |paths: Vec<PathBuf>| paths.into_iter().map(OsString::from).collect();
        Access {
            read: sent(toolchain),
            hidden: sent(hidden),
            libraries: sent(libraries),
            secret: sent(secret),
            write: Vec::new(),
        }
    }
}
