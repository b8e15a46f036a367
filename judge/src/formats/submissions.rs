//! A folder of strangers' programs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{reading, strays};
use crate::model::paths::{display_path, name_of, stem_of};
use crate::model::{Description, Expectation, Faults, Id, Program, Reach, Solution, Submissions};
use crate::sys::listing;

/// A folder that holds a source of one of these names is one person's program.
const MAIN_NAMES: [&str; 4] = ["main", "__main__", "solution", "sol"];

/// Each source below `root`, and whose files each may have.
pub fn read(root: &Path, problem: &mut Description, faults: &mut Faults) -> Vec<Solution> {
    let sources = reading::sources_below(root, &problem.languages, faults, &mut problem.warnings);
    let mut by_folder: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, file) in &sources {
        if let Some((folder, _)) = id.split_once('/') {
            by_folder
                .entry(folder)
                .or_default()
                .push(stem_of(file).to_lowercase());
        }
    }
    let mut barren = listing::entries(root).unwrap_or_default();
    barren.retain(|entry| entry.is_dir() && !by_folder.contains_key(name_of(entry).as_str()));
    problem.warnings.extend(strays::warning(
        "folders that hold no source file",
        barren,
        root,
    ));
    by_folder.retain(|_, stems| {
        stems.len() == 1 || stems.iter().any(|stem| MAIN_NAMES.contains(&stem.as_str()))
    });
    let reach = Reach::Submission(Arc::new(Submissions {
        root: root.to_owned(),
        folders: sources
            .iter()
            .filter_map(|(_, file)| file.parent()?.canonicalize().ok())
            .collect(),
        personal: by_folder
            .keys()
            .filter_map(|name| root.join(name).canonicalize().ok())
            .collect(),
    }));
    let own = problem
        .solutions
        .iter()
        .map(|solution| &solution.program.path);
    let originals: HashSet<_> = own
        .chain(sources.iter().map(|(_, file)| file))
        .filter(|file| !file.is_symlink())
        .filter_map(|file| file.canonicalize().ok())
        .collect();
    let solution = |(id, file): (Id, PathBuf)| {
        let target = file
            .is_symlink()
            .then(|| file.canonicalize().ok())
            .flatten();
        let skip = target
            .filter(|target| originals.contains(target))
            .map(|target| format!("it is only a link to {}", display_path(&target)));
        let program = Program {
            reach: reach.clone(),
            ..problem.solution_at(file)
        };
        Solution {
            skip,
            ..Solution::new(id, program, Expectation::accepted())
        }
    };
    sources.iter().cloned().map(solution).collect()
}
