//! Marks which solutions of a problem are judged, and keeps their ids distinct.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::submissions::{self, AuthorPer};
use super::targets::{Argument, JudgingTarget};
use crate::disk::{Disk, RealDisk};
use crate::loader::Unvalidated;
use judge_base::model::WarningKind::{IgnoredExpectation, MissingInteractor};
use judge_base::model::paths::name_of;
use judge_base::model::{
    Choice, Description, Error, Expectation, FileAccess, Id, Program, Solution,
};
use judge_base::sys::shell;

/// Marks the problem's own solutions that the target names, and adds its other sources to them.
pub fn choose_solutions(
    unvalidated: &mut Unvalidated,
    target: JudgingTarget,
    author_per: Option<AuthorPer>,
) {
    let (problem, faults) = (&mut unvalidated.description, &mut unvalidated.faults);
    if !target.is_whole {
        for solution in &mut problem.solutions {
            solution.choice = Choice::LeftOut;
        }
    }
    let mut added: Vec<(Solution, PathBuf)> = Vec::new();
    for Argument { path, typed } in target.sources {
        if path.is_dir() {
            if mark_own(&mut problem.solutions, &path, Choice::Included) {
                continue;
            }
            let found = submissions::read(&path, author_per, problem, faults);
            if found.is_empty() {
                faults.push(Error::at(&typed, "no source files here"));
            }
            for solution in found {
                let typed = solution.id.path_in(&typed);
                added.push((solution, typed));
            }
        } else if !mark_own(&mut problem.solutions, &path, Choice::Named) {
            if let Some((known, _)) = added.iter_mut().find(|(it, _)| it.program.path == path) {
                known.choice = Choice::Named;
                continue;
            }
            let id = Id::new(name_of(&path));
            let program = Program {
                file_access: FileAccess::Any,
                ..problem.solution_at(path)
            };
            let mut solution = Solution::new(id, program, Expectation::accepted());
            solution.choice = Choice::Named;
            added.push((solution, typed));
        }
    }

    // What the problem expects of its own solutions does not concern anyone else's.
    if !problem.solutions.iter().any(Solution::is_chosen) {
        problem.warnings.retain(|it| it.kind != IgnoredExpectation);
    }
    add_with_distinct_ids(&mut problem.solutions, added);
}

/// Each added solution comes with its path as typed, which becomes its id if ids clash.
fn add_with_distinct_ids(solutions: &mut Vec<Solution>, mut added: Vec<(Solution, PathBuf)>) {
    let mut ids = Vec::new();
    for solution in solutions.iter_mut().filter(|own| own.is_chosen()) {
        let unchanged = PathBuf::from(solution.id.as_str());
        ids.push((&mut solution.id, unchanged));
    }
    for (solution, typed) in &mut added {
        ids.push((&mut solution.id, typed.clone()));
    }
    lengthen_clashing_ids(ids);
    solutions.extend(added.into_iter().map(|(solution, _)| solution));
}

/// Whether the problem is interactive, and nobody has written its interactor.
pub fn lacks_interactor(problem: &Description) -> bool {
    match &problem.interactor {
        Some(interactor) => !RealDisk.is_taken(&interactor.program.path),
        None => problem
            .warnings
            .iter()
            .any(|it| it.kind == MissingInteractor),
    }
}

/// Skips the solutions of a contestant's problem that needs an interactor, and has none yet.
pub fn skip_without_interactor(problem: &mut Description) {
    if !problem.origin.is_contestants || !lacks_interactor(problem) {
        return;
    }
    problem.interactor = None;
    problem.warnings.retain(|it| it.kind != MissingInteractor);
    for solution in &mut problem.solutions {
        let source = shell::path(&solution.program.path);
        let reason = format!("it needs an interactor: judge new {source} --kind interactive");
        solution.skip = Some(reason);
    }
}

/// Marks each solution that is `path`, holds it or lies below it. Returns whether there was any.
fn mark_own(solutions: &mut [Solution], path: &Path, choice: Choice) -> bool {
    let mut has_marked = false;
    for solution in solutions {
        let own = &solution.program.path;
        let overlaps = own.starts_with(path) || path.starts_with(own);
        if overlaps || RealDisk.locate(own).is_ok_and(|own| own == path) {
            solution.choice = solution.choice.max(choice);
            has_marked = true;
        }
    }
    has_marked
}

/// Replaces each id that occurs more than once by the path that it is paired with.
pub fn lengthen_clashing_ids(ids: Vec<(&mut Id, PathBuf)>) {
    let mut uses: HashMap<Id, usize> = HashMap::new();
    for (id, _) in &ids {
        *uses.entry((*id).clone()).or_default() += 1;
    }
    for (id, path) in ids {
        if uses[&*id] > 1 {
            *id = Id::of(&path, Path::new(""));
        }
    }
}
