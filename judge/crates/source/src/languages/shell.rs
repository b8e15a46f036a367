//! Shell scripts, which name files without quotes, as in `cat words.txt`.

use crate::rules::LanguageRules;

pub const RULES: LanguageRules = LanguageRules {
    name: "shell",
    extensions: &["sh", "bash"],
    has_unquoted_paths: true,
    ..LanguageRules::DEFAULT
};
