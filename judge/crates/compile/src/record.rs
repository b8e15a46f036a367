//! What a build read besides its snapshot. A cached build is valid only while all of it is unchanged.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::boundaries::Boundaries;
use judge_base::cache::{Cache, Draft, Entry, Key, hash_file};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::files::{self, RealPath, Stamp};

/// Folders with more files than this are not surveyed, and what depends on them is not reused.
const MAX_SURVEYED: usize = 500_000;
/// A header is looked for by at most this many parts of its path, as in `bits/stdc++.h`.
const NAME_PARTS: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
struct ReadFile {
    path: OsString,
    stamp: Stamp,
    hash: [u8; 32],
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    files: Vec<ReadFile>,
    /// Where a new file could take the place of one that was read, and those that are there already.
    searched: Vec<OsString>,
    namesakes: Vec<OsString>,
    /// Folders of which the compiler cannot say what it read, and a hash of their state.
    surveyed: Option<(Vec<OsString>, Key)>,
}

/// What was read, as far as it is known when the compiler has ended.
#[derive(Default)]
pub struct Reading {
    pub files: Vec<PathBuf>,
    pub searched: Vec<PathBuf>,
    pub surveyed: Vec<PathBuf>,
}

impl Record {
    /// Fails if anything has changed since `start`: the compiler may have read either version.
    /// `included` is the record of a precompiled header that was used.
    pub fn new(
        reading: Reading,
        included: Option<&Self>,
        start: Stamp,
        boundaries: &Boundaries,
    ) -> Result<Self> {
        let mut files = included
            .map(|record| record.files.clone())
            .unwrap_or_default();
        let mut known: HashSet<_> = files.iter().map(|file| PathBuf::from(&file.path)).collect();
        let mut searched: BTreeSet<_> = reading.searched.iter().cloned().collect();
        for path in reading.files {
            // A header looks for others beside itself first.
            if reading
                .searched
                .iter()
                .any(|folder| path.starts_with(folder))
            {
                searched.extend(path.parent().map(Path::to_owned));
            }
            if known.insert(path.clone()) {
                let hash = hash_file(&path).at(&path)?;
                let stamp = unchanged_since(start, &path)?;
                files.push(ReadFile {
                    path: path.into(),
                    stamp,
                    hash,
                });
            }
        }
        let mut record = Self {
            files,
            searched: searched.into_iter().map(Into::into).collect(),
            ..Self::default()
        };
        record.namesakes = record.find_namesakes();
        if !reading.surveyed.is_empty() {
            let folders: Vec<OsString> = reading.surveyed.into_iter().map(Into::into).collect();
            let state = survey(&folders, Some(start), boundaries)?;
            record.surveyed = Some((folders, state));
        }
        Ok(record)
    }

    /// The files in the searched folders that have the name of one that was read.
    fn find_namesakes(&self) -> Vec<OsString> {
        let mut found = BTreeSet::new();
        for folder in self.searched.iter().map(Path::new) {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let names: HashSet<_> = entries.map(|entry| entry.file_name()).collect();
            for file in self.files.iter().take_while(|_| !names.is_empty()) {
                let path = Path::new(&file.path);
                for above in path.ancestors().take(NAME_PARTS) {
                    if above.file_name().is_some_and(|name| names.contains(name))
                        && let Some(Ok(name)) =
                            above.parent().map(|parent| path.strip_prefix(parent))
                        && folder.join(name).is_file()
                    {
                        found.insert(folder.join(name).into_os_string());
                    }
                }
            }
        }
        found.into_iter().collect()
    }

    /// Says what has changed, if anything has.
    fn verify(&self, boundaries: &Boundaries) -> Result<()> {
        for file in &self.files {
            let path = Path::new(&file.path);
            if files::stamp(path).at(path)? != file.stamp && hash_file(path).at(path)? != file.hash
            {
                return Err(Error::at(path, "has changed"));
            }
        }
        if self.find_namesakes() != self.namesakes {
            return Err(Error::new(
                "a header that it read has gained or lost a namesake",
            ));
        }
        match &self.surveyed {
            Some((folders, state)) if survey(folders, None, boundaries)? != *state => {
                Err(Error::new("a folder that it may have read has changed"))
            }
            _ => Ok(()),
        }
    }

    pub fn key(&self, base: Key) -> Key {
        let mut hasher = blake3::Hasher::new();
        for file in &self.files {
            hasher.update(&file.hash);
        }
        let state = self.surveyed.as_ref().map(|(_, state)| state);
        base.with(hasher.finalize().as_bytes())
            .with_value((&self.namesakes, state))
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

/// A hash of the names and stamps of all that a program may read in these folders.
pub fn survey(
    folders: &[impl AsRef<Path>],

    start: Option<Stamp>,
    boundaries: &Boundaries,
) -> Result<Key> {
    let mut key = Key::of("survey");
    let mut seen = 0;
    for folder in folders
        .iter()
        .filter_map(|folder| folder.as_ref().real().ok())
    {
        let is_readable = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            let is_kept_out = boundaries.test_data.contains(path)
                || boundaries.own_folders.iter().any(|own| own == path);
            entry.depth() == 0 || !is_kept_out && !path.ends_with(".git")
        };
        let walk = WalkDir::new(&folder).follow_links(true).sort_by_file_name();
        // What cannot be listed or followed here cannot be read by the program either.
        for entry in walk.into_iter().filter_entry(is_readable).flatten() {
            seen += 1;
            if seen > MAX_SURVEYED {
                return Err(Error::at(
                    &folder,
                    format!("holds more than {MAX_SURVEYED} files"),
                ));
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

/// An entry of the cache, with what it was made from and what else is known of it.
pub struct Recorded<T> {
    pub entry: Entry,
    pub record: Record,
    pub detail: T,
}

impl<T: Serialize + DeserializeOwned> Recorded<T> {
    /// The latest build under `base`, or why it cannot be used.
    pub fn get(cache: &Cache, base: Key, boundaries: &Boundaries) -> Result<Self> {
        let note = cache
            .read_note(base)
            .ok_or_else(|| Error::new("it is not in the cache"))?;
        let damaged = || Error::new("its entry is gone or damaged");
        let (check, text) = note.split_first_chunk::<32>().ok_or_else(damaged)?;
        if blake3::hash(text) != *check {
            return Err(damaged());
        }
        let (record, detail): (Record, T) = postcard::from_bytes(text).map_err(Error::new)?;
        record.verify(boundaries)?;
        let entry = cache.get(record.key(base)).ok_or_else(damaged)?;
        Ok(Self {
            entry,
            record,
            detail,
        })
    }

    /// Without a record, the build serves this once.
    pub fn publish(
        cache: &Cache,
        base: Key,
        record: Result<Record>,
        detail: T,
        draft: Draft,
    ) -> Result<Self> {
        let record = match record {
            Ok(record) => {
                let text = postcard::to_stdvec(&(&record, &detail)).map_err(Error::new)?;
                cache.write_note(base, &[blake3::hash(&text).as_bytes(), &text[..]].concat());
                record
            }
            Err(cause) => {
                log::debug!("this build will not be reused: {cause}");
                let unique = Key::of("unique").with_value((&draft.path, SystemTime::now()));
                Record {
                    surveyed: Some((Vec::new(), unique)),
                    ..Record::default()
                }
            }
        };
        Ok(Self {
            entry: cache.publish(record.key(base), draft)?,
            record,
            detail,
        })
    }
}
