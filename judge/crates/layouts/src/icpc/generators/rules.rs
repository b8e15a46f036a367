//! What `generators.yaml` says of each case, under the name that BAPCtools gives it.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};

use crate::reading::MAX_RECIPES;
use crate::yaml::{self, Yaml};
use judge_base::model::{Id, Result, Warning, WarningKind};

const MAX_COUNT: usize = 100;
const MAX_RETRIES: u64 = 100;
/// In the order in which their cases are numbered.
const ROOT_FOLDERS: [&str; 12] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_outputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_input",
    "invalid_inputs",
    "valid_output",
    "valid_outputs",
    "testing_tool_test",
    "fuzz",
];
/// A mapping with one of these is a case, and any other a folder.
const CASE_KEYS: [&str; 16] = [
    "generate",
    "input",
    "copy",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "hint",
    "desc",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];

/// All others that a case or a folder may have, in any dialect.
const OTHER_KEYS: [&str; 15] = [
    "data",
    "include",
    "test_group.yaml",
    "testdata.yaml",
    "type",
    "solution",
    "random_salt",
    "retries",
    "visualizer",
    "generators",
    "version",
    "gitignore_generated",
    "parallel",
    "png",
    "svg",
];

/// What a folder hands down.
#[derive(Clone, Default)]
pub struct Settings {
    /// The outer `None` leaves the choice open; the inner one says that there is no solution.
    pub solution: Option<Option<String>>,
    pub salt: String,
    pub retries: u64,
}

#[derive(Clone, Default)]
pub struct Rule {
    pub settings: Settings,
    pub command: Option<String>,
    /// Its place in its entry's `count`.
    pub count: Option<i64>,
    pub copy: Option<String>,
    /// By extension.
    pub texts: BTreeMap<&'static str, String>,
}

#[derive(Default)]
pub struct Rules {
    pub cases: BTreeMap<Id, Rule>,
    /// Each `include`d case, with the case that it is.
    pub links: BTreeMap<Id, Id>,
    /// The text of each folder's `test_group.yaml` or `testdata.yaml`, by its path.
    pub settings_files: BTreeMap<String, String>,
    pub warnings: Vec<Warning>,
}

struct Parser<'a> {
    file: &'a Yaml,
    rules: Rules,
    /// The ids of the cases and the folders under each key.
    by_key: HashMap<String, Vec<Id>>,
    number_width: usize,
    numbered: usize,
}

pub fn parse(file: &Yaml) -> Result<Rules> {
    let mut parser = Parser {
        file,
        rules: Rules::default(),
        by_key: HashMap::new(),
        number_width: numbered_cases(&file.map).to_string().len(),
        numbered: 0,
    };
    parser.folder(&Id::default(), &file.map, &Settings::default())?;
    Ok(parser.rules)
}

fn as_folder(entry: &Value) -> Option<&Map<String, Value>> {
    entry
        .as_object()
        .filter(|keys| !CASE_KEYS.iter().any(|key| keys.contains_key(*key)))
}

/// Each child under its key, and whether they are numbered.
fn children(folder: &Map<String, Value>) -> (Vec<(&str, &Value)>, bool) {
    fn sorted(entries: &Value) -> Vec<(&str, &Value)> {
        let mut all: Vec<_> = entries
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, entry)| (if key == "~" { "" } else { key.as_str() }, entry))
            .collect();
        all.sort_by_key(|(key, _)| *key);
        all
    }
    match folder.get("data") {
        Some(Value::Array(list)) => (list.iter().flat_map(sorted).collect(), true),
        data => (data.map(sorted).unwrap_or_default(), false),
    }
}

/// Nothing if they are malformed, or too many.
fn counts(entry: &Value) -> Option<Vec<Option<i64>>> {
    let values: Vec<_> = match entry.get("count") {
        None | Some(Value::Null) => return Some(vec![None]),
        Some(Value::Array(list)) => list.iter().map(Value::as_i64).collect::<Option<_>>()?,
        Some(Value::String(range)) => {
            let (first, last) = range.split_once("..=")?;
            (first.parse().ok()?..=last.parse().ok()?)
                .take(MAX_COUNT + 1)
                .collect()
        }
        Some(count) => (1..=count.as_i64()?).take(MAX_COUNT + 1).collect(),
    };
    (1..=MAX_COUNT)
        .contains(&values.len())
        .then(|| values.into_iter().map(Some).collect())
}

fn numbered_cases(folder: &Map<String, Value>) -> usize {
    let (entries, is_numbered) = children(folder);
    let within = |(_, entry): (&str, &Value)| match as_folder(entry) {
        Some(inner) => numbered_cases(inner),
        None => counts(entry)
            .filter(|_| is_numbered)
            .map_or(0, |counts| counts.len()),
    };
    entries.into_iter().map(within).sum()
}

