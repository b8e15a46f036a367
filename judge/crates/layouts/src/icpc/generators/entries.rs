//! Parses `generators.yaml` into what it says of each case. Nothing here touches the disk.
//!
//! ```yaml
//! data:
//!   secret:
//!     data:
//!       - tiny: {in: "1"}                              # secret/1-tiny
//!       - big: {generate: "gen.py {seed}", count: 2}   # secret/2-big-1 and secret/3-big-2
//! ```

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::Display;

use serde_json::Value;

use super::case::{CaseEntry, InheritedKeys, SolutionKey, case_entry};
use super::numbering::{self, CASE_KEYS, MAX_COUNT, Mapping, Numberer, as_folder};
use crate::misspelling::unknown_key;
use crate::parts::MAX_RECIPES;
use crate::yaml::{self, Yaml};
use judge_base::model::WarningKind::{IgnoredRule, MissingCases};
use judge_base::model::text::{is_among, words};
use judge_base::model::units::{MIB, show_size};
use judge_base::model::{Constants, Error, Id, Result, Warning};

const MAX_TRIES: u64 = 100;
/// `count`, `retries`, `include`, constants and aliases all repeat text, so a short file could
/// otherwise fill the memory.
const MAX_EXPANDED_BYTES: u64 = 16 * MIB;
/// The folders of `data/`, in the order in which their cases are numbered.
const ROOT_FOLDERS: &str = "sample secret invalid_output invalid_outputs invalid_answer \
    invalid_answers invalid_input invalid_inputs valid_output valid_outputs testing_tool_test fuzz";
/// The keys that any version of BAPCtools allows, besides those that mark a case.
const OTHER_KEYS: &str = "data include test_group.yaml testdata.yaml type solution random_salt \
    retries visualizer generators version gitignore_generated parallel png svg";
/// An entry needs one of these keys to give any input.
const INPUT_KEYS: [&str; 6] = ["data", "include", "generate", "input", "copy", "in"];

/// The `data/` folder that the file describes.
#[derive(Default)]
pub struct DescribedData {
    pub cases: BTreeMap<Id, CaseEntry>,
    /// Maps each case that an `include` adds to the original case.
    pub included: BTreeMap<Id, Id>,
    /// The text of each folder's `test_group.yaml` or `testdata.yaml`, by its path.
    pub settings_files: BTreeMap<String, String>,
    pub warnings: Vec<Warning>,
}

struct EntryParser<'a> {
    file: &'a Yaml,
    described: DescribedData,
    /// The cases and folders so far, under the keys by which an `include` names them.
    ids_by_key: HashMap<&'a str, Vec<Id>>,
    case_numberer: Numberer,
    constants: &'a Constants,
    expanded_bytes: u64,
}

pub fn parse(file: &Yaml, constants: &Constants) -> Result<DescribedData> {
    let mut parser = EntryParser {
        file,
        described: DescribedData::default(),
        ids_by_key: HashMap::new(),
        case_numberer: Numberer::up_to(numbering::numbered_cases(&file.map)),
        constants,
        expanded_bytes: 0,
    };
    parser.add_folder(&Id::default(), &file.map, &InheritedKeys::default())?;
    Ok(parser.described)
}

impl<'a> EntryParser<'a> {
    /// The root folder, `data/`, has the empty id.
    fn add_folder(&mut self, id: &Id, folder: &'a Mapping, above: &InheritedKeys) -> Result<()> {
        let inherited = self.inherit(id, folder, above)?;
        for name in ["testdata.yaml", "test_group.yaml"] {
            match folder.get(name) {
                None | Some(Value::Null) => {}
                Some(settings @ Value::Object(_)) => {
                    // JSON is valid YAML.
                    let files = &mut self.described.settings_files;
                    files.insert(join(id, name), settings.to_string());
                }
                Some(_) => return Err(self.error(id, format!("`{name}` must be a mapping"))),
            }
        }
        // This comes first, since an `include` can name only earlier entries.
        let originals = self.cases_to_include(id, folder)?;
        if !folder.get("data").is_none_or(is_valid_data) {
            let message = "`data` must be a mapping, or a list of entries with one name each";
            return Err(self.error(id, message));
        }
        let mut children = numbering::children(folder);
        if id.is_empty() {
            self.sort_root_folders(&mut children);
        }
        let subfolders = children.iter().filter_map(|(_, entry)| as_folder(entry));
        let mut folder_numberer = Numberer::up_to(subfolders.count());
        for (key, entry) in children {
            // The root has no cases. An old version names a folder of stored cases by a bare key.
            if let Some(subfolder) = as_folder(entry) {
                let inner = self.child_id(id, &folder_numberer.name(folder, key))?;
                self.ids_by_key.entry(key).or_default().push(inner.clone());
                self.add_folder(&inner, subfolder, &inherited)?;
            } else if !id.is_empty() {
                self.add_cases(id, folder, key, entry, &inherited)?;
            } else if !entry.is_null() {
                return Err(self.error(id, format!("`{key}` must be a folder, and not a case")));
            }
        }
        for original in originals {
            self.include(id, original)?;
        }
        self.check_size()
    }

