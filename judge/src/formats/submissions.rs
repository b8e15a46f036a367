//! A folder of strangers' programs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{reading, strays};
use crate::model::paths::{display_path, stem_of};
use crate::model::units::MIB;
use crate::model::{Description, Expectation, Faults, Id, Program, Reach, Solution, Submissions};
use crate::sys::listing;

/// A source of one of these names starts one person's program.
const MAIN_NAMES: [&str; 4] = ["main", "__main__", "solution", "sol"];
/// A source with one of these writes output, so it may be someone's whole answer.
const OUTPUT_SIGNS: [&str; 9] = [
    "print",
    "cout",
    "puts",
    "putchar",
    "write",
    "console.",
    "stdout",
    "echo",
    "system.out",
];

/// Each source below `root`, and whose files each may have.
pub fn read(root: &Path, problem: &mut Description, faults: &mut Faults) -> Vec<Solution> {
    let sources = reading::sources_below(root, &problem.languages, faults, &mut problem.warnings);
    let mut by_folder: BTreeMap<&Path, Vec<&Path>> = BTreeMap::new();
    for (_, file) in &sources {
        for folder in file.ancestors().skip(1).take_while(|above| *above != root) {
            by_folder.entry(folder).or_default().push(file);
        }
    }
    let mut barren = listing::entries(root).unwrap_or_default();
    barren.retain(|entry| entry.is_dir() && !by_folder.contains_key(entry.as_path()));
    problem.warnings.extend(strays::warning(
        "folders that hold no source file",
        barren,
        root,
    ));

    // Outer folders come first, so each source gets the widest one that is its author's.
    let mut own_folders = BTreeMap::new();
    for (folder, files) in &by_folder {
        for file in entry_points(files) {
            if let (Ok(file), Ok(folder)) = (file.canonicalize(), folder.canonicalize()) {
                own_folders.entry(file).or_insert(folder);
            }
        }
    }
    let reach = Reach::Submission(Arc::new(Submissions {
        root: root.to_owned(),
        folders: sources
            .iter()
            .filter_map(|(_, file)| file.parent()?.canonicalize().ok())
            .collect(),
        own_folders,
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

/// The sources that may use all of a folder, given those in it. None, if it holds several people's work.
fn entry_points<'a>(files: &[&'a Path]) -> Vec<&'a Path> {
    if let [only] = files {
        return vec![only];
    }
    let is_main = |file: &&Path| MAIN_NAMES.contains(&stem_of(file).to_lowercase().as_str());
    let (mains, others): (Vec<&Path>, Vec<&Path>) = files.iter().copied().partition(is_main);
    let printing: Vec<_> = others
        .into_iter()
        .filter(|file| writes_output(file))
        .take(2)
        .collect();
    let Some(home) = mains.first().and_then(|main| main.parent()) else {
        return if printing.len() == 1 {
            printing
        } else {
            Vec::new()
        };
    };
    let is_one_program = mains.iter().all(|main| main.parent() == Some(home))
        && printing.len() <= 1
        && printing.iter().all(|file| file.starts_with(home));
    if is_one_program { mains } else { Vec::new() }
}

/// What cannot be read is taken to, which keeps the others from it.
fn writes_output(file: &Path) -> bool {
    let Ok(text) = reading::read_text(file, MIB) else {
        return true;
    };
    let text = text.to_lowercase();
    OUTPUT_SIGNS.iter().any(|sign| text.contains(sign))
}
