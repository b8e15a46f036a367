//! The cache on disk, which several judges may use at once. Each entry is named by a [`Key`], and
//! is one of three kinds:
//!
//! - A *published folder*, such as a build. It is filled as a [`CacheDraft`] and then renamed into
//!   place, so no reader sees half of it. Its files are checked against a manifest before each use.
//! - A *lasting folder*, which a compiler uses as its own cache. It is never checked.
//! - A *note*, which is one small file.
//!
//! When the cache outgrows its capacity, the least recently used entries are evicted. A shared lock
//! protects an entry for as long as any judge is using it.

mod key;
mod manifest;
mod records;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::model::units::{MIB, parse_size};
use crate::model::{Context, Error, Result};
use crate::sys::files::RealPath;
use crate::sys::folders::{self, TempFolder, remove_tree};
use crate::sys::lock::FileLock;
use crate::sys::{env, files};
pub use key::{Key, hash_file};
use manifest::{CacheManifest, FILES, MANIFEST};
pub use records::{Records, WrittenFiles};

const DEFAULT_CAPACITY: u64 = 2048 * MIB;
// These names are distinctive, since the root may be a folder that holds other things.
const ENTRIES: &str = "judge-entries";
const DRAFTS: &str = "judge-drafts";

pub struct Cache {
    pub root: PathBuf,
    pub capacity: u64,
    /// The bytes added since the last trim. It is at least 1 after any addition.
    growth: AtomicU64,
}

/// A folder in the cache. It cannot be evicted while this value lives.
pub struct CacheEntry {
    pub path: PathBuf,
    _lock: FileLock,
}

/// A folder to fill and pass to [`Cache::publish`]. It is removed if it is dropped instead.
pub struct CacheDraft {
    pub path: PathBuf,
    temp: TempFolder,
}

/// What eviction needs to know of an entry. The order of the fields puts the oldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EntryUsage {
    last_used: SystemTime,
    size: u64,
    path: PathBuf,
}

impl Cache {
    /// Opens the user's cache, and creates it if need be.
    pub fn open() -> Result<Self> {
        let root = env::variable("JUDGE_CACHE_DIR")
            .map(PathBuf::from)
            .or_else(env::cache_folder)
            .ok_or_else(|| {
                Error::new("no home folder for the cache").remedy("set JUDGE_CACHE_DIR")
            })?;
        let capacity = match env::variable("JUDGE_CACHE_SIZE") {
            Some(size) => parse_size(&size.to_string_lossy())
                .map_err(|cause| Error::new(format!("JUDGE_CACHE_SIZE: {cause}")))?,
            None => DEFAULT_CAPACITY,
        };
        let root = fs::create_dir_all(root.join(ENTRIES))
            .and_then(|()| root.real())
            .map(files::plain_name)
            .map_err(|cause| {
                Error::at(&root, format!("cannot use the cache: {cause}"))
                    .remedy("set JUDGE_CACHE_DIR to a writable folder")
            })?;
        Ok(Self {
            root,
            capacity,
            growth: AtomicU64::new(0),
        })
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(self.entries())
    }

    fn entries(&self) -> PathBuf {
        self.root.join(ENTRIES)
    }

    fn path(&self, key: Key) -> PathBuf {
        self.entries().join(key.to_string())
    }

    /// The entry, unless it is missing or damaged.
    pub fn get(&self, key: Key) -> Option<CacheEntry> {
        let folder = self.path(key);
        let lock = FileLock::shared(&folder).ok()?;
        let path = folder.join(FILES);
        let is_intact = CacheManifest::read(&folder)?.matches(&path);
        let _ = folders::touch(&folder);
        if !is_intact {
            log::debug!("the cache entry {key} is damaged");
            return None;
        }
        Some(CacheEntry { path, _lock: lock })
    }

    pub fn draft(&self) -> Result<CacheDraft> {
        let drafts = self.root.join(DRAFTS);
        let temp = TempFolder::new(&drafts).at(&drafts)?;
        let path = temp.path().join("entry").join(FILES);
        fs::create_dir_all(&path).at(&drafts)?;
        Ok(CacheDraft { path, temp })
    }

    /// The lock to hold while publishing or evicting. Without it, one judge could take another's
    /// new entry for a damaged or an unused one.
    fn lock_entries(&self) -> io::Result<FileLock> {
        FileLock::exclusive(&self.entries())
    }

