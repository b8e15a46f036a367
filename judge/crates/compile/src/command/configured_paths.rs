//! The user's files and folders that a language's settings point its compiler at.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use judge_base::model::Language;
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System, env};

use crate::disk::{PSEUDO_FILE_SYSTEMS, is_in_any};
use crate::toolchain::installation;

/// Compilers search here too, and users put their own headers and libraries in them.
const LOCAL_HEADERS: &str = "/usr/local/include";
const LOCAL_LIBRARIES: &str = "/usr/local/lib";
const MAX_SCRIPT_BYTES: u64 = 64 * 1024;

/// The sandbox lets a build read these, and a cached build depends on them.
#[derive(Default)]
pub struct ConfiguredPaths {
    pub files: Vec<PathBuf>,
    /// Some of these may not exist yet.
    pub folders: Vec<PathBuf>,
}

impl ConfiguredPaths {
    /// Finds the paths in the language's `include`, command and variables, and in the environment.
    pub fn of(language: &Language) -> Self {
        let mut paths = Self::default();
        paths.folders.clone_from(&language.include);
        // C and C++ are the languages that set `CPATH`.
        if language.env.contains_key("CPATH") {
            paths.folders.push(LOCAL_HEADERS.into());
            for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
                paths.folders.extend(env::search_path(variable));
            }
        }
        let arguments = language.build.get(1..).unwrap_or_default();
        let flags = [arguments, &language.static_flags, &language.debug_flags].concat();
        for word in flags.iter().chain(language.env.values()) {
            paths.add_paths_in(word);
            if word.contains("{include}") {
                for folder in &language.include {
                    paths.add_paths_in(&word.replace("{include}", &folder.to_string_lossy()));
                }
            }
        }
        for library in flags.iter().filter_map(|word| word.strip_prefix("-l")) {
            paths.add_library(library);
        }
        paths.folders.retain(|folder| folder.is_absolute());
        paths
    }

    /// Adds each file that `-lNAME` may mean.
    fn add_library(&mut self, name: &str) {
        let mut folders = self.folders.clone();
        folders.extend(env::search_path("LIBRARY_PATH"));
        folders.push(LOCAL_LIBRARIES.into());
        for folder in folders {
            let files = ["a", "so"].map(|extension| folder.join(format!("lib{name}.{extension}")));
            let found = files.into_iter().filter(|file| file.is_file());
            self.files.extend(found);
        }
    }

    /// If the compiler is a script, adds the paths that it names.
    pub fn add_paths_in_script(&mut self, compiler: &Path) {
        let text = read_for_paths(compiler);
        if text.starts_with("#!") {
            self.add_paths_in(&text);
        }
    }

    /// Adds the absolute paths in a text, such as `/a` in `-I/a`, `--flag=/a`, `/b:/a` or `cc /a`.
    fn add_paths_in(&mut self, text: &str) {
        let home = std::env::home_dir().unwrap_or_default();
        let text = text.replace("{home}", &home.to_string_lossy());
        let list_separator = if SYSTEM == System::Windows { ';' } else { ':' };
        // A path may hold spaces, so each part is tried whole before it is split into words.
        let parts = || text.split([list_separator, '=', ',']);
        let words = parts().flat_map(|part| part.split([' ', '\n', '\t', ';', '"', '\'']));
        for word in parts().chain(words) {
            let Some((flag, path)) = start_of_path(word).map(|at| word.split_at(at)) else {
                continue;
            };
            // Anything else before the slash, as in `src/a` or `-I./a`, makes the path relative.
            let is_option = flag.starts_with('-') && !flag.contains([' ', '.', '{']);
            let is_absolute = flag.is_empty() || flag == "@" || is_option;
            let path = PathBuf::from(path);
            let is_system = path.parent().is_none() || is_in_any(&path, &PSEUDO_FILE_SYSTEMS);
            let is_known = self.files.contains(&path) || self.folders.contains(&path);
            if !is_absolute || is_system || is_known {
                continue;
            }
            if path.is_file() {
                self.files.push(path.clone());
                // `@FILE` holds more flags.
                if flag == "@" {
                    self.add_paths_in(&read_for_paths(&path));
                }
            } else if path.is_dir() || ["-I", "-isystem", "-iquote"].contains(&flag) {
                self.folders.push(path);
            }
        }
    }

    /// The folders, except for the system's own.
    pub fn users_folders(&self) -> Vec<PathBuf> {
        let mut folders = self.folders.clone();
        folders.retain(|folder| !installation::is_system_path(folder));
        folders
    }

    /// All that the compiler may read because of these paths. A file brings its installation along.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut all = [&self.files[..], &self.folders].concat();
        for file in self.files.iter().filter_map(|file| file.real().ok()) {
            all.extend(file.parent().into_iter().flat_map(installation::around));
        }
        all.extend(installation::folders_in("LIBRARY_PATH"));
        all
    }
}

/// Where the first absolute path in a word begins.
fn start_of_path(word: &str) -> Option<usize> {
    let root = word.find(std::path::is_separator)?;
    match word.as_bytes()[..root] {
        [.., drive, b':'] if drive.is_ascii_alphabetic() => Some(root - 2),
        _ => Some(root),
    }
}

/// The start of a file, or nothing if it cannot be read. Each `@` is blanked, so that a file of
/// flags does not lead to further ones.
fn read_for_paths(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(MAX_SCRIPT_BYTES).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).replace('@', " ")
}
