//! Where a case of our own layout is stored.

use std::path::{Path, PathBuf};

use crate::model::{Error, Id, Problem, Result};
use crate::sys::files;
use crate::sys::write::{self, Backup, Existing};

pub fn folder_of(problem: &Problem) -> Result<&Path> {
    let read_only = || {
        Error::at(
            &problem.origin().path,
            "cases can only be stored in a problem with a problem.toml",
        )
    };
    problem
        .authoring()
        .testdata
        .as_deref()
        .ok_or_else(read_only)
}

/// Where a case's files are, or would be.
pub struct CasePaths {
    pub input: PathBuf,
    pub answer: PathBuf,
}

impl CasePaths {
    pub fn of(problem: &Problem, id: &Id) -> Result<Self> {
        Ok(Self::below(folder_of(problem)?, id))
    }

    pub fn below(root: &Path, id: &Id) -> Self {
        let stem = id.path_in(root);
        let existing = |extensions: &[&str]| {
            let mut candidates = extensions.iter().map(|end| stem.with_added_extension(end));
            let found = candidates.find(|path| files::is_taken(path) && !files::is_compiled(path));
            found.unwrap_or_else(|| stem.with_added_extension(extensions[0]))
        };
        Self {
            input: existing(&["in", "IN", "In"]),
            answer: existing(&["ans", "ANS", "Ans", "out", "OUT", "Out"]),
        }
    }

    /// Where an interactive sample's dialogue is.
    pub fn dialogue(&self) -> PathBuf {
        self.input.with_extension("interaction")
    }

    /// Copies in whichever of the two files are given.
    pub fn store(
        &self,
        input: Option<(&Path, Existing)>,
        answer: Option<(&Path, Existing)>,
    ) -> Result<Vec<Backup>> {
        let mut copies = Vec::new();
        // The input comes last, since it is what makes the case exist.
        for (path, source) in [(&self.answer, answer), (&self.input, input)] {
            if let Some((source, existing)) = source {
                copies.push((path, files::open(source)?, existing));
            }
        }
        write::write(copies)
    }
}
