//! The conventions of Windows for environment variables and for the user's folders.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ";";
/// The variables that name the folder for temporary files. The judge itself follows the first.
pub const TEMPORARY: &[&str] = &["TMP", "TEMP", "TMPDIR"];
/// Variables that every program gets, so that it reads and writes UTF-8.
pub const FIXED: &[(&str, &str)] = &[("PYTHONUTF8", "1")];

pub fn config_parent() -> Option<PathBuf> {
    std::env::var_os("APPDATA").map(PathBuf::from)
}

pub fn cache_parent() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

/// Decodes a path that a program printed. GCC uses the system's code page, and newer programs
/// UTF-8.
pub fn printed_path(bytes: &[u8]) -> PathBuf {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut wide = vec![0; bytes.len()];
    let room = i32::try_from(bytes.len()).unwrap_or(0);
    // SAFETY: both buffers have that many elements.
    let length =
        unsafe { MultiByteToWideChar(CP_ACP, 0, bytes.as_ptr(), room, wide.as_mut_ptr(), room) };
    OsString::from_wide(&wide[..length as usize]).into()
}
