//! Pairing the files of a test data folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::strays;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::text::natural_order;
use judge_base::model::{
    Authoring, Case, CheckerTest, Description, Error, Faults, Id, MAX_CASES, WarningKind,
};
use judge_base::sys::files::is_compiled;
use judge_base::sys::listing::{self};

const EXTENSIONS: [&str; 3] = ["in", "ans", "out"];

/// The files that share a name.
#[derive(Default)]
pub struct Files {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

pub fn grouped(root: &Path, problem: &mut Description, faults: &mut Faults) -> Vec<(Id, Files)> {
    let mut by_id: HashMap<Id, Files> = HashMap::new();
    let is_test_file = |path: &Path| EXTENSIONS.contains(&extension_of(path).as_str());
    let is_wanted =
        |path: &Path| is_test_file(path) || strays::looks_like_case(path, &problem.languages);
    let (paths, others): (Vec<_>, _) = listing::below(root, is_wanted, faults)
        .into_iter()
        .partition(|path| is_test_file(path));
    problem.warnings.extend(strays::warning(
        WarningKind::IgnoredCases,
        "test data that is not named NAME.in, NAME.ans or NAME.out",
        others,
        root,
    ));
    for path in paths {
        let extension = extension_of(&path);
        if extension == "out" && is_compiled(&path) {
            continue;
        }
        let id = Id::of(&path.with_extension(""), root);
        let files = by_id.entry(id).or_default();
        let slot = match extension.as_str() {
            "in" => &mut files.input,
            "ans" => &mut files.answer,
            _ => &mut files.output,
        };
        if let Some(other) = slot.replace(path.clone()) {
            faults.push(
                Error::at(
                    &path,
                    format!("{} is the same file of the same case", name_of(&other)),
                )
                .remedy("remove one"),
            );
        }
    }
    if by_id.len() > MAX_CASES {
        faults.push(listing::too_many(root));
        return Vec::new();
    }
    let mut all: Vec<_> = by_id.into_iter().collect();
    all.sort_unstable_by(|(a, _), (b, _)| running_order(a, b));
    all
}

/// Samples first, then natural order.
pub fn running_order(a: &str, b: &str) -> std::cmp::Ordering {
    let is_later = |id: &str| !id.starts_with("sample/");
    is_later(a)
        .cmp(&is_later(b))
        .then_with(|| natural_order(a, b))
}

/// Takes in files from one of the folders that hold no cases.
pub fn add_self_test(authoring: &mut Authoring, id: Id, files: Files) -> Result<(), Error> {
    let Some(input) = files.input else {
        return Err(Error::at(
            &files.output.or(files.answer).unwrap_or_default(),
            "this file has no input beside it",
        ));
    };
    let case = Case {
        id,
        input,
        answer: files.answer,
        ..Case::default()
    };
    match files.output {
        _ if case.id.starts_with("invalid_input/") => authoring.invalid_inputs.push(case),
        Some(output) => {
            let valid = case.id.starts_with("valid_output/");
            authoring.checker_tests.push(CheckerTest {
                case,
                output,
                valid,
            });
        }
        None => {
            return Err(Error::at(&case.input, "this checker test has no output")
                .remedy("add the .out file to check"));
        }
    }
    Ok(())
}
