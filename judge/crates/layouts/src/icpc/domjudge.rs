//! The settings that DOMjudge keeps outside `problem.yaml`.

use std::path::Path;
use std::time::Duration;

use crate::misspelling::foreign_key;
use judge_base::model::text::is_among;
use judge_base::model::units::parse_time;
use judge_base::model::{Error, Result, Warning};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

const INI: &str = "domjudge-problem.ini";
/// The keys in it that decide verdicts.
const RULES: &str = "timelimit special_compare special_run";

/// Warns of the keys that resemble a rule and are none. DOMjudge ignores unknown keys.
pub fn misspelt_keys(folder: &Path) -> Result<Vec<Warning>> {
    let path = folder.join(INI);
    let (ini, mut warnings) = (text_or_empty(&path)?, Vec::new());
    for (key, _) in ini.lines().filter_map(|line| line.split_once('=')) {
        let key = key.trim();
        if !key.starts_with([';', '#']) && !is_among(RULES, key) {
            warnings.push(foreign_key(&path, key, RULES));
        }
    }
    warnings.retain(|warning| warning.fails_run(false));
    Ok(warnings)
}

/// The time limits that DOMjudge's two files state, in its order of preference.
pub fn time_limits(folder: &Path) -> Result<Vec<Duration>> {
    let (ini, plain) = (folder.join(INI), folder.join(".timelimit"));
    let parse = |seconds: &str, file: &Path| {
        parse_time(&format!("{seconds}s")).map_err(|cause| Error::at(file, cause))
    };
    let mut limits = Vec::new();
    if let Some(seconds) = ini_value(&text_or_empty(&ini)?, "timelimit") {
        limits.push(parse(seconds, &ini)?);
    }
    if let Some(seconds) = unquoted(&text_or_empty(&plain)?) {
        limits.push(parse(seconds, &plain)?);
    }
    Ok(limits)
}

/// Refuses the keys that name a script on the server, which the default validator cannot replace.
pub fn refuse_server_scripts(folder: &Path) -> Result<()> {
    let path = folder.join(INI);
    let ini = text_or_empty(&path)?;
    for key in ["special_compare", "special_run"] {
        if ini_value(&ini, key).is_some() {
            return Err(Error::at(&path, format!("`{key}` is not supported"))
                .remedy("put the program in the package as its output validator"));
        }
    }
    Ok(())
}

fn text_or_empty(path: &Path) -> Result<String> {
    if path.exists() {
        read_text(path, MAX_CONFIG_BYTES)
    } else {
        Ok(String::new())
    }
}

/// The value in a line such as `key = 'value' ; comment`.
fn ini_value<'a>(ini: &'a str, key: &str) -> Option<&'a str> {
    let mut settings = ini.lines().filter_map(|line| line.split_once('='));
    let (_, value) = settings.find(|(name, _)| name.trim() == key)?;
    unquoted(value.split([';', '#']).next()?)
}

/// Strips spaces and quotes. An empty value counts as absent.
fn unquoted(value: &str) -> Option<&str> {
    Some(value.trim().trim_matches(['\'', '"'])).filter(|value| !value.is_empty())
}
