//! The conventions of Unix for environment variables and for the user's folders.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ":";
/// The variables that name the folder for temporary files.
pub const TEMPORARY: &[&str] = &["TMPDIR"];
/// Variables that every program gets, so that it reads and writes UTF-8.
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

/// Decodes a path that a program printed.
pub fn printed_path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
