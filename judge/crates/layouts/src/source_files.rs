//! Tells source files from other files, by their names.

use std::path::{Path, PathBuf};

use crate::ignored;
use judge_base::model::paths::has_extension_in;
use judge_base::model::text::natural_order;
use judge_base::model::{Faults, Id, Languages, Warning, WarningKind};
use judge_base::sys::listing;

const USUAL_EXTENSIONS: &str = "c cc cpp cxx go java js kt py rs cs hs ml pas php rb";
/// The judge has no built-in language for these. They still count as sources, so that such a
/// solution is reported as skipped, rather than passed over as a note or as data.
const UNSUPPORTED_EXTENSIONS: &str =
    "adb clj d dart erl ex f90 fs jl lisp lua nim pl r scala swift ts zig";

pub fn is_source(path: &Path, languages: &Languages) -> bool {
    languages.knows(path) || has_extension_in(UNSUPPORTED_EXTENSIONS, path)
}

/// Guesses whether the file is a source, for callers that have no language table.
pub fn looks_like_source(path: &Path) -> bool {
    has_extension_in(USUAL_EXTENSIONS, path) || has_extension_in(UNSUPPORTED_EXTENSIONS, path)
}

/// The source files at any depth, with their paths below `root` as ids. Those directly in `root`
/// come first, and otherwise the order is natural. Misnamed solutions become a warning.
pub(crate) fn sources_below(
    root: &Path,
    languages: &Languages,
    faults: &mut Faults,
    warnings: &mut Vec<Warning>,
) -> Vec<(Id, PathBuf)> {
    let is_wanted =
        |path: &Path| is_source(path, languages) || ignored::looks_like_solution(path, languages);
    let (mut sources, mut misnamed) = (Vec::new(), Vec::new());
    for path in listing::below(root, is_wanted, faults) {
        if is_source(&path, languages) {
            sources.push((Id::of(&path, root), path));
        } else {
            misnamed.push(path);
        }
    }
    let kind = WarningKind::IgnoredSolutions;
    let what = "what is in no known language";
    warnings.extend(ignored::warning(kind, what, misnamed, root));
    sources.sort_by(|(a, _), (b, _)| {
        let by_nesting = a.contains('/').cmp(&b.contains('/'));
        by_nesting.then_with(|| natural_order(a, b))
    });
    sources
}
