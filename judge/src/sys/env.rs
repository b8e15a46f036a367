//! The environment, and the folders that it names.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::model::{Context, Result};

/// What stands between the folders of a search path.
pub const PATH_SEPARATOR: &str = ":";
/// Where the system keeps its programs.
pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// A variable that is empty counts as unset.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// The folders in a variable such as `PATH`.
pub fn search_path(name: &str) -> Vec<PathBuf> {
    variable(name)
        .iter()
        .flat_map(std::env::split_paths)
        .collect()
}

pub fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().at(Path::new("."))
}

fn own_folder(variable_name: &str, below_home: &str) -> Option<PathBuf> {
    let named = variable(variable_name).map(PathBuf::from);
    let parent = named.or_else(|| Some(std::env::home_dir()?.join(below_home)))?;
    Some(parent.join("judge"))
}

pub fn config_folder() -> Option<PathBuf> {
    own_folder("XDG_CONFIG_HOME", ".config")
}

pub fn cache_folder() -> Option<PathBuf> {
    own_folder("XDG_CACHE_HOME", ".cache")
}

/// A path as a program printed it.
pub fn printed_path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
