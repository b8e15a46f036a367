//! Haskell, where `import A.B` means `A/B.hs`.

use std::path::Path;

use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "haskell",
    extensions: &["hs"],
    implied_files,
    ..LanguageRules::DEFAULT
};

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    let file_of = |module: &str| module.replace('.', "/") + ".hs";
    line.split_whitespace().map(file_of).collect()
}
