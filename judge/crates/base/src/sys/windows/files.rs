//! Files and folders, where they need more than the standard library has for every system.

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

pub const NULL: &str = "NUL";

const LONGEST_PATH: usize = 32_768;

fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// A file or a folder, for its attributes alone.
fn open_for(access: u32, path: &Path) -> io::Result<File> {
    File::options()
        .access_mode(access)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

/// Opens a file that a program left behind. A link could lead the judge astray.
pub fn open_untrusted(path: &Path) -> Option<File> {
    let file = File::options()
        .read(true)
        .custom_flags(FILE_FLAG_OPEN_REPARSE_POINT)
        .open(path)
        .ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

/// Leaves the file's position alone.
pub fn read_at(mut file: &File, into: &mut [u8], offset: u64) -> io::Result<usize> {
    let position = file.stream_position()?;
    let read = file.seek_read(into, offset)?;
    file.seek(SeekFrom::Start(position))?;
    Ok(read)
}

/// Only its name says so here.
pub fn is_executable(file: &Metadata) -> bool {
    !file.is_dir()
}

pub fn is_usable(_: &Metadata) -> bool {
    true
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
    // Listed first, since the copy may lie inside what it copies.
    let entries = WalkDir::new(&source)
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    for entry in entries {
        let copy = path.join(
            entry
                .path()
                .strip_prefix(&source)
                .map_err(io::Error::other)?,
        );
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

/// Its volume, index, size and time of change.
pub fn facts(path: &Path) -> io::Result<(u64, u64, u64, (i64, i64))> {
    let file = open_for(FILE_READ_ATTRIBUTES, path)?;
    let (mut place, mut times) = (
        BY_HANDLE_FILE_INFORMATION::default(),
        FILE_BASIC_INFO::default(),
    );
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
    Ok((
        place.dwVolumeSerialNumber.into(),
        joined(place.nFileIndexHigh, place.nFileIndexLow),
        joined(place.nFileSizeHigh, place.nFileSizeLow),
        // FAT keeps only the second.
        (times.ChangeTime, times.LastWriteTime),
    ))
}

/// A name for the same thing that any program can open: those in C, GCC among them, know only the system's code page.
pub fn plain_name(path: PathBuf) -> PathBuf {
    if path.as_os_str().is_ascii() {
        return path;
    }
    let mut short = vec![0; LONGEST_PATH];
    // SAFETY: the name ends in a zero, and the buffer has that many elements.
    let length = unsafe {
        GetShortPathNameW(
            wide(&path).as_ptr(),
            short.as_mut_ptr(),
            LONGEST_PATH as u32,
        )
    };
    match short.get(..length as usize) {
        Some(name @ [_, ..]) => OsString::from_wide(name).into(),
        _ => path,
    }
}

/// A listing shows a file's old size for as long as it is open.
pub fn current_metadata(entry: &DirEntry) -> io::Result<Metadata> {
    entry
        .path()
        .symlink_metadata()
        .or_else(|_| entry.metadata())
}

/// For temporary files or folders with the permissions of any other new one.
pub fn ordinary_draft(_is_folder: bool) -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}

/// Gives a virus scanner, or a process that was just ended, a moment to let go of a folder.
pub fn reclaim(_: &Path) -> io::Result<()> {
    std::thread::sleep(Duration::from_millis(50));
    Ok(())
}

/// The folder in `parent` that has this name. Each user has a temporary folder of their own.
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

/// A folder cannot move while a virus scanner is reading a new file in it.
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
