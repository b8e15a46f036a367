//! What a build read besides its snapshot. A cached build is valid only while all of that is
//! unchanged.
//!
//! A file's *stamp* is the metadata that shows a change without reading the file. A *survey* hashes
//! the stamps of all files in some folders.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use judge_base::cache::{Key, hash_file};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::files::{self, RealPath, Stamp};

use crate::boundaries::Boundaries;
use crate::disk::is_in_any;

/// Folders with more files than this are not surveyed, and what depends on them is not reused.
const MAX_SURVEYED: usize = 500_000;
/// An `#include` is assumed to give at most this many parts of a path. `bits/stdc++.h` has two.
const MAX_NAME_PARTS: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
struct ReadFile {
    path: OsString,
    stamp: Stamp,
    hash: [u8; 32],
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BuildInputs {
    files: Vec<ReadFile>,
    /// The folders in which a new file could hide one that was read.
    searched: Vec<OsString>,
    /// The files in those folders that already had the name of one that was read.
    same_named: Vec<OsString>,
    surveyed: Option<Survey>,
}

/// The state of folders from which a compiler may have read anything, since it gives no report.
#[derive(Clone, Serialize, Deserialize)]
struct Survey {
    folders: Vec<OsString>,
    state: Key,
}

/// The paths that a build has read. [`BuildInputs`] describes the fields, and adds their hashes.
#[derive(Default)]
pub struct PathsRead {
    pub files: Vec<PathBuf>,
    pub searched: Vec<PathBuf>,
    pub surveyed: Vec<PathBuf>,
}

impl BuildInputs {
    /// Hashes what was read, and adds the inputs of any precompiled header. Fails if a file has
    /// changed since `start`, because the compiler may have read either version.
    pub fn new(
        read: PathsRead,
        precompiled_header: Option<&Self>,
        start: Stamp,
        boundaries: &Boundaries,
    ) -> Result<Self> {
        let mut files = precompiled_header.map_or(Vec::new(), |header| header.files.clone());
        let mut known: HashSet<_> = files.iter().map(|file| PathBuf::from(&file.path)).collect();
        let mut searched: BTreeSet<_> = read.searched.iter().cloned().collect();
        for path in read.files {
            // A header looks for others beside itself first.
            if is_in_any(&path, &read.searched) {
                searched.extend(path.parent().map(Path::to_owned));
            }
            if known.insert(path.clone()) {
                let hash = hash_file(&path).at(&path)?;
                let stamp = unchanged_since(start, &path)?;
                let path = path.into();
                files.push(ReadFile { path, stamp, hash });
            }
        }
        let mut inputs = Self {
            files,
            searched: searched.into_iter().map(Into::into).collect(),
            ..Self::default()
        };
        inputs.same_named = inputs.find_same_named();
        if !read.surveyed.is_empty() {
            let folders: Vec<OsString> = read.surveyed.into_iter().map(Into::into).collect();
            let state = survey(&folders, Some(start), boundaries)?;
            inputs.surveyed = Some(Survey { folders, state });
        }
        Ok(inputs)
    }

    /// Made-up inputs for the build in `folder`, which give it a key that no later build asks for.
    pub fn unique(folder: &Path) -> Self {
        let survey = Survey {
            folders: Vec::new(),
            state: Key::of("unique").with_value((folder, SystemTime::now())),
        };
        Self {
            surveyed: Some(survey),
            ..Self::default()
        }
    }

    /// The files in the searched folders that have the name of one that was read.
    fn find_same_named(&self) -> Vec<OsString> {
        let mut found = BTreeSet::new();
        for folder in self.searched.iter().map(Path::new) {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let names: HashSet<_> = entries.map(|entry| entry.file_name()).collect();
            if names.is_empty() {
                continue;
            }
            for path in self.files() {
                // The file `/a/b/c.h` may have been included as `c.h`, `b/c.h` or `a/b/c.h`.
                for start in path.ancestors().take(MAX_NAME_PARTS) {
                    if start.file_name().is_some_and(|name| names.contains(name))
                        && let Some(parent) = start.parent()
                        && let Ok(name) = path.strip_prefix(parent)
                        && folder.join(name).is_file()
                    {
                        found.insert(folder.join(name).into_os_string());
                    }
                }
            }
        }
        found.into_iter().collect()
    }

    /// Fails, with the reason, if anything has changed.
    pub fn verify(&self, boundaries: &Boundaries) -> Result<()> {
        for file in &self.files {
            let path = Path::new(&file.path);
            if files::stamp(path).at(path)? != file.stamp && hash_file(path).at(path)? != file.hash
            {
                return Err(Error::at(path, "has changed"));
            }
        }
        if self.find_same_named() != self.same_named {
            let cause = "a header that it read has gained or lost a namesake";
            return Err(Error::new(cause));
        }
        match &self.surveyed {
            Some(Survey { folders, state }) if survey(folders, None, boundaries)? != *state => {
                Err(Error::new("a folder that it may have read has changed"))
            }
            _ => Ok(()),
        }
    }

    /// Extends the key of what was known before the build with what the build read.
    pub fn key(&self, base: Key) -> Key {
        let mut hasher = blake3::Hasher::new();
        for file in &self.files {
            hasher.update(&file.hash);
        }
        let state = self.surveyed.as_ref().map(|survey| survey.state);
        base.with(hasher.finalize().as_bytes())
            .with_value((&self.same_named, state))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| Path::new(&file.path))
    }
}

fn unchanged_since(start: Stamp, path: &Path) -> Result<Stamp> {
    let stamp = files::stamp(path).at(path)?;
    if stamp.is_later_than(start) {
        return Err(Error::at(path, "changed during the build"));
    }
    Ok(stamp)
}

/// A hash of the names and stamps of all files that a program may read in these folders. Fails if a
/// file has changed since `start`.
pub fn survey(
    folders: &[impl AsRef<Path>],
    start: Option<Stamp>,
    boundaries: &Boundaries,
) -> Result<Key> {
    let mut key = Key::of("survey");
    let mut seen = 0;
    for folder in folders.iter().flat_map(|folder| folder.as_ref().real()) {
        let is_readable = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let is_kept_out = boundaries.test_data.contains(path)
                || boundaries.own_folders.iter().any(|own| own == path);
            entry.depth() == 0 || (!is_kept_out && !path.ends_with(".git"))
        };
        let walk = WalkDir::new(&folder).follow_links(true).sort_by_file_name();
        // What cannot be listed or followed here cannot be read by the program either.
        for entry in walk.into_iter().filter_entry(is_readable).flatten() {
            seen += 1;
            if seen > MAX_SURVEYED {
                let cause = format!("holds more than {MAX_SURVEYED} files");
                return Err(Error::at(&folder, cause));
            }

            if !entry.file_type().is_dir() {
                let stamp = match start {
                    Some(start) => unchanged_since(start, entry.path())?,
                    None => files::stamp(entry.path()).at(entry.path())?,
                };
                key = key.with_value((entry.path(), stamp));
            }
        }
    }
    Ok(key)
}
