//! Paths as text.

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::OnceLock;

static WORKING_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Makes [`display_path`] show the paths below this folder relative to it.
pub fn show_relative_to(folder: PathBuf) {
    WORKING_FOLDER.get_or_init(|| folder);
}

/// The path as a user would type it.
pub fn display_path(path: &Path) -> String {
    let here = WORKING_FOLDER.get();
    match here.and_then(|here| path.strip_prefix(here).ok()) {
        Some(relative) if relative.as_os_str().is_empty() => ".".to_owned(),
        Some(relative) => with_slashes(relative),
        None => with_slashes(path),
    }
}

/// The path with `/` between its parts. Windows accepts that too, so reports and commands are the
/// same on every system.
pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    // In a verbatim path, Windows does not take `/` for a separator.
    if text.starts_with(r"\\?\") {
        text.into_owned()
    } else {
        text.replace(MAIN_SEPARATOR, "/")
    }
}

/// Shortens the paths of this folder's files in the text to their names.
pub fn without_folder(text: &str, folder: &Path) -> String {
    text.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
        .replace(&format!("{}/", with_slashes(folder)), "")
}

/// Why Windows would refuse a file of this name, or take it for something else.
pub fn unfit_for_windows(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_uppercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    if is_port || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str()) {
        return Some(format!("Windows keeps the name {stem} for a device"));
    }
    let refused = name.chars().find(|c| r#"<>:"|?*"#.contains(*c))?;
    Some(format!("Windows allows no `{refused}` in a file's name"))
}

/// The path as a command's argument, never to be taken for a flag.
pub fn as_argument(path: &Path) -> String {
    match display_path(path) {
        shown if shown.starts_with('-') => format!("./{shown}"),
        shown => shown,
    }
}

fn text_or_empty(part: Option<&OsStr>) -> String {
    part.unwrap_or_default().to_string_lossy().into_owned()
}

pub fn name_of(path: &Path) -> String {
    text_or_empty(path.file_name())
}

pub fn stem_of(path: &Path) -> String {
    text_or_empty(path.file_stem())
}

/// The path's extension in lower case, or an empty string.
pub fn extension_of(path: &Path) -> String {
    text_or_empty(path.extension()).to_lowercase()
}

/// Whether the extension is an item of `list`, which has a space between its items.
pub fn has_extension_in(list: &str, path: &Path) -> bool {
    super::text::is_among(list, &extension_of(path))
}
