//! Where a case of our own layout is stored.

use std::path::{Path, PathBuf};

use super::names::CaseFile;
use crate::model::{Error, Id, Problem, Result};
use crate::sys::files;
use crate::sys::write::{self, Backup, Existing};

/// The folder of the problem's test data. Only our own layout has one that may be written to.
pub fn folder_of(problem: &Problem) -> Result<&Path> {
    problem.authoring().testdata.as_deref().ok_or_else(|| {
        let message = "cases can only be stored in a problem with a problem.toml";
        Error::at(&problem.origin().path, message)
    })
}

/// The file at `stem` that is of one of these kinds, or else where the first kind would be.
fn existing_or_new(stem: &Path, kinds: &[CaseFile]) -> PathBuf {
    for lower in kinds.iter().map(|kind| kind.extension()) {
        let upper = lower.to_uppercase();
        let capitalised = [&upper[..1], &lower[1..]].concat();
        for extension in [lower, &upper, &capitalised] {
            let path = stem.with_added_extension(extension);
            if files::is_taken(&path) && !files::is_compiled(&path) {
                return path;
            }
        }
    }
    stem.with_added_extension(kinds[0].extension())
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
        Self {
            input: existing_or_new(&stem, &[CaseFile::Input]),
            answer: existing_or_new(&stem, &[CaseFile::Answer, CaseFile::Output]),
        }
    }

    /// Where an interactive sample's dialogue is.
    pub fn dialogue(&self) -> PathBuf {
        self.input.with_extension("interaction")
    }

    /// Copies in whichever of the two files are given, and returns the backups that this made.
    pub fn store(
        &self,
        input: Option<(&Path, Existing)>,
        answer: Option<(&Path, Existing)>,
    ) -> Result<Vec<Backup>> {
        let mut copies = Vec::new();
        // The input comes last, since the case exists as soon as its input does.
        for (path, source) in [(&self.answer, answer), (&self.input, input)] {
            if let Some((source, existing)) = source {
                copies.push((path, files::open(source)?, existing));
            }
        }
        write::write(copies)
    }
}
