//! What programs expect of their environment.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ":";
/// The variables that name the folder for temporary files.
pub const TEMPORARY: &[&str] = &["TMPDIR"];
/// These make programs read and write UTF-8.
pub const FIXED: &[(&str, &str)] = &[(
    "LC_ALL",
    if cfg!(target_os = "macos") {
        "en_US.UTF-8"
    } else {
        "C.UTF-8"
    },
)];

pub fn config_parent() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".config"))
}

pub fn cache_parent() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".cache"))
}

/// A path as a program printed it.
pub fn printed_path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
