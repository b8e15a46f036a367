//! JavaScript under Node. `package.json` says how a source is read, and `node_modules` holds the
//! packages that it requires.

use std::path::{Path, PathBuf};

use crate::files::{Collector, FileSystem};
use crate::names::{contains_any, quoted, spelled_out};
use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "javascript",
    extensions: &["js", "mjs", "cjs"],
    implied_files,
    collect_modules,
    ..LanguageRules::DEFAULT
};

pub const MANIFEST: &str = "package.json";
const LOADABLE_EXTENSIONS: &[&str] = &["js", "cjs", "mjs", "json"];

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    spelled_out(line)
        .flat_map(|name| [format!("{name}.js"), format!("{name}/index.js")])
        .collect()
}

fn collect_modules(file: &Path, text: &str, disk: &dyn FileSystem, collector: &mut dyn Collector) {
    let Some(folder) = file.parent() else { return };
    let mut manifests = folder.ancestors().map(|above| above.join(MANIFEST));
    let manifest = manifests.find(|path| disk.has_file(path));
    let has_manifest = manifest.is_some_and(|path| collector.add_file(&path));
    if !has_manifest {
        // Without a manifest in the copy, Node would go on looking above the cache.
        collector.add_generated_file(&folder.join(MANIFEST), "{}");
    }

    let loaded = arguments_of(text, &["require(", "import("]);
    if !loaded.iter().all(|argument| is_one_literal(argument)) {
        // A computed name could be that of any file beside the source.
        collector.add_files_below(folder, 1, LOADABLE_EXTENSIONS);
    }
    // A path may come in parts, as in `require(path.join(__dirname, '..', 'lib', 'm.js'))`.
    let joined = arguments_of(text, &["join(", "resolve("]);
    for argument in loaded.iter().chain(&joined) {
        let path = PathBuf::from_iter(quoted(argument).map(|part| part.trim_start_matches('/')));
        if path.components().count() > 1 {
            collector.add_file(&folder.join(&path));
            collector.add_file(&folder.join(path).with_added_extension("js"));
        }
    }

    let is_import = |line: &&str| contains_any(line, &["require", "import", "from"]);
    let importing_lines = text.lines().filter(is_import);
    for name in importing_lines.chain(loaded).flat_map(quoted) {
        let package = if name.starts_with('.') {
            for ending in ["", ".js", ".json", "/package.json", "/index.js"] {
                collector.add_file(&folder.join(format!("{name}{ending}")));
            }
            local_package(folder, name, disk)
        } else {
            installed_package(folder, name, disk)
        };
        if let Some(package) = package {
            collector.add_files_below(&package, usize::MAX, LOADABLE_EXTENSIONS);
        }
    }
}

/// The package that a relative name leads to, unless the source is itself inside that package.
fn local_package(folder: &Path, name: &str, disk: &dyn FileSystem) -> Option<PathBuf> {
    let package = folder.join(name);
    let holds_source = folder.starts_with(disk.real_path(&package)?);
    (!holds_source && disk.has_file(&package.join(MANIFEST))).then_some(package)
}

/// The nearest package in a `node_modules`, for a name such as `a/b` or `@scope/a/b`.
fn installed_package(folder: &Path, name: &str, disk: &dyn FileSystem) -> Option<PathBuf> {
    let length = if name.starts_with('@') { 2 } else { 1 };
    let package: PathBuf = name.split('/').take(length).collect();
    let has = |place: &Path, name: &str| disk.has_file(&place.join(name));
    folder
        .ancestors()
        .map(|above| above.join("node_modules").join(&package))
        .find(|place| has(place, MANIFEST) || has(place, "index.js"))
}

/// The text from each of these calls to the next `)`.
fn arguments_of<'t>(text: &'t str, calls: &[&str]) -> Vec<&'t str> {
    let rests = calls.iter().flat_map(|call| text.split(*call).skip(1));
    rests.filter_map(|rest| rest.split(')').next()).collect()
}

fn is_one_literal(argument: &str) -> bool {
    let argument = argument.trim();
    argument.starts_with(['"', '\''])
        && argument.matches(['"', '\'']).count() == 2
        && argument.ends_with(['"', '\''])
}
