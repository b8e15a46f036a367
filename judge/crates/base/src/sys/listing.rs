//! Lists users' folders, which may be huge, contain loops of links, or hold clutter.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files;
use crate::model::paths::name_of;
use crate::model::text::natural_order;
use crate::model::{Context, Error, Faults, MAX_CASES, Result};

pub const MAX_DEPTH: usize = 32;

/// Room for every case's input, answer and description.
const MAX_ENTRIES: usize = 4 * MAX_CASES;

/// Whether the path names a hidden file, an editor's backup or a tool's cache.
pub fn is_clutter(path: &Path) -> bool {
    let name = name_of(path);
    let backup_ends = ["~", ".bak", ".orig", ".swp", ".disabled"];
    let is_emacs_autosave = name.starts_with('#') && name.ends_with('#');
    name.starts_with('.')
        || is_emacs_autosave
        || ["__pycache__", "__MACOSX"].contains(&name.as_str())
        || backup_ends.iter().any(|end| name.ends_with(end))
}

/// A folder's entries in natural order, without clutter. A missing folder has none.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listing = fs::read_dir(folder).at(folder)?.take(MAX_ENTRIES + 1);
    let mut paths = listing
        .map(|entry| Ok(entry.at(folder)?.path()))
        .collect::<Result<Vec<_>>>()?;
    if paths.len() > MAX_ENTRIES {
        return Err(too_many(folder));
    }
    paths.retain(|path| !is_clutter(path));
    paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

pub fn too_many(folder: &Path) -> Error {
    let message = format!("too many files: a problem may have {MAX_CASES} cases");
    Error::at(folder, message)
}

/// The `wanted` files at any depth below `root`, in no order and without clutter. A missing folder
/// has none. Links are followed, and whatever cannot be read is added to `faults`.
pub fn below(root: &Path, wanted: impl Fn(&Path) -> bool, faults: &mut Faults) -> Vec<PathBuf> {
    let mut found = Vec::new();
    if !files::is_taken(root) {
        return found;
    }
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.path()));
    for (count, entry) in walk.enumerate() {
        if count > MAX_ENTRIES {
            faults.push(too_many(root));
            break;
        }
        match entry {
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_clutter) => {}
            Err(error) => faults.push(walk_error(&error, root)),
            Ok(entry) if entry.depth() > MAX_DEPTH => {
                let message = format!("more than {MAX_DEPTH} folders deep");
                faults.push(Error::at(entry.path(), message));
                break;
            }
            Ok(entry) if entry.file_type().is_dir() || !wanted(entry.path()) => {}
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(entry) => faults.push(Error::at(entry.path(), "not a regular file")),
        }
    }
    found
}

pub fn walk_error(error: &walkdir::Error, root: &Path) -> Error {
    let path = error.path().unwrap_or(root);
    match error.io_error() {
        Some(cause) if path.is_symlink() => {
            Error::at(path, format!("broken symbolic link: {cause}"))
        }
        Some(cause) => Error::at(path, cause),
        None => Error::at(path, "this symbolic link leads in a loop"),
    }
}