fn with_number(number: usize, width: usize, key: &str) -> String {
    if key.is_empty() {
        format!("{number:0width$}")
    } else {
        format!("{number:0width$}-{key}")
    }
}

impl Parser<'_> {
    fn fault<T>(&self, id: &Id, cause: impl std::fmt::Display) -> Result<T> {
        Err(self.file.error(if id.is_empty() {
            cause.to_string()
        } else {
            format!("{id}: {cause}")
        }))
    }

    fn child(&self, parent: &Id, name: &str) -> Result<Id> {
        let is_plain = name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        if !is_plain || name.len() > 200 {
            return self.fault(parent, format!("`{name}` cannot name a case or a folder"));
        }
        Ok(Id::new(if parent.is_empty() {
            name.to_owned()
        } else {
            format!("{parent}/{name}")
        }))
    }

    fn settings(
        &mut self,
        id: &Id,
        keys: &Map<String, Value>,
        above: &Settings,
    ) -> Result<Settings> {
        for key in keys.keys().filter(|key| {
            !CASE_KEYS
                .iter()
                .chain(&OTHER_KEYS)
                .any(|known| known == key)
        }) {
            // Without one of these, the unknown key was most likely meant for it.
            if !["data", "include", "generate", "input", "copy", "in"]
                .iter()
                .any(|needed| keys.contains_key(*needed))
            {
                return self.fault(id, format!("there is no key `{key}`"));
            }
            self.rules.warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                format!("generators.yaml: ignoring the unknown key `{key}`"),
            ));
        }
        let retries = keys.get("retries").map_or(Some(above.retries), |count| {
            count
                .as_u64()
                .filter(|count| (1..=MAX_RETRIES).contains(count))
        });
        let Some(retries) = retries else {
            return self.fault(id, format!("`retries` must be from 1 to {MAX_RETRIES}"));
        };
        Ok(Settings {
            solution: keys
                .get("solution")
                .map(yaml::scalar)
                .or(above.solution.clone()),
            salt: keys
                .get("random_salt")
                .and_then(yaml::scalar)
                .unwrap_or(above.salt.clone()),
            retries,
        })
    }

    fn folder(&mut self, id: &Id, keys: &Map<String, Value>, above: &Settings) -> Result<()> {
        let settings = self.settings(id, keys, above)?;
        for name in ["testdata.yaml", "test_group.yaml"] {
            let text = keys
                .get(name)
                .filter(|own| own.is_object())
                .map(Value::to_string);
            self.rules.settings_files.extend(text.map(|text| {
                (
                    format!("{id}/{name}").trim_start_matches('/').to_owned(),
                    text,
                )
            }));
        }
        let included = self.included(id, keys)?;
        let (mut entries, is_numbered) = children(keys);
        let listed = keys.get("data").and_then(Value::as_array);
        if keys
            .get("data")
            .is_some_and(|data| yaml::scalar(data).is_some())
            || listed.is_some_and(|list| {
                list.iter()
                    .any(|entry| entry.as_object().is_none_or(|entry| entry.len() != 1))
            })
        {
            return self.fault(
                id,
                "`data` must be a mapping, or a list of entries with one name each",
            );
        }
        if id.is_empty() {
            let unknown = entries
                .iter()
                .filter(|(key, _)| !ROOT_FOLDERS.contains(key) && *key != "bad");
            self.rules.warnings.extend(unknown.map(|(key, _)| {
                Warning::new(
                    WarningKind::IgnoredSetting,
                    format!(
                        "generators.yaml: ignoring `{key}`, which is neither sample nor secret"
                    ),
                )
            }));
            entries.sort_by_key(|(key, _)| {
                ROOT_FOLDERS
                    .iter()
                    .position(|known| known == key)
                    .unwrap_or(usize::MAX)
            });
        }
        let folders = entries
            .iter()
            .filter(|(_, entry)| as_folder(entry).is_some())
            .count();
        let mut numbered_folders = 0;
        for (key, entry) in entries {
            match as_folder(entry) {
                Some(inner) => {
                    numbered_folders += 1;
                    let name = if is_numbered {
                        with_number(numbered_folders, folders.to_string().len(), key)
                    } else {
                        key.to_owned()
                    };
                    let inner_id = self.child(id, &name)?;
                    self.by_key
                        .entry(key.to_owned())
                        .or_default()
                        .push(inner_id.clone());
                    self.folder(&inner_id, inner, &settings)?;
                }
                // An older dialect names a folder of stored cases so.
                None if id.is_empty() => {}
                None => self.cases(id, key, entry, is_numbered, &settings)?,
            }
        }
        for target in included {
            let link = self.child(id, target.rsplit('/').next().unwrap_or_default())?;
            if self.rules.cases.contains_key(&link)
                || self
                    .rules
                    .links
                    .insert(link.clone(), target.clone())
                    .is_some_and(|other| other != target)
            {
                return self.fault(&link, "an included case has this name too");
            }
        }
        self.check_size()
    }

    fn check_size(&self) -> Result<()> {
        if self.rules.cases.len() + self.rules.links.len() > MAX_RECIPES {
            return Err(self
                .file
                .error(format!("it describes more than {MAX_RECIPES} cases")));
        }
        Ok(())
    }

    /// The cases that its `include` names, by the keys of earlier cases and folders.
    fn included(&self, id: &Id, keys: &Map<String, Value>) -> Result<Vec<Id>> {
        let mut targets = std::collections::BTreeSet::new();
        for key in keys
            .get("include")
            .and_then(yaml::words)
            .unwrap_or_default()
        {
            let Some([named]) = self.by_key.get(&key).map(Vec::as_slice) else {
                return self.fault(id, format!("`include` names `{key}`, which is not the key of exactly one earlier case or folder"));
            };
            let own = self
                .rules
                .cases
                .range(named.clone()..)
                .map(|(case, _)| (case, case))
                .take_while(|(case, _)| case.starts_with(named.as_str()));
            let linked = self
                .rules
                .links
                .range(named.clone()..)
                .take_while(|(link, _)| link.starts_with(named.as_str()));
            targets.extend(
                own.chain(linked)
                    .filter(|(place, _)| place.is_within(named))
                    .map(|(_, case)| case.clone()),
            );
        }
        Ok(targets.into_iter().collect())
    }

    fn cases(
        &mut self,
        folder: &Id,
        key: &str,
        entry: &Value,
        is_numbered: bool,
        above: &Settings,
    ) -> Result<()> {
        let Some(counts) = counts(entry) else {
            return self.fault(
                folder,
                format!("the `count` of `{key}` must give 1 to {MAX_COUNT} numbers"),
            );
        };
        let rule = self.rule(folder, entry, above)?;
        let values = || counts.iter().flatten().map(|value| i128::from(*value));
        let is_consecutive = values()
            .max()
            .zip(values().min())
            .is_some_and(|(most, least)| most - least + 1 == counts.len() as i128);
        let width = values()
            .filter(|_| is_consecutive)
            .map(|value| value.to_string().len())
            .max()
            .unwrap_or(0);
        for &count in &counts {
            let key = key.trim_end_matches(".in");
            self.numbered += usize::from(is_numbered);
            let name = if is_numbered {
                with_number(self.numbered, self.number_width, key)
            } else {
                key.to_owned()
            };
            let id = self.child(
                folder,
                &count.map_or(name.clone(), |count| format!("{name}-{count:0width$}")),
            )?;
            self.by_key
                .entry(key.to_owned())
                .or_default()
                .push(id.clone());
            if self
                .rules
                .cases
                .insert(
                    id.clone(),
                    Rule {
                        count,
                        ..rule.clone()
                    },
                )
                .is_some()
            {
                return self.fault(&id, "two cases have this name");
            }
        }
        self.check_size()
    }

    fn rule(&mut self, folder: &Id, entry: &Value, above: &Settings) -> Result<Rule> {
        let mut rule = Rule {
            settings: above.clone(),
            ..Rule::default()
        };
        // An older dialect has `input` for `generate`, a path that ends in `.in` for `copy`, and nothing for a stored case.
        let command = entry
            .get("generate")
            .or(entry.get("input"))
            .unwrap_or(entry)
            .as_str()
            .filter(|command| !command.trim().is_empty());
        match command.map(|command| {
            (
                command,
                command
                    .strip_suffix(".in")
                    .filter(|path| !path.contains(' ')),
            )
        }) {
            Some((_, Some(path))) => rule.copy = Some(path.to_owned()),
            command => rule.command = command.map(|(command, _)| command.to_owned()),
        }
        let Some(keys) = entry.as_object() else {
            return Ok(rule);
        };
        rule.settings = self.settings(folder, keys, above)?;
        rule.copy = keys.get("copy").and_then(yaml::scalar).or(rule.copy);
        for extension in ["in", "ans", "out", "yaml", "interaction"] {
            let text = keys.get(extension).and_then(|value| {
                yaml::scalar(value)
                    .or((extension == "yaml" && value.is_object()).then(|| value.to_string()))
            });
            rule.texts.extend(text.map(|text| {
                (
                    extension,
                    if text.is_empty() || text.ends_with('\n') {
                        text
                    } else {
                        text + "\n"
                    },
                )
            }));
        }
        Ok(rule)
    }
}
