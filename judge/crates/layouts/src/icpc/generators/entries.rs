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

use super::numbering::{self, CASE_KEYS, MAX_COUNT, Mapping, Numberer, as_folder};
use crate::source_files::MAX_RECIPES;
use crate::yaml::{self, Yaml};
use judge_base::model::WarningKind::IgnoredSetting;
use judge_base::model::{Error, Id, Result, Warning};

/// The files of a case that an entry can spell out, copy or include.
pub const CASE_EXTENSIONS: [&str; 5] = ["in", "ans", "out", "yaml", "interaction"];
const MAX_TRIES: u64 = 100;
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

struct EntryParser<'a> {
    file: &'a Yaml,
    described: DescribedData,
    /// The cases and folders so far, under the keys by which an `include` names them.
    ids_by_key: HashMap<&'a str, Vec<Id>>,
    case_numberer: Numberer,
}

pub fn parse(file: &Yaml) -> Result<DescribedData> {
    let mut parser = EntryParser {
        file,
        described: DescribedData::default(),
        ids_by_key: HashMap::new(),
        case_numberer: Numberer::up_to(numbering::numbered_cases(&file.map)),
    };
    parser.add_folder(&Id::default(), &file.map, &InheritedKeys::default())?;
    Ok(parser.described)
}

impl<'a> EntryParser<'a> {
    /// The root folder, `data/`, has the empty id.
    fn add_folder(&mut self, id: &Id, folder: &'a Mapping, above: &InheritedKeys) -> Result<()> {
        let inherited = self.inherit(id, folder, above)?;
        for name in ["testdata.yaml", "test_group.yaml"] {
            if let Some(settings @ Value::Object(_)) = folder.get(name) {
                // JSON is valid YAML.
                let files = &mut self.described.settings_files;
                files.insert(join(id, name), settings.to_string());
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
                let warning = Warning::new(IgnoredSetting, message);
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
        let mut case = case_entry(entry);
        case.inherited = match entry.as_object() {
            Some(keys) => self.inherit(folder_id, keys, above)?,
            None => above.clone(),
        };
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
            let mut known = CASE_KEYS.split(' ').chain(OTHER_KEYS.split(' '));
            if known.any(|known| known == key) {
                continue;
            }
            // If the entry gives no input, the unknown key was most likely meant to give it.
            if !INPUT_KEYS.iter().any(|key| keys.contains_key(*key)) {
                return Err(self.error(id, format!("there is no key `{key}`")));
            }
            self.described.warnings.push(self.file.unknown_key(key));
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
        let keys = folder.get("include").and_then(yaml::words);
        let mut originals = BTreeSet::new();
        for key in keys.unwrap_or_default() {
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

/// Reads the keys of a case that are not inherited. An entry that is only text is a command.
fn case_entry(entry: &Value) -> CaseEntry {
    let mut case = CaseEntry::default();
    // An old version has `input` for `generate`, and a path that ends in `.in` for `copy`.
    let command = entry.get("generate").or(entry.get("input"));
    let command = command.unwrap_or(entry).as_str().unwrap_or_default();
    if let Some(stem) = command.strip_suffix(".in")
        && !stem.contains(' ')
    {
        case.copy = Some(stem.to_owned());
    } else if !command.trim().is_empty() {
        case.command = Some(command.to_owned());
    }
    case.copy = entry.get("copy").and_then(yaml::scalar).or(case.copy);
    for extension in CASE_EXTENSIONS {
        let text = match entry.get(extension) {
            Some(settings @ Value::Object(_)) if extension == "yaml" => Some(settings.to_string()),
            value => value.and_then(yaml::scalar),
        };
        if let Some(mut text) = text {
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
            case.texts.insert(extension, text);
        }
    }
    case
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
