//! How a language's rules reach files. `compile` implements both traits.

use std::path::{Component, Path, PathBuf};

use judge_base::model::Result;

/// A read-only view of the disk.
pub trait FileSystem {
    fn has_file(&self, path: &Path) -> bool;
    fn has_folder(&self, path: &Path) -> bool;
    fn is_link(&self, path: &Path) -> bool;
    /// The absolute path without symbolic links, if the path exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
    /// The paths in a folder. There are none if the folder cannot be listed.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;
    /// A file's text, without a BOM and with LF for CRLF. [`crate::encode`] gives back its bytes.
    fn read_source(&self, file: &Path) -> Result<String>;
}

/// Receives the files that a program needs for its build.
pub trait Collector {
    /// The folder that the program itself is in.
    fn program_folder(&self) -> &Path;
    /// Adds a file, if it exists and the program may have it. Returns whether the program has it.
    fn add_file(&mut self, file: &Path) -> bool;
    /// Adds the files down to `depth` that have one of the extensions. An empty list means any.
    fn add_files_below(&mut self, folder: &Path, depth: usize, extensions: &[&str]);
    /// Adds a file that is not on disk, unless the program has a file at that path already.
    fn add_generated_file(&mut self, file: &Path, text: &str);
    /// Puts a folder on the language's search path for modules.
    fn add_module_folder(&mut self, folder: &Path);
    fn module_folders(&self) -> Vec<PathBuf>;
    /// Sets an environment variable for the build and for each run.
    fn set_variable(&mut self, name: &str, value: &str);
}

pub struct ResolvedPath {
    pub path: PathBuf,
    /// The highest folder that a `..` passed through. A copy of the files must contain it.
    pub highest_folder: PathBuf,
}

/// Follows `name` from `folder` as text, without asking the file system.
pub fn resolve(folder: &Path, name: impl AsRef<Path>) -> ResolvedPath {
    let mut path = folder.to_owned();
    let mut highest_folder = folder.to_owned();
    for part in name.as_ref().components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::CurDir => {}
            part => path.push(part),
        }
        if highest_folder.starts_with(&path) {
            highest_folder.clone_from(&path);
        }
    }
    ResolvedPath {
        path,
        highest_folder,
    }
}
