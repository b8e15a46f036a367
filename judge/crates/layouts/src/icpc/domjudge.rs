//! What DOMjudge keeps outside problem.yaml.

use std::path::Path;
use std::time::Duration;

use judge_base::model::units::parse_time;
use judge_base::model::{Error, Result};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

const INI: &str = "domjudge-problem.ini";

/// A missing file reads as an empty one.
fn text_of(path: &Path) -> Result<String> {
    if path.exists() {
        read_text(path, MAX_CONFIG_BYTES)
    } else {
        Ok(String::new())
    }
}

fn unquoted(value: &str) -> Option<&str> {
    Some(value.trim().trim_matches(['\'', '"'])).filter(|value| !value.is_empty())
}

fn setting<'a>(ini: &'a str, key: &str) -> Option<&'a str> {
    let mut settings = ini.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(name, _)| name.trim() == key)?;
    unquoted(value.split([';', '#']).next()?)
}

/// In DOMjudge's order of preference.
pub fn time_limits(folder: &Path) -> Result<[Option<Duration>; 2]> {
    let seconds = |value: Option<&str>, path| {
        let limit = value.map(|value| parse_time(&format!("{value}s")));
        limit.transpose().map_err(|cause| Error::at(path, cause))
    };
    let (ini, plain) = (folder.join(INI), folder.join(".timelimit"));
    Ok([
        seconds(setting(&text_of(&ini)?, "timelimit"), &ini)?,
        seconds(unquoted(&text_of(&plain)?), &plain)?,
    ])
}

/// These keys name a script on the server, which the default comparison cannot stand in for.
pub fn refuse_server_scripts(folder: &Path) -> Result<()> {
    let path = folder.join(INI);
    let text = text_of(&path)?;
    let mut keys = ["special_compare", "special_run"].into_iter();
    match keys.find(|key| setting(&text, key).is_some()) {
        Some(key) => Err(Error::at(&path, format!("`{key}` is not supported"))
            .remedy("put the program in the package as its output validator")),
        None => Ok(()),
    }
}
