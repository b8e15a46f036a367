//! Java. `outline.rs` finds the classes and `main` methods, and `driver.rs` writes the entry point
//! for a class. This file finds the other sources that `javac` needs.

mod driver;
mod outline;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use judge_base::model::paths::name_of;

use crate::files::{Collector, FileSystem};
use crate::names::words;
use crate::rules::LanguageRules;
use crate::tokens::Syntax;

pub const RULES: LanguageRules = LanguageRules {
    name: "java",
    extensions: &["java"],
    syntax: Some(Syntax::Java),
    collect_modules,
    imports_by_name: true,
    has_entry_point: outline::has_main,
    driver: driver::write,
    class_names: Some(outline::class_names),
    ..LanguageRules::DEFAULT
};

/// `javac` looks for a class in the file of that name, in the folder of its package. Any word of
/// the source may be a class.
fn collect_modules(file: &Path, text: &str, disk: &dyn FileSystem, collector: &mut dyn Collector) {
    let Some(folder) = file.parent() else { return };
    let root = package_root(folder, text);
    let mut packages = vec![folder.to_owned()];
    packages.extend(wildcard_imports(text).map(|package| root.join(package.replace('.', "/"))));
    packages.retain(|package| disk.has_folder(package));

    let mut classes = Vec::new();
    for name in BTreeSet::from_iter(words(text, "_.").filter(|name| name.len() < 256)) {
        let parts: Vec<_> = name.split('.').filter(|part| !part.is_empty()).collect();
        let Some(first) = parts.first() else { continue };
        classes.extend(packages.iter().map(|package| package.join(first)));
        // In a qualified name such as `a.b.C.f`, any part after the first may be the class.
        if disk.has_folder(&root.join(first)) {
            classes.extend((2..=parts.len()).map(|length| root.join(parts[..length].join("/"))));
        }
    }
    for class in classes {
        let source = class.with_added_extension("java");
        if source != file
            && disk.has_file(&source)
            && !declares(text, &name_of(&class))
            && collector.add_file(&source)
        {
            collector.add_module_folder(root);
        }
    }
}

/// The package `a.b` of each `import a.b.*;`.
fn wildcard_imports(text: &str) -> impl Iterator<Item = &str> {
    text.split(';')
        .map(str::trim)
        .filter(|statement| statement.starts_with("import "))
        .filter_map(|statement| statement.rsplit(' ').next()?.strip_suffix(".*"))
}

fn declares(text: &str, class: &str) -> bool {
    Vec::from_iter(words(text, "_")).windows(2).any(
        |pair| matches!(pair, ["class" | "interface" | "enum" | "record", name] if *name == class),
    )
}

/// The folder above `a/b`, if the source is in `a/b` and belongs to the package `a.b`. Otherwise
/// the source's own folder.
fn package_root<'a>(folder: &'a Path, text: &str) -> &'a Path {
    let stated = text
        .lines()
        .find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
    let package = PathBuf::from(stated.unwrap_or_default().trim().replace('.', "/"));
    if !folder.ends_with(&package) {
        return folder;
    }
    let depth = package.iter().count();
    folder.ancestors().nth(depth).unwrap_or(folder)
}
