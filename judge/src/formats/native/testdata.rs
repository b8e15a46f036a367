//! The test data folder: where it is, the cases in it, and the places for new ones.

use std::path::{Path, PathBuf};

use crate::formats::cases::{self, NOT_CASES};
use crate::formats::discover;
use crate::model::paths::display_path;
use crate::model::{Case, Description, Error, Faults, Id, Problem, Result};
use crate::sys::{files, write};

/// The folders of cases and of solutions, whether or not they exist yet.
pub fn data_folders(folder: &Path) -> Result<(PathBuf, PathBuf), Error> {
    let own = ["testdata", "solutions"].map(|name| folder.join(name));
    let Some((root, id)) = discover::below_problems(folder) else {
        return Ok(own.into());
    };
    let shared = ["testdata", "solutions"].map(|name| id.path_in(&root.join(name)));
    match (
        own.iter().find(|path| path.exists()),
        shared.iter().find(|path| path.exists()),
    ) {
        (Some(own), Some(shared)) => {
            let message = format!("this problem also has {}", display_path(shared));
            Err(Error::at(own, message).remedy(
                "keep cases and solutions both in the problem's folder, or both beside problems/",
            ))
        }
        (Some(_), None) => Ok(own.into()),
        (None, _) => Ok(shared.into()),
    }
}

pub fn read(problem: &mut Description, root: &Path, faults: &mut Faults) {
    for (id, files) in cases::grouped(root, faults) {
        if id
            .split_once('/')
            .is_some_and(|(folder, _)| NOT_CASES.contains(&folder))
        {
            faults.extend(cases::add_self_test(&mut problem.authoring, id, files).err());
            continue;
        }
        let answer = files.answer.or(files.output);
        match files.input {
            Some(input) => problem.cases.push(
                Case {
                    id,
                    input,
                    answer,
                    ..Case::default()
                }
                .into(),
            ),
            None => problem.stray_answers.extend(answer),
        }
    }
}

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
        let stem = id.path_in(folder_of(problem)?);
        let existing = |extensions: &[&str]| {
            let mut candidates = extensions.iter().map(|end| stem.with_added_extension(end));
            let found = candidates.find(|path| files::is_taken(path) && !files::is_compiled(path));
            found.unwrap_or_else(|| stem.with_added_extension(extensions[0]))
        };
        Ok(Self {
            input: existing(&["in", "IN", "In"]),
            answer: existing(&["ans", "ANS", "Ans", "out", "OUT", "Out"]),
        })
    }

    /// Copies in whichever of the two files are given.
    pub fn store(&self, input: Option<&Path>, answer: Option<&Path>) -> Result<()> {
        let mut copies = Vec::new();
        // The input comes last, since it is what makes the case exist.
        for (path, source) in [(&self.answer, answer), (&self.input, input)] {
            if let Some(source) = source {
                copies.push((path, files::open(source)?));
            }
        }
        write::write_together(copies)
    }
}
