//! Finds the files beside a generator that it may read as data, such as a list of words.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::ignored;
use judge_base::model::WarningKind::Suspicious;
use judge_base::model::paths::{display_path, name_of, stem_of};
use judge_base::model::text::is_among;
use judge_base::model::units::MIB;
use judge_base::model::{Description, Warning};
use judge_base::sys::{files, listing, sealed};

const MAX_FILES: usize = 1000;
const MAX_MIB: u64 = 64;
/// The stems of the files and folders that make up a problem, and so are not data.
const PROBLEM_PARTS: &str = "testdata solutions attachments statement problem";

/// The files in and below the generator's folder, except programs, notes and the problem's own
/// parts. If there are too many, it returns none and adds a warning to the problem.
pub fn beside(generator: &Path, problem: &mut Description) -> Vec<PathBuf> {
    let root = &problem.origin.path;
    let folder = generator.parent().unwrap_or(generator);
    if !generator.is_file() || !folder.starts_with(root) || folder.ends_with("..") {
        return Vec::new();
    }
    let is_skipped = |path: &Path| {
        let has_part_name = is_among(PROBLEM_PARTS, &stem_of(path));
        let is_part = has_part_name && path.parent() == Some(root);
        listing::is_clutter(path) || is_part || sealed::is_export(path)
    };
    let is_data = |path: &PathBuf| {
        path.is_file()
            && name_of(path) != "judge.toml"
            && !problem.languages.knows(path)
            && !ignored::is_never_data(path)
            && !files::is_compiled(path)
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let found: Vec<_> = walk
        .into_iter()
        .filter_entry(|entry| !is_skipped(entry.path()))
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .filter(is_data)
        .take(MAX_FILES + 1)
        .collect();
    let size = |file: &PathBuf| file.metadata().map_or(0, |file| file.len());
    if found.len() <= MAX_FILES && found.iter().map(size).sum::<u64>() <= MAX_MIB * MIB {
        return found;
    }
    let message = format!(
        "over {MAX_FILES} files or {MAX_MIB} MiB lie beside {}, so it finds only those that its \
         source names",
        display_path(generator)
    );
    problem.warnings.push(Warning::new(Suspicious, message));
    Vec::new()
}
