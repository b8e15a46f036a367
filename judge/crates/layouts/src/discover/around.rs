//! Looks upwards from a path, for its repository and for the problem that it belongs to.

use std::path::{Path, PathBuf};

use crate::disk::Disk;
use crate::layout::Layout;
use judge_base::model::Id;
use judge_base::model::paths::name_of;

/// The nearest folder, from `path` upwards, that has a `problems/`.
pub fn repository(disk: &dyn Disk, path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .find(|folder| disk.is_dir(&folder.join("problems")))
        .map(Path::to_owned)
}

/// Splits `REPOSITORY/problems/ID`.
pub fn repository_and_id(problem: &Path) -> Option<(&Path, Id)> {
    let mut above = problem.ancestors().skip(1);
    let problems = above.find(|folder| folder.ends_with("problems"))?;
    Some((problems.parent()?, Id::of(problem, problems)))
}

/// A problem's path below `problems/`, or else its name. An archive's extension is left out.
pub fn id_of(disk: &dyn Disk, problem: &Path) -> Id {
    let mut path = problem.to_owned();
    if disk.is_archive(problem) {
        path.set_extension("");
    }
    match repository_and_id(&path) {
        Some((_, id)) => id,
        None => Id::new(name_of(&path)),
    }
}

pub fn is_solutions_or_testdata(folder: &Path) -> bool {
    folder.ends_with("solutions") || folder.ends_with("testdata")
}

/// Whether this is the `solutions/` or the `testdata/` beside a repository's `problems/`.
pub fn is_shared_folder(disk: &dyn Disk, folder: &Path) -> bool {
    is_solutions_or_testdata(folder) && disk.is_dir(&folder.with_file_name("problems"))
}

/// The problem that a path belongs to, by lying in its folder, its solutions or its test data.
pub fn enclosing(disk: &dyn Disk, path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|folder| {
        if Layout::of(disk, folder).is_some() {
            return Some(folder.to_owned());
        }
        let mut above = folder.ancestors().skip(1);
        let shared = above.find(|above| is_solutions_or_testdata(above))?;
        let id = folder.strip_prefix(shared).ok()?;
        let problem = shared.with_file_name("problems").join(id);
        // Only our own layout keeps files in the shared folders.
        (Layout::of(disk, &problem) == Some(Layout::Native)).then_some(problem)
    })
}
