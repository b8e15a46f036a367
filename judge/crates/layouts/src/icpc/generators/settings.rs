//! Compares the settings files that `data/` stores with those that `generators.yaml` spells out.

use std::path::Path;

use super::entries::DescribedData;
use crate::ignored;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::IgnoredRule;
use judge_base::model::{Constants, Id, Warning};
use judge_base::read::MAX_CONFIG_BYTES;

/// Warns of the files that differ. `is_whole` says that `data/` stores every case. It is then read
/// as it stands, so a settings file that a stored folder or case lacks counts too.
pub fn stale(package: &Path, described: &DescribedData, is_whole: bool) -> Option<Warning> {
    let path_of = |name: &str| Id::new(name).path_in(&package.join("data"));
    // Each file comes with the folder or the input that it is for.
    let mut files = Vec::new();
    for (name, text) in &described.settings_files {
        files.push((path_of(name), text, path_of(name).with_file_name("")));
    }
    for (id, entry) in &described.cases {
        if let Some(text) = entry.texts.get("yaml") {
            let [file, input] = ["yaml", "in"].map(|it| path_of(&format!("{id}.{it}")));
            files.push((file, text, input));
        }
    }
    let mut stale = Vec::new();
    for (file, text, subject) in files {
        if file.exists() || (is_whole && subject.exists()) {
            let stored = Yaml::read_data(&file, &Constants::new(), MAX_CONFIG_BYTES);
            if let (Ok(stored), Ok(wanted)) = (stored, Yaml::parse_data(&file, text))
                && stored.map != wanted.map
            {
                stale.push(file);
            }
        }
    }
    let what = "what generators.yaml says of settings that are stored otherwise or not at all";
    ignored::warning(IgnoredRule, what, stale, package)
}
