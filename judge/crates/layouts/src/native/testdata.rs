//! The test data folder: where it is, the cases in it, and the places for new ones.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::{cases, discover};
use judge_base::model::paths::display_path;
use judge_base::model::{
    Answer, Case, CaseRules, CaseSpec, Description, Error, Faults, GenerateBlock, Id, Input,
    MAX_CASES, Result,
};
use judge_base::sys::listing;
use judge_base::testdata::NOT_CASES;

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
