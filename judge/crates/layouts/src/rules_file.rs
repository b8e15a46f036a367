//! Names the *rules file* of a loose source: `a.problem.toml` holds the limits and rules of the
//! problem that `a.cpp` solves.

use std::path::{Path, PathBuf};

use judge_base::model::paths::{name_of, stem_of};

const ENDING: &str = ".problem.toml";

pub fn file_for(source: &Path) -> PathBuf {
    file_named(source.parent().unwrap_or(source), &stem_of(source))
}

pub fn file_named(folder: &Path, stem: &str) -> PathBuf {
    folder.join(format!("{stem}{ENDING}"))
}

/// The name of the problem, if this is a rules file.
pub(crate) fn stem_in(path: &Path) -> Option<String> {
    name_of(path).strip_suffix(ENDING).map(str::to_owned)
}
