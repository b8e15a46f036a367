//! Ruby, where `require 'a'` means `a.rb`.

use std::path::Path;

use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "ruby",
    extensions: &["rb"],
    implied_files,
    ..LanguageRules::DEFAULT
};

fn implied_files(_: &Path, line: &str) -> Vec<String> {
    let quoted = line.split(['"', '\'']).skip(1).step_by(2);
    quoted.map(|name| format!("{name}.rb")).collect()
}
