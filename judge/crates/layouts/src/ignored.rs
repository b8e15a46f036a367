//! Warns of files that a reader does not use, where someone may have meant them to count. Notes,
//! headers and compiled programs are passed over in silence.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use judge_base::model::paths::{extension_of, has_extension_in, name_of};
use judge_base::model::text::listed;
use judge_base::model::{Id, Languages, Warning, WarningKind};
use judge_base::sys::files;
use judge_base::testdata::names;

// Each of these is a list of extensions.
const NOTES: &str = "md pdf png jpg jpeg svg gif html desc hint interaction lock";
const HEADERS_AND_OBJECTS: &str = "h hh hpp hxx class o";
/// What else lies beside solutions without being one.
const BESIDE_SOLUTIONS: &str = "inc pyc in ans out txt json toml yaml csv mod";

/// The warning "ignoring WHAT: a, b", unless there are no paths. It shows them relative to `root`.
pub fn warning(
    kind: WarningKind,
    what: &str,
    mut paths: Vec<PathBuf>,
    root: &Path,
) -> Option<Warning> {
    if paths.is_empty() {
        return None;
    }
    paths.sort();
    let ids: Vec<_> = paths.iter().map(|path| Id::of(path, root)).collect();
    let message = format!("ignoring {what}: {}", listed(&ids));
    Some(Warning::new(kind, message))
}

/// Whether a file may be a misnamed case, as `5.in.txt`, `input3` and `7.inp` may.
pub fn looks_like_case(path: &Path, languages: &Languages) -> bool {
    names::suggests_case(path)
        && !has_extension_in(NOTES, path)
        && extension_of(path) != "yaml"
        && !languages.knows(path)
        && !files::is_compiled(path)
}

/// Warns of files that lie among cases and are not used. A file for which `shows_lost_case` holds
/// fails the run, unless it is named after one of the `inputs`, as `1.my.out` is after `1.in`.
pub fn among_cases<'a>(
    what: &str,
    unused: Vec<PathBuf>,
    shows_lost_case: fn(&Path) -> bool,
    inputs: impl Iterator<Item = &'a Path>,
    root: &Path,
) -> Vec<Warning> {
    if unused.is_empty() {
        return Vec::new();
    }
    let cases: HashSet<_> = inputs.map(|input| input.with_extension("")).collect();
    let (lost, others) = unused.into_iter().partition(|path| {
        let name = name_of(path);
        let mut stems = name.match_indices('.').map(|(end, _)| &name[..end]);
        shows_lost_case(path) && !stems.any(|stem| cases.contains(&path.with_file_name(stem)))
    });
    let lost = warning(WarningKind::MissingCases, what, lost, root);
    let others = warning(WarningKind::IgnoredCases, what, others, root);
    lost.into_iter().chain(others).collect()
}

/// Whether a file may be a misnamed solution, as `a.zip`, `a.cp` and `a.cpp.txt` may.
pub fn looks_like_solution(path: &Path, languages: &Languages) -> bool {
    let extension = extension_of(path);
    let lists = [NOTES, HEADERS_AND_OBJECTS, BESIDE_SOLUTIONS];
    let is_harmless = extension.is_empty() || lists.iter().any(|list| has_extension_in(list, path));
    let is_renamed_source = extension == "txt" && languages.knows(&path.with_extension(""));
    (!is_harmless || is_renamed_source) && !files::is_compiled(path)
}

/// Whether a file's kind rules out that a generator reads it as data.
pub fn is_never_data(path: &Path) -> bool {
    let lists = [NOTES, HEADERS_AND_OBJECTS, "zip tex"];
    lists.iter().any(|list| has_extension_in(list, path))
}
