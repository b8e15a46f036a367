//! Where the test data, the programs and the user's own files really lie.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::compile::Boundaries;
use crate::model::{Problem, Reach, TestSet};

pub fn boundaries(problems: &[Problem], own_folders: &[&PathBuf]) -> Boundaries {
    let mut test_data = BTreeSet::new();
    let mut programs = Vec::new();
    // System accounts have a folder of programs for a home.
    let home =
        std::env::home_dir().filter(|home| !home.ends_with("bin") && !home.ends_with("sbin"));
    let mut private = Vec::from_iter(home);
    for problem in problems {
        let origin = problem.origin();
        add_test_data(problem, &mut test_data);
        private.extend(origin.folders.iter().chain(&origin.test_data).cloned());
        let is_repository = |folder: &&PathBuf| {
            origin
                .path
                .parent()
                .is_some_and(|above| above.starts_with(folder))
        };
        programs.extend(
            origin
                .folders
                .iter()
                .filter(|folder| !is_repository(folder))
                .cloned(),
        );
        for solution in problem.solutions() {
            if let Reach::Submission(submissions) = &solution.program.reach
                && programs.last() != Some(&submissions.root)
            {
                programs.push(submissions.root.clone());
            }
        }
    }
    Boundaries {
        test_data,
        own_folders: real(own_folders),
        programs: real(programs),
        private: real(private),
    }
}

fn real(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    let real = paths
        .into_iter()
        .filter_map(|path| path.as_ref().canonicalize().ok());
    let distinct: BTreeSet<_> = real.filter(|path| path.parent().is_some()).collect();
    distinct.into_iter().collect()
}

fn add_test_data(problem: &Problem, all: &mut BTreeSet<PathBuf>) {
    let origin = problem.origin();
    // Where cases lie among sources or around one, only their own files are secret.
    let are_found = problem.description().test_set != TestSet::Own && origin.tests.is_none();
    let holds_programs = |folder: &PathBuf| {
        are_found && !folder.ends_with(".cph")
            || problem
                .solutions()
                .iter()
                .any(|solution| solution.program.path.starts_with(folder))
    };
    all.extend(real(
        origin
            .test_data
            .iter()
            .filter(|folder| !holds_programs(folder)),
    ));
    if origin.unpacked.is_some() {
        all.extend(real([&origin.path]));
    }
    // A case may be a link, or lie in a folder that is one.
    let mut real_folders: HashMap<&Path, Option<PathBuf>> = HashMap::new();
    for case in problem.cases() {
        let files = [
            case.stored_input(),
            case.stored_answer(),
            case.rules.files.as_deref(),
        ];
        for file in files.into_iter().flatten() {
            let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
                continue;
            };
            let place = if file.is_symlink() {
                file.canonicalize().ok()
            } else {
                let folder = real_folders
                    .entry(folder)
                    .or_insert_with(|| folder.canonicalize().ok());
                folder.as_ref().map(|folder| folder.join(name))
            };
            if let Some(place) = place
                && !place.ancestors().skip(1).any(|above| all.contains(above))
            {
                all.insert(place);
            }
        }
    }
}
