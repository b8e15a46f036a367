//! Where toolchains are installed, and so what the sandbox must let them read.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use judge_base::model::Language;
use judge_base::model::paths::name_of;
use judge_base::sys::env;

use crate::disk::is_in_any;

/// The parts of a prefix that belong to its toolchain, for a prefix that also holds a user's files.
const PREFIX_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

const SIGNS_OF_USER_FILES: [&str; 5] = [
    "problem.toml",
    "problems",
    "testdata",
    ".git",
    "credentials.toml",
];

/// Each variable that names a toolchain's folder, with the default folder in the user's home.
const TOOLCHAIN_HOMES: [(&str, Option<&str>); 6] = [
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

/// The installation of a program in `folder`. Only a folder such as `bin` is taken to have one.
pub fn around(folder: &Path) -> Vec<PathBuf> {
    let (Some(prefix), "bin" | "sbin" | "shims") = (folder.parent(), name_of(folder).as_str())
    else {
        return Vec::new();
    };
    let has = |name: &&str| prefix.join(name).exists();
    let holds_user_files = std::env::home_dir().unwrap_or_default().starts_with(prefix)
        || prefix.ends_with(".local")
        || std::env::temp_dir().starts_with(prefix)
        || env::working_folder().is_ok_and(|here| here.starts_with(prefix))
        || SIGNS_OF_USER_FILES.iter().any(has);
    if holds_user_files {
        PREFIX_PARTS.map(|part| prefix.join(part)).to_vec()
    } else {
        vec![prefix.to_owned()]
    }
}

/// All that a compiler may call on, such as a linker, a JVM, or the compiler behind a script.
pub fn all_toolchains() -> &'static [PathBuf] {
    static ALL: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let on_path = folders_in("PATH");
        let mut all: Vec<_> = on_path.flat_map(|folder| around(&folder)).collect();
        for (variable, usual) in TOOLCHAIN_HOMES {
            all.extend(env::search_path(variable));
            all.extend(usual.and_then(|name| Some(std::env::home_dir()?.join(name))));
        }
        all.extend(env::search_path("LD_LIBRARY_PATH"));
        all.extend(TOOL_SETTINGS.map(Path::new).into_iter().flat_map(matching));
        all.retain(|path| path.is_absolute() && path.exists());
        all
    });
    &ALL
}

/// The absolute folders in a variable such as `PATH`.
pub fn folders_in(variable: &str) -> impl Iterator<Item = PathBuf> {
    let folders = env::search_path(variable).into_iter();
    folders.filter(|folder| folder.is_absolute())
}

/// Whether the path is in a folder that only a package manager writes to.
pub fn is_system_path(path: &Path) -> bool {
    let folders = ["/usr/include", "/usr/lib", "/usr/share", "/etc", "/lib"];
    is_in_any(path, &folders)
}

/// The paths that the language's `read` setting names.
pub fn readable_paths(language: &Language) -> Vec<PathBuf> {
    let patterns = language.read.iter();
    patterns.flat_map(|pattern| matching(pattern)).collect()
}

/// The paths that a pattern names. Only a `*` at its end is special.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().as_encoded_bytes();
    let (Some(prefix), Some(folder)) = (name.strip_suffix(b"*"), pattern.parent()) else {
        return vec![pattern.to_owned()];
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix));
    entries.map(|entry| entry.path()).collect()
}
