//! Temporary files and folders, inside one folder that is removed when the session ends.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use judge_base::model::{Context, Error, Result};
use judge_base::read::{Cleaned, Cleaning, is_clean};
use judge_base::sys::folders::{self, TempFolder};
use judge_base::sys::{env, files};
use judge_compile::Built;

/// A session's folder for temporary files.
pub struct Scratch {
    root: TempFolder,
    /// How many paths have been handed out. The count keeps their names apart.
    path_count: AtomicUsize,
    /// Files that nothing owns any more. Writing over one is cheaper than making another.
    spare: Arc<Mutex<Vec<PathBuf>>>,
}

/// A temporary file. Once this value is dropped, the file may be written over.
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

/// A file that is open for a program to read: either a stored file, or a temporary one.
pub struct InputFile {
    pub path: PathBuf,
    pub file: File,
    /// Keeps a temporary file from being written over.
    _copy: Option<ScratchFile>,
}

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        Ok(Self {
            root: TempFolder::new(parent).at(parent)?,
            path_count: AtomicUsize::new(0),
            spare: Arc::default(),
        })
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    fn new_path(&self, kind: &str) -> PathBuf {
        let number = self.path_count.fetch_add(1, Relaxed);
        self.path().join(format!("{number}-{kind}"))
    }

    /// Names a new folder, without making it yet.
    pub fn folder(&self, kind: &str) -> ScratchFolder {
        ScratchFolder {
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
        write().map_err(scratch_failure)?;
        Ok(scratch)
    }

    /// Writes the text as a problem would store it: cleaned, unless it is `raw`.
    pub fn write_cleaned(&self, content: impl Read, raw: bool) -> Result<ScratchFile> {
        self.write(Cleaned::new(content, Cleaning::of_stored(raw)).map_err(Error::new)?)
    }

    /// Writes a temporary file, and opens it for a program to read.
    pub(crate) fn input(&self, content: impl Read) -> Result<InputFile> {
        let copy = self.write(content)?;
        Ok(InputFile {
            path: copy.path.clone(),
            file: File::open(&copy.path).at(&copy.path)?,
            _copy: Some(copy),
        })
    }

    /// Opens a stored file as programs should get it. That is a cleaned copy, unless the file needs
    /// no cleaning and has a name that every program can open.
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

/// A program's working folder. It is made when it is first needed, and emptied for each use.
pub struct ScratchFolder {
    pub path: PathBuf,
    exists: bool,
}

impl ScratchFolder {
    /// Leaves the folder existing and empty.
    pub fn reset(&mut self) -> Result<()> {
        if self.exists {
            if folders::empty_folder(&self.path).is_ok() {
                return Ok(());
            }
            // Without the sandbox, a program can remove or lock its own folder.
            let _ = folders::remove_tree(&self.path);
        }
        fs::create_dir(&self.path).map_err(scratch_failure)?;
        self.exists = true;
        Ok(())
    }

    /// An empty folder inside this one.
    pub(crate) fn subfolder(&self, name: &str) -> Result<Self> {
        let (path, exists) = (self.path.join(name), true);
        fs::create_dir(&path).map_err(scratch_failure)?;
        Ok(Self { path, exists })
    }

    /// Adds the files that the program expects beside it, and returns their total size. Names that
    /// are taken or `reserved` are passed over.
    pub(crate) fn add_working_files(&self, program: &Built, reserved: &[&str]) -> Result<u64> {
        let mut bytes = 0;
        for (name, source) in program.working_files() {
            let path = self.path.join(name);
            let is_reserved = reserved.iter().any(|reserved| name == Path::new(reserved));
            if !is_reserved && !files::is_taken(&path) {
                bytes += copy_or_link(&source, &path).map_err(scratch_failure)?;
            }
        }
        Ok(bytes)
    }

    /// Opens a file that a program left here.
    pub fn open(&self, name: &str) -> Option<File> {
        files::open_untrusted(&self.path.join(name))
    }

    /// Reads up to `limit` bytes of such a file.
    pub fn text(&self, name: &str, limit: u64) -> Option<String> {
        let mut bytes = Vec::new();
        self.open(name)?.take(limit).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
    }
}

/// Returns the size of the new file. A large one is only linked to, so programs cannot write it.
fn copy_or_link(source: &Path, path: &Path) -> io::Result<u64> {
    const MOST_COPIED_BYTES: u64 = 256 * 1024;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if source.metadata()?.len() <= MOST_COPIED_BYTES {
        return fs::copy(source, path);
    }
    files::link(source, path)?;
    Ok(path.symlink_metadata()?.len())
}

/// Words a failure to write a temporary file so that the user knows which disk is at fault.
pub fn scratch_error(cause: io::Error) -> io::Error {
    let state = match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "is full",
        _ => "cannot be written",
    };
    let variable = env::TEMPORARY[0];
    let message = format!("the scratch disk {state}: {cause}; {variable} chooses another");
    io::Error::other(message)
}

/// [`scratch_error`], as the judge's own kind of error.
pub fn scratch_failure(cause: io::Error) -> Error {
    Error::new(scratch_error(cause))
}
