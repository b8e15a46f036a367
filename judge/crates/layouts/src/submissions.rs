//! A folder of strangers' programs.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::{reading, strays};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::text::words;
use judge_base::model::units::MIB;
use judge_base::model::{
    Description, Expectation, Faults, Id, Program, Reach, Solution, Submissions, Warning,
    WarningKind,
};
use judge_base::read;
use judge_base::sys::files::RealPath;
use judge_base::sys::listing;

/// A source of one of these names starts one person's program.
const MAIN_NAMES: [&str; 4] = ["main", "__main__", "solution", "sol"];
static STARTS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[mM]ain\s*\(|\b(class|impl) Solution\b"));
static WRITES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(print\w*|puts|echo|write\w*|console|stdout)\b"));
/// A statement at the margin that is no definition, import or assignment.
static ACTS_WHEN_STARTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^((for|while|if|with|puts|echo|printf?)\b|[\w.]*\()"));

/// What each person has handed in.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum AuthorPer {
    /// One folder within the folder of submissions, whose files may all use each other
    Folder,
    /// One source, which sees no other
    File,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed")
}

/// Each source below `root`, and whose files each may have.
pub fn read(
    root: &Path,
    author_per: Option<AuthorPer>,
    problem: &mut Description,
    faults: &mut Faults,
) -> Vec<Solution> {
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
        WarningKind::IgnoredSolutions,
        "folders that hold no source file",
        barren,
        root,
    ));

    let submissions = authorship(
        root,
        &sources,
        &by_folder,
        author_per,
        &mut problem.warnings,
    );
    let reach = Reach::Submission(Arc::new(submissions));
    let own = problem
        .solutions
        .iter()
        .map(|solution| &solution.program.path);
    let originals: HashSet<_> = own
        .chain(sources.iter().map(|(_, file)| file))
        .filter(|file| !file.is_symlink())
        .filter_map(|file| file.real().ok())
        .collect();
    let solution = |(id, file): (Id, PathBuf)| {
        let target = file.is_symlink().then(|| file.real().ok()).flatten();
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

/// Which files each source may use, given the sources at any depth in each folder.
fn authorship(
    root: &Path,
    sources: &[(Id, PathBuf)],
    by_folder: &BTreeMap<&Path, Vec<&Path>>,
    author_per: Option<AuthorPer>,
    warnings: &mut Vec<Warning>,
) -> Submissions {
    // In the top folder every source is a submission, so only the others need be read.
    let (programs, modules): (HashSet<&Path>, HashSet<&Path>) = sources
        .iter()
        .map(|(_, file)| file.as_path())
        .partition(|file| {
            file.parent() == Some(root) || author_per == Some(AuthorPer::File) || is_program(file)
        });
    // Outer folders come first, so each source gets the widest one that is its author's.
    let (mut own_folders, mut doubtful) = (BTreeMap::new(), BTreeSet::new());
    for (folder, files) in by_folder {
        let users = match author_per {
            Some(AuthorPer::Folder) => files.clone(),
            _ => entry_points(files, &programs, author_per.is_none()),
        };
        for file in users {
            if author_per.is_none() {
                doubtful.extend(
                    files
                        .iter()
                        .filter(|other| {
                            **other != file && programs.contains(*other) && names(file, other)
                        })
                        .map(|other| other.to_path_buf()),
                );
            }
            if let (Ok(file), Ok(folder)) = (file.real(), folder.real()) {
                own_folders.entry(file).or_insert(folder);
            }
        }
    }
    warnings.extend(doubtful.iter().map(|file| Warning::new(WarningKind::Suspicious, format!("{} is a whole program, and the main file near it may use it as its author's own; `--author-per file` or `--author-per folder` says whose it is", display_path(file)))));
    Submissions {
        root: root.to_owned(),
        folders: programs
            .iter()
            .filter_map(|file| file.parent()?.real().ok())
            .collect(),
        modules: modules
            .iter()
            .filter(|file| !file.is_symlink())
            .filter_map(|file| file.real().ok())
            .collect(),
        own_folders,
    }
}

/// The sources that may use all of a folder, given those in it and the programs among them.
fn entry_points<'a>(
    files: &[&'a Path],
    programs: &HashSet<&Path>,
    may_guess: bool,
) -> Vec<&'a Path> {
    if let [only] = files {
        return vec![only];
    }
    if !may_guess {
        return Vec::new();
    }
    let is_main = |file: &&Path| MAIN_NAMES.contains(&stem_of(file).to_lowercase().as_str());
    let (mains, mut others): (Vec<&Path>, Vec<&Path>) = files.iter().copied().partition(is_main);
    others.retain(|file| programs.contains(file));
    let Some(home) = mains.first().and_then(|main| main.parent()) else {
        return if others.len() == 1 {
            others
        } else {
            Vec::new()
        };
    };
    let is_one_author = mains.iter().all(|main| main.parent() == Some(home))
        && others.len() <= 1
        && others.iter().all(|file| file.starts_with(home));
    if is_one_author { mains } else { Vec::new() }
}

fn names(file: &Path, other: &Path) -> bool {
    let stem = stem_of(other);
    read::read_text(file, MIB).is_ok_and(|text| words(&text).any(|word| word == stem))
}

/// Whether it could be someone's whole answer. What cannot be read is taken to, which keeps the others from it.
fn is_program(file: &Path) -> bool {
    let Ok(text) = read::read_text(file, MIB) else {
        return true;
    };
    STARTS.is_match(&text) || WRITES.is_match(&text) && ACTS_WHEN_STARTED.is_match(&text)
}
