//! Layouts that are recognised and not read, so that none is taken for another or passed over.

use std::path::Path;

use walkdir::WalkDir;

use super::layout::Layout;
use judge_base::model::Error;
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::listing::is_clutter;

/// Whose it is, a file that marks it, and a text in that file, since other tools have files of these names too.
const SIGNS: [(&str, &str, &str); 5] = [
    ("Hydro", "testdata/config.yaml", ""),
    ("DMOJ", "init.yml", "test_cases"),
    ("tcframe", "spec.cpp", "tcframe"),
    ("rbx", "problem.rbx.yml", ""),
    ("pisek", "config", "[task]"),
];
/// How far below a folder one is looked for, and among how many folders.
const DEPTH: usize = 3;
const MAX_FOLDERS: usize = 2000;

pub fn refusal(folder: &Path) -> Option<Error> {
    // Hydro's `problem.yaml` is not the ICPC one.
    if Layout::of(folder)
        .is_some_and(|layout| layout != Layout::Icpc || folder.join("data").exists())
    {
        return None;
    }
    let (owner, ..) = SIGNS.iter().find(|(_, file, sign)| {
        read_text(&folder.join(file), MAX_CONFIG_BYTES).is_ok_and(|text| text.contains(sign))
    })?;
    let error = Error::at(
        folder,
        format!("this is a problem in the layout of {owner}, which is not read"),
    );
    Some(error.remedy("`judge run FILE --tests FOLDER` judges a file on its stored cases"))
}

/// Those at or below a folder that no reader has taken.
pub fn below(root: &Path) -> Vec<Error> {
    let walk = WalkDir::new(root)
        .max_depth(DEPTH)
        .sort_by_file_name()
        .into_iter();
    let folders = walk.filter_entry(|entry| {
        entry.file_type().is_dir()
            && (entry.depth() == 0 || !is_clutter(entry.path()))
            && Layout::of(entry.path()).is_none()
    });
    folders
        .flatten()
        .take(MAX_FOLDERS)
        .filter_map(|entry| refusal(entry.path()))
        .collect()
}
