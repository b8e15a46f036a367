//! `--keep-output`: saves what each run printed, as `ROOT/PROBLEM/SOLUTION/CASE.out` and the like.

use std::fs;
use std::path::{Path, PathBuf};

use super::execution::Execution;
use judge_base::model::{Error, Id, Result};
use judge_base::sys::write::{self, Existing};

/// Where one solution's outputs go.
pub struct OutputDir {
    /// The folder that the user named.
    root: PathBuf,
    folder: PathBuf,
}

impl OutputDir {
    pub fn new(root: &Path, problem: &Id, solution: &Id) -> Self {
        Self {
            root: root.to_owned(),
            folder: solution.path_in(&problem.path_in(root)),
        }
    }

    /// The files for a case's stdout, its stderr and its dialogue.
    fn paths(&self, case: &Id) -> Result<[PathBuf; 3]> {
        let stem = case.path_in(&self.folder);
        let parents = stem.ancestors().skip(1);
        let mut folders = parents.take_while(|folder| *folder != self.root);
        if let Some(link) = folders.find(|folder| folder.is_symlink()) {
            let error = Error::at(link, "is a link, and output is not kept through one");
            return Err(error.remedy("remove it, or name another folder"));
        }
        Ok(["out", "err", "interaction"].map(|extension| stem.with_added_extension(extension)))
    }

    pub(super) fn save(&self, case: &Id, execution: &Execution) -> Result<()> {
        let [out, err, interaction] = self.paths(case)?;
        write::write([(out, execution.output.reader(), Existing::Discard)])?;
        let (stderr, dialogue) = (&execution.whole_stderr[..], execution.whole_dialogue());
        for (path, text) in [(err, stderr), (interaction, dialogue)] {
            if text.is_empty() {
                let _ = fs::remove_file(path);
            } else {
                write::write([(path, text, Existing::Discard)])?;
            }
        }
        Ok(())
    }

    /// Removes the files of a case that was run ahead of time, and then not needed.
    pub fn discard(&self, case: &Id) {
        for path in self.paths(case).into_iter().flatten() {
            let _ = fs::remove_file(path);
        }
    }
}
