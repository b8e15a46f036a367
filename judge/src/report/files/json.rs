//! The result as JSON.

use std::fmt::Write;

use serde::Serialize;

use crate::report::ci_commands::replace_brackets;
use judge_base::model::text::escape;

/// Strings keep their exact values, but are spelled so that `--json -` is safe in a CI log and on
/// a terminal.
pub fn json(result: &impl Serialize) -> Vec<u8> {
    let text = serde_json::to_string_pretty(result).expect("a result is plain data");
    let mut safe = String::with_capacity(text.len() + 1);
    for c in replace_brackets(&text, r"\u005b").chars() {
        if c > '~' && escape(c.encode_utf8(&mut [0; 4])).starts_with('\\') {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(safe, "\\u{unit:04x}");
            }
        } else {
            safe.push(c);
        }
    }
    safe.push('\n');
    safe.into_bytes()
}
