//! Python: modules and packages beside the source, or in folders that it adds to `sys.path`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Snapshot, quoted};
use judge_base::model::paths::extension_of;
use judge_base::sys::files::RealPath;

const COMPUTED_IMPORTS: [&str; 5] = ["importlib", "__import__", "runpy", "pkgutil", "exec("];
/// How far above its own folder a source may point `sys.path` without naming the folder.
const LEVELS_UP: usize = 3;

pub fn look_up(file: &Path, text: &str, snapshot: &mut dyn Snapshot) {
    let own = snapshot.folder().to_owned();
    let mut folders = vec![own.clone()];
    folders.extend(snapshot.module_folders());
    // Python looks beside the file that a link leads to.
    if file.parent() == Some(&own)
        && file.is_symlink()
        && let Ok(real) = file.real()
    {
        folders.extend(real.parent().map(Path::to_owned));
    }
    if text.contains("sys.path") || text.contains("addsitedir") {
        folders.extend(added_folders(file, text));
    }
    let is_computed = COMPUTED_IMPORTS.iter().any(|sign| text.contains(sign));
    let mut names = imported_names(text);
    if is_computed {
        snapshot.take_below(&own, 1, &["py"]);
        names.extend(
            quoted(text)
                .filter_map(|name| name.split('.').next())
                .map(str::to_owned),
        );
    }
    names.retain(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
    for name in names {
        // As in Python, the first folder that has the name hides the others.
        if let Some(folder) = folders
            .iter()
            .find(|folder| take_module(folder, &name, snapshot))
            && *folder != own
        {
            snapshot.add_module_folder(folder);
        }
    }
}

/// The first part of each module's name, however the statement is spread over lines.
pub fn imported_names(text: &str) -> BTreeSet<String> {
    let joined = text.replace("\\\n", " ");
    let mut names = BTreeSet::new();
    for statement in joined.split(['\n', ';', ':']) {
        let mut words = statement
            .split(|c: char| c.is_whitespace() || ",(*".contains(c))
            .filter(|word| !word.is_empty());
        let modules: Vec<_> = match words.next() {
            Some("from") => words.take(1).collect(),
            Some("import") => words.take_while(|word| !word.starts_with('#')).collect(),
            _ => continue,
        };
        names.extend(
            modules
                .iter()
                .filter_map(|module| module.split('.').next())
                .map(str::to_owned),
        );
    }
    names
}

fn added_folders(file: &Path, text: &str) -> Vec<PathBuf> {
    let levels = if ["..", "parent", "dirname"]
        .iter()
        .any(|sign| text.contains(sign))
    {
        LEVELS_UP
    } else {
        0
    };
    let mut folders = Vec::new();
    for above in file.ancestors().skip(1).take(1 + levels) {
        let named = quoted(text)
            .flat_map(|name| [above.join(name), above.join(name.trim_start_matches('/'))]);
        folders.extend(
            named
                .filter(|folder| folder.is_dir())
                .filter_map(|folder| folder.real().ok()),
        );
        folders.push(above.to_owned());
    }
    // The root's own folders have names such as `sys` and `lib`.
    folders.retain(|folder| folder.parent().is_some());
    folders
}

/// Whether the folder has a module or a package of this name.
fn take_module(folder: &Path, name: &str, snapshot: &mut dyn Snapshot) -> bool {
    let package = folder.join(name);
    if package.join("__init__.py").is_file() {
        snapshot.take_below(&package, usize::MAX, &[]);
        return true;
    }
    if snapshot.take(&package.with_extension("py")) {
        return true;
    }
    let mut inside = fs::read_dir(&package).into_iter().flatten().flatten();
    let is_package =
        inside.any(|entry| extension_of(&entry.path()) == "py" || entry.path().is_dir());
    if is_package {
        snapshot.take_below(&package, usize::MAX, &["py"]);
    }
    is_package
}
