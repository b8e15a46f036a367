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
use crate::tokens::{Syntax, tokens};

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
    let code = tokens(text, Syntax::Java);
    let root = package_root(folder, &code);
    let mut packages = vec![folder.to_owned()];
    packages.extend(wildcard_imports(&code).map(|package| root.join(package)));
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
    let declared = BTreeSet::from_iter(outline::declared_types(&code));
    for class in classes {
        let source = class.with_added_extension("java");
        if source != file
            && disk.has_file(&source)
            && !declared.contains(name_of(&class).as_str())
            && collector.add_file(&source)
        {
            collector.add_module_folder(root);
        }
    }
}

/// The folder `a/b` for the tokens of `a.b`.
fn package_folder(name: &[&str]) -> PathBuf {
    name.iter().filter(|token| **token != ".").collect()
}

/// The folder `a/b` for each `import a.b.*;`.
fn wildcard_imports(code: &[&str]) -> impl Iterator<Item = PathBuf> {
    let statements = code.split(|token| *token == ";");
    statements.filter_map(|statement| match statement {
        ["import", "static", name @ .., ".", "*"] | ["import", name @ .., ".", "*"] => {
            Some(package_folder(name))
        }
        _ => None,
    })
}

/// The folder above `a/b`, if the source is in `a/b` and belongs to the package `a.b`. Otherwise
/// the source's own folder.
fn package_root<'a>(folder: &'a Path, code: &[&str]) -> &'a Path {
    let package = package_folder(outline::package(code).unwrap_or_default());
    if !folder.ends_with(&package) {
        return folder;
    }
    let depth = package.iter().count();
    folder.ancestors().nth(depth).unwrap_or(folder)
}
