//! Pascal, where `uses Graphs` means `Graphs.pas` or `graphs.pas`.

use std::path::Path;

use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "pascal",
    extensions: &["pas", "dpr"],
    implied_files,
    ..LanguageRules::DEFAULT
};

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    line.split([' ', ',', ';'])
        .flat_map(|unit| [unit.to_owned(), unit.to_lowercase()])
        .map(|unit| unit + ".pas")
        .collect()
}
