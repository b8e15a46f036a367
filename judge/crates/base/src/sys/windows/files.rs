//! The operations on files and folders that differ between systems, as Windows does them.

use std::ffi::OsString;
use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, Seek, SeekFrom};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES, FileBasicInfo,
    GetDiskFreeSpaceExW, GetFileInformationByHandle, GetFileInformationByHandleEx,
    GetShortPathNameW,
};

use crate::sys::FileFacts;

const LONGEST_PATH: usize = 32_768;

/// The path in UTF-16 with a final zero, as the system's calls take it.
fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// Opens a file or a folder, only to read or set its attributes.
fn open_for(access: u32, path: &Path) -> io::Result<File> {
    File::options()
        .access_mode(access)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

/// Opens a regular file that a judged program left behind. A link is refused, since it could lead
/// to the answer.
pub fn open_untrusted(path: &Path) -> Option<File> {
    let file = File::options()
        .read(true)
        .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT)
        .open(path)
        .ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Reads at an offset, without changing the file's position.
pub fn read_at(mut file: &File, into: &mut [u8], offset: u64) -> io::Result<usize> {
    let position = file.stream_position()?;
    let read = file.seek_read(into, offset)?;
    file.seek(SeekFrom::Start(position))?;
    Ok(read)
}

/// Windows has no permission to execute: only a file's extension tells.
pub fn is_executable(file: &Metadata) -> bool {
    !file.is_dir()
}

pub fn is_usable(_: &Metadata) -> bool {
    true
}

/// Windows cannot put a named pipe in a folder.
pub fn make_named_pipe(_: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Makes a copy, since a symbolic link takes a right that few users have.
pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    let source = path.with_file_name("").join(target).canonicalize()?;
    if source.is_file() {
        return fs::copy(source, path).map(drop);
    }
    // The folder is listed before any copying, since the copy may lie inside it.
    let entries = WalkDir::new(&source)
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    for entry in entries {
        let relative = entry.path().strip_prefix(&source);
        let copy = path.join(relative.map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

pub(in crate::sys) fn facts(path: &Path) -> io::Result<FileFacts> {
    let file = open_for(FILE_READ_ATTRIBUTES, path)?;
    let mut place = BY_HANDLE_FILE_INFORMATION::default();
    let mut times = FILE_BASIC_INFO::default();
    // SAFETY: the handle is open, and each structure is the one that its call fills.
    let is_known = unsafe {
        let (handle, size) = (file.as_raw_handle(), size_of_val(&times) as u32);
        GetFileInformationByHandle(handle, &mut place) != 0
            && GetFileInformationByHandleEx(handle, FileBasicInfo, (&raw mut times).cast(), size)
                != 0
    };
    if !is_known {
        return Err(io::Error::last_os_error());
    }
    let joined = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    Ok(FileFacts {
        device: place.dwVolumeSerialNumber.into(),
        inode: joined(place.nFileIndexHigh, place.nFileIndexLow),
        size: joined(place.nFileSizeHigh, place.nFileSizeLow),
        // FAT has no time of change, so the time of the last write is included too.
        changed: (times.ChangeTime, times.LastWriteTime),
    })
}

/// A path to the same file that any program can open. C programs, GCC among them, know only the
/// system's code page, so a path that is not ASCII is replaced by its short form.
pub fn plain_name(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_ascii() {
        return path;
    }
    let (long, mut short) = (wide(&path), vec![0; LONGEST_PATH]);
    // SAFETY: the name ends in a zero, and the buffer has that many elements.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), LONGEST_PATH as u32) };
    match short.get(..length as usize) {
        Some(name @ [_, ..]) => OsString::from_wide(name).into(),
        _ => path,
    }
}

/// Asks for the metadata again, since a listing shows a file's old size while the file is open.
pub fn current_metadata(entry: &DirEntry) -> io::Result<Metadata> {
    entry
        .path()
        .symlink_metadata()
        .or_else(|_| entry.metadata())
}

/// Makes temporary files or folders. Windows has no modes.
pub fn temp_builder(_mode: u32) -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}

/// Gives a virus scanner, or a process that was just ended, a moment to let go of a folder.
pub fn reclaim(_: &Path) -> io::Result<()> {
    std::thread::sleep(Duration::from_millis(50));
    Ok(())
}

/// Finds or creates a folder in `parent`. Each user's temporary folder is already private.
pub fn private_folder(parent: &Path, name: &str) -> io::Result<PathBuf> {
    let path = parent.join(name);
    fs::create_dir_all(&path)?;
    Ok(path)
}

pub fn free_space(folder: &Path) -> Option<u64> {
    let (mut free, unwanted) = (0, std::ptr::null_mut());
    // SAFETY: the name ends in a zero, and the totals may be left out.
    (unsafe { GetDiskFreeSpaceExW(wide(folder).as_ptr(), &mut free, unwanted, unwanted) } != 0)
        .then_some(free)
}

pub fn touch(path: &Path) -> io::Result<()> {
    open_for(FILE_WRITE_ATTRIBUTES, path)?.set_modified(SystemTime::now())
}

/// Retries for a while, since a folder cannot move while a virus scanner reads a new file in it.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    for pause in [10, 40, 150, 500, 1500].map(Duration::from_millis) {
        match fs::rename(from, to) {
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                std::thread::sleep(pause)
            }
            result => return result,
        }
    }
    fs::rename(from, to)
}
