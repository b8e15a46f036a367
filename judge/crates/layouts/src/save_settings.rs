//! Puts an input format, an objective or a program into a problem's TOML file, and leaves the rest
//! of that file as it is.

use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::overrides::Overrides;
use crate::{atcoder, rules_file};
use judge_base::model::units::MIB;
use judge_base::model::{Context, Error, Objective, Problem, Result};
use judge_base::read;
use judge_base::sys::write::{self, Backup, Existing};

/// The file that holds the problem's settings, or that would hold those of a loose source.
pub fn settings_file(problem: &Problem) -> Result<PathBuf> {
    let origin = &problem.origin().path;
    if origin.is_dir() && problem.is_native() {
        return Ok(origin.join("problem.toml"));
    }
    if problem.description().official_tools.is_some() {
        return Ok(origin.join(atcoder::SETTINGS));
    }
    if origin.is_dir() || problem.origin().name.is_some() {
        let error = Error::at(origin, "has no TOML file of ours to keep a format in");
        return Err(error.remedy("write the format to a file, and give that with --format"));
    }
    Ok(rules_file::file_for(origin))
}

/// Has `change` edit the file, which need not exist. `change` says whether it kept all that was
/// there. If not, or if the file's encoding or line ends change, the earlier file is kept as a backup.
fn edit(path: &Path, change: impl FnOnce(&mut DocumentMut) -> Result<bool>) -> Result<Vec<Backup>> {
    let permissions = path.metadata().ok().map(|file| file.permissions());
    let (mut text, mut bytes) = (String::new(), Vec::new());
    if let Some(permissions) = &permissions {
        if permissions.readonly() {
            return Err(Error::at(path, "is read-only, and is left alone"));
        }
        text = read::read_text(path, read::MAX_CONFIG_BYTES)?;
        bytes = fs::read(path).at(path)?;
    }
    let mut document: DocumentMut = text.parse().map_err(|cause| Error::at(path, cause))?;
    let existing = if change(&mut document)? && text.as_bytes() == bytes {
        Existing::Discard
    } else {
        Existing::Keep
    };
    let backups = write::write_named(path, document.to_string().as_bytes(), existing)?;
    if let Some(permissions) = permissions {
        fs::set_permissions(path, permissions).at(path)?;
    }
    Ok(backups)
}

#[derive(Clone, Copy, PartialEq)]
pub enum ToolKind {
    Checker,
    Interactor,
}

impl ToolKind {
    /// The name of the tool, and of its table.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        }
    }
}

/// Makes the tool's table name this source, and nothing else. It fails if the table names another
/// source that exists.
pub fn save_tool(path: &Path, kind: ToolKind, source: &str) -> Result<Vec<Backup>> {
    edit(path, |document| {
        let keys = table(document, kind.name(), path)?;
        let earlier = keys.get("source").and_then(Item::as_str);
        let keeps_source = earlier.is_none_or(|earlier| earlier == source);
        if let Some(earlier) = earlier
            && !keeps_source
            && path.with_file_name(earlier).exists()
        {
            let error = Error::at(path, format!("names the {} {earlier} already", kind.name()));
            return Err(error.remedy("edit that one, or remove it first"));
        }
        let others = keys.iter().map(|(key, _)| key.to_owned());
        let others = Vec::from_iter(others.filter(|key| key != "source"));
        for key in &others {
            keys.remove(key);
        }
        set(keys, "source", source.into());
        Ok(keeps_source && others.is_empty())
    })
}

