//! `--keep-output`.

use std::fs;
use std::path::{Path, PathBuf};

use super::execution::Execution;
use judge_base::model::{Error, Id, Result};
use judge_base::sys::write::{self, Existing};

/// Where one solution's outputs go.
pub struct Shelf {
    /// As the user named it.
    root: PathBuf,
    folder: PathBuf,
}

impl Shelf {
    pub fn new(root: &Path, problem: &Id, solution: &Id) -> Self {
        Self {
            root: root.to_owned(),
            folder: solution.path_in(&problem.path_in(root)),
        }
    }

    /// Those of stdout, of stderr and of the dialogue.
    fn paths(&self, case: &Id) -> Result<[PathBuf; 3]> {
        let stem = case.path_in(&self.folder);
        let mut folders = stem
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.root);
        if let Some(link) = folders.find(|folder| folder.is_symlink()) {
            let error = Error::at(link, "is a link, and output is not kept through one");
            return Err(error.remedy("remove it, or name another folder"));
        }
        Ok(["out", "err", "interaction"].map(|extension| stem.with_added_extension(extension)))
    }

    pub(super) fn save(&self, case: &Id, execution: &Execution) -> Result<()> {
        let [out, err, interaction] = self.paths(case)?;
        write::write([(out, execution.output.reader(), Existing::Discard)])?;
        let dialogue = execution
            .dialogue
            .as_ref()
            .map_or(&[][..], |dialogue| &dialogue.transcript);
        for (path, text) in [
            (err, execution.whole_stderr.as_slice()),
            (interaction, dialogue),
        ] {
            if text.is_empty() {
                let _ = fs::remove_file(path);
            } else {
                write::write([(path, text, Existing::Discard)])?;
            }
        }
        Ok(())
    }

    /// For a case that was run ahead, and then not needed.
    pub fn discard(&self, case: &Id) {
        for path in self.paths(case).into_iter().flatten() {
            let _ = fs::remove_file(path);
        }
    }
}
