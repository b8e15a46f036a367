//! The test data folder: where it is, the cases in it, and the places for new ones.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::formats::cases::{self, NOT_CASES};
use crate::formats::discover;
use crate::model::paths::display_path;
use crate::model::{
    Answer, Case, CaseRules, CaseSpec, Description, Error, Faults, GenerateBlock, Id, Input,
    MAX_CASES, Problem, Result,
};
use crate::sys::write::{self, Backup, Existing};
use crate::sys::{files, listing};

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
    let grouped = cases::grouped(root, problem, faults);
    problem.cases.reserve_exact(grouped.len());
    for (id, files) in grouped {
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

/// Generated cases that are not stored, as in a fresh clone, are still the problem's.
pub fn add_ungenerated(problem: &mut Description, faults: &mut Faults) {
    let blocks = &problem.authoring.generate;
    let Some(root) = problem
        .authoring
        .testdata
        .as_ref()
        .filter(|_| !blocks.is_empty())
    else {
        return;
    };
    if blocks
        .iter()
        .map(|block| block.count)
        .fold(0, usize::saturating_add)
        > MAX_CASES
    {
        faults.extend(faults.is_empty().then(|| listing::too_many(root)));
        return;
    }
    let stored: HashSet<_> = problem.cases.iter().map(|case| case.id.clone()).collect();
    let mut strays: BTreeMap<_, _> = problem
        .stray_answers
        .drain(..)
        .map(|path| (Id::of(&path.with_extension(""), root), path))
        .collect();
    let takes_answers = problem.takes_answers();
    for (id, recipe) in blocks
        .iter()
        .flat_map(GenerateBlock::recipes)
        .filter(|(id, _)| !stored.contains(id))
    {
        // An answer that was left behind may be that of another input.
        strays.remove(&id);
        let answer = if takes_answers {
            Answer::Made
        } else {
            Answer::None
        };
        problem.cases.push(CaseSpec {
            id,
            input: Input::Made(Box::new(recipe)),
            answer,
            rules: CaseRules::default(),
            twin: None,
            answering: None,
        });
    }
    problem.stray_answers.extend(strays.into_values());
    problem
        .cases
        .sort_by(|a, b| cases::running_order(&a.id, &b.id));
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