    /// Also warns of the folders that BAPCtools does not know.
    fn sort_root_folders(&mut self, children: &mut [(&str, &Value)]) {
        let position = |key: &str| ROOT_FOLDERS.split(' ').position(|known| known == key);
        for &(key, _) in children.iter() {
            // `bad` is a folder that the ICPC tools know, though it has no place in the order.
            if position(key).is_none() && key != "bad" {
                let message = format!(
                    "generators.yaml: ignoring `{key}`, which is neither sample nor secret"
                );
                let warning = Warning::new(MissingCases, message);
                self.described.warnings.push(warning);
            }
        }
        let after_all_known = ROOT_FOLDERS.split(' ').count();
        children.sort_by_key(|(key, _)| position(key).unwrap_or(after_all_known));
    }

    /// Adds the cases that one entry of a folder gives: one, or as many as its `count` says.
    fn add_cases(
        &mut self,
        folder_id: &Id,
        folder: &Mapping,
        key: &'a str,
        entry: &Value,
        above: &InheritedKeys,
    ) -> Result<()> {
        let Some(counts) = numbering::counts(entry) else {
            let message = format!("the `count` of `{key}` must give 1 to {MAX_COUNT} numbers");
            return Err(self.error(folder_id, message));
        };
        let mut case = case_entry(entry)
            .map_err(|cause| self.error(folder_id, format!("`{key}`: {cause}")))?;
        case.inherited = match entry.as_object() {
            Some(keys) => self.inherit(folder_id, keys, above)?,
            None => above.clone(),
        };
        self.count_bytes(self.bytes_of(&case) * counts.len() as u64)?;
        let (key, width) = (key.trim_end_matches(".in"), numbering::count_width(&counts));
        for count in counts {
            let mut name = self.case_numberer.name(folder, key);
            if let Some(count) = count {
                name += &format!("-{count:0width$}");
            }
            let id = self.child_id(folder_id, &name)?;
            if self.described.cases.contains_key(&id) {
                return Err(self.error(&id, "two cases have this name"));
            }
            self.ids_by_key.entry(key).or_default().push(id.clone());
            case.count = count;
            self.described.cases.insert(id, case.clone());
        }
        self.check_size()
    }

    /// Checks the keys of a case or a folder, and lays them over those of the folder above.
    fn inherit(&mut self, id: &Id, keys: &Mapping, above: &InheritedKeys) -> Result<InheritedKeys> {
        for key in keys.keys() {
            if is_among(CASE_KEYS, key) || is_among(OTHER_KEYS, key) {
                continue;
            }
            // If the entry gives no input, the unknown key was most likely meant to give it.
            if !INPUT_KEYS.iter().any(|key| keys.contains_key(*key)) {
                return Err(self.error(id, format!("there is no key `{key}`")));
            }
            let known = format!("{CASE_KEYS} {OTHER_KEYS}");
            let warning = unknown_key(&self.file.path, key, &known, IgnoredRule);
            self.described.warnings.push(warning);
        }
        let mut inherited = above.clone();
        if let Some(retries) = keys.get("retries") {
            let Some(tries @ 1..=MAX_TRIES) = retries.as_u64() else {
                return Err(self.error(id, format!("`retries` must be from 1 to {MAX_TRIES}")));
            };
            inherited.tries = tries;
        }
        if let Some(value) = keys.get("solution") {
            inherited.solution =
                yaml::scalar(value).map_or(SolutionKey::Null, SolutionKey::Command);
        }
        if let Some(salt) = keys.get("random_salt").and_then(yaml::scalar) {
            inherited.salt = salt;
        }
        Ok(inherited)
    }

