//! Scratch files and folders, each owned by the value that stands for it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use judge_base::compare::{Cleaned, Cleaning, is_clean};
use judge_base::model::{Context, Error, Result};
use judge_base::sys::folders::{self, Lease};
use judge_base::sys::{env, files};
use judge_compile::Built;

pub struct Scratch {
    lease: Lease,
    names_given: AtomicUsize,
    /// Files that nothing owns any more. Writing over one is cheaper than making another.
    spare: Arc<Mutex<Vec<PathBuf>>>,
}

pub struct ScratchFile {
    pub path: PathBuf,
    spare: Arc<Mutex<Vec<PathBuf>>>,
}

impl Drop for ScratchFile {
    fn drop(&mut self) {
        if let Ok(mut spare) = self.spare.lock() {
            spare.push(std::mem::take(&mut self.path));
        }
    }
}

/// A file that is open for a program to read: a stored one, or a scratch file.
pub struct InputFile {
    pub path: PathBuf,
    pub file: File,
    _copy: Option<ScratchFile>,
}

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        Ok(Self {
            lease: Lease::new(parent).at(parent)?,
            names_given: AtomicUsize::new(0),
            spare: Arc::default(),
        })
    }

    pub fn path(&self) -> &Path {
        self.lease.path()
    }

    fn new_path(&self, kind: &str) -> PathBuf {
        let number = self.names_given.fetch_add(1, Relaxed);
        self.path().join(format!("{number}-{kind}"))
    }

    pub fn folder(&self, kind: &str) -> Folder {
        Folder {
            path: self.new_path(kind),
            exists: false,
        }
    }

    pub fn write(&self, mut content: impl Read) -> Result<ScratchFile> {
        let spare = self.spare.lock().ok().and_then(|mut spare| spare.pop());
        let scratch = ScratchFile {
            path: spare.unwrap_or_else(|| self.new_path("file")),
            spare: self.spare.clone(),
        };
        let mut write = || {
            // Truncating to nothing first would make ext4 flush the file when it is closed.
            let mut file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&scratch.path)?;
            let length = io::copy(&mut content, &mut file)?;
            file.set_len(length)
        };
        write().map_err(|cause| Error::new(in_scratch(cause)))?;
        Ok(scratch)
    }

    /// The text as a problem stores it: cleaned, unless it is `raw`.
    pub fn write_cleaned(&self, content: impl Read, raw: bool) -> Result<ScratchFile> {
        self.write(Cleaned::new(content, Cleaning::of_stored(raw)).map_err(Error::new)?)
    }

    pub fn input(&self, content: impl Read) -> Result<InputFile> {
        let copy = self.write(content)?;
        Ok(InputFile {
            path: copy.path.clone(),
            file: File::open(&copy.path).at(&copy.path)?,
            _copy: Some(copy),
        })
    }

    /// A stored file as programs get it: itself if it needs no cleaning and they can open it, else a cleaned copy.
    pub fn cleaned_file(&self, path: &Path, raw: bool) -> Result<InputFile> {
        let file = files::open(path)?;
        if files::is_plainly_named(path) && (raw || is_clean(&file).at(path)?) {
            return Ok(InputFile {
                path: path.to_owned(),
                file,
                _copy: None,
            });
        }
        self.input(Cleaned::new(file, Cleaning::of_stored(raw)).at(path)?)
    }
}

/// A folder that is made when first needed, and emptied for each use.
pub struct Folder {
    pub path: PathBuf,
    exists: bool,
}

impl Folder {
    pub fn reset(&mut self) -> Result<()> {
        if self.exists {
            if folders::empty_folder(&self.path).is_ok() {
                return Ok(());
            }
            // Without the sandbox, a program can remove or lock its own folder.
            let _ = folders::remove_tree(&self.path);
        }
        fs::create_dir(&self.path).map_err(|cause| Error::new(in_scratch(cause)))?;
        self.exists = true;
        Ok(())
    }

    /// Gives a program its own files, where nothing has their names. Returns the bytes that they take.
    pub fn furnish(&self, program: &Built, reserved: &[&str]) -> Result<u64> {
        /// Larger files are linked to, and so cannot be written.
        const COPIED_BYTES: u64 = 256 * 1024;
        let place = |path: &Path, source: &Path| {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            if source.metadata()?.len() <= COPIED_BYTES {
                return fs::copy(source, path);
            }
            files::link(source, path)?;
            Ok(path.symlink_metadata()?.len())
        };
        let mut bytes = 0;
        for (name, source) in program.working_files() {
            let path = self.path.join(name);
            if !reserved.iter().any(|reserved| name == Path::new(reserved))
                && !files::is_taken(&path)
            {
                bytes += place(&path, &source).map_err(|cause| Error::new(in_scratch(cause)))?;
            }
        }
        Ok(bytes)
    }

    /// A file that a program left here.
    pub fn open(&self, name: &str) -> Option<File> {
        files::open_untrusted(&self.path.join(name))
    }

    pub fn text(&self, name: &str, limit: u64) -> Option<String> {
        let mut bytes = Vec::new();
        self.open(name)?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
    }
}

pub fn in_scratch(cause: io::Error) -> io::Error {
    let state = match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "is full",
        _ => "cannot be written",
    };
    io::Error::other(format!(
        "the scratch disk {state}: {cause}; {} chooses another",
        env::TEMPORARY[0]
    ))
}
