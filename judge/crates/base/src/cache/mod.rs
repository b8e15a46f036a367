//! The cache: folders that are published whole and checked before use, and small notes.

mod key;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::model::units::{MIB, parse_size};
use crate::model::{Context, Error, Result};
use crate::sys::files::{RealPath, Stamp};
use crate::sys::folders::{self, Lease, remove_tree};
use crate::sys::lock::Lock;
use crate::sys::{env, files};
pub use key::{Key, hash_file};

const DEFAULT_CAPACITY: u64 = 2048 * MIB;
const MANIFEST: &str = "manifest";
const FILES: &str = "files";

#[derive(Serialize, Deserialize)]
struct SealedFile {
    path: std::ffi::OsString,
    size: u64,
    stamp: Stamp,
    hash: [u8; 32],
}

impl SealedFile {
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

pub struct Cache {
    pub root: PathBuf,
    pub capacity: u64,
    /// Bytes added since the last trim; at least 1 after any addition.
    growth: AtomicU64,
}

/// A published folder, safe from eviction while this lives.
pub struct Entry {
    pub path: PathBuf,
    _lock: Lock,
}

/// A folder to fill and publish.
pub struct Draft {
    pub path: PathBuf,
    lease: Lease,
}

impl Cache {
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
        let root = fs::create_dir_all(root.join("judge-entries"))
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

    /// The names are distinctive since the root may be a folder that holds other things.
    fn entries(&self) -> PathBuf {
        self.root.join("judge-entries")
    }

    fn path(&self, key: Key) -> PathBuf {
        self.entries().join(key.to_string())
    }

    /// The entry, unless it is missing or damaged.
    pub fn get(&self, key: Key) -> Option<Entry> {
        let folder = self.path(key);
        let lock = Lock::shared(&folder).ok()?;
        let path = folder.join(FILES);
        let is_intact = manifest(&folder)?.iter().all(|file| file.is_intact(&path));
        let _ = folders::touch(&folder);
        if !is_intact {
            log::debug!("the cache entry {key} is damaged");
        }
        is_intact.then_some(Entry { path, _lock: lock })
    }

    pub fn draft(&self) -> Result<Draft> {
        let drafts = self.root.join("judge-drafts");
        let lease = Lease::new(&drafts).at(&drafts)?;
        let path = lease.path().join("entry").join(FILES);
        fs::create_dir_all(&path).at(&drafts)?;
        Ok(Draft { path, lease })
    }

    /// Held to publish and to evict, or a judge could take another's new entry for a damaged or an unused one.
    fn gate(&self) -> io::Result<Lock> {
        Lock::exclusive(&self.entries())
    }

    pub fn publish(&self, key: Key, draft: Draft) -> Result<Entry> {
        let (made, target) = (draft.lease.path().join("entry"), self.path(key));
        let size = seal(&made).at(&self.root)?;
        // A long run must not wait for its end to keep to the capacity.
        if self.growth.fetch_add(size + 1, Ordering::Relaxed) > self.capacity / 4 {
            self.growth.store(size + 1, Ordering::Relaxed);
            self.trim();
        }
        let _gate = self.gate().at(&self.root)?;
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let _ = folders::rename(&target, &draft.lease.path().join("damaged"));
        match folders::rename(&made, &target).and_then(|()| Lock::shared(&target)) {
            Ok(lock) => Ok(Entry {
                path: target.join(FILES),
                _lock: lock,
            }),
            Err(cause) => self.get(key).ok_or_else(|| Error::at(&self.root, cause)),
        }
    }

    /// The entry, which `fill` writes if it is missing.
    pub fn get_or_fill(&self, key: Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<Entry> {
        if let Some(entry) = self.get(key) {
            return Ok(entry);
        }
        let draft = self.draft()?;
        fill(&draft.path)?;
        self.publish(key, draft)
    }

    /// A folder that lasts from one build to the next, for a compiler's own cache.
    pub fn lasting_folder(&self, key: Key) -> Result<Entry> {
        let path = self.path(key);
        fs::create_dir_all(&path).at(&self.root)?;
        let lock = Lock::shared(&path).at(&self.root)?;
        let _ = folders::touch(&path);
        Ok(Entry { path, _lock: lock })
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

    /// A note to add to.
    pub fn open_note(&self, key: Key) -> io::Result<File> {
        self.growth.fetch_add(1, Ordering::Relaxed);
        File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(self.path(key))
    }

    /// Each entry's last use, size and path.
    fn list(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let entries = fs::read_dir(self.entries()).into_iter().flatten().flatten();
        let described = entries
            .filter(|entry| !Lock::is_carrier(&entry.path()))
            .filter_map(|entry| {
                let (metadata, path) = (entry.metadata().ok()?, entry.path());
                let sizes: Vec<_> = match manifest(&path) {
                    Some(files) => files.iter().map(|file| file.size).collect(),
                    None => WalkDir::new(&path)
                        .min_depth(1)
                        .into_iter()
                        .filter_map(|file| Some(file.ok()?.metadata().ok()?.len()))
                        .collect(),
                };
                let size = sizes.into_iter().fold(metadata.len(), u64::saturating_add);
                Some((metadata.modified().ok()?, size, path))
            });
        described.collect()
    }

    pub fn size(&self) -> u64 {
        self.list()
            .iter()
            .map(|(_, size, _)| *size)
            .fold(0, u64::saturating_add)
    }

    fn evict(&self, entry: &Path) -> Option<()> {
        let _gate = self.gate().ok()?;
        let lock = Lock::if_unused(entry)?;
        // Without this nobody takes it up, once the lock is let go: Windows removes no folder in which a file is open.
        let _ = fs::remove_file(entry.join(MANIFEST));
        drop(lock);
        remove_tree(entry).ok()
    }

    /// Evicts the least recently used entries that no judge is using, down to the capacity.
    fn trim(&self) {
        let mut entries = self.list();
        entries.sort();
        let mut total = entries
            .iter()
            .map(|(_, size, _)| *size)
            .fold(0, u64::saturating_add);
        for (_, size, path) in entries {
            if total <= self.capacity {
                break;
            }
            if self.evict(&path).is_some() {
                log::debug!("evicted {}", path.display());
                total = total.saturating_sub(size);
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

fn manifest(entry: &Path) -> Option<Vec<SealedFile>> {
    let bytes = fs::read(entry.join(MANIFEST)).ok()?;
    let (hash, records) = bytes.split_first_chunk::<32>()?;
    (blake3::hash(records) == *hash).then(|| postcard::from_bytes(records).ok())?
}

/// Records the files, and makes them executable, which a confined compiler cannot. Gives their size.
fn seal(entry: &Path) -> io::Result<u64> {
    let (root, mut records) = (entry.join(FILES), Vec::new());
    for file in walkdir::WalkDir::new(&root) {
        let file = file?;
        if file.file_type().is_file() {
            files::make_executable(file.path())?;
            let metadata = fs::metadata(file.path())?;
            records.push(SealedFile {
                path: file
                    .path()
                    .strip_prefix(&root)
                    .unwrap_or(file.path())
                    .into(),
                size: metadata.len(),
                stamp: files::stamp(file.path())?,
                hash: hash_file(file.path())?,
            });
        }
    }
    let size = records.iter().map(|record| record.size).sum();
    let records = postcard::to_stdvec(&records).map_err(io::Error::other)?;
    fs::write(
        entry.join(MANIFEST),
        [&blake3::hash(&records).as_bytes()[..], &records].concat(),
    )?;
    Ok(size)
}