    /// Moves a draft into the cache. If another judge has published the key meanwhile, that entry
    /// is returned instead.
    pub fn publish(&self, key: Key, draft: CacheDraft) -> Result<CacheEntry> {
        let (made, target) = (draft.temp.path().join("entry"), self.path(key));
        let size = CacheManifest::write(&made).at(&self.root)?;
        // The cache is trimmed on drop, but a long run must keep to the capacity before then.
        if self.growth.fetch_add(size + 1, Ordering::Relaxed) > self.capacity / 4 {
            self.growth.store(size + 1, Ordering::Relaxed);
            self.trim();
        }
        let _entries_lock = self.lock_entries().at(&self.root)?;
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        // A damaged entry is moved into the draft's folder, and so is removed with it.
        let _ = folders::rename(&target, &draft.temp.path().join("damaged"));
        match folders::rename(&made, &target).and_then(|()| FileLock::shared(&target)) {
            Ok(lock) => Ok(CacheEntry {
                path: target.join(FILES),
                _lock: lock,
            }),
            Err(cause) => self.get(key).ok_or_else(|| Error::at(&self.root, cause)),
        }
    }

    /// The entry, which `fill` writes if it is missing.
    pub fn get_or_fill(
        &self,
        key: Key,
        fill: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<CacheEntry> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let draft = self.draft()?;
        fill(&draft.path)?;
        self.publish(key, draft)
    }

    /// A folder that lasts from one build to the next, for a compiler's own cache.
    pub fn lasting_folder(&self, key: Key) -> Result<CacheEntry> {
        let path = self.path(key);
        fs::create_dir_all(&path).at(&self.root)?;
        let lock = FileLock::shared(&path).at(&self.root)?;
        let _ = folders::touch(&path);
        Ok(CacheEntry { path, _lock: lock })
    }

    /// A lasting folder that no other judge is using.
    pub fn unshared_folder(&self, key: Key) -> Result<CacheEntry> {
        const PLACES: usize = 64;
        for place in 0..PLACES {
            let path = self.path(key.with_value(place));
            fs::create_dir_all(&path).at(&self.root)?;
            if let Some(lock) = FileLock::if_unused(&path) {
                let _ = folders::touch(&path);
                return Ok(CacheEntry { path, _lock: lock });
            }
        }
        // The file system has no locks, or other judges hold every one of those folders.
        self.lasting_folder(key.with_value(("process", std::process::id())))
    }

    pub fn read_note(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        let bytes = fs::read(&path).ok()?;
        let _ = folders::touch(&path);
        Some(bytes)
    }

    /// Notes only save time, so failing to write one is no error.
    pub fn write_note(&self, key: Key, bytes: &[u8]) {
        let write = || -> io::Result<File> {
            let mut file = tempfile::NamedTempFile::new_in(self.entries())?;
            file.write_all(bytes)?;
            Ok(file.persist(self.path(key))?)
        };
        if let Err(cause) = write() {
            log::debug!("cannot write the note {key}: {cause}");
        }
    }

    /// Opens a note for reading and appending, and creates it if need be.
    pub fn open_note(&self, key: Key) -> io::Result<File> {
        self.growth.fetch_add(1, Ordering::Relaxed);
        File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(self.path(key))
    }

    fn list(&self) -> Vec<EntryUsage> {
        let entries = fs::read_dir(self.entries()).into_iter().flatten().flatten();
        entries
            .filter(|entry| !FileLock::is_lock_file(&entry.path()))
            .filter_map(|entry| {
                let (metadata, path) = (entry.metadata().ok()?, entry.path());
                Some(EntryUsage {
                    last_used: metadata.modified().ok()?,
                    size: metadata.len().saturating_add(size_of_contents(&path)),
                    path,
                })
            })
            .collect()
    }

    pub fn size(&self) -> u64 {
        total(self.list().iter().map(|entry| entry.size))
    }

    /// Returns false if the entry is in use, or cannot be removed.
    fn evict(&self, entry: &Path) -> bool {
        let Ok(_entries_lock) = self.lock_entries() else {
            return false;
        };
        let Some(lock) = FileLock::if_unused(entry) else {
            return false;
        };
        // Windows removes no folder in which a file is open, so the lock must be released first.
        // Removing the manifest keeps other judges from using the entry in that moment.
        let _ = fs::remove_file(entry.join(MANIFEST));
        drop(lock);
        remove_tree(entry).is_ok()
    }

    /// Evicts the least recently used entries that no judge is using, down to the capacity.
    fn trim(&self) {
        let mut entries = self.list();
        entries.sort();
        let mut size = total(entries.iter().map(|entry| entry.size));
        for entry in entries {
            if size <= self.capacity {
                break;
            }
            if self.evict(&entry.path) {
                log::debug!("evicted {}", entry.path.display());
                size = size.saturating_sub(entry.size);
            }
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if *self.growth.get_mut() > 0 {
            self.trim();
        }
    }
}

/// The bytes inside an entry. Its manifest, if it has one, spares a walk through its files.
fn size_of_contents(entry: &Path) -> u64 {
    if let Some(manifest) = CacheManifest::read(entry) {
        return manifest.size();
    }
    let files = WalkDir::new(entry).min_depth(1).into_iter();
    total(files.filter_map(|file| Some(file.ok()?.metadata().ok()?.len())))
}

fn total(sizes: impl Iterator<Item = u64>) -> u64 {
    sizes.fold(0, u64::saturating_add)
}
