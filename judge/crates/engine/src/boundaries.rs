//! Where the test data, the programs and the user's own files really lie.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_base::model::{Problem, Reach, TestSet};
use judge_base::sys::files::RealPath;
use judge_compile::Boundaries;

pub fn boundaries(problems: &[&Problem], own_folders: &[&PathBuf]) -> Boundaries {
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
        .filter_map(|path| path.as_ref().real().ok());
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
    let mut files_in: HashMap<&OsStr, Vec<&Path>> = HashMap::new();
    for case in problem.cases() {
        for file in [
            case.stored_input(),
            case.stored_answer(),
            case.rules.files.as_deref(),
        ]
        .into_iter()
        .flatten()
        {
            files_in
                .entry(file.parent().unwrap_or(file).as_os_str())
                .or_default()
                .push(file);
        }
    }
    for (folder, files) in files_in {
        let Ok(folder) = Path::new(folder).real() else {
            continue;
        };
        let is_covered = |all: &BTreeSet<PathBuf>, place: &Path| {
            place.ancestors().any(|above| all.contains(above))
        };
        // One listing tells the links from the files, at a fraction of the cost of asking each.
        let has_links = || {
            std::fs::read_dir(&folder).map_or(true, |entries| {
                entries
                    .flatten()
                    .any(|entry| entry.file_type().map_or(true, |kind| kind.is_symlink()))
            })
        };
        if is_covered(all, &folder) && !has_links() {
            continue;
        }
        for place in files.into_iter().filter_map(|file| file.real().ok()) {
            if !is_covered(all, &place) {
                all.insert(place);
            }
        }
    }
}
