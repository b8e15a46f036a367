//! YAML files, read loosely: real packages write a number as a string and a list as one line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use serde_saphyr::DuplicateKeyPolicy;

use judge_base::model::paths::name_of;
use judge_base::model::text::{shorten, substitute};
use judge_base::model::{Constants, Error, Result, Warning, WarningKind};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};

const MAX_NODES: usize = 200_000;
const MAX_NESTING: usize = 64;
/// Follows a word that the parser must take for text. Unicode reserves it for private use.
const TEXT_MARK: char = '\u{f8fe}';

/// A YAML mapping, with the file that errors about it name.
#[derive(Clone, Default)]
pub struct Yaml {
    pub path: PathBuf,
    pub map: Map<String, Value>,
}

impl Yaml {
    /// Reads a file. A missing file reads as an empty mapping.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_with(path, &Constants::new())
    }

    /// Reads a file after replacing each `{{name}}` in it by that constant.
    pub fn read_with(path: &Path, constants: &Constants) -> Result<Self> {
        if path.symlink_metadata().is_err() {
            let (path, map) = (path.to_owned(), Map::new());
            return Ok(Self { path, map });
        }
        let text = substitute(&read_text(path, MAX_CONFIG_BYTES)?, constants);
        Self::parse(path, &text, DuplicateKeyPolicy::LastWins)
    }

    /// Finds a key that this file gives twice. Reading keeps only the last value of such a key.
    pub fn repeated_key(&self) -> Option<Error> {
        read_text(&self.path, MAX_CONFIG_BYTES)
            .and_then(|text| Self::parse(&self.path, &text, DuplicateKeyPolicy::Error))
            .err()
    }

    fn parse(path: &Path, text: &str, duplicates: DuplicateKeyPolicy) -> Result<Self> {
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_depth: MAX_NESTING },
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_NODES },
            duplicate_keys: duplicates,
            strict_booleans: true,
            with_snippet: false,
        };
        let parsed = serde_saphyr::from_str_with_options(&with_text_marks(text), options);
        let map = match parsed.map(without_text_marks) {
            Ok(Value::Object(map)) => map,
            Ok(Value::Null) => Map::new(),
            Ok(_) => return Err(Error::at(path, "expected lines of `key: value`")),
            Err(cause) => return Err(Error::at(path, shorten(&cause.to_string(), 300))),
        };
        let path = path.to_owned();
        Ok(Self { path, map })
    }

    pub fn error(&self, message: impl Display) -> Error {
        Error::at(&self.path, message)
    }

    /// The value of a key. Null counts as absent, here and in the typed getters below.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    fn typed<T>(
        &self,
        key: &str,
        expected: &str,
        convert: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>> {
        match self.get(key).map(convert) {
            Some(None) => Err(self.error(format!("`{key}` must be {expected}"))),
            converted => Ok(converted.flatten()),
        }
    }

    pub fn text(&self, key: &str) -> Result<Option<String>> {
        self.typed(key, "text", scalar)
    }

    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.typed(key, "text or a list", words)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        self.typed(key, "a number", |value| {
            let number: f64 = scalar(value)?.trim().parse().ok()?;
            number.is_finite().then_some(number)
        })
    }

    /// A positive number that is small enough to convert to a duration or to bytes.
    pub fn limit(&self, key: &str) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(value) if !(0.001..=1e6).contains(&value) => {
                Err(self.error(format!("`{key}` cannot be {value}")))
            }
            limit => Ok(limit),
        }
    }

    /// The mapping under a key, which is empty if the key is absent.
    pub fn mapping(&self, key: &str) -> Result<Self> {
        let map = self.typed(key, "a mapping", |value| value.as_object().cloned())?;
        Ok(Self {
            path: self.path.clone(),
            map: map.unwrap_or_default(),
        })
    }

    /// `known` lists the keys with spaces between them.
    pub fn warn_of_unknown_keys(&self, known: &str, warnings: &mut Vec<Warning>) {
        for key in self.map.keys() {
            if !known.split(' ').any(|known| known == key) {
                warnings.push(self.unknown_key(key));
            }
        }
    }

    pub fn unknown_key(&self, key: &str) -> Warning {
        let message = format!("{}: ignoring the unknown key `{key}`", name_of(&self.path));
        Warning::new(WarningKind::IgnoredSetting, message)
    }
}

/// A string, a number or a boolean, as text.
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
        _ => scalar(value).map(|text| text.split_whitespace().map(str::to_owned).collect()),
    }
}

/// Marks the words that our parser would otherwise convert. The ICPC tools take `1e9` for text, so
/// it must reach programs as it is written. A key may also be `~`, which must not become null.
fn with_text_marks(text: &str) -> String {
    let is_delimiter = |c: char| c.is_whitespace() || ",[]{}".contains(c);
    let mut marked = String::new();
    for piece in text.split_inclusive(is_delimiter) {
        let word = piece.trim_end_matches(is_delimiter);
        if word == "~:" {
            marked.extend(['~', TEXT_MARK, ':']);
        } else {
            marked += word;
        }
        if word.contains(['e', 'E']) && word.parse::<f64>().is_ok() {
            marked.push(TEXT_MARK);
        }
        marked += &piece[word.len()..];
    }
    marked
}

fn without_text_marks(value: Value) -> Value {
    match value {
        Value::String(text) => text.replace(TEXT_MARK, "").into(),
        Value::Array(items) => items.into_iter().map(without_text_marks).collect(),
        Value::Object(map) => map
            .into_iter()
            .map(|(key, value)| (key.replace(TEXT_MARK, ""), without_text_marks(value)))
            .collect(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(text: &str) -> Result<Yaml> {
        Yaml::parse(Path::new("a.yaml"), text, DuplicateKeyPolicy::LastWins)
    }

    #[test]
    fn values_are_read_as_the_icpc_tools_read_them() {
        for (text, expected) in [
            ("", json!({})),
            ("a: [1e9, 2, no]", json!({"a": ["1e9", 2, "no"]})),
            ("~: x", json!({"~": "x"})),
            ("a: 1\na: 2", json!({"a": 2})),
            ("a: &r {c: 1}\nb: *r", json!({"a": {"c": 1}, "b": {"c": 1}})),
        ] {
            assert_eq!(Value::from(parse(text).unwrap().map), expected, "{text}");
        }
    }

    #[test]
    fn numbers_and_lists_may_be_written_as_text() {
        let yaml = parse("a: '2.5'\nb: 1e3\nc: x  1\nd: [x, 1]\ne:").unwrap();
        let numbers = ["a", "b", "e"].map(|key| yaml.number(key).unwrap());
        assert_eq!(numbers, [Some(2.5), Some(1000.0), None]);
        for key in ["c", "d"] {
            assert_eq!(yaml.words(key).unwrap().unwrap(), ["x", "1"]);
        }
    }

    #[test]
    fn a_file_cannot_expand_or_nest_without_bound() {
        let aliases = |level: usize| vec![format!("*a{level}"); 9].join(",");
        let levels = (1..12).map(|level| format!("a{level}: &a{level} [{}]\n", aliases(level - 1)));
        let laughs = format!("a0: &a0 [x]\n{}", levels.collect::<String>());
        let nested = |depth| format!("a: {}{}", "[".repeat(depth), "]".repeat(depth));
        // The judge parses on its main thread, whose stack is larger than a test's.
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        let check = move || {
            for text in [laughs, nested(100), nested(100_000)] {
                let error = parse(&text).err().unwrap();
                assert!(error.path == "a.yaml" && error.message.contains("line"));
            }
        };
        thread.spawn(check).unwrap().join().unwrap();
    }
}
