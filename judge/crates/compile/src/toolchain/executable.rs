//! A compiler or interpreter that has been found, and the files that belong to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use judge_base::cache::Key;
use judge_base::model::paths::name_of;
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System, env, files, listing};

use super::installation;

#[derive(Clone, Debug)]
pub struct Executable {
    /// The path as it was found. Links are not followed, since Python recognises a virtual
    /// environment by the path that it is started with.
    pub path: PathBuf,
    pub(super) real: PathBuf,
    /// A hash that changes when the file does, and so stands for the tool's version.
    pub identity: Key,
}

impl Executable {
    pub(super) fn at(path: PathBuf) -> Self {
        let real = path.real().unwrap_or(path.clone());
        let identity = Key::of("executable").with_value((&path, &real, size_and_time(&real)));
        Self {
            path,
            real,
            identity,
        }
    }

    /// If the tool is a script of the user's, the files beside it, which may hold its settings.
    pub fn files_beside_script(&self) -> Vec<PathBuf> {
        const MAX_FILES: usize = 200;
        const MAX_FILE_BYTES: u64 = 1 << 20;
        if self.real.starts_with("/usr") || !files::is_script(&self.real) {
            return Vec::new();
        }
        let folder = self.real.parent().unwrap_or(&self.real);
        let mut beside = listing::entries(folder).unwrap_or_default();
        let is_small_file = |file: fs::Metadata| file.is_file() && file.len() <= MAX_FILE_BYTES;
        beside.retain(|path| path.metadata().is_ok_and(is_small_file));
        beside.truncate(MAX_FILES);
        beside
    }

    /// The folders in which a Python interpreter's packages are installed.
    pub fn package_folders(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        if name_of(&self.path).starts_with("py")
            && let Some(prefix) = self.path.ancestors().nth(2)
        {
            for lib in ["lib", "local/lib"] {
                for version in listing::entries(&prefix.join(lib)).unwrap_or_default() {
                    folders.push(version.join("site-packages"));
                    folders.push(version.join("dist-packages"));
                }
            }
        }
        if SYSTEM == System::Windows {
            let prefixes = self.path.ancestors().skip(1).take(2);
            folders.extend(prefixes.map(|prefix| prefix.join("Lib/site-packages")));
        }
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// Whether this is Clang, as the system's `g++` is on a Mac.
    pub fn is_clang(&self) -> bool {
        name_of(&self.real).contains("clang") || (SYSTEM == System::MacOs && self.is_system_tool())
    }

    /// Windows finds DLLs through the `PATH`, where another toolchain's may otherwise come first.
    pub fn put_dlls_on_path(&self, variables: &mut BTreeMap<OsString, OsString>) {
        if let (System::Windows, Some(folder)) = (SYSTEM, self.path.parent()) {
            env::put_first_on_path(variables, folder);
        }
    }

    pub fn is_system_tool(&self) -> bool {
        self.real.starts_with("/usr/bin")
    }

    /// The paths that the tool must be able to read in order to run.
    pub fn installation(&self) -> Vec<PathBuf> {
        let folders = [self.path.parent(), self.real.parent()];
        let mut folders: Vec<_> = folders.into_iter().flatten().collect();
        // A virtual environment that holds copies, not links, names its base only in this file.
        let read_venv = |bin: &&Path| fs::read_to_string(bin.join("../pyvenv.cfg")).ok();
        let venv = folders.iter().find_map(read_venv).unwrap_or_default();
        let base = venv.lines().find_map(|line| line.strip_prefix("home = "));
        folders.extend(base.map(Path::new));
        folders.dedup();

        let around = folders.into_iter().flat_map(installation::around);
        around.chain([self.real.clone()]).collect()
    }
}

pub fn size_and_time(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
