//! Which solutions a command line asks for, and the names that they go by.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::loader::Described;
use super::submissions::{self, AuthorPer};
use super::targets::{Target, Wanted, locate};
use judge_base::model::paths::name_of;
use judge_base::model::{Choice, Error, Expectation, Id, Program, Reach, Solution};

/// Marks the wanted solutions, and adds those that are not the problem's own.
pub fn choose_solutions(described: &mut Described, target: Target, author_per: Option<AuthorPer>) {
    let problem = &mut described.description;
    if !target.whole {
        for solution in &mut problem.solutions {
            solution.choice = Choice::LeftOut;
        }
    }
    // Each with the longer name that it gets if its own is not the only one.
    let mut outsiders: Vec<(Solution, PathBuf)> = Vec::new();

    for Wanted { path, typed } in target.wanted {
        let choice = if path.is_dir() {
            Choice::Included
        } else {
            Choice::Named
        };
        if choose_own(&mut problem.solutions, &path, choice) {
            continue;
        }
        if path.is_dir() {
            let found = submissions::read(&path, author_per, problem, &mut described.faults);
            if found.is_empty() {
                described
                    .faults
                    .push(Error::at(&typed, "no source files here"));
            }
            for solution in found {
                let spelling = solution.id.path_in(&typed);
                outsiders.push((Solution { choice, ..solution }, spelling));
            }
        } else if let Some((known, _)) = outsiders
            .iter_mut()
            .find(|(known, _)| known.program.path == path)
        {
            known.choice = choice;
        } else {
            let id = Id::new(name_of(&path));
            let program = Program {
                reach: Reach::Own,
                ..problem.solution_at(path)
            };
            outsiders.push((
                Solution {
                    choice,
                    ..Solution::new(id, program, Expectation::accepted())
                },
                typed,
            ));
        }
    }
    let own = problem
        .solutions
        .iter_mut()
        .filter(|solution| solution.is_chosen());
    let mut ids: Vec<_> = own
        .map(|solution| {
            let spelling = PathBuf::from(solution.id.as_str());
            (&mut solution.id, spelling)
        })
        .collect();
    ids.extend(
        outsiders
            .iter_mut()
            .map(|(solution, spelling)| (&mut solution.id, spelling.clone())),
    );
    tell_apart(ids);

    problem
        .solutions
        .extend(outsiders.into_iter().map(|(solution, _)| solution));
}

/// Whether any of the problem's own solutions is, holds or lies below `path`.
fn choose_own(solutions: &mut [Solution], path: &Path, choice: Choice) -> bool {
    let mut is_known = false;
    for solution in solutions {
        let own = &solution.program.path;
        if own.starts_with(path)
            || path.starts_with(own)
            || locate(own).is_ok_and(|own| own == path)
        {
            solution.choice = solution.choice.max(choice);
            is_known = true;
        }
    }
    is_known
}

/// Gives ids that clash their longer spellings.
pub fn tell_apart(ids: Vec<(&mut Id, PathBuf)>) {
    let mut uses: HashMap<Id, usize> = HashMap::new();
    for (id, _) in &ids {
        *uses.entry((*id).clone()).or_default() += 1;
    }
    for (id, longer) in ids {
        if uses[&*id] > 1 {
            *id = Id::of(&longer, Path::new(""));
        }
    }
}
