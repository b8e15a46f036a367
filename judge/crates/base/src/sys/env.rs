//! Environment variables, and the folders that they name.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::files::RealPath;
use super::{SYSTEM, System, os};
use crate::model::{Context, Result};

pub use super::os::env::{FIXED, PATH_SEPARATOR, TEMPORARY, printed_path};

/// A variable that is empty counts as unset.
pub fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

/// All the variables. Windows ignores the case of names, so there they are given in upper case.
pub fn all() -> BTreeMap<OsString, OsString> {
    let mut all = Vec::from_iter(std::env::vars_os());
    if SYSTEM == System::Windows {
        for (name, _) in &mut all {
            name.make_ascii_uppercase();
        }
    }
    all.into_iter().collect()
}

/// The variables that make a program keep its temporary files in this folder.
pub fn temporary_in(folder: &OsStr) -> impl Iterator<Item = (OsString, OsString)> {
    TEMPORARY
        .iter()
        .map(move |name| (name.into(), folder.to_owned()))
}

/// Puts a folder at the front of `PATH`, where Windows also looks for a program's libraries.
pub fn put_first_on_path(variables: &mut BTreeMap<OsString, OsString>, folder: &Path) {
    let path = variables.entry("PATH".into()).or_default();
    *path = [folder.as_os_str(), path].join(OsStr::new(PATH_SEPARATOR));
}

/// The folders in a variable such as `PATH`.
pub fn search_path(name: &str) -> Vec<PathBuf> {
    variable(name)
        .iter()
        .flat_map(std::env::split_paths)
        .collect()
}

pub fn working_folder() -> Result<PathBuf> {
    Path::new(".").real().at(Path::new("."))
}

/// The judge's folder inside the one that the variable names, or else inside the usual one.
fn own_folder(variable_name: &str, usual: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let named = variable(variable_name).map(PathBuf::from);
    Some(named.or_else(usual)?.join("judge"))
}

pub fn config_folder() -> Option<PathBuf> {
    own_folder("XDG_CONFIG_HOME", os::env::config_parent)
}

pub(crate) fn cache_folder() -> Option<PathBuf> {
    own_folder("XDG_CACHE_HOME", os::env::cache_parent)
}
