//! Reads a folder of submissions: programs that different people handed in.
//!
//! A submission may consist of several files, but must not be able to use another author's. Unless
//! `--author-per` says which files are whose, that is guessed from their names and their text.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{ignored, source_files};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::text::words;
use judge_base::model::units::MIB;
use judge_base::model::{
    Description, Expectation, Faults, FileAccess, Program, Solution, Submissions, Warning,
    WarningKind,
};
use judge_base::read::read_text;
use judge_base::sys::files::RealPath;
use judge_base::sys::listing;
use judge_source::is_program;

/// A source with one of these names is the main file of one author's program.
const MAIN_NAMES: [&str; 4] = ["main", "__main__", "solution", "sol"];

/// What each person has handed in.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum AuthorPer {
    /// One folder within the folder of submissions, whose files may all use each other
    Folder,
    /// One source, which sees no other
    File,
}

/// For each folder below the root, the sources in it at any depth.
type SourcesByFolder<'a> = BTreeMap<&'a Path, Vec<&'a Path>>;

/// Makes a solution of each source below `root`.
pub fn read(
    root: &Path,
    author_per: Option<AuthorPer>,
    problem: &mut Description,
    faults: &mut Faults,
) -> Vec<Solution> {
    let warnings = &mut problem.warnings;
    let sources = source_files::sources_below(root, &problem.languages, faults, warnings);
    let files: Vec<_> = sources.iter().map(|(_, file)| file.as_path()).collect();
    let mut by_folder = SourcesByFolder::new();
    for file in &files {
        for folder in file.ancestors().skip(1).take_while(|above| *above != root) {
            by_folder.entry(folder).or_default().push(file);
        }
    }
    let mut empty = listing::entries(root).unwrap_or_default();
    empty.retain(|entry| entry.is_dir() && !by_folder.contains_key(entry.as_path()));
    let what = "folders that hold no source file";
    let warning = ignored::warning(WarningKind::IgnoredSolutions, what, empty, root);
    warnings.extend(warning);
    let submissions = Arc::new(authorship(root, &files, &by_folder, author_per, warnings));

    // A link to a source that is judged anyway would only earn its author that source's verdict.
    let own = problem.solutions.iter().map(|it| &*it.program.path);
    let originals: HashSet<_> = own.chain(files).filter_map(real_unless_link).collect();
    let mut solutions = Vec::new();
    for (id, file) in &sources {
        let program = Program {
            file_access: FileAccess::Submission(submissions.clone()),
            ..problem.solution_at(file.clone())
        };
        let mut solution = Solution::new(id.clone(), program, Expectation::accepted());
        if file.is_symlink()
            && let Ok(target) = file.real()
            && originals.contains(&target)
        {
            solution.skip = Some(format!("it is only a link to {}", display_path(&target)));
        }
        solutions.push(solution);
    }
    solutions
}

fn real_unless_link(file: &Path) -> Option<PathBuf> {
    if file.is_symlink() {
        None
    } else {
        file.real().ok()
    }
}

/// Decides which files each source may use.
fn authorship(
    root: &Path,
    files: &[&Path],
    by_folder: &SourcesByFolder,
    author_per: Option<AuthorPer>,
    warnings: &mut Vec<Warning>,
) -> Submissions {
    // Every source in the top folder is a submission, so only the others need to be read. One that
    // cannot be read counts as a program, which keeps other submissions from using it.
    let (programs, modules): (HashSet<&Path>, HashSet<&Path>) = files.iter().partition(|file| {
        file.parent() == Some(root)
            || author_per == Some(AuthorPer::File)
            || read_text(file, MIB).map_or(true, |text| is_whole_program(file, &text))
    });
    let mut own_folders = BTreeMap::new();
    let mut doubtful = BTreeSet::new();
    for (folder, files) in by_folder {
        for owner in owners_of_folder(files, &programs, author_per) {
            if author_per.is_none() {
                // The owner may use this other program, which could be another author's.
                let is_doubtful = |other: &&Path| {
                    *other != owner && programs.contains(other) && mentions(owner, other)
                };
                doubtful.extend(files.iter().copied().filter(is_doubtful));
            }
            // Outer folders come first, so each source gets the widest folder that is its author's.
            if let (Ok(owner), Ok(folder)) = (owner.real(), folder.real()) {
                own_folders.entry(owner).or_insert(folder);
            }
        }
    }
    for file in doubtful {
        let message = format!(
            "{} is a whole program, and the main file near it may use it as its author's own; \
             `--author-per file` or `--author-per folder` says whose it is",
            display_path(file)
        );
        warnings.push(Warning::new(WarningKind::Ambiguous, message));
    }
    let real_folder = |file: &Path| file.parent()?.real().ok();
    Submissions {
        root: root.to_owned(),
        folders: programs.into_iter().filter_map(real_folder).collect(),
        modules: modules.into_iter().filter_map(real_unless_link).collect(),
        own_folders,
    }
}

