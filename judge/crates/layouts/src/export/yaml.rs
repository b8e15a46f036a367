//! Writing YAML. Values are written as JSON, which is YAML too, and in which a string such as `no`
//! cannot be taken for anything else.

use serde_json::Value;

/// YAML 1.1 reads these as other values than strings. `no` is also the code of Norwegian.
const RESERVED_WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// Writes a mapping in block style, and leaves out each key whose value is null.
pub fn mapping<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Value)>) -> String {
    let mut text = String::new();
    for (key, value) in entries {
        let mut key = key.as_ref().to_owned();
        if RESERVED_WORDS.contains(&key.as_str()) {
            key = format!("\"{key}\"");
        }
        match value {
            Value::Null => {}
            Value::Object(inner) => {
                text += &format!("{key}:\n");
                for line in mapping(inner).lines() {
                    text += &format!("  {line}\n");
                }
            }
            value => {
                // JSON leaves these unescaped, but YAML refuses them or takes them for line ends.
                let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
                text += &format!("{key}: {}\n", value.to_string().replace(is_unsafe, " "));
            }
        }
    }
    text
}

/// A number with at most nine decimals, and with no point if it is whole.
pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 {
        (value as i64).into()
    } else {
        ((value * 1e9).round() / 1e9).into()
    }
}

/// The words as one string, or null if there are none.
pub fn joined(words: &[String], separator: &str) -> Value {
    if words.is_empty() {
        Value::Null
    } else {
        words.join(separator).into()
    }
}

/// The words as a list, or null if there are none.
pub fn list(words: &[String]) -> Value {
    if words.is_empty() {
        Value::Null
    } else {
        words.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_yaml_would_take_for_a_boolean_is_quoted() {
        let titles = serde_json::json!({ "en": "Sum", "no": "Summen" });
        let text = mapping([("name", titles)]);
        assert_eq!(text, "name:\n  en: \"Sum\"\n  \"no\": \"Summen\"\n");
    }
}
