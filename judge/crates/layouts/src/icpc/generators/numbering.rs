//! The order of the entries in `generators.yaml`, and the numbers that BAPCtools gives them.
//!
//! A folder's `data` is a mapping or a list, and only the entries of a list get numbers. Folders
//! are numbered among their siblings, and cases across the whole file.

use serde_json::{Map, Value};

pub type Mapping = Map<String, Value>;

pub const MAX_COUNT: usize = 100;
/// A mapping with one of these keys is a case, and any other mapping is a folder.
pub const CASE_KEYS: &str = "generate input copy count match in ans out yaml interaction hint desc \
    in.statement ans.statement in.download ans.download";

pub fn as_folder(entry: &Value) -> Option<&Mapping> {
    let is_case = |keys: &Mapping| CASE_KEYS.split(' ').any(|key| keys.contains_key(key));
    entry.as_object().filter(|keys| !is_case(keys))
}

pub fn is_numbered(folder: &Mapping) -> bool {
    folder.get("data").is_some_and(Value::is_array)
}

/// A folder's entries under their keys, in order. The key `~` stands for an empty name.
pub fn children(folder: &Mapping) -> Vec<(&str, &Value)> {
    fn sorted(entries: &Value) -> Vec<(&str, &Value)> {
        let mut all = Vec::new();
        for (key, entry) in entries.as_object().into_iter().flatten() {
            all.push((if key == "~" { "" } else { key.as_str() }, entry));
        }
        all.sort_by_key(|(key, _)| *key);
        all
    }
    match folder.get("data") {
        Some(Value::Array(list)) => list.iter().flat_map(sorted).collect(),
        Some(mapping) => sorted(mapping),
        None => Vec::new(),
    }
}

/// The value of `{count}` for each case that an entry gives. Without the key `count` there is one
/// case, which has no value. Returns `None` if the key is malformed or gives too many cases.
pub fn counts(entry: &Value) -> Option<Vec<Option<i64>>> {
    let values: Vec<_> = match entry.get("count") {
        None | Some(Value::Null) => return Some(vec![None]),
        Some(Value::Array(list)) => list.iter().map(Value::as_i64).collect::<Option<_>>()?,
        Some(Value::String(range)) => {
            let (first, last) = range.split_once("..=")?;
            let range = first.parse().ok()?..=last.parse().ok()?;
            range.take(MAX_COUNT + 1).collect()
        }
        Some(count) => (1..=count.as_i64()?).take(MAX_COUNT + 1).collect(),
    };
    if values.is_empty() || values.len() > MAX_COUNT {
        return None;
    }
    Some(values.into_iter().map(Some).collect())
}

/// The width to which counts are padded in names. Only consecutive counts are padded.
pub fn count_width(counts: &[Option<i64>]) -> usize {
    let values = counts.iter().flatten().map(|count| i128::from(*count));
    match (values.clone().min(), values.max()) {
        (Some(least), Some(most)) if most - least + 1 == counts.len() as i128 => {
            least.to_string().len().max(most.to_string().len())
        }
        _ => 0,
    }
}

/// Counts the cases at any depth that get a number.
pub fn numbered_cases(folder: &Mapping) -> usize {
    let mut total = 0;
    for (_, entry) in children(folder) {
        if let Some(inner) = as_folder(entry) {
            total += numbered_cases(inner);
        } else if is_numbered(folder) {
            total += counts(entry).map_or(0, |counts| counts.len());
        }
    }
    total
}

/// Gives out the numbers from 1, padded to the width of the last.
pub struct Numberer {
    given: usize,
    width: usize,
}

impl Numberer {
    pub fn up_to(last: usize) -> Self {
        let width = last.to_string().len();
        Self { given: 0, width }
    }

    /// The name of the next entry of `folder`: its key, after a number if the folder gives one.
    pub fn name(&mut self, folder: &Mapping, key: &str) -> String {
        if !is_numbered(folder) {
            return key.to_owned();
        }
        self.given += 1;
        let separator = if key.is_empty() { "" } else { "-" };
        format!("{:01$}{separator}{key}", self.given, self.width)
    }
}
