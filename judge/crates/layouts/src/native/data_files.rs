//! The files beside a generator that it may read.

use judge_base::model::{Warning, WarningKind};
use judge_base::sys::publish;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::strays;
use judge_base::model::Description;
use judge_base::model::paths::{display_path, name_of, stem_of};
use judge_base::sys::{files, listing};

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 64 << 20;
/// What a problem's folder holds for other ends.
const OTHER_USES: [&str; 5] = [
    "testdata",
    "solutions",
    "attachments",
    "statement",
    "problem",
];

/// All but the programs, the notes and the problem's own parts, at any depth.
pub fn beside(generator: &Path, problem: &mut Description) -> Vec<PathBuf> {
    let Some(folder) = generator.parent().filter(|folder| {
        generator.is_file() && folder.starts_with(&problem.origin.path) && !folder.ends_with("..")
    }) else {
        return Vec::new();
    };
    let is_own_part = |path: &Path| {
        path.parent() == Some(&problem.origin.path) && OTHER_USES.contains(&stem_of(path).as_str())
    };
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let entries = walk
        .filter_entry(|entry| {
            !listing::is_clutter(entry.path())
                && !is_own_part(entry.path())
                && !publish::is_export(entry.path())
        })
        .flatten();
    let is_data = |path: &PathBuf| {
        path.is_file()
            && name_of(path) != "judge.toml"
            && !problem.languages.knows(path)
            && !strays::is_note_or_header(path)
            && !files::is_compiled(path)
    };
    let found: Vec<_> = entries
        .map(walkdir::DirEntry::into_path)
        .filter(is_data)
        .take(MAX_FILES + 1)
        .collect();
    let bytes: u64 = found
        .iter()
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum();
    if found.len() <= MAX_FILES && bytes <= MAX_BYTES {
        return found;
    }
    problem.warnings.push(Warning::new(WarningKind::Suspicious, format!("over {MAX_FILES} files or {} MiB lie beside {}, so it finds only those that its source names", MAX_BYTES >> 20, display_path(generator))));
    Vec::new()
}
