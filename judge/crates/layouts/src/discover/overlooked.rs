//! Warns of folders that may be problems, and that the walk did not take for any, and of test data
//! that belongs to no problem.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::below::TOOLS_FOLDER;
use super::unread::unread_layouts_below;
use crate::disk::{Contents, Disk, Visited};
use crate::ignored;
use crate::layout::{Layout, USUAL_MARKERS};
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::{Warning, WarningKind};
use judge_base::sys::listing::is_clutter;
use judge_base::testdata::names::CaseFile;

const KIND: WarningKind = WarningKind::IgnoredProblems;

/// Names the likely problems that lie near those that were `found` below `root`.
pub fn overlooked_problems(disk: &dyn Disk, root: &Path, found: &[&Path]) -> Vec<Warning> {
    // These are the problems, and the folders on the way from `root` to them.
    let above = found.iter().flat_map(|problem| problem.ancestors());
    let used: BTreeSet<_> = above.filter(|folder| folder.starts_with(root)).collect();
    if used.is_empty() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for unread in unread_layouts_below(disk, root) {
        let message = format!("ignoring {}: {}", unread.path, unread.message);
        warnings.push(Warning::new(KIND, message));
    }
    let problems = BTreeSet::from_iter(found.iter().copied());
    for folder in used.difference(&problems) {
        let tools = folder.join(TOOLS_FOLDER);
        if disk.is_dir(&tools) && !used.contains(tools.as_path()) {
            let tools = display_path(&tools);
            let message = format!("ignoring {tools}: its packages are only examples");
            warnings.push(Warning::new(KIND, message));
        }
        if folder.ends_with("problems") {
            let mut unmarked = disk.entries(folder).unwrap_or_default();
            unmarked.retain(|path| !used.contains(path.as_path()) && has_data(disk, folder, path));
            let what = format!("what has no {USUAL_MARKERS}");
            warnings.extend(ignored::warning(KIND, &what, unmarked, root));
            // Only our own layout keeps files in the shared folders.
            let is_native = |problem: &&Path| Layout::of(disk, problem) == Some(Layout::Native);
            if found.iter().any(is_native) {
                warnings.extend(orphan_warnings(disk, folder));
            }
        }
    }
    warnings
}

/// Whether a folder in `problems` has test data or solutions, as a problem would.
fn has_data(disk: &dyn Disk, problems: &Path, folder: &Path) -> bool {
    let own = ["testdata", "data", "tests", "solutions"].map(|name| folder.join(name));
    let shared = problems.with_file_name("testdata").join(name_of(folder));
    own.iter().any(|path| disk.is_dir(path)) || disk.is_dir(&shared)
}

/// Names what a problem left in the shared folders when it was renamed. Under its new name it is
/// judged without those cases.
fn orphan_warnings(disk: &dyn Disk, problems: &Path) -> impl Iterator<Item = Warning> {
    let is_input = |file: &Path| CaseFile::of(file) == Some(CaseFile::Input);
    // A folder of modules that solutions share has no reference.
    let is_reference = |file: &Path| file.file_stem().is_some_and(|stem| stem == "reference");
    let cases = orphans(disk, problems, "testdata", is_input);
    let solutions = orphans(disk, problems, "solutions", is_reference);
    let what = "what belongs to no folder in problems/ (move or remove it)";
    let root = problems.parent().unwrap_or(problems);
    let cases = ignored::warning(WarningKind::MissingCases, what, cases, root);
    let solutions = ignored::warning(WarningKind::IgnoredSolutions, what, solutions, root);
    cases.into_iter().chain(solutions)
}

/// The outermost folders in a shared folder that have no counterpart in `problems`, and that hold
/// a file for which `is_of_problem` holds.
fn orphans(
    disk: &dyn Disk,
    problems: &Path,
    shared: &str,
    is_of_problem: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let shared = problems.with_file_name(shared);
    let counterpart = |path: &Path| problems.join(path.strip_prefix(&shared).unwrap_or(path));
    let mut found = BTreeSet::new();
    disk.walk(&shared, &mut |visited| match visited {
        Visited::Folder(folder) => {
            if is_clutter(folder) || Layout::of(disk, &counterpart(folder)).is_some() {
                return Contents::Skip;
            }
            Contents::Visit
        }
        Visited::File(file) => {
            if is_of_problem(file) && !is_clutter(file) {
                let folders = file.ancestors().skip(1);
                let orphaned = folders.take_while(|folder| !disk.is_dir(&counterpart(folder)));
                found.extend(orphaned.last().map(Path::to_owned));
            }
            Contents::Skip
        }
    });
    found.into_iter().collect()
}