/// Those of a folder's sources that may use everything in it. There are none if the folder seems
/// to hold the work of several authors.
fn owners_of_folder<'a>(
    files: &[&'a Path],
    programs: &HashSet<&Path>,
    author_per: Option<AuthorPer>,
) -> Vec<&'a Path> {
    if files.len() == 1 || author_per == Some(AuthorPer::Folder) {
        return files.to_vec();
    }
    if author_per == Some(AuthorPer::File) {
        return Vec::new();
    }
    let is_main = |file: &&Path| MAIN_NAMES.contains(&stem_of(file).to_lowercase().as_str());
    let (mains, mut others): (Vec<&Path>, Vec<&Path>) = files.iter().copied().partition(is_main);
    others.retain(|file| programs.contains(file));
    // One author may have a second program, such as a brute force, but hardly more.
    if others.len() > 1 {
        return Vec::new();
    }
    let Some(home) = mains.first().and_then(|main| main.parent()) else {
        return others;
    };
    let is_one_author = mains.iter().all(|main| main.parent() == Some(home))
        && others.iter().all(|file| file.starts_with(home));
    if is_one_author { mains } else { Vec::new() }
}

/// Whether the name of `other` occurs in the text of `file`.
fn mentions(file: &Path, other: &Path) -> bool {
    let stem = stem_of(other);
    read_text(file, MIB).is_ok_and(|text| words(&text).any(|word| word == stem))
}

/// Whether a source could be someone's whole submission, rather than a module of one.
///
/// A language's own rules miss some programs, such as one whose `main` comes from a macro or an
/// import. Other authors may use a module, so the rough rules for a file of no known language are
/// asked too.
fn is_whole_program(file: &Path, text: &str) -> bool {
    is_program(file, text) || is_program(Path::new("unknown"), text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_program_has_an_entry_point_or_prints_when_started() {
        for (file, text, is_whole) in [
            ("a.c", "int main() {}", true),
            ("a.c", "#define GO int main()\nGO {}", true),
            ("a.c", "#ifdef linux\nint main() {}\n#endif", true),
            ("a.cpp", "extern \"C\" { int main() {} }", true),
            ("a.py", "class Solution:\n  pass", true),
            ("a.py", "def f():\n  print(1)\nf()", true),
            ("a.py", "from lib import main\nmain()", true),
            ("a.py", "print(1); print(2, file=stderr)", true),
            ("a.py", "try:\n  print(1)\nfinally:\n  pass", true),
            ("a.py", "def f():\n  print(1)", false),
            ("a.py", "setup()", false),
        ] {
            assert_eq!(is_whole_program(Path::new(file), text), is_whole, "{text}");
        }
    }

    #[test]
    fn a_folder_is_owned_only_if_it_looks_like_one_authors() {
        // Every file but `lib` is a whole program.
        for (files, author_per, owners) in [
            ("ann", Some(AuthorPer::File), "ann"),
            ("main lib", Some(AuthorPer::File), ""),
            ("ann bob", Some(AuthorPer::Folder), "ann bob"),
            ("ann lib", None, "ann"),
            ("ann bob", None, ""),
            ("Main brute lib", None, "Main"),
            ("main ann bob", None, ""),
            ("ann/main bob/main", None, ""),
            ("ann/main bob", None, ""),
        ] {
            let paths: Vec<_> = files.split(' ').map(Path::new).collect();
            let programs = paths
                .iter()
                .copied()
                .filter(|path| *path != "lib")
                .collect();
            let owners: Vec<_> = owners.split_whitespace().map(Path::new).collect();
            assert_eq!(
                owners_of_folder(&paths, &programs, author_per),
                owners,
                "{files}"
            );
        }
    }
}
