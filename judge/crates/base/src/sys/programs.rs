//! Finds installed programs by name.

use std::fs;
use std::path::{Path, PathBuf};

use super::{SYSTEM, System, env, files};
use crate::model::paths::extension_of;

const WINDOWS_EXTENSIONS: [&str; 3] = ["exe", "bat", "cmd"];

/// A command that copies the file named after it to stdout.
pub const PRINT_FILE: &[&str] = match SYSTEM {
    System::Windows => &["cmd", "/d", "/c", "type"],
    System::Linux | System::MacOs => &["cat"],
};

/// The program at this path, if there is one. On Windows the path may lack its extension.
pub fn at(path: &Path) -> Option<PathBuf> {
    let mut names = vec![path.to_owned()];
    if SYSTEM == System::Windows && !WINDOWS_EXTENSIONS.contains(&extension_of(path).as_str()) {
        names = WINDOWS_EXTENSIONS
            .map(|extension| path.with_added_extension(extension))
            .to_vec();
    }
    // The Microsoft Store's programs are special links, whose targets have no readable metadata.
    let is_program = |path: &PathBuf| match fs::metadata(path) {
        Ok(file) => files::is_executable(&file),
        Err(_) => is_from_store(path) && files::is_taken(path),
    };
    names.into_iter().find(is_program)
}

/// The path to give a new program so that it can be started. On Windows that needs `extension`.
pub fn name_for(path: &Path, extension: &str) -> PathBuf {
    if SYSTEM == System::Windows && extension_of(path) != extension && !files::is_null(path) {
        path.with_added_extension(extension)
    } else {
        path.to_owned()
    }
}

fn is_from_store(path: &Path) -> bool {
    SYSTEM == System::Windows && path.iter().any(|part| part == "WindowsApps")
}

/// All the programs with this name, in the order of `PATH`. A name that contains a separator is
/// taken as a path.
pub fn named(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders = if name.contains(std::path::is_separator) {
        vec![PathBuf::new()]
    } else {
        env::search_path("PATH")
    };
    folders
        .into_iter()
        .filter_map(move |folder| at(&folder.join(name)))
        .filter(|path| !starts_linux(path))
        .filter_map(|path| std::path::absolute(path).ok())
}

/// Whether this is the `bash` that comes with Windows. It starts a Linux virtual machine, whose
/// programs the judge can neither limit nor measure.
fn starts_linux(path: &Path) -> bool {
    let is_system32 = |part: &std::ffi::OsStr| part.eq_ignore_ascii_case("system32");
    path.ends_with("bash.exe") && (path.iter().any(is_system32) || is_from_store(path))
}

/// The usual places of Chromium-based browsers that are not on the `PATH`.
pub fn browsers() -> Vec<PathBuf> {
    match SYSTEM {
        System::Linux => Vec::new(),
        System::MacOs => [
            "Google Chrome",
            "Chromium",
            "Microsoft Edge",
            "Brave Browser",
        ]
        .map(|name| format!("/Applications/{name}.app/Contents/MacOS/{name}").into())
        .to_vec(),
        System::Windows => {
            let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"]
                .into_iter()
                .filter_map(env::variable);
            let places = [
                "Google/Chrome/Application/chrome.exe",
                "Microsoft/Edge/Application/msedge.exe",
                "BraveSoftware/Brave-Browser/Application/brave.exe",
            ];
            roots
                .flat_map(|root| places.map(|place| Path::new(&root).join(place)))
                .collect()
        }
    }
}
