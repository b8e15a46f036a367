//! The C++ standard and the Python that a package's authors used.

use std::path::Path;

use crate::yaml::Yaml;
use judge_base::model::{CppStandard, PackageFlags, Warning, WarningKind};

/// The standard that problemtools and BAPCtools use by default. Their default Python is PyPy.
const DEFAULT_CPP_YEAR: u32 = 23;

/// A contest may override the defaults in BAPCtools' `languages.yaml`, beside its packages.
pub fn of(package: &Path, warnings: &mut Vec<Warning>) -> PackageFlags {
    let languages = Yaml::read(&package.with_file_name("languages.yaml")).unwrap_or_else(|cause| {
        let message = format!("ignoring {cause}");
        warnings.push(Warning::new(WarningKind::IgnoredRule, message));
        Yaml::default()
    });
    let command = |language, key| languages.mapping(language).ok()?.text(key).ok()?;
    let year = command("cpp", "compile").and_then(|command| cpp_year(&command));
    PackageFlags {
        pypy: command("python3", "run").is_none_or(|command| command.contains("pypy")),
        cpp: Some(CppStandard::Preferred(year.unwrap_or(DEFAULT_CPP_YEAR))),
        ..PackageFlags::default()
    }
}

/// The 20 of a command such as `g++ -std=gnu++20`.
fn cpp_year(command: &str) -> Option<u32> {
    let mut words = command.split_whitespace();
    let flag = words.find(|word| word.starts_with("-std="))?;
    flag.rsplit("++").next()?.parse().ok()
}
