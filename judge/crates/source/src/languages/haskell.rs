//! Haskell, where `import A.B` means `A/B.hs`.

use std::path::Path;

use crate::files::{Collector, FileSystem};
use crate::names::words;
use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "haskell",
    extensions: &["hs"],
    implied_files,
    collect_modules,
    ..LanguageRules::DEFAULT
};

fn file_of(module: &str) -> String {
    module.replace('.', "/") + ".hs"
}

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    line.split_whitespace().map(file_of).collect()
}

/// Also finds a module whose name has no space after it, as in `import Lib(solve)`.
/// [`implied_files`] misses that one, and must stay as it is for the sake of `generated.lock`.
fn collect_modules(_: &Path, text: &str, _: &dyn FileSystem, collector: &mut dyn Collector) {
    let folder = collector.program_folder().to_owned();
    for line in text.lines() {
        let mut words = words(line, "_.'");
        if words.next() == Some("import")
            && let Some(module) = words.find(|word| word.starts_with(char::is_uppercase))
        {
            collector.add_file(&folder.join(file_of(module)));
        }
    }
}
