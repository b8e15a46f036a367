//! What each language's own lookup would find, beyond the files that a source names outright.
//! A lookup errs towards too much: that only costs a rebuild.

mod c;
mod go;
mod java;
mod javascript;
pub mod kotlin;
mod python;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_base::model::paths::extension_of;

pub use python::imported_names;

/// What a lookup may do to a snapshot.
pub trait Snapshot {
    /// The folder of the program itself.
    fn folder(&self) -> &Path;
    /// Takes in a file, if there is one that the program may have. Says whether it did.
    fn take(&mut self, file: &Path) -> bool;
    /// Takes in the files down to `depth` that have one of these extensions, or any if none is given.
    fn take_below(&mut self, folder: &Path, depth: usize, extensions: &[&str]);
    /// Has the language look for modules in the copy of this folder too.
    fn add_module_folder(&mut self, folder: &Path);
    fn module_folders(&self) -> Vec<PathBuf>;
    /// Adds a file that is nowhere on disk, unless the snapshot has one of that name.
    fn make_up(&mut self, file: &Path, text: &str);
    fn set_variable(&mut self, name: &str, value: &str);
}

pub const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "h++", "inc", "ipp", "tpp"];

pub fn look_up(file: &Path, text: &str, snapshot: &mut dyn Snapshot) {
    match extension_of(file).as_str() {
        "py" | "py2" | "py3" => python::look_up(file, text, snapshot),
        "java" => java::look_up(file, text, snapshot),
        "go" => go::look_up(file, text, snapshot),
        "js" | "mjs" | "cjs" => javascript::look_up(file, text, snapshot),
        "c" | "cc" | "cpp" | "cxx" | "c++" => c::look_up(file, text, snapshot),
        header if HEADER_EXTENSIONS.contains(&header) => c::look_up(file, text, snapshot),
        _ => {}
    }
}

/// What stands between quotes on one line.
pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let parts = text
        .lines()
        .flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
    parts.filter(|part| (1..256).contains(&part.len()))
}

/// The runs of letters, digits, `_` and `.`.
fn dotted_names(text: &str) -> BTreeSet<&str> {
    let names = text.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c));
    names
        .filter(|name| (1..256).contains(&name.len()))
        .collect()
}
