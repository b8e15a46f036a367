//! The places that a build may read: its toolchain, and what the user's settings name.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::installation::installation_around;
use judge_base::model::Language;
use judge_base::sys::files::RealPath;
use judge_base::sys::{SYSTEM, System, env};

/// Variables that name a toolchain's own folder, and where that is without them.
const HOMES: [(&str, Option<&str>); 6] = [
    ("RUSTUP_HOME", Some(".rustup")),
    ("PYENV_ROOT", Some(".pyenv")),
    ("JAVA_HOME", None),
    ("GOROOT", None),
    ("GCC_EXEC_PREFIX", None),
    ("COMPILER_PATH", None),
];
const TOOL_SETTINGS: [&str; 7] = [
    "/etc/ld.so.conf*",
    "/etc/java*",
    "/etc/python*",
    "/etc/pypy*",
    "/etc/clang*",
    "/etc/os-release",
    "/etc/ssl/openssl.cnf",
];
/// Compilers search here too, and users put their own headers and libraries in them.
const LOCAL_HEADERS: &str = "/usr/local/include";
const LOCAL_LIBRARIES: &str = "/usr/local/lib";
const MAX_SCRIPT_BYTES: u64 = 64 * 1024;

/// Everything installed that a compiler may call on: a linker, a JVM, the compiler behind a script.
pub fn toolchains() -> &'static [PathBuf] {
    static ALL: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let on_path = env::search_path("PATH")
            .into_iter()
            .filter(|folder| folder.is_absolute());
        let mut all: Vec<_> = on_path
            .flat_map(|folder| installation_around(&folder))
            .collect();
        for (variable, usual) in HOMES {
            all.extend(env::search_path(variable));
            all.extend(usual.and_then(|name| Some(std::env::home_dir()?.join(name))));
        }
        all.extend(env::search_path("LD_LIBRARY_PATH"));
        all.extend(
            TOOL_SETTINGS
                .iter()
                .flat_map(|pattern| matching(Path::new(pattern))),
        );
        all.retain(|path| path.is_absolute() && path.exists());
        all
    });
    &ALL
}

/// Whether it lies where only a package manager writes.
pub fn is_installed(path: &Path) -> bool {
    ["/usr/include", "/usr/lib", "/usr/share", "/etc", "/lib"]
        .iter()
        .any(|folder| path.starts_with(folder))
}

/// The paths that a pattern names. Only a `*` at its end is special.
pub fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().as_encoded_bytes();
    let (Some(prefix), Some(folder)) = (name.strip_suffix(b"*"), pattern.parent()) else {
        return vec![pattern.to_owned()];
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix));
    entries.map(|entry| entry.path()).collect()
}

/// Where the first absolute path in a word begins.
fn start_of_path(word: &str) -> Option<usize> {
    let root = word.find(std::path::is_separator)?;
    match word.as_bytes()[..root] {
        [.., drive, b':'] if drive.is_ascii_alphabetic() => Some(root - 2),
        _ => Some(root),
    }
}

/// The files and folders of the user's that a build is pointed at.
#[derive(Default)]
pub struct Named {
    pub files: Vec<PathBuf>,
    /// Some of these may not exist yet.
    pub folders: Vec<PathBuf>,
}

impl Named {
    /// By the language's `include`, its command and its variables, and by the environment.
    pub fn by(language: &Language) -> Self {
        let mut named = Self {
            folders: language.include.clone(),
            ..Self::default()
        };
        if language.env.contains_key("CPATH") {
            named.folders.push(LOCAL_HEADERS.into());
            for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"] {
                named.folders.extend(env::search_path(variable));
            }
        }
        let flags = [
            language.build.get(1..).unwrap_or_default(),
            &language.static_flags,
            &language.debug_flags,
        ]
        .concat();
        for word in flags.iter().chain(language.env.values()) {
            named.add_paths_in(word);
        }
        for library in flags.iter().filter_map(|word| word.strip_prefix("-l")) {
            let folders = named
                .folders
                .iter()
                .cloned()
                .chain(env::search_path("LIBRARY_PATH"));
            let stems = folders
                .chain([LOCAL_LIBRARIES.into()])
                .map(|folder| folder.join(format!("lib{library}")));
            let files =
                stems.flat_map(|stem| ["a", "so"].map(|end| stem.with_added_extension(end)));
            named
                .files
                .extend(files.filter(|file| file.is_file()).collect::<Vec<_>>());
        }
        named.folders.retain(|folder| folder.is_absolute());
        named
    }

    /// Adds what a script or a file of flags (`@FILE`) names in turn.
    pub fn add_paths_in_file(&mut self, file: &Path, must_be_script: bool) {
        let mut text = Vec::new();
        let read =
            File::open(file).and_then(|file| file.take(MAX_SCRIPT_BYTES).read_to_end(&mut text));
        if read.is_ok() && (text.starts_with(b"#!") || !must_be_script) {
            self.add_paths_in(&String::from_utf8_lossy(&text).replace('@', " "));
        }
    }

    /// Finds `/a` in `/a`, `-I/a`, `--flag=/a`, `/b:/a` and `cc /a`.
    fn add_paths_in(&mut self, text: &str) {
        let home = std::env::home_dir().unwrap_or_default();
        let text = text.replace("{home}", &home.to_string_lossy());
        let lists = || text.split([if SYSTEM == System::Windows { ';' } else { ':' }, '=', ',']);
        let words = lists().flat_map(|part| part.split([' ', '\n', '\t', ';', '"', '\'']));
        for word in lists().chain(words) {
            let Some((flag, path)) = start_of_path(word).map(|at| word.split_at(at)) else {
                continue;
            };
            let is_flag = flag.is_empty()
                || flag == "@"
                || flag.starts_with('-') && !flag.contains([' ', '.', '{']);
            let path = PathBuf::from(path);
            let is_system = path.parent().is_none()
                || ["/dev", "/proc", "/sys"]
                    .iter()
                    .any(|system| path.starts_with(system));
            if !is_flag || is_system || self.files.contains(&path) || self.folders.contains(&path) {
                continue;
            }
            if path.is_file() {
                self.files.push(path.clone());
                if flag == "@" {
                    self.add_paths_in_file(&path, false);
                }
            } else if path.is_dir() || ["-I", "-isystem", "-iquote"].contains(&flag) {
                self.folders.push(path);
            }
        }
    }

    /// The folders, but for those that only a package manager writes to.
    pub fn own_folders(mut self) -> Vec<PathBuf> {
        self.folders.retain(|folder| !is_installed(folder));
        self.folders.extend(self.files);
        self.folders
    }

    /// All that they let a compiler read: a program comes with its installation.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut all = [&self.files[..], &self.folders].concat();
        for file in self.files.iter().filter_map(|file| file.real().ok()) {
            all.extend(file.parent().into_iter().flat_map(installation_around));
        }
        all.extend(
            env::search_path("LIBRARY_PATH")
                .into_iter()
                .filter(|folder| folder.is_absolute()),
        );
        all
    }
}
