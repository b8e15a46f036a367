//! Finds the broken links in a package. Most parts of a package are optional, so its reader would
//! take such a link for a part that the package does not have.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::ignored;
use judge_base::model::WarningKind::{IgnoredRule, MissingCases};
use judge_base::model::paths::has_extension_in;
use judge_base::model::{CaseSpec, Id, Warning};
use judge_base::sys::listing::{MAX_DEPTH, is_clutter};

/// Folders of programs. A file that a program lacks stops its build, so only folders count here.
const PROGRAMS: &str = "submissions include graders output_validator output_validators \
    input_validators input_format_validators";
const SETTINGS: &str = ".timelimit domjudge-problem.ini generators generators/generators.yaml";

/// `cases` are all that the package has, with those that are generated.
pub fn broken(package: &Path, cases: &[CaseSpec]) -> impl Iterator<Item = Warning> + use<> {
    let data = package.join("data");
    let mut of_cases = below(&data.join("sample"), MAX_DEPTH);
    of_cases.extend(below(&data.join("secret"), MAX_DEPTH));
    // A link may lead to a file of a case that is yet to be generated.
    let generated = cases.iter().filter(|case| !case.is_stored());
    let generated: HashSet<_> = generated.map(|case| &case.id).collect();
    of_cases.retain(|link| {
        let is_generated = generated.contains(&Id::of(&link.with_extension(""), &data));
        !is_generated
            && !ignored::is_never_data(link)
            && !has_extension_in("statement download", link)
    });

    let mut of_rules = Vec::new();
    for name in PROGRAMS.split_whitespace() {
        of_rules.extend(below(&package.join(name), 1));
    }
    of_rules.retain(|link| link.extension().is_none());
    let settings = SETTINGS.split(' ').map(|name| package.join(name));
    of_rules.extend(settings.filter(|path| is_broken(path)));

    let what = "broken symbolic links";
    let of_cases = ignored::warning(MissingCases, what, of_cases, package);
    let of_rules = ignored::warning(IgnoredRule, what, of_rules, package);
    of_cases.into_iter().chain(of_rules)
}

fn is_broken(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// The broken links down to this depth, or `root` itself if it is one.
fn below(root: &Path, depth: usize) -> Vec<PathBuf> {
    if is_broken(root) {
        return vec![root.to_owned()];
    }
    let walk = WalkDir::new(root).max_depth(depth).into_iter();
    let entries = walk
        .filter_entry(|entry| !is_clutter(entry.path()))
        .flatten();
    let links = entries.filter(|entry| entry.path_is_symlink() && is_broken(entry.path()));
    links.map(walkdir::DirEntry::into_path).collect()
}
