//! The record of a published folder's files, by which a damaged entry is recognised.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::key::hash_file;
use crate::sys::files::{self, Stamp};

/// The file in an entry that holds its manifest: a hash of the records, and then the records.
pub const MANIFEST: &str = "manifest";
/// The folder in an entry that holds its files.
pub const FILES: &str = "files";

pub struct CacheManifest(Vec<CachedFile>);

#[derive(Serialize, Deserialize)]
struct CachedFile {
    /// The path below [`FILES`].
    path: OsString,
    size: u64,
    stamp: Stamp,
    hash: [u8; 32],
}

impl CachedFile {
    /// The content is only hashed again if the file's stamp, which is its inode, size and time of
    /// change, differs from the recorded one.
    fn is_intact(&self, root: &Path) -> bool {
        let path = root.join(&self.path);
        fs::metadata(&path).is_ok_and(|now| {
            let untouched = files::stamp(&path).is_ok_and(|stamp| stamp == self.stamp);
            now.len() == self.size
                && files::is_usable(&now)
                && (untouched || hash_file(&path).is_ok_and(|hash| hash == self.hash))
        })
    }
}

impl CacheManifest {
    /// Returns `None` if the entry's manifest is missing or damaged.
    pub fn read(entry: &Path) -> Option<Self> {
        let bytes = fs::read(entry.join(MANIFEST)).ok()?;
        let (hash, records) = bytes.split_first_chunk::<32>()?;
        if blake3::hash(records) != *hash {
            return None;
        }
        postcard::from_bytes(records).ok().map(Self)
    }

    /// Records the entry's files, and returns their size. It also makes them executable, which a
    /// confined compiler cannot do.
    pub fn write(entry: &Path) -> io::Result<u64> {
        let (root, mut records) = (entry.join(FILES), Vec::new());
        for file in WalkDir::new(&root) {
            let file = file?;
            if file.file_type().is_file() {
                let path = file.path();
                files::make_executable(path)?;
                records.push(CachedFile {
                    path: path.strip_prefix(&root).unwrap_or(path).into(),
                    size: fs::metadata(path)?.len(),
                    stamp: files::stamp(path)?,
                    hash: hash_file(path)?,
                });
            }
        }
        let bytes = postcard::to_stdvec(&records).map_err(io::Error::other)?;
        let hash = blake3::hash(&bytes);
        fs::write(entry.join(MANIFEST), [hash.as_bytes(), &bytes[..]].concat())?;
        Ok(Self(records).size())
    }

    /// Whether every recorded file is still in `root`, unchanged.
    pub fn matches(&self, root: &Path) -> bool {
        self.0.iter().all(|file| file.is_intact(root))
    }

    pub fn size(&self) -> u64 {
        super::total(self.0.iter().map(|file| file.size))
    }
}
