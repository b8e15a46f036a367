//! A read-only view of the disk. The code that chooses what to judge sees files only through
//! [`Disk`], so its tests describe them in a table. Questions are answered on demand, since a full
//! listing of a large folder would be slow.

#[cfg(test)]
pub mod fixtures;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::archive;
use judge_base::model::paths::name_of;
use judge_base::model::{Context, Error, Faults, Result, ok_if_no_faults};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::{listing, sealed};

pub enum Visited<'a> {
    Folder(&'a Path),
    File(&'a Path),
}

/// What a walk does with the contents of the folder that it has just visited.
#[derive(PartialEq)]
pub enum Contents {
    Visit,
    Skip,
}

/// Is called for each file and folder of a walk.
pub type Visitor<'a> = &'a mut dyn FnMut(Visited) -> Contents;

pub trait Disk {
    fn is_dir(&self, path: &Path) -> bool;
    fn is_file(&self, path: &Path) -> bool;
    fn exists(&self, path: &Path) -> bool;
    /// Whether anything has this name, even a broken link.
    fn is_taken(&self, path: &Path) -> bool;
    /// The absolute path with links resolved, except in a file's name, which tells its language.
    fn locate(&self, path: &Path) -> Result<PathBuf>;

    /// A folder's entries in natural order; none if it does not exist. *Clutter*, such as hidden
    /// files, is left out.
    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>>;
    /// The folders directly in a folder, sorted by name. Links are left out.
    fn subfolders(&self, folder: &Path) -> Vec<PathBuf>;
    /// The files at any depth, without clutter and in no order.
    fn files_below(&self, folder: &Path) -> Result<Vec<PathBuf>, Faults>;
    /// The files in a folder whose names match, even hidden ones, the most recently changed first.
    fn newest_first(&self, folder: &Path, matches: &dyn Fn(&str) -> bool) -> Vec<PathBuf>;
    /// Visits `root` and all below it, depth first. Returns what could not be read.
    fn walk(&self, root: &Path, visit: Visitor) -> Vec<(PathBuf, Error)>;

    /// The text of a small file.
    fn text(&self, file: &Path) -> Option<String>;
    fn is_empty(&self, file: &Path) -> bool;
    fn is_compiled(&self, file: &Path) -> bool;
    /// Whether `judge export` wrote this folder or archive.
    fn is_export(&self, path: &Path) -> bool;
    /// Whether the path of any file in an archive matches.
    fn archive_has(&self, archive: &Path, matches: fn(&Path) -> bool) -> Result<bool>;

    fn is_archive(&self, path: &Path) -> bool {
        archive::has_archive_extension(path) && self.is_file(path)
    }

    fn current_folder(&self) -> Result<PathBuf> {
        self.locate(Path::new("."))
    }
}

pub struct RealDisk;

impl Disk for RealDisk {
    fn is_dir(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_taken(&self, path: &Path) -> bool {
        files::is_taken(path)
    }

    fn locate(&self, path: &Path) -> Result<PathBuf> {
        let real = path.real().at(path)?;
        let absolute = std::path::absolute(path).at(path)?;
        match (absolute.parent(), path.file_name()) {
            (Some(parent), Some(name)) if !real.is_dir() => Ok(parent.real().at(path)?.join(name)),
            _ => Ok(real),
        }
    }

    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        listing::entries(folder)
    }

    fn subfolders(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut folders: Vec<_> = entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
            .collect();
        folders.sort();
        folders
    }

    fn files_below(&self, folder: &Path) -> Result<Vec<PathBuf>, Faults> {
        let mut faults = Faults::new();
        let files = listing::below(folder, |_| true, &mut faults);
        ok_if_no_faults(faults, files)
    }

    fn newest_first(&self, folder: &Path, matches: &dyn Fn(&str) -> bool) -> Vec<PathBuf> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.retain(|path| matches(&name_of(path)));
        let changed = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
        paths.sort_by_cached_key(|path| Reverse(changed(path)));
        paths
    }

    fn walk(&self, root: &Path, visit: Visitor) -> Vec<(PathBuf, Error)> {
        let mut unreadable = Vec::new();
        let walk = WalkDir::new(root).follow_links(true);
        let mut walk = walk.max_depth(listing::MAX_DEPTH).into_iter();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if visit(Visited::Folder(entry.path())) == Contents::Skip {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) => _ = visit(Visited::File(entry.path())),
                Err(error) => {
                    if let Some(path) = error.path() {
                        unreadable.push((path.to_owned(), listing::walk_error(&error, root)));
                    }
                }
            }
        }
        unreadable
    }

    fn text(&self, file: &Path) -> Option<String> {
        read_text(file, MAX_CONFIG_BYTES).ok()
    }

    fn is_empty(&self, file: &Path) -> bool {
        file.metadata().is_ok_and(|file| file.len() == 0)
    }

    fn is_compiled(&self, file: &Path) -> bool {
        files::is_compiled(file)
    }

    fn is_export(&self, path: &Path) -> bool {
        sealed::is_export(path)
    }

    fn archive_has(&self, archive: &Path, matches: fn(&Path) -> bool) -> Result<bool> {
        archive::has_file(archive, matches)
    }
}
