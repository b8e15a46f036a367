//! The files that a program refers to but may not have, which can explain why it fails.

use std::collections::BTreeSet;
use std::path::PathBuf;

use judge_base::model::paths::{display_path, stem_of};
use judge_source::{contains_any, words};

const SIGNS_OF_ABSENCE: [&str; 5] = [
    "no such file",
    "not found",
    "no module",
    "cannot find",
    "couldn't read",
];

#[derive(Default)]
pub struct WithheldFiles(BTreeSet<PathBuf>);

impl WithheldFiles {
    pub(super) fn insert(&mut self, file: PathBuf) {
        self.0.insert(file);
    }

    /// A hint, if a compiler's or a runtime's message says that one of these files is missing.
    pub fn hint(&self, message: &str) -> Option<String> {
        let is_complaint = |line: &&str| contains_any(&line.to_lowercase(), &SIGNS_OF_ABSENCE);
        let complaints = message.lines().filter(is_complaint);
        let names: Vec<_> = complaints.flat_map(|line| words(line, "_-")).collect();
        let is_missed = |file: &&PathBuf| names.contains(&stem_of(file).as_str());
        let file = display_path(self.0.iter().find(is_missed)?);
        Some(format!(
            "the judge withholds {file}: no program may have test data, and no \
             submission the work of another; if each folder is one person's, \
             say --author-per folder"
        ))
    }
}