/// Saves the objective of a contest's official tools. If the file had none, the limits in `rules` are
/// saved too. Returns the keys that have changed, as they are written, and any backup.
pub fn save_objective(
    path: &Path,
    objective: Objective,
    rules: &Overrides,
) -> Result<(Vec<String>, Vec<Backup>)> {
    let text = read::read_text(path, read::MAX_CONFIG_BYTES).unwrap_or_default();
    let known: DocumentMut = text.parse().map_err(|cause| Error::at(path, cause))?;
    let mut keys = limit_keys(rules);
    keys.retain(|(key, _)| !known.contains_key("objective") && !known.contains_key(key));
    let earlier = known.get("objective").and_then(Item::as_str);
    if earlier.and_then(|name| name.parse().ok()) != Some(objective) {
        keys.insert(0, ("objective", objective.name().into()));
    }
    if keys.is_empty() {
        return Ok(Default::default());
    }
    let changed = Vec::from_iter(keys.iter().map(|(key, value)| format!("{key} = {value}")));
    let backups = edit(path, |document| {
        for (key, value) in keys {
            set(document.as_table_mut(), key, value);
        }
        Ok(earlier.is_none())
    })?;
    Ok((changed, backups))
}

/// Sets `[input].format`. The limits and the comparison of `rules` are saved with it.
pub fn save_format(path: &Path, format: &str, rules: &Overrides) -> Result<Vec<Backup>> {
    edit(path, |document| set_format(document, path, format, rules))
}

fn set_format(
    document: &mut DocumentMut,
    path: &Path,
    format: &str,
    rules: &Overrides,
) -> Result<bool> {
    for (key, value) in limit_keys(rules) {
        set(document.as_table_mut(), key, value);
    }
    let mut is_lossless = true;
    if rules.tolerance.is_some() || rules.ignore_case {
        let checker = table(document, "checker", path)?;
        checker.insert("kind", toml_edit::value("tokens"));
        if let Some(tolerance) = rules.tolerance {
            checker.insert("tolerance", toml_edit::value(tolerance));
        }
        if rules.ignore_case {
            checker.insert("ignore_case", toml_edit::value(true));
        }
        is_lossless = false;
    }
    let input = table(document, "input", path)?;
    // A literal string shows the format as it is typed, unless the format would end it early.
    let literal = format!("'''\n{}\n'''", format.trim_end()).parse::<Value>();
    let has_replaced = set(input, "format", literal.unwrap_or_else(|_| format.into()));
    Ok(is_lossless && !has_replaced)
}

/// The keys that state the time and memory limits of `rules`.
fn limit_keys(rules: &Overrides) -> Vec<(&'static str, Value)> {
    let mut keys = Vec::new();
    if let Some(time) = rules.time_limit {
        keys.push(("time_limit", time.as_secs_f64().into()));
    }
    match rules.memory_limit {
        Some(bytes) if bytes % MIB == 0 => {
            keys.push(("memory_limit", ((bytes / MIB) as i64).into()))
        }
        Some(bytes) => keys.push(("memory_limit", (bytes as f64 / MIB as f64).into())),
        None => {}
    }
    keys
}

/// Sets a key, and keeps the comments around it. Returns whether it had a value.
fn set(table: &mut dyn TableLike, key: &str, mut value: Value) -> bool {
    let entry = table.entry(key).or_insert(Item::None);
    let earlier = entry.as_value().map(|earlier| earlier.decor().clone());
    let has_replaced = earlier.is_some();
    *value.decor_mut() = earlier.unwrap_or_default();
    *entry = Item::Value(value);
    has_replaced
}

fn table<'a>(
    document: &'a mut DocumentMut,
    name: &str,
    path: &Path,
) -> Result<&'a mut dyn TableLike> {
    let item = document.entry(name).or_insert(Item::Table(Table::new()));
    let error = || Error::at(path, format!("`{name}` is not a table"));
    item.as_table_like_mut().ok_or_else(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_memory_limit_is_saved_exactly() {
        for (bytes, written) in [(256 * MIB, "256"), (MIB / 2, "0.5"), (3 * MIB / 2, "1.5")] {
            let rules = Overrides {
                memory_limit: Some(bytes),
                ..Overrides::default()
            };
            assert_eq!(limit_keys(&rules)[0].1.to_string(), written);
        }
    }
}
