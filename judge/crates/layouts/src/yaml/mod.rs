//! YAML files, read loosely: real packages write a number as a string and a list as one line.

mod spelling;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use serde_saphyr::DuplicateKeyPolicy;

use crate::misspelling::unknown_key;
use judge_base::model::text::{is_among, shorten, substitute};
use judge_base::model::units::show_size;
use judge_base::model::{Constants, Error, Result, Warning, WarningKind};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use spelling::Content;

const MAX_NODES: usize = 200_000;
const MAX_NESTING: usize = 64;

/// A YAML mapping, with the file that errors about it name.
#[derive(Clone, Default)]
pub struct Yaml {
    pub path: PathBuf,
    pub map: Map<String, Value>,
    /// Says which key the file gives twice, if any. Only the last value of such a key is kept.
    repeated_key: Option<Box<Error>>,
}

impl Yaml {
    /// Reads a file of settings. A missing file reads as an empty mapping.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &text_of(path, MAX_CONFIG_BYTES)?, Content::Settings)
    }

    /// Reads a file that holds cases or arguments, after replacing each `{{name}}` in it by that
    /// constant. It may have `limit` bytes.
    pub fn read_data(path: &Path, constants: &Constants, limit: u64) -> Result<Self> {
        let text = substitute(&text_of(path, limit)?, constants);
        // Cleaning may have added a last line end.
        if text.len() as u64 > limit + 1 {
            let message = format!("larger than the limit of {}", show_size(limit));
            return Err(Error::at(path, message));
        }
        Self::parse_data(path, &text)
    }

    pub fn parse_data(path: &Path, text: &str) -> Result<Self> {
        Self::parse(path, text, Content::Data)
    }

    fn parse(path: &Path, text: &str, content: Content) -> Result<Self> {
        let text = spelling::protected(text, content);
        let parse_with = |duplicates| {
            let options = serde_saphyr::options! {
                budget: serde_saphyr::budget! { max_nodes: MAX_NODES, max_depth: MAX_NESTING },
                alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_NODES },
                duplicate_keys: duplicates,
                strict_booleans: true,
                with_snippet: false,
            };
            serde_saphyr::from_str_with_options::<Value>(&text, options)
                .map_err(|cause| Error::at(path, shorten(&cause.to_string(), 300)))
        };
        let (value, repeated_key) = match parse_with(DuplicateKeyPolicy::Error) {
            Ok(value) => (value, None),
            Err(fault) => (
                parse_with(DuplicateKeyPolicy::LastWins)?,
                Some(fault.into()),
            ),
        };
        let map = match value {
            Value::Object(map) => map,
            Value::Null => Map::new(),
            _ => return Err(Error::at(path, "expected lines of `key: value`")),
        };
        Ok(Self {
            path: path.to_owned(),
            map,
            repeated_key,
        })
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
            repeated_key: None,
        })
    }

    /// Reads `true` or `false`, in any of the spellings that the ICPC tools take.
    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.typed(key, "true or false", |value| {
            match scalar(value)?.to_lowercase().as_str() {
                "true" | "yes" | "on" => Some(true),
                "false" | "no" | "off" => Some(false),
                _ => None,
            }
        })
    }

    /// Warns of a key that is given twice, and of each that is not `known`. That lists the keys
    /// with spaces between them.
    pub fn check_keys(&self, known: &str, kind: WarningKind) -> Vec<Warning> {
        let mut warnings = Vec::from_iter(self.repeated_key(kind));
        for key in self.map.keys() {
            if !is_among(known, key) {
                warnings.push(unknown_key(&self.path, key, known, kind));
            }
        }
        warnings
    }

    pub fn repeated_key(&self, kind: WarningKind) -> Option<Warning> {
        let fault = self.repeated_key.as_ref()?;
        let message = format!("only the last value of a key counts: {fault}");
        Some(Warning::new(kind, message))
    }
}

/// A missing file has no text.
fn text_of(path: &Path, limit: u64) -> Result<String> {
    if path.symlink_metadata().is_err() {
        return Ok(String::new());
    }
    read_text(path, limit)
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(text: &str) -> Result<Yaml> {
        Yaml::parse(Path::new("a.yaml"), text, Content::Settings)
    }

    #[test]
    fn values_are_read_as_the_icpc_tools_read_them() {
        for (text, expected) in [
            ("", json!({})),
            ("a: [1e9, 2, no]", json!({"a": ["1e9", 2, "no"]})),
            (
                "a: [False, 1_000, 1.5, 1.50, 010]",
                json!({"a": [false, 1000, 1.5, "1.50", "010"]}),
            ),
            ("~: x", json!({"~": "x"})),
            ("a: 1\na: 2", json!({"a": 2})),
            ("a: &r {c: 1}\nb: *r", json!({"a": {"c": 1}, "b": {"c": 1}})),
        ] {
            assert_eq!(Value::from(parse(text).unwrap().map), expected, "{text}");
        }
    }

    #[test]
    fn a_word_of_data_is_read_as_it_is_written() {
        let words = "0110 -0 +5 007 0x1F 0o17 0b11 1_000 1e9 1E+9 1.50 2.0 .5 5. .inf -.inf .nan True \
            FALSE true no 12 -3 0.1 12:30 2024-01-15 123456789012345678901234567890 0.12345678901234567890";
        for word in words.split_whitespace() {
            let text =
                format!("é: &x {word} # 1.50\n{word}: [{word}, *x, '{word}']\nb: |\n  {word}\n");
            let yaml = Yaml::parse_data(Path::new("a.yaml"), &text).unwrap();
            assert_eq!(yaml.text("é").unwrap().unwrap(), word);
            assert_eq!(yaml.words(word).unwrap().unwrap(), [word; 3]);
            assert_eq!(yaml.text("b").unwrap().unwrap(), format!("{word}\n"));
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
