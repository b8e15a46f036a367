//! What programs expect of their environment.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;

use windows_sys::Win32::Globalization::{CP_ACP, MultiByteToWideChar};

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ";";
/// The variables that name the folder for temporary files; the first is the one that the judge goes by.
pub const TEMPORARY: &[&str] = &["TMP", "TEMP", "TMPDIR"];
/// These make programs read and write UTF-8.
pub const FIXED: &[(&str, &str)] = &[("PYTHONUTF8", "1")];

pub fn config_parent() -> Option<PathBuf> {
    std::env::var_os("APPDATA").map(PathBuf::from)
}

pub fn cache_parent() -> Option<PathBuf> {
    std::env::var_os("LOCALAPPDATA").map(PathBuf::from)
}

/// A path as a program printed it: GCC uses the system's code page, and newer programs UTF-8.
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
