//! Java: javac finds a class in the file of its name, in the folder of its package.

use std::path::{Path, PathBuf};

use super::{Snapshot, dotted_names};
use judge_base::model::paths::name_of;

pub fn look_up(file: &Path, text: &str, snapshot: &mut dyn Snapshot) {
    let Some(folder) = file.parent() else { return };
    let root = package_root(folder, text);
    let mut wanted = Vec::new();
    let mut packages = vec![folder.to_owned()];
    for line in text
        .split(';')
        .map(str::trim)
        .filter(|line| line.starts_with("import "))
    {
        let package = line
            .rsplit(' ')
            .next()
            .and_then(|name| name.strip_suffix(".*"));
        packages.extend(package.map(|name| root.join(name.replace('.', "/"))));
    }
    packages.retain(|package| package.is_dir());
    for name in dotted_names(text) {
        let parts: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
        let Some(first) = parts.first() else { continue };
        wanted.extend(packages.iter().map(|package| package.join(first)));
        if root.join(first).is_dir() {
            wanted.extend((2..=parts.len()).map(|length| root.join(parts[..length].join("/"))));
        }
    }
    for class in wanted {
        let source = class.with_added_extension("java");
        if source != file
            && source.is_file()
            && !declares(text, &name_of(&class))
            && snapshot.take(&source)
        {
            snapshot.add_module_folder(root);
        }
    }
}

fn declares(text: &str, class: &str) -> bool {
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect();
    words.windows(2).any(
        |pair| matches!(pair, ["class" | "interface" | "enum" | "record", name] if *name == class),
    )
}

/// The folder above `a/b`, if the file lies there and is of the package `a.b`.
fn package_root<'a>(folder: &'a Path, text: &str) -> &'a Path {
    let stated = text
        .lines()
        .find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
    let package = PathBuf::from(stated.unwrap_or_default().trim().replace('.', "/"));
    if !folder.ends_with(&package) {
        return folder;
    }
    folder
        .ancestors()
        .nth(package.iter().count())
        .unwrap_or(folder)
}