    /// The original cases that a folder's `include` names, by the keys of cases and of folders.
    fn cases_to_include(&self, id: &Id, folder: &Mapping) -> Result<BTreeSet<Id>> {
        let Some(keys) = yaml::words(folder.get("include").unwrap_or(&Value::Null)) else {
            return Err(self.error(id, "`include` must be a list of keys"));
        };
        let mut originals = BTreeSet::new();
        for key in BTreeSet::from_iter(keys) {
            let Some([named]) = self.ids_by_key.get(key.as_str()).map(Vec::as_slice) else {
                let cause = "which is not the key of exactly one earlier case or folder";
                return Err(self.error(id, format!("`include` names `{key}`, {cause}")));
            };
            let own = within(&self.described.cases, named).map(|(case, _)| case);
            let included = within(&self.described.included, named).map(|(_, original)| original);
            originals.extend(own.chain(included).cloned());
        }
        Ok(originals)
    }

    /// Adds a case to a folder, under the name that the original has.
    fn include(&mut self, folder: &Id, original: Id) -> Result<()> {
        let id = self.child_id(folder, original.rsplit('/').next().unwrap_or_default())?;
        self.count_bytes(self.bytes_of(&self.described.cases[&original]))?;
        let earlier = self.described.included.insert(id.clone(), original.clone());
        if self.described.cases.contains_key(&id) || earlier.is_some_and(|it| it != original) {
            return Err(self.error(&id, "an included case has this name too"));
        }
        Ok(())
    }

    fn child_id(&self, parent: &Id, name: &str) -> Result<Id> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        let is_valid = name.chars().all(is_allowed) && !name.starts_with(['.', '-']);
        if !is_valid || name.is_empty() || name.len() > 200 {
            return Err(self.error(parent, format!("`{name}` cannot name a case or a folder")));
        }
        Ok(Id::new(join(parent, name)))
    }

    /// About how much text one case of this entry needs.
    fn bytes_of(&self, case: &CaseEntry) -> u64 {
        let InheritedKeys {
            solution,
            salt,
            tries,
        } = &case.inherited;
        let texts = case.texts.values().chain(&case.copy).chain([salt]);
        let mut bytes: usize = texts.map(String::len).sum();
        if let SolutionKey::Command(command) = solution {
            bytes += command.len();
        }
        let command = case.command.as_deref().unwrap_or_default();
        let generator = command.split_whitespace().next().unwrap_or_default();
        let files = self
            .file
            .get("generators")
            .and_then(|all| all.get(generator));
        bytes += files.map_or(0, |files| files.to_string().len());
        let constants = words(command).filter_map(|word| self.constants.get(word));
        let command_bytes = command.len() + constants.map(String::len).sum::<usize>();
        bytes as u64 + command_bytes as u64 * (*tries).max(1)
    }

    fn count_bytes(&mut self, bytes: u64) -> Result<()> {
        self.expanded_bytes += bytes;
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            let limit = show_size(MAX_EXPANDED_BYTES);
            let message = format!("the texts and commands of its cases together exceed {limit}");
            return Err(self.file.error(message));
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        if self.described.cases.len() + self.described.included.len() > MAX_RECIPES {
            let message = format!("it describes more than {MAX_RECIPES} cases");
            return Err(self.file.error(message));
        }
        Ok(())
    }

    fn error(&self, id: &Id, cause: impl Display) -> Error {
        if id.is_empty() {
            self.file.error(cause)
        } else {
            self.file.error(format!("{id}: {cause}"))
        }
    }
}

fn is_valid_data(data: &Value) -> bool {
    let has_one_name = |entry: &Value| entry.as_object().is_some_and(|entry| entry.len() == 1);
    match data {
        Value::Array(list) => list.iter().all(has_one_name),
        _ => data.is_object() || data.is_null(),
    }
}

fn join(folder: &Id, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// The entries whose id is `root` or lies below it.
fn within<'a, T>(map: &'a BTreeMap<Id, T>, root: &'a Id) -> impl Iterator<Item = (&'a Id, &'a T)> {
    map.range(root.clone()..)
        .take_while(|(id, _)| id.starts_with(root.as_str()))
        .filter(|(id, _)| id.is_within(root))
}
