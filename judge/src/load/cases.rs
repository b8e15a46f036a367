//! Pairing the files of a test data folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Faults;
use super::files::{self, MAX_CASES, extension_of, is_clutter, is_compiled, name_of};
use crate::model::text::natural_order;
use crate::model::{Authoring, Case, CheckerTest, Error, Problem};

/// Folders whose files test the problem's own programs.
const NOT_CASES: [&str; 3] = ["valid_output", "invalid_output", "invalid_input"];
const EXTENSIONS: [&str; 3] = ["in", "ans", "out"];

/// The files that share a name.
#[derive(Default)]
pub struct Files {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

/// Whether a case can be stored under this name, and be found again.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_bad =
        |part: &str| part.is_empty() || is_clutter(Path::new(part)) || part.starts_with('.');
    if name.split('/').any(is_bad) || name.chars().any(char::is_control) {
        return Err(format!(
            "`{name}` cannot name a case: it must be a plain path inside the test data"
        ));
    }
    match name.split_once('/') {
        Some((folder, _)) if NOT_CASES.contains(&folder) => {
            Err(format!("files in {folder}/ are not cases"))
        }
        _ => Ok(()),
    }
}

/// Samples first, then natural order.
pub fn grouped(root: &Path, faults: &mut Faults) -> Vec<(String, Files)> {
    let mut by_id: HashMap<String, Files> = HashMap::new();
    let is_test_file = |path: &Path| EXTENSIONS.contains(&extension_of(path).as_str());
    for path in files::below(root, is_test_file, faults) {
        let extension = extension_of(&path);
        if extension == "out" && is_compiled(&path) {
            continue;
        }
        let mut id = files::relative(&path, root);
        id.truncate(id.rfind('.').unwrap_or(id.len()));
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
        faults.push(files::too_many(root));
        return Vec::new();
    }
    let mut all: Vec<_> = by_id.into_iter().collect();
    let is_later = |id: &str| !id.starts_with("sample/");
    all.sort_unstable_by(|(a, _), (b, _)| {
        is_later(a)
            .cmp(&is_later(b))
            .then_with(|| natural_order(a, b))
    });
    all
}

pub fn read(problem: &mut Problem, root: &Path, unfinished: bool, faults: &mut Faults) {
    let faults_before = faults.len();
    for (id, files) in grouped(root, faults) {
        if id
            .split_once('/')
            .is_some_and(|(folder, _)| NOT_CASES.contains(&folder))
        {
            faults.extend(add_self_test(&mut problem.authoring, id, files).err());
            continue;
        }
        match (files.input, files.answer.or(files.output)) {
            (Some(input), None) if problem.needs_answer && !unfinished => {
                let remedy = format!(
                    "add {}.ans, or run `judge gen --answers`",
                    name_of(Path::new(&id))
                );
                faults.push(Error::at(&input, "this input has no answer").remedy(remedy));
            }
            (Some(input), answer) => problem.cases.push(Case {
                id,
                input,
                answer,
                ..Case::default()
            }),
            (None, Some(answer)) if !unfinished => {
                let remedy = format!("add {}.in, or remove it", name_of(Path::new(&id)));
                faults.push(Error::at(&answer, "this answer has no input").remedy(remedy));
            }
            (None, _) => {}
        }
    }
    if problem.cases.is_empty() && !unfinished && faults.len() == faults_before {
        faults.push(
            Error::at(root, "no cases here")
                .remedy("add NAME.in with NAME.ans, as `judge add` and `judge gen` do"),
        );
    }
}

/// Takes in files from one of the folders that hold no cases.
pub fn add_self_test(authoring: &mut Authoring, id: String, files: Files) -> Result<(), Error> {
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
