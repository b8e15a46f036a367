//! Walks a folder for all the problems in it.

use std::path::{Path, PathBuf};

use super::around::{is_shared_folder, is_solutions_or_testdata};
use crate::disk::{Contents, Disk, Visited};
use crate::layout::{self, Layout};
use judge_base::model::paths::{display_path, with_slashes};
use judge_base::model::text::natural_order;
use judge_base::model::{Error, Faults};
use judge_base::sys::listing::is_clutter;

/// Many contests have a copy of this folder of scripts, and its packages are only examples.
pub const TOOLS_FOLDER: &str = "testdata_tools";
/// These files mark a build's output, a Python environment and the judge's own cache.
const CACHE_MARKERS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "judge-entries"];

/// Every problem at or below a folder, in natural order.
pub fn problems_below(disk: &dyn Disk, root: &Path, faults: &mut Faults) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    let mut holding_another = Vec::new();
    let unreadable = disk.walk(root, &mut |visited| {
        let (Visited::Folder(path) | Visited::File(path)) = visited;
        // The walk is depth first, so only the latest problem can hold this path.
        let outer = found.last().filter(|outer| path.starts_with(outer));
        if let Visited::File(_) = visited {
            if outer.is_none() && is_zipped_problem(disk, path) {
                found.push(path.to_owned());
            }
            return Contents::Skip;
        }
        let is_outer_data = outer.is_some() && is_solutions_or_testdata(path);
        if path != root && (is_outer_data || holds_no_problems(disk, path)) {
            return Contents::Skip;
        }
        match (Layout::of(disk, path), outer) {
            (Some(Layout::Native), Some(outer)) => {
                let shown = display_path(outer);
                let message = format!("this problem lies inside the problem {shown}");
                faults.push(Error::at(path, message).remedy("move it out"));
                holding_another.push(outer.clone());
                Contents::Skip
            }
            // The walk goes on inside our own layout, to find problems that were put there.
            (Some(Layout::Native), None) => {
                found.push(path.to_owned());
                Contents::Visit
            }
            (Some(_), None) => {
                found.push(path.to_owned());
                Contents::Skip
            }
            _ => Contents::Visit,
        }
    });
    for (path, error) in unreadable {
        // An unreadable path anywhere else is most likely not a problem.
        let is_in_problems = path.parent().is_some_and(|it| it.ends_with("problems"));
        if path == root || (is_in_problems && !is_clutter(&path)) {
            faults.push(error);
        }
    }
    found.retain(|problem| !holding_another.contains(problem));
    found.sort_by(|a, b| natural_order(&with_slashes(a), &with_slashes(b)));
    found
}

/// Whether any problems in this folder would be copies or examples, rather than the user's own.
fn holds_no_problems(disk: &dyn Disk, folder: &Path) -> bool {
    let has_marker = |marker: &&str| disk.exists(&folder.join(marker));
    is_clutter(folder)
        || is_shared_folder(disk, folder)
        || folder.ends_with("node_modules")
        || folder.ends_with(TOOLS_FOLDER)
        || disk.is_export(folder)
        || CACHE_MARKERS.iter().any(has_marker)
}

/// Whether the file is an archive with a layout's marker at its top or in a top folder. A damaged
/// archive counts, so that it is reported. An export does not, nor does `a.zip` beside a problem
/// `a/`, of which it is taken for a copy.
fn is_zipped_problem(disk: &dyn Disk, file: &Path) -> bool {
    let is_top_marker = |name: &Path| name.iter().count() <= 2 && layout::is_marker(name);
    disk.is_archive(file)
        && Layout::of(disk, &file.with_extension("")).is_none()
        && disk.archive_has(file, is_top_marker).unwrap_or(true)
        && !disk.is_export(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk::fixtures::{TableDisk, at, shown};

    #[test]
    fn problems_are_found_but_not_copies_or_examples() {
        for (files, wanted, fault_count) in [
            (
                "p10/problem.toml p2/problem.xml x/y/problem.yaml",
                "p2 p10 x/y",
                0,
            ),
            ("a/problem.yaml a/b/problem.toml", "a", 0),
            (
                "a/problem.toml a/b/problem.yaml a/c.zip=problem.yaml",
                "a",
                0,
            ),
            ("a/problem.toml a/testdata/b/problem.toml", "a", 0),
            ("a/problem.toml a/b/problem.toml c/problem.toml", "c", 1),
            ("solutions/a/problem.toml", "solutions/a", 0),
            (
                "solutions/a/problem.toml problems/b/problem.toml",
                "problems/b",
                0,
            ),
            (".git/problem.toml node_modules/a/problem.toml", "", 0),
            ("testdata_tools/a/problem.yaml", "", 0),
            ("target/CACHEDIR.TAG target/a/problem.toml", "", 0),
            ("a/seal=export a/problem.yaml b.zip=export", "", 0),
            ("a.zip=a/problem.yaml b.kpp=damaged", "a.zip b.kpp", 0),
            ("a.zip=a/b/problem.yaml b.zip=photo.png", "", 0),
            ("a.zip=problem.yaml a/problem.yaml", "a", 0),
        ] {
            let mut faults = Faults::new();
            let found = problems_below(&TableDisk::new(files), &at(""), &mut faults);
            let found: Vec<_> = found.iter().map(|path| shown(path)).collect();
            assert_eq!(
                (&*found.join(" "), faults.len()),
                (wanted, fault_count),
                "{files}"
            );
        }
    }
}
