//! Pairs loose inputs with their answers. The naming rules are in [`names`].

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::ignored;
use judge_base::model::text::natural_order;
use judge_base::model::{Case, Faults, Id, Warning, WarningKind};
use judge_base::sys::files::is_compiled;
use judge_base::testdata::names;

pub struct Pairs {
    /// In natural order. A case may lack an answer.
    pub cases: Vec<Case>,
    /// The files that look like answers, and belong to no input.
    pub lone_answers: Vec<PathBuf>,
}

pub fn lone_answers_warning(answers: Vec<PathBuf>, root: &Path) -> Option<Warning> {
    let what = "what looks like an answer, and has no input";
    ignored::warning(WarningKind::IgnoredCases, what, answers, root)
}

/// The files beside `NAME.in` that would be taken for its answer.
pub fn answers_beside(input: &Path) -> Vec<PathBuf> {
    names::loose_answer_extensions()
        .iter()
        .map(|extension| input.with_extension(extension))
        .filter(|answer| answer.is_file() && !is_compiled(answer))
        .collect()
}

pub fn pair_below(disk: &dyn Disk, folder: &Path) -> Result<Pairs, Faults> {
    Ok(pair(disk, folder, &disk.files_below(folder)?))
}

/// Pairs some `paths` below `root`, to which the cases' ids are relative.
pub fn pair(disk: &dyn Disk, root: &Path, paths: &[PathBuf]) -> Pairs {
    let lower_case = |path: &Path| path.to_string_lossy().to_lowercase();
    let by_lower_case: HashMap<_, _> = paths.iter().map(|path| (lower_case(path), path)).collect();
    // A compiler's `a.out` is not the answer to `a.in`.
    let is_data = |path: &Path| !disk.is_dir(path) && !disk.is_compiled(path);
    let is_polygon_input = |path: &Path| {
        path.extension().is_none() && disk.is_file(&path.with_extension(names::POLYGON_ANSWER))
    };
    let mut cases = Vec::new();
    let mut used = HashSet::new();
    for input in paths {
        let is_input = names::is_loose_input(input, root) || is_polygon_input(input);
        if !is_input || !is_data(input) {
            continue;
        }
        let answers: Vec<_> = names::loose_answer_paths(input, root)
            .iter()
            .filter_map(|path| by_lower_case.get(&lower_case(path)).copied())
            .collect();
        cases.push(Case {
            id: Id::of(&names::loose_case_name(input), root),
            input: input.clone(),
            answer: answers.iter().copied().find(|path| is_data(path)).cloned(),
            ..Case::default()
        });
        used.insert(input);
        used.extend(answers);
    }
    cases.sort_by(|a, b| natural_order(&a.id, &b.id));
    let is_lone_answer = |path: &&PathBuf| {
        !used.contains(path) && names::is_loose_answer(path, root) && is_data(path)
    };
    let lone_answers = paths.iter().filter(is_lone_answer).cloned().collect();
    Pairs {
        cases,
        lone_answers,
    }
}
