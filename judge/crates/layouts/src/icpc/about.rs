//! The title, credits and statements. None of it changes a verdict, so any shape is taken.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::yaml::{self, Yaml};
use judge_base::model::paths::name_of;
use judge_base::model::{About, Credit, Id, Statement};
use judge_base::sys::listing;

pub fn read(folder: &Path, config: &Yaml) -> About {
    let text = |key| config.get(key).and_then(yaml::scalar);
    let mut credits = Vec::new();
    for (key, role) in [
        ("author", "authors"),
        ("credits", "authors"),
        ("rights_owner", "rights_owner"),
    ] {
        let by_role = labelled(config.get(key), role).into_iter();
        credits.extend(by_role.map(|(role, name)| Credit { role, name }));
    }
    let sources = ["source", "source_url"]
        .into_iter()
        .flat_map(|key| labelled(config.get(key), ""));
    About {
        titles: labelled(config.get("name"), "").into_iter().collect(),
        credits,
        sources: sources.map(|(_, source)| source).collect(),
        license: text("license"),
        uuid: text("uuid"),
        statements: statements(folder),
    }
}

/// Every text in a value, under its key: `testers`, or `translators/de` below another.
fn labelled(value: Option<&Value>, default: &str) -> Vec<(String, String)> {
    let found = value.map(leaves).unwrap_or_default().into_iter();
    let label = |keys: Vec<&str>| {
        if keys.is_empty() {
            default.to_owned()
        } else {
            keys.join("/")
        }
    };
    found.map(|(keys, text)| (label(keys), text)).collect()
}

fn leaves(value: &Value) -> Vec<(Vec<&str>, String)> {
    match value {
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        // A person with an address, or a source with one.
        Value::Object(map) if map.contains_key("name") => {
            let name = yaml::scalar(&map["name"]).unwrap_or_default();
            let others = map.iter().filter(|(key, _)| *key != "name");
            let details = others.filter_map(|(_, detail)| yaml::scalar(detail));
            vec![(
                Vec::new(),
                details.fold(name, |text, detail| format!("{text} <{detail}>")),
            )]
        }
        Value::Object(map) => {
            let mut found = Vec::new();
            for (key, inner) in map {
                for (mut keys, text) in leaves(inner) {
                    keys.insert(0, key);
                    found.push((keys, text));
                }
            }
            found
        }
        _ => yaml::scalar(value)
            .map(|text| (Vec::new(), text))
            .into_iter()
            .collect(),
    }
}

/// `problem.tex`, `problem.sv.md` and their like.
fn statements(package: &Path) -> Vec<Statement> {
    let folders = ["statement", "problem_statement"].map(|name| package.join(name));
    let files = folders
        .iter()
        .flat_map(|folder| listing::entries(folder).unwrap_or_default());
    let statement = |file: PathBuf| {
        let language = match name_of(&file).split('.').collect::<Vec<_>>()[..] {
            ["problem", "tex" | "md" | "pdf"] => String::new(),
            ["problem", language, "tex" | "md" | "pdf"] => language.to_owned(),
            _ => return None,
        };
        Some(Statement {
            language,
            path: Id::of(&file, package).to_string(),
        })
    };
    files.filter_map(statement).collect()
}
