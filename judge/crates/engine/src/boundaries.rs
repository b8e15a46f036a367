//! Tells the sandbox where the test data, the programs and the user's own files lie, with all
//! symbolic links resolved.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use judge_base::model::{FileAccess, Problem, TestSet};
use judge_base::sys::files::RealPath;
use judge_compile::Boundaries;

/// `own_folders` are those that the judge itself writes in.
pub fn boundaries(problems: &[&Problem], own_folders: &[PathBuf]) -> Boundaries {
    let mut test_data = BTreeSet::new();
    let mut programs = Vec::new();
    let mut private = Vec::new();
    // The home of a system account is a folder of programs, which must stay readable.
    if let Some(home) = std::env::home_dir()
        && !home.ends_with("bin")
        && !home.ends_with("sbin")
    {
        private.push(home);
    }
    for problem in problems {
        let origin = problem.origin();
        add_test_data_folders(problem, &mut test_data);
        add_case_files(problem, &mut test_data);
        private.extend(origin.folders.iter().chain(&origin.test_data).cloned());
        for folder in &origin.folders {
            let parent = origin.path.parent();
            let is_whole_repository = parent.is_some_and(|parent| parent.starts_with(folder));
            if !is_whole_repository {
                programs.push(folder.clone());
            }
        }
        for solution in problem.solutions() {
            if let FileAccess::Submission(submissions) = &solution.program.file_access
                && programs.last() != Some(&submissions.root)
            {
                programs.push(submissions.root.clone());
            }
        }
    }
    Boundaries {
        test_data,
        own_folders: resolved(own_folders),
        programs: resolved(programs),
        private: resolved(private),
    }
}

/// The distinct real paths of those that exist, without the root of the file system.
fn resolved(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    let real = paths.into_iter().flat_map(|path| path.as_ref().real());
    let distinct: BTreeSet<_> = real.filter(|path| path.parent().is_some()).collect();
    distinct.into_iter().collect()
}

/// Adds the folders that hold nothing but test data. Where cases lie among sources, only the cases'
/// files can be kept secret.
fn add_test_data_folders(problem: &Problem, secret: &mut BTreeSet<PathBuf>) {
    let origin = problem.origin();
    let are_loose = problem.description().test_set != TestSet::Own && origin.tests.is_none();
    for folder in &origin.test_data {
        let mut solutions = problem.solutions().iter();
        // Loose cases may lie among sources, except in the cph editor extension's own folder.
        let may_hold_sources = (are_loose && !folder.ends_with(".cph"))
            || solutions.any(|solution| solution.program.path.starts_with(folder));
        if !may_hold_sources {
            secret.extend(resolved([folder]));
        }
    }
    if origin.unpacked.is_some() {
        secret.extend(resolved([&origin.path]));
    }
}

/// Adds the cases' files that `secret` does not cover yet. A case may be a link that leads out of
/// the test data, or lie in a folder that is such a link.
fn add_case_files(problem: &Problem, secret: &mut BTreeSet<PathBuf>) {
    let mut files_by_folder: HashMap<&OsStr, Vec<&Path>> = HashMap::new();
    for case in problem.cases() {
        let extra_files = case.rules.files.as_deref();
        let files = [case.stored_input(), case.stored_answer(), extra_files];
        for file in files.into_iter().flatten() {
            let folder = file.parent().unwrap_or(file).as_os_str();
            files_by_folder.entry(folder).or_default().push(file);
        }
    }
    for (folder, files) in files_by_folder {
        let Ok(folder) = Path::new(folder).real() else {
            continue;
        };
        // One listing of the folder costs far less than resolving each of its files.
        if is_below_any(&folder, secret) && !may_hold_links(&folder) {
            continue;
        }
        for path in files.into_iter().flat_map(|file| file.real()) {
            if !is_below_any(&path, secret) {
                secret.insert(path);
            }
        }
    }
}

fn is_below_any(path: &Path, folders: &BTreeSet<PathBuf>) -> bool {
    path.ancestors().any(|above| folders.contains(above))
}

fn may_hold_links(folder: &Path) -> bool {
    let Ok(entries) = std::fs::read_dir(folder) else {
        return true;
    };
    let mut kinds = entries.flatten().map(|entry| entry.file_type());
    kinds.any(|kind| kind.map_or(true, |kind| kind.is_symlink()))
}
