//! What `generators.yaml` says of one case.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::yaml;

/// The files of a case that an entry can spell out, copy or include.
pub const CASE_EXTENSIONS: [&str; 9] = [
    "in",
    "ans",
    "out",
    "yaml",
    "interaction",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];

/// The files of a sample that contestants get in place of its input and its answer.
pub const SHOWN_EXTENSIONS: [&str; 6] = [
    "in.statement",
    "ans.statement",
    "out",
    "interaction",
    "in.download",
    "ans.download",
];

/// The files that a statement shows: the first in place of the `.in`, the others of the `.ans`.
pub const STATEMENT_EXTENSIONS: [&str; 3] = *SHOWN_EXTENSIONS.first_chunk().unwrap();

#[derive(Clone, Default)]
pub struct CaseEntry {
    pub inherited: InheritedKeys,
    /// The command that generates the input.
    pub command: Option<String>,
    /// The value of `{count}`, where one entry gives several cases.
    pub count: Option<i64>,
    /// The path of the files to copy, without their extension.
    pub copy: Option<String>,
    /// The files that the entry spells out, by extension.
    pub texts: BTreeMap<&'static str, String>,
}

/// The keys that a folder passes on to its entries, which may override them.
#[derive(Clone, Default)]
pub struct InheritedKeys {
    pub solution: SolutionKey,
    pub salt: String,
    /// How many seeds a failing generator gets. The file calls this `retries`.
    pub tries: u64,
}

/// The key `solution`, which names the program that writes answers.
#[derive(Clone, Default, PartialEq)]
pub enum SolutionKey {
    /// Any right submission will do.
    #[default]
    Absent,
    /// No solution may write the answers.
    Null,
    Command(String),
}

impl CaseEntry {
    /// Whether the input is copied or spelled out.
    pub fn has_manual_input(&self) -> bool {
        self.copy.is_some() || self.texts.contains_key("in")
    }
}

/// Reads the keys of a case that are not inherited. An entry that is only text is a command.
pub fn case_entry(entry: &Value) -> Result<CaseEntry, String> {
    let text_of = |key: &str| match entry.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(settings @ Value::Object(_)) if key == "yaml" => Ok(Some(settings.to_string())),
        Some(value) => match yaml::scalar(value) {
            // Reading has put this character in the place of bytes that are not UTF-8.
            Some(text) if text.contains('\u{fffd}') => Err(format!("`{key}` is not UTF-8")),
            Some(text) => Ok(Some(text)),
            None => Err(format!("`{key}` must be text; put it in quotes")),
        },
    };
    if entry.is_array() {
        return Err("a case is a command or a mapping, and a list belongs under `data`".to_owned());
    }
    let mut case = CaseEntry::default();
    // An old version has `input` for `generate`, and a path that ends in `.in` for `copy`.
    let command = text_of("generate")?.or(text_of("input")?);
    let command = &command.or(yaml::scalar(entry)).unwrap_or_default();
    if let Some(stem) = command.strip_suffix(".in")
        && !stem.contains(' ')
    {
        case.copy = Some(stem.to_owned());
    } else if !command.trim().is_empty() {
        case.command = Some(command.to_owned());
    }
    case.copy = text_of("copy")?.or(case.copy);
    for extension in CASE_EXTENSIONS {
        if let Some(mut text) = text_of(extension)? {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            case.texts.insert(extension, text);
        }
    }
    Ok(case)
}
