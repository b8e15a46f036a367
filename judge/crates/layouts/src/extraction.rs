//! Folders in the cache for what a layout does not hold as plain files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive;
use judge_base::cache::{Cache, Entry, Key};
use judge_base::model::Result;

pub struct Extraction {
    cache: Arc<Cache>,
    /// Keeps them from eviction.
    held: Vec<Entry>,
}

impl Extraction {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            held: Vec::new(),
        }
    }

    /// `fill` writes it if it is missing.
    pub fn folder(&mut self, key: Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let entry = self.cache.get_or_fill(key, fill)?;
        let folder = entry.path.clone();
        self.held.push(entry);
        Ok(folder)
    }

    /// The folder that holds an archive's files.
    pub fn unpacked(&mut self, archive: &Path) -> Result<PathBuf> {
        let (entry, folder) = archive::unpack(archive, &self.cache)?;
        self.held.push(entry);
        Ok(folder)
    }
}
