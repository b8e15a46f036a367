//! The environment, and the folders that it names.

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

/// Windows takes names in any case, so there they come in upper case.
pub fn all() -> BTreeMap<OsString, OsString> {
    let mut all = Vec::from_iter(std::env::vars_os());
    if SYSTEM == System::Windows {
        all.iter_mut()
            .for_each(|(name, _)| name.make_ascii_uppercase());
    }
    all.into_iter().collect()
}

/// The variables that have a program keep its temporary files in this folder.
pub fn temporary_in(folder: &OsStr) -> impl Iterator<Item = (OsString, OsString)> {
    TEMPORARY
        .iter()
        .map(move |name| (name.into(), folder.to_owned()))
}

/// Has programs and their libraries looked for in this folder first.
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

fn own_folder(variable_name: &str, usual: fn() -> Option<PathBuf>) -> Option<PathBuf> {
    let named = variable(variable_name).map(PathBuf::from);
    Some(named.or_else(usual)?.join("judge"))
}

pub fn config_folder() -> Option<PathBuf> {
    own_folder("XDG_CONFIG_HOME", os::env::config_parent)
}

pub fn cache_folder() -> Option<PathBuf> {
    own_folder("XDG_CACHE_HOME", os::env::cache_parent)
}
