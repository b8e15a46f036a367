//! Warns of folders that may be problems, and that the walk did not take for any.

use std::collections::BTreeSet;
use std::path::Path;

use super::below::TOOLS_FOLDER;
use super::unread::unread_layouts_below;
use crate::disk::Disk;
use crate::ignored;
use crate::layout::USUAL_MARKERS;
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::{Warning, WarningKind};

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
    for folder in used.iter().filter(|folder| !found.contains(folder)) {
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
