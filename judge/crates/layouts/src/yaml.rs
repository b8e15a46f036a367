//! YAML files, read loosely: real packages write a number as a string and a list as one line.

use serde_saphyr::DuplicateKeyPolicy;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use judge_base::model::paths::name_of;
use judge_base::model::text::{shorten, substitute};
use judge_base::model::{Error, Result, Warning, WarningKind};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

const MAX_NODES: usize = 200_000;
const MAX_NESTING: usize = 64;
/// A character for private use.
const MARK: char = '\u{f8fe}';

/// A mapping, and the file that it is from.
#[derive(Clone, Default)]
pub struct Yaml {
    pub path: PathBuf,
    pub map: Map<String, Value>,
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// A list of scalars, or one scalar split at whitespace.
pub fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Array(items) => items.iter().map(scalar).collect(),
        Value::Null => Some(Vec::new()),
        _ => Some(
            scalar(value)?
                .split_whitespace()
                .map(str::to_owned)
                .collect(),
        ),
    }
}

/// To the format's tools `1e9` is text, and reaches programs as it is written. A mark after it keeps
/// our parser from making a number of it. Likewise a key may be `~`, which must not become null.
fn marked_as_text(text: &str) -> String {
    let is_delimiter = |c: char| c.is_whitespace() || ",[]{}".contains(c);
    let mut marked = String::new();
    for piece in text.split_inclusive(is_delimiter) {
        let word = piece.trim_end_matches(is_delimiter);
        marked += &if word == "~:" {
            format!("~{MARK}:")
        } else {
            word.to_owned()
        };
        if word.contains(['e', 'E']) && word.parse::<f64>().is_ok() {
            marked.push(MARK);
        }
        marked += &piece[word.len()..];
    }
    marked
}

fn unmarked(value: Value) -> Value {
    match value {
        Value::String(text) => text.replace(MARK, "").into(),
        Value::Array(items) => items.into_iter().map(unmarked).collect(),
        Value::Object(map) => map
            .into_iter()
            .map(|(key, value)| (key.replace(MARK, ""), unmarked(value)))
            .collect(),
        other => other,
    }
}

impl Yaml {
    /// A missing file reads as an empty one.
    pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Self> {
        Self::parse(path, constants, DuplicateKeyPolicy::LastWins)
    }

    /// For a file that can be read: where a key comes twice, so that its first value is lost.
    pub fn repeated_key(path: &Path) -> Option<Error> {
        Self::parse(path, &BTreeMap::new(), DuplicateKeyPolicy::Error).err()
    }

    fn parse(
        path: &Path,
        constants: &BTreeMap<String, String>,
        repeats: DuplicateKeyPolicy,
    ) -> Result<Self> {
        let mut yaml = Self {
            path: path.to_owned(),
            map: Map::new(),
        };
        if path.symlink_metadata().is_err() {
            return Ok(yaml);
        }
        let text = marked_as_text(&substitute(&read_text(path, MAX_CONFIG_BYTES)?, constants));
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_depth: MAX_NESTING },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_NODES },
            duplicate_keys: repeats,
            strict_booleans: true,
            with_snippet: false,
        };
        match serde_saphyr::from_str_with_options(&text, options).map(unmarked) {
            Ok(Value::Object(map)) => yaml.map = map,
            Ok(Value::Null) => {}
            Ok(_) => return Err(yaml.error("expected lines of `key: value`")),
            Err(cause) => return Err(yaml.error(shorten(&cause.to_string(), 300))),
        }
        Ok(yaml)
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::at(&self.path, message)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    fn typed<T>(
        &self,
        key: &str,
        kind: &str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = || self.error(format!("`{key}` must be {kind}"));
        self.get(key)
            .map(|value| convert(value).ok_or_else(wrong))
            .transpose()
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.typed(key, "text", scalar)
    }

    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.typed(key, "text or a list", words)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.typed(key, "a number", |value| {
            scalar(value)?
                .trim()
                .parse()
                .ok()
                .filter(|n: &f64| n.is_finite())
        })
    }

    pub fn limit(&self, key: &str, default: f64) -> Result<f64> {
        match self.number(key)?.unwrap_or(default) {
            value @ 0.001..=1e6 => Ok(value),
            value => Err(self.error(format!("`{key}` cannot be {value}"))),
        }
    }

    pub fn table(&self, key: &str) -> Result<Self> {
        let map = self.typed(key, "a mapping", |value| value.as_object().cloned())?;
        Ok(Self {
            path: self.path.clone(),
            map: map.unwrap_or_default(),
        })
    }

    pub fn warn_of_unknown_keys(&self, known: &str, warnings: &mut Vec<Warning>) {
        for key in self
            .map
            .keys()
            .filter(|key| !known.split(' ').any(|known| known == *key))
        {
            let file = name_of(&self.path);
            warnings.push(Warning::new(
                WarningKind::IgnoredSetting,
                format!("{file}: ignoring the unknown key `{key}`"),
            ));
        }
    }
}
