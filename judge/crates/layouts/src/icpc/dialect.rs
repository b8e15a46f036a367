//! The toolchain that a package's authors used.

use std::collections::BTreeMap;
use std::path::Path;

use crate::yaml::Yaml;
use judge_base::model::{Dialect, Standard, Warning, WarningKind};

/// What problemtools and BAPCtools use unless they are told otherwise.
const USUAL: Dialect = Dialect {
    pypy: true,
    cpp: Some(Standard::Preferred(23)),
    gmp: false,
};

/// A contest may have BAPCtools' `languages.yaml` beside its problems.
pub fn of(package: &Path, warnings: &mut Vec<Warning>) -> Dialect {
    let read = Yaml::read(&package.with_file_name("languages.yaml"), &BTreeMap::new());
    let languages = read
        .inspect_err(|cause| {
            warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                format!("ignoring {cause}"),
            ))
        })
        .unwrap_or_default();
    let command = |language, key| {
        languages
            .table(language)
            .and_then(|keys| keys.text(key))
            .ok()
            .flatten()
    };
    let year = command("cpp", "compile").and_then(|command| {
        let flag = command
            .split_whitespace()
            .find(|word| word.starts_with("-std="))?;
        flag.rsplit("++").next()?.parse().ok()
    });
    Dialect {
        pypy: command("python3", "run").is_none_or(|command| command.contains("pypy")),
        cpp: year.map(Standard::Preferred).or(USUAL.cpp),
        gmp: false,
    }
}

/// Our name for one of the format's language codes.
pub fn language_named(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" | "cpython" | "cpython3" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        "bash" => "shell",
        name => name,
    }
}
