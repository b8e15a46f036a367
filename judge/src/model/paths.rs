//! Paths as text.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

static WORKING_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// From here on, paths below this folder are shown relative to it.
pub fn show_relative_to(folder: PathBuf) {
    WORKING_FOLDER.get_or_init(|| folder);
}

/// The path as a user would type it.
pub fn display_path(path: &Path) -> String {
    match WORKING_FOLDER
        .get()
        .and_then(|here| path.strip_prefix(here).ok())
    {
        Some(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
        Some(relative) => relative.display().to_string(),
        None => path.display().to_string(),
    }
}

/// The path as a command's argument, never to be taken for a flag.
pub fn as_argument(path: &Path) -> String {
    match display_path(path) {
        shown if shown.starts_with('-') => format!("./{shown}"),
        shown => shown,
    }
}

/// The argument as a word of a shell command, even if it is not UTF-8.
pub fn shell_path(path: &Path) -> String {
    match path.to_str() {
        Some(_) => super::text::shell_word(&as_argument(path)),
        None => super::text::shell_bytes(path.as_os_str().as_encoded_bytes()),
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// In lower case.
pub fn extension_of(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
