//! What a program needs to read of the place that it is installed in.

use std::path::{Path, PathBuf};

use judge_base::model::paths::name_of;
use judge_base::sys::env;

/// Where a toolchain keeps itself when its prefix also holds a user's files.
const PREFIX_PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

const SIGNS_OF_USER_FILES: [&str; 5] = [
    "problem.toml",
    "problems",
    "testdata",
    ".git",
    "credentials.toml",
];

/// For a program in this folder. Only a `bin` or a `shims` is taken for part of an installation.
pub fn installation_around(folder: &Path) -> Vec<PathBuf> {
    let (Some(prefix), "bin" | "sbin" | "shims") = (folder.parent(), name_of(folder).as_str())
    else {
        return Vec::new();
    };
    let is_shared = std::env::home_dir().unwrap_or_default().starts_with(prefix)
        || prefix.ends_with(".local")
        || std::env::temp_dir().starts_with(prefix)
        || env::working_folder().is_ok_and(|here| here.starts_with(prefix))
        || SIGNS_OF_USER_FILES
            .iter()
            .any(|name| prefix.join(name).exists());
    if is_shared {
        PREFIX_PARTS.map(|part| prefix.join(part)).to_vec()
    } else {
        vec![prefix.to_owned()]
    }
}
