//! Finding problems in and around a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::layout::{Layout, USUAL_MARKERS};
use super::{archive, strays, unread};
use judge_base::model::paths::{display_path, name_of, with_slashes};
use judge_base::model::text::natural_order;
use judge_base::model::{Error, Faults, Id, Warning, WarningKind};
use judge_base::sys::listing::{self, MAX_DEPTH, is_clutter, walk_error};
use judge_base::sys::publish;

/// Contests copy this set of scripts, with the example packages in it.
const TOOLS_FOLDER: &str = "testdata_tools";

/// The nearest folder, from here up, that has a `problems/`.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    path.ancestors()
        .find(|folder| folder.join("problems").is_dir())
        .map(Path::to_owned)
}

/// The repository, and the folder's path below its `problems/`.
pub fn below_problems(folder: &Path) -> Option<(&Path, Id)> {
    let problems = folder
        .ancestors()
        .skip(1)
        .find(|above| above.ends_with("problems"))?;
    Some((problems.parent()?, Id::of(folder, problems)))
}

pub fn id_of(path: &Path) -> Id {
    let path = if archive::is_archive(path) {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    below_problems(&path).map_or_else(|| Id::new(name_of(&path)), |(_, id)| id)
}

/// The problem that a path belongs to: by lying in its folder, its solutions or its test data.
pub fn enclosing(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|folder| {
        if Layout::of(folder).is_some() {
            return Some(folder.to_owned());
        }
        let shared = folder
            .ancestors()
            .skip(1)
            .find(|above| above.ends_with("solutions") || above.ends_with("testdata"))?;
        let problem = shared
            .with_file_name("problems")
            .join(folder.strip_prefix(shared).ok()?);
        (Layout::of(&problem) == Some(Layout::Native)).then_some(problem)
    })
}

/// Every problem at or below a folder, in natural order.
pub fn below(root: &Path, faults: &mut Faults) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    let mut nested = Vec::new();
    let mut walk = WalkDir::new(root)
        .follow_links(true)
        .max_depth(MAX_DEPTH)
        .into_iter();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                // Elsewhere it is most likely no problem that cannot be read.
                let matters = |path: &Path| {
                    path.parent()
                        .is_some_and(|parent| parent.ends_with("problems"))
                        && !is_clutter(path)
                };
                if error.depth() == 0 || error.path().is_some_and(matters) {
                    faults.push(walk_error(&error, root));
                }
                continue;
            }
        };
        let path = entry.path();
        let outer = found.last().filter(|outer| path.starts_with(outer));
        if !entry.file_type().is_dir() {
            if outer.is_none()
                && entry.file_type().is_file()
                && archive::is_package_in_contest(path)
            {
                found.push(path.to_owned());
            }
            continue;
        }
        match (Layout::of(path), outer) {
            _ if entry.depth() > 0 && is_passed_over(path, outer.is_some()) => {
                walk.skip_current_dir()
            }
            (Some(Layout::Native), Some(outer)) => {
                let message = format!(
                    "this problem lies inside the problem {}",
                    display_path(outer)
                );
                faults.push(Error::at(path, message).remedy("move it out"));
                nested.push(outer.clone());
                walk.skip_current_dir();
            }
            (Some(Layout::Native), None) => found.push(path.to_owned()),
            (Some(_), None) => {
                found.push(path.to_owned());
                walk.skip_current_dir();
            }
            _ => {}
        }
    }
    found.retain(|problem| !nested.contains(problem));
    found.sort_by(|a, b| natural_order(&with_slashes(a), &with_slashes(b)));
    found
}

fn is_passed_over(folder: &Path, is_in_problem: bool) -> bool {
    let is_data = folder.ends_with("testdata") || folder.ends_with("solutions");
    is_clutter(folder)
        || is_data && (is_in_problem || folder.with_file_name("problems").is_dir())
        || folder.ends_with("node_modules")
        || folder.ends_with(TOOLS_FOLDER)
        || publish::is_export(folder)
        || ["CACHEDIR.TAG", "pyvenv.cfg", "judge-entries"]
            .iter()
            .any(|sign| folder.join(sign).exists())
}

/// The problem that a source file is named after: `OutlineSquares.java` finds outline-squares.
pub fn namesake(source: &Path, here: &Path) -> Option<PathBuf> {
    let letters = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
    let stem = letters(&source.file_stem()?.to_string_lossy());
    let beside = source.parent()?;
    let mut candidates = listing::entries(beside).unwrap_or_default();
    let roots = [beside, here].into_iter().filter_map(repository_of);
    candidates.extend(roots.flat_map(|root| below(&root.join("problems"), &mut Faults::new())));
    let is_namesake =
        |path: &PathBuf| letters(&name_of(path)) == stem && Layout::of(path).is_some();
    let mut namesakes: Vec<_> = candidates.into_iter().filter(is_namesake).collect();
    namesakes.sort();
    namesakes.dedup();
    // `a.cpp` among several contests' problem `a` is anyone's guess.
    if namesakes.len() == 1 {
        namesakes.pop()
    } else {
        None
    }
}

/// The folders near the `problems` found below `root` that were not taken for problems.
pub fn passed_over(root: &Path, problems: &[&Path]) -> Vec<Warning> {
    let below_root = problems
        .iter()
        .flat_map(|problem| problem.ancestors())
        .filter(|folder| folder.starts_with(root));
    let leading_to_one: BTreeSet<_> = below_root.collect();
    let mut warnings = Vec::new();
    if !leading_to_one.is_empty() {
        warnings.extend(unread::below(root).iter().map(|refusal| {
            Warning::new(
                WarningKind::IgnoredProblems,
                format!("ignoring {}: {}", refusal.path, refusal.message),
            )
        }));
    }
    for folder in leading_to_one
        .iter()
        .filter(|folder| !problems.contains(folder))
    {
        let tools = folder.join(TOOLS_FOLDER);
        if tools.is_dir() && !leading_to_one.contains(tools.as_path()) {
            warnings.push(Warning::new(
                WarningKind::IgnoredProblems,
                format!(
                    "ignoring {}: its packages are only examples",
                    display_path(&tools)
                ),
            ));
        }
        if folder.ends_with("problems") {
            let mut others = listing::entries(folder).unwrap_or_default();
            others.retain(|other| {
                let has_cases = ["testdata", "data", "tests", "solutions"]
                    .iter()
                    .any(|name| other.join(name).is_dir())
                    || folder
                        .with_file_name("testdata")
                        .join(name_of(other))
                        .is_dir();
                has_cases && !leading_to_one.contains(other.as_path())
            });
            warnings.extend(strays::warning(
                WarningKind::IgnoredProblems,
                &format!("what has no {USUAL_MARKERS}"),
                others,
                root,
            ));
        }
    }
    warnings
}
