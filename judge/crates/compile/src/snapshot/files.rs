//! The files that a snapshot has read so far.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use judge_base::model::units::MIB;
use judge_base::model::{Constants, Context, Error, FileAccess, Result, text};
use judge_base::sys::files::{self, RealPath};
use judge_base::sys::listing::walk_error;
use judge_source::is_header;
use walkdir::WalkDir;

use super::withheld::WithheldFiles;
use crate::boundaries::Boundaries;

const MAX_FILES: usize = 5000;
const MAX_BYTES: u64 = 256 * MIB;

/// Each file goes by the absolute path that it has, or would have if it lay beside the program.
#[derive(Default)]
pub struct SourceFiles {
    /// The program's folder.
    pub folder: PathBuf,
    /// A folder that contains all copied files. It becomes the top of the copy.
    pub root: PathBuf,
    /// The files that are copied for the build.
    pub copied: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that the toolchain finds on its search path. They are hashed, but not copied.
    pub external: BTreeMap<PathBuf, Vec<u8>>,
    /// The copied files that the program finds in its working folder.
    pub working_files: BTreeSet<PathBuf>,
    /// The copied folders that join the language's search path for modules.
    pub module_folders: Vec<PathBuf>,
    /// The path on disk of each file, in the order of reading.
    pub origins: Vec<PathBuf>,
    /// How many of the first `origins` are the program's own, or are named by its sources.
    pub named_origins: usize,
    pub withheld: WithheldFiles,
    bytes_read: u64,
}

impl SourceFiles {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self {
            root: folder.clone(),
            folder,
            ..Self::default()
        }
    }

    /// A file's path within the copy.
    pub fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// Moves the root up until it contains `folder`.
    pub(super) fn raise_root_to(&mut self, folder: &Path) {
        while !folder.starts_with(&self.root) && self.root.pop() {}
    }

    /// Whether a file of this name is in the program's folder.
    pub(super) fn has_beside_program(&self, name: &str) -> bool {
        self.copied.contains_key(&self.folder.join(name))
    }

    /// Whether any file's path ends with `name`.
    pub fn has_anywhere(&self, name: &str) -> bool {
        let mut all = self.copied.keys().chain(self.external.keys());
        all.any(|file| file.ends_with(name))
    }

    /// Whether any file contains this text.
    pub fn mention(&self, text: &str) -> bool {
        let mut all = self.copied.values().chain(self.external.values());
        all.any(|file| memchr::memmem::find(file, text.as_bytes()).is_some())
    }

    /// The text of the only file in `paths`, unless there are several.
    pub fn only_text(&self, paths: &[PathBuf]) -> Option<String> {
        let [only] = paths else { return None };
        Some(String::from_utf8_lossy(self.copied.get(only)?).into_owned())
    }

    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        for (name, text) in &self.copied {
            let path = folder.join(self.relative(name));
            files::create(&path, text.as_slice())?;
            files::make_executable(&path)?;
            // The compiler may reach the original too, through an `include` folder. For
            // `#pragma once`, GCC takes the two for one header only if their times agree.
            if is_header(name)
                && let Ok(time) = name.metadata().and_then(|original| original.modified())
            {
                File::options()
                    .write(true)
                    .open(&path)?
                    .set_modified(time)?;
            }
        }
        Ok(())
    }

    /// Whether one more file of this size is within the limits.
    pub(super) fn has_room_for(&self, bytes: u64) -> bool {
        self.bytes_read + bytes <= MAX_BYTES && self.origins.len() < MAX_FILES
    }

    /// Reads a file, notes its origin, and counts it against the limits. The caller stores it.
    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        let mut file = files::open(path)?.take(MAX_BYTES + 1);
        file.read_to_end(&mut text).at(path)?;
        self.bytes_read += text.len() as u64;
        self.origins.push(path.to_owned());
        if self.bytes_read > MAX_BYTES || self.origins.len() > MAX_FILES {
            let mib = MAX_BYTES / MIB;
            let cause = format!("a program may have {MAX_FILES} files and {mib} MiB");
            return Err(Error::at(path, cause));
        }
        Ok(text)
    }

    /// Copies a file, or a folder's files, into the program's folder. Returns their paths there.
    pub(super) fn add_beside_program(
        &mut self,
        path: &Path,
        access: &FileAccess,
        boundaries: &Boundaries,
    ) -> Result<Vec<PathBuf>> {
        let (top, found) = if path.is_dir() {
            (path, files_below(path)?)
        } else {
            (path.parent().unwrap_or(path), vec![path.to_owned()])
        };
        let mut places = Vec::new();
        for file in found {
            // The problem's own programs may hold what they like.
            if *access != FileAccess::Any && boundaries.is_test_data(&file.real().at(&file)?) {
                let cause = "this leads into the test data, which no solution may read";
                return Err(Error::at(&file, cause));
            }
            let text = self.read(&file)?;
            let place = self.folder.join(file.strip_prefix(top).unwrap_or(&file));
            self.copied.insert(place.clone(), text);
            places.push(place);
        }
        Ok(places)
    }
}

/// The files at any depth, sorted, without hidden ones and Python's caches.
pub(super) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_clutter =
        |name: &OsStr| name.as_encoded_bytes().starts_with(b".") || name == "__pycache__";
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1);
    let entries = walk
        .into_iter()
        .filter_entry(|entry| !is_clutter(entry.file_name()));
    let mut found = Vec::new();
    for (count, entry) in entries.enumerate() {
        // This count includes folders. The exact limit on files applies when they are read.
        if count > MAX_FILES * 2 {
            let cause = format!("a program may have {MAX_FILES} files");
            return Err(Error::at(folder, cause));
        }
        let entry = entry.map_err(|cause| walk_error(&cause, folder))?;
        let path = entry.into_path();
        if !path.is_dir() {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// Replaces each `{{name}}` in a text file by the constant's value.
pub fn substitute_constants(bytes: &mut Vec<u8>, constants: &Constants) {
    if !constants.is_empty() {
        *bytes = text::substitute_in_file(bytes, constants);
    }
}
