//! Reading configuration files, and telling sources from other files.

use std::path::{Path, PathBuf};

use super::strays;
use judge_base::model::paths::extension_of;
use judge_base::model::text::natural_order;
use judge_base::model::{Faults, Id, Languages, Warning, WarningKind};
use judge_base::sys::listing;

/// How many cases a source repository's problem may describe.
pub const MAX_RECIPES: usize = 20_000;

const USUAL_LANGUAGES: [&str; 16] = [
    "c", "cc", "cpp", "cxx", "go", "java", "js", "kt", "py", "rs", "cs", "hs", "ml", "pas", "php",
    "rb",
];
/// Sources in these are skipped visibly, rather than passed over as notes or data.
const OTHER_LANGUAGES: [&str; 18] = [
    "adb", "clj", "d", "dart", "erl", "ex", "f90", "fs", "jl", "lisp", "lua", "nim", "pl", "r",
    "scala", "swift", "ts", "zig",
];

pub fn is_source(path: &Path, languages: &Languages) -> bool {
    languages.knows(path) || OTHER_LANGUAGES.contains(&extension_of(path).as_str())
}

/// By its name alone, whatever the settings.
pub fn looks_like_source(path: &Path) -> bool {
    let extension = extension_of(path);
    USUAL_LANGUAGES
        .iter()
        .chain(&OTHER_LANGUAGES)
        .any(|known| *known == extension)
}

/// The source files at any depth with their relative paths, in natural order.
pub fn sources_below(
    root: &Path,
    languages: &Languages,
    faults: &mut Faults,
    warnings: &mut Vec<Warning>,
) -> Vec<(Id, PathBuf)> {
    let is_wanted =
        |path: &Path| is_source(path, languages) || strays::looks_like_solution(path, languages);
    let (paths, others): (Vec<_>, _) = listing::below(root, is_wanted, faults)
        .into_iter()
        .partition(|path| is_source(path, languages));
    warnings.extend(strays::warning(
        WarningKind::IgnoredSolutions,
        "what is in no known language",
        others,
        root,
    ));
    let mut named: Vec<_> = paths
        .into_iter()
        .map(|path| (Id::of(&path, root), path))
        .collect();
    named.sort_by(|(a, _), (b, _)| {
        (a.contains('/').cmp(&b.contains('/'))).then_with(|| natural_order(a, b))
    });
    named
}
