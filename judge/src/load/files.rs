//! Reading and listing files that may be anything: huge, special, looping or merely clutter.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Faults;
use crate::compare::clean_bytes;
use crate::model::text::{display_path, natural_order};
use crate::model::units::{MIB, show_size};
use crate::model::{Context, Error, Languages, Result};

pub const MAX_CONFIG_BYTES: u64 = 4 * MIB;
pub const MAX_CASES: usize = 200_000;
pub const MAX_DEPTH: usize = 32;
/// Room for every case's input, answer and description.
const MAX_ENTRIES: usize = 4 * MAX_CASES;

/// Sources in these are skipped visibly, rather than passed over as notes or data.
const OTHER_LANGUAGES: [&str; 24] = [
    "adb", "clj", "cs", "d", "dart", "erl", "ex", "f90", "fs", "hs", "jl", "lisp", "lua", "ml",
    "nim", "pas", "php", "pl", "r", "rb", "scala", "swift", "ts", "zig",
];

/// Opens a regular file. Anything else could block.
pub fn open(path: &Path) -> Result<File> {
    match fs::metadata(path).at(path)?.is_file() {
        true => File::open(path).at(path),
        false => Err(Error::at(path, "not a regular file")),
    }
}

/// A text file of bounded size, cleaned. Bytes that are not UTF-8 become U+FFFD, so that an
/// author's name in another encoding does no harm.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    open(path)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .at(path)?;
    if bytes.len() as u64 > limit {
        return Err(Error::at(
            path,
            format!("larger than the limit of {}", show_size(limit)),
        ));
    }
    Ok(String::from_utf8_lossy(&clean_bytes(&bytes)).into_owned())
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub fn relative(path: &Path, root: &Path) -> String {
    path.strip_prefix(root)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// The path as a command's argument, never to be taken for a flag.
pub fn as_argument(path: &Path) -> String {
    match display_path(path) {
        shown if shown.starts_with('-') => format!("./{shown}"),
        shown => shown,
    }
}

/// Hidden files, editors' backups and tools' caches.
pub fn is_clutter(path: &Path) -> bool {
    let name = name_of(path);
    name.starts_with('.')
        || name.ends_with('~')
        || name.starts_with('#') && name.ends_with('#')
        || ["__pycache__", "__MACOSX"].contains(&name.as_str())
        || [".bak", ".orig", ".swp", ".disabled"]
            .iter()
            .any(|end| name.ends_with(end))
}

pub fn is_source(path: &Path, languages: &Languages) -> bool {
    languages.knows(path) || OTHER_LANGUAGES.contains(&extension_of(path).as_str())
}

pub fn is_compiled(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = open(path).is_ok_and(|mut file| file.read_exact(&mut start).is_ok());
    is_read
        && matches!(
            &start,
            b"\x7fELF" | b"\xcf\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" | b"MZ\x90\0"
        )
}

/// A folder's entries in natural order, without clutter; none if it does not exist.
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
    Error::at(
        folder,
        format!("too many files: a problem may have {MAX_CASES} cases"),
    )
}

/// The files at any depth that are `wanted`, in no order; none if the folder does not exist.
pub fn below(root: &Path, wanted: impl Fn(&Path) -> bool, faults: &mut Faults) -> Vec<PathBuf> {
    let mut found = Vec::new();
    if fs::symlink_metadata(root).is_err() {
        return found;
    }
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    let walk = walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.path()));
    for (count, entry) in walk.enumerate() {
        match entry {
            _ if count > MAX_ENTRIES => {
                faults.push(too_many(root));
                break;
            }
            Err(error) if error.depth() > 0 && error.path().is_some_and(is_clutter) => {}
            Err(error) => faults.push(Error::in_walk(&error, root)),
            Ok(entry) if entry.depth() > MAX_DEPTH => {
                faults.push(Error::at(
                    entry.path(),
                    format!("more than {MAX_DEPTH} folders deep"),
                ));
                break;
            }
            Ok(entry) if entry.file_type().is_dir() || !wanted(entry.path()) => {}
            Ok(entry) if entry.file_type().is_file() => found.push(entry.into_path()),
            Ok(entry) => faults.push(Error::at(entry.path(), "not a regular file")),
        }
    }
    found
}

/// The source files at any depth with their relative paths, in natural order.
pub fn sources_below(
    root: &Path,
    languages: &Languages,
    faults: &mut Faults,
) -> Vec<(String, PathBuf)> {
    let paths = below(root, |path| is_source(path, languages), faults);
    let mut named: Vec<_> = paths
        .into_iter()
        .map(|path| (relative(&path, root), path))
        .collect();
    named.sort_by(|(a, _), (b, _)| {
        (a.contains('/').cmp(&b.contains('/'))).then_with(|| natural_order(a, b))
    });
    named
}
