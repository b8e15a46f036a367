//! Go, which imports packages by a relative path or from the module around the source.

use std::path::Path;

use crate::files::{Collector, FileSystem};
use crate::names::quoted;
use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "go",
    extensions: &["go"],
    collect_modules,
    ..LanguageRules::DEFAULT
};

const MANIFEST: &str = "go.mod";

fn collect_modules(file: &Path, text: &str, disk: &dyn FileSystem, collector: &mut dyn Collector) {
    let Some(folder) = file.parent() else { return };
    let module = folder
        .ancestors()
        .find_map(|root| Some((root, import_prefix(root, disk)?)));
    for name in quoted(text) {
        if name.starts_with("./") || name.starts_with("../") {
            collector.add_files_below(&folder.join(name), 1, RULES.extensions);
        } else if let Some((root, prefix)) = &module
            && let Some(package) = name.strip_prefix(prefix)
            && collector.add_file(&root.join(MANIFEST))
        {
            collector.add_files_below(&root.join(package), 1, RULES.extensions);
            collector.set_variable("GO111MODULE", "on");
        }
    }
}

/// If `folder` is the root of a module, returns what the imports of its packages start with.
fn import_prefix(folder: &Path, disk: &dyn FileSystem) -> Option<String> {
    let manifest = folder.join(MANIFEST);
    if !disk.has_file(&manifest) {
        return None;
    }
    let text = disk.read_source(&manifest).ok()?;
    for line in text.lines() {
        let code = line.split_once("//").map_or(line, |(code, _)| code);
        if let ["module", name] = Vec::from_iter(code.split_whitespace())[..] {
            return Some(format!("{}/", name.trim_matches('"')));
        }
    }
    None
}
