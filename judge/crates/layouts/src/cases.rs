//! Groups the files of a test data folder into cases, for the layouts that name them `NAME.in`,
//! `NAME.ans` and `NAME.out`.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::ignored;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::text::natural_order;
use judge_base::model::{Authoring, Case, CheckerTest, Description, Error, Faults, Id, MAX_CASES};
use judge_base::sys::files::is_compiled;
use judge_base::sys::listing;
use judge_base::testdata::names::{CaseFile, suggests_input};

/// The files that share a name. Any of them may be missing.
#[derive(Default)]
pub struct CaseFiles {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

/// The cases below `root`, in running order. Misnamed files become a warning of the problem.
pub fn grouped(
    root: &Path,
    problem: &mut Description,
    faults: &mut Faults,
) -> Vec<(Id, CaseFiles)> {
    let is_package = problem.authoring.package_data.is_some();
    let is_wanted = |path: &Path| {
        let is_named_so =
            CaseFile::of(path).is_some() || ignored::looks_like_case(path, &problem.languages);
        is_named_so && !(is_package && is_given_by_case(path, root))
    };
    let mut by_id: HashMap<Id, CaseFiles> = HashMap::new();
    let mut misnamed = Vec::new();
    for path in listing::below(root, is_wanted, faults) {
        let Some(kind) = CaseFile::of(&path) else {
            misnamed.push(path);
            continue;
        };
        // A compiler's `a.out` is not test data.
        if kind == CaseFile::Output && is_compiled(&path) {
            continue;
        }
        let id = Id::of(&path.with_extension(""), root);
        let files = by_id.entry(id).or_default();
        let file_of_kind = match kind {
            CaseFile::Input => &mut files.input,
            CaseFile::Answer => &mut files.answer,
            CaseFile::Output => &mut files.output,
        };
        if let Some(other) = file_of_kind.replace(path.clone()) {
            let message = format!("{} is the same file of the same case", name_of(&other));
            faults.push(Error::at(&path, message).remedy("remove one"));
        }
    }
    let what = "test data that is not named NAME.in, NAME.ans or NAME.out";
    let inputs = by_id.values().filter_map(|files| files.input.as_deref());
    let warnings = ignored::among_cases(what, misnamed, suggests_input, inputs, root);
    problem.warnings.extend(warnings);
    if by_id.len() > MAX_CASES {
        faults.push(listing::too_many(root));
        return Vec::new();
    }
    let mut all: Vec<_> = by_id.into_iter().collect();
    all.sort_unstable_by(|(a, _), (b, _)| running_order(a, b));
    all
}

/// Whether the file lies in a `NAME.files/`, which in an ICPC package belongs to the case `NAME`.
fn is_given_by_case(file: &Path, root: &Path) -> bool {
    let mut folders = file.ancestors().skip(1).take_while(|it| *it != root);
    folders.any(|folder| extension_of(folder) == "files")
}

/// Compares the ids of cases: samples come first, and the rest is in natural order.
pub fn running_order(a: &str, b: &str) -> Ordering {
    let is_secret = |id: &str| !id.starts_with("sample/");
    let samples_first = is_secret(a).cmp(&is_secret(b));
    samples_first.then_with(|| natural_order(a, b))
}

/// Adds a test of the validators, from `invalid_input/`, or of the checker, from `valid_output/`
/// or `invalid_output/`.
pub fn add_self_test(authoring: &mut Authoring, id: Id, files: CaseFiles) -> Result<(), Error> {
    let Some(input) = files.input else {
        let file = files.output.or(files.answer).unwrap_or_default();
        return Err(Error::at(&file, "this file has no input beside it"));
    };
    let case = Case {
        id,
        input,
        answer: files.answer,
        ..Case::default()
    };
    if case.id.starts_with("invalid_input/") {
        authoring.invalid_inputs.push(case);
        return Ok(());
    }
    let Some(output) = files.output else {
        let error = Error::at(&case.input, "this checker test has no output");
        return Err(error.remedy("add the .out file to check"));
    };
    authoring.checker_tests.push(CheckerTest {
        valid: case.id.starts_with("valid_output/"),
        case,
        output,
    });
    Ok(())
}
