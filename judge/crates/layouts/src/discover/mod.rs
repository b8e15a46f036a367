//! Finds problems on a [`Disk`](crate::disk::Disk) without reading them. A problem is known by the
//! path of its folder or archive.
//!
//! A *repository* is a folder that has a `problems/`. Beside that it may have the *shared folders*
//! `solutions/` and `testdata/`, in which `solutions/ID/` belongs to `problems/ID/`.
//!
//! `around` looks upwards from a path, `below` looks downwards, and `by_name` resolves `-p NAME`
//! and the names of sources. `overlooked` and `unread` tell the user what was not taken.

mod around;
mod below;
mod by_name;
mod overlooked;
mod unread;

use std::path::{Path, PathBuf};

use crate::disk::RealDisk;
pub use around::{enclosing, id_of, is_shared_folder, repository, repository_and_id};
pub use below::problems_below;
pub use by_name::{named, namesake, problem_of};
use judge_base::model::Result;
pub use overlooked::overlooked_problems;
pub use unread::{unread_layout, unread_layouts_below};

/// The problem that a path belongs to, by lying in its folder, its solutions or its test data.
pub fn enclosing_problem(path: &Path) -> Option<PathBuf> {
    enclosing(&RealDisk, path)
}

/// The nearest folder, from `path` upwards, that has a `problems/`.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    repository(&RealDisk, path)
}

/// The problem with this id or path, looked for around the current folder and each of `places`.
pub fn find_problem(name: &str, places: &[PathBuf]) -> Result<PathBuf> {
    named(&RealDisk, name, places)
}
