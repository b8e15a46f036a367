//! Finding the modules and packages that a Python source imports: beside the source, or in folders
//! that it adds to `sys.path`.

use std::path::{Path, PathBuf};

use judge_base::model::paths::extension_of;

use super::imports::top_level_modules;
use crate::files::{Collector, FileSystem};
use crate::names::{contains_any, quoted};

/// A source that mentions one of these may compute the name of a module.
const COMPUTED_IMPORTS: [&str; 5] = ["importlib", "__import__", "runpy", "pkgutil", "exec("];
/// How far above its own folder a source may point `sys.path` without naming the folder.
const MAX_LEVELS_UP: usize = 3;

pub fn collect(file: &Path, text: &str, disk: &dyn FileSystem, collector: &mut dyn Collector) {
    let program_folder = collector.program_folder().to_owned();
    let mut search_path = vec![program_folder.clone()];
    search_path.extend(collector.module_folders());
    // Python looks beside the file that a link leads to.
    if file.parent() == Some(&program_folder)
        && disk.is_link(file)
        && let Some(target) = disk.real_path(file)
    {
        search_path.extend(target.parent().map(Path::to_owned));
    }
    if contains_any(text, &["sys.path", "addsitedir"]) {
        search_path.extend(added_folders(file, text, disk));
    }

    let mut names = top_level_modules(text);
    if contains_any(text, &COMPUTED_IMPORTS) {
        collector.add_files_below(&program_folder, 1, &["py"]);
        let first_parts = quoted(text).filter_map(|name| name.split('.').next());
        names.extend(first_parts.map(str::to_owned));
    }
    names.retain(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
    for name in names {
        // As in Python, the first folder that has the module hides the others.
        for folder in &search_path {
            if add_module(&folder.join(&name), disk, collector) {
                if *folder != program_folder {
                    collector.add_module_folder(folder);
                }
                break;
            }
        }
    }
}

/// Guesses the folders that a source adds to `sys.path`, from the strings in it.
pub fn added_folders(file: &Path, text: &str, disk: &dyn FileSystem) -> Vec<PathBuf> {
    let may_go_up = contains_any(text, &["..", "parent", "dirname"]);
    let levels_up = if may_go_up { MAX_LEVELS_UP } else { 0 };
    let mut folders = Vec::new();
    for above in file.ancestors().skip(1).take(1 + levels_up) {
        for name in quoted(text) {
            for folder in [above.join(name), above.join(name.trim_start_matches('/'))] {
                if disk.has_folder(&folder) {
                    folders.extend(disk.real_path(&folder));
                }
            }
        }
        folders.push(above.to_owned());
    }
    // The root is never searched, since its folders `sys` and `lib` would pass for packages.
    folders.retain(|folder| folder.parent().is_some());
    folders
}

/// Adds the package or module at `path`, which has no extension. Returns whether there is one.
fn add_module(path: &Path, disk: &dyn FileSystem, collector: &mut dyn Collector) -> bool {
    if disk.has_file(&path.join("__init__.py")) {
        collector.add_files_below(path, usize::MAX, &[]);
        return true;
    }
    if collector.add_file(&path.with_extension("py")) {
        return true;
    }
    // A namespace package is a folder of modules that has no `__init__.py`.
    let may_be_module = |entry: &PathBuf| extension_of(entry) == "py" || disk.has_folder(entry);
    let is_namespace_package = disk.entries(path).iter().any(may_be_module);
    if is_namespace_package {
        collector.add_files_below(path, usize::MAX, &["py"]);
    }
    is_namespace_package
}
