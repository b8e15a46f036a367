//! Noticing cases that exist only as recipes in BAPCtools' `generators.yaml`.

use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::formats::yaml::{self, Yaml};
use crate::model::{Description, Error, MAX_CASES};

pub const GENERATE: &str = "`bt generate` makes the cases in generators.yaml";

pub fn file_of(package: &Path) -> PathBuf {
    package.join("generators/generators.yaml")
}

pub fn note_absent_cases(package: &Path, problem: &mut Description) {
    let stored = problem
        .cases
        .iter()
        .filter(|case| case.id.starts_with("secret/"))
        .count();
    let file = file_of(package);
    // One that cannot be read is no reason to refuse the cases that are there.
    let recipes = Yaml::read(&file, &BTreeMap::new());
    let has_recipes = !recipes.as_ref().is_ok_and(|recipes| recipes.map.is_empty());
    let recipes = recipes
        .inspect_err(|cause| {
            problem
                .warnings
                .push(format!("cases may be missing: {cause}"))
        })
        .unwrap_or_default();
    let described = recipes
        .get("data")
        .and_then(|data| data.get("secret"))
        .map_or(0, cases_in);
    problem.absent.count = described.saturating_sub(stored);
    if stored == 0 && has_recipes {
        let error = Error::at(
            &package.join("data"),
            "there are no secret cases, so only the samples were judged",
        );
        problem.absent.fault = Some(error.remedy(format!(
            "{GENERATE}; `--case sample` asks for the samples alone"
        )));
    }
    if stored == 0 && file.exists() {
        problem
            .warnings
            .push(format!("there are no secret cases; {GENERATE}"));
    } else if stored == 0 {
        problem
            .warnings
            .push("there are no secret cases".to_owned());
    } else if described > stored {
        problem.warnings.push(format!(
            "{stored} of {described} secret cases are here; {GENERATE}"
        ));
    }
}

/// How many cases an entry describes, at the least.
fn cases_in(entry: &Value) -> usize {
    let named = |entries: &Value| {
        entries
            .as_object()
            .into_iter()
            .flatten()
            .map(|(_, entry)| cases_in(entry))
            .sum::<usize>()
    };
    match (entry, entry.get("data")) {
        (_, Some(Value::Array(numbered))) => numbered.iter().map(named).sum(),
        (_, Some(entries)) => named(entries),
        (Value::String(_), _) => 1,
        _ if ["generate", "copy", "in"]
            .iter()
            .any(|key| entry.get(key).is_some()) =>
        {
            entry
                .get("count")
                .and_then(|count| yaml::scalar(count)?.parse::<u64>().ok())
                .unwrap_or(1)
                .min(MAX_CASES as u64) as usize
        }
        _ => 0,
    }
}
