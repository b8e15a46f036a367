//! The real file system, as the languages' rules see it.

use std::fs;
use std::path::{Path, PathBuf};

use judge_base::model::{Context, Result};
use judge_base::read::clean_bytes;
use judge_base::sys::files::RealPath;
use judge_source::FileSystem;

/// Folders whose files the kernel makes up. They are never part of a program or a library.
pub const PSEUDO_FILE_SYSTEMS: [&str; 3] = ["/proc", "/sys", "/dev"];

/// Whether the path is one of the folders, or is inside one.
pub fn is_in_any(path: &Path, folders: &[impl AsRef<Path>]) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}

/// A source's text, as [`FileSystem::read_source`] gives it.
pub fn source_text(bytes: &[u8]) -> String {
    judge_source::decode(&clean_bytes(bytes))
}

pub struct Disk;

impl FileSystem for Disk {
    fn has_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn has_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.real().ok()
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect()
    }

    fn read_source(&self, file: &Path) -> Result<String> {
        Ok(source_text(&fs::read(file).at(file)?))
    }
}
