//! Cases that lie around a source file, as contestants and their tools leave them.

mod cph;
mod pairs;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::reading;
use crate::model::paths::{as_argument, display_path, name_of, stem_of};
use crate::model::{Case, CaseSpec, Description, Error, Faults, Languages, TestSet};
use crate::sys::listing;
use pairs::{pairs, pairs_below};

pub fn read(loader: &mut Loader, source: &Path) -> Result<Description, Faults> {
    let mut problem = loader.blank(source, source)?;
    if !reading::is_source(source, &problem.languages) {
        let remedy = "name a source file, a problem or a package; judge.toml can add a language";
        return Err(Error::at(source, "not a source file of any known language")
            .remedy(remedy)
            .into());
    }
    if let Some(file) = cph::file_for(source) {
        cph::read(loader, &mut problem, &file)?;
        if !problem.cases.is_empty() {
            return Ok(problem);
        }
    }
    let (cases, place) = cases_for(source, &problem.languages)?;
    problem.test_set = TestSet::Loose(if source.parent() == Some(&place) {
        format!("{} beside it", first_names(&cases))
    } else {
        format!("{}/", display_path(&place))
    });
    problem.origin.test_data.push(place);
    problem.cases = cases.into_iter().map(CaseSpec::from).collect();
    Ok(problem)
}

/// The cases that belong to a source, and the folder that they are in.
fn cases_for(source: &Path, languages: &Languages) -> Result<(Vec<Case>, PathBuf), Faults> {
    let folder = source.parent().unwrap_or(source);
    let beside = listing::entries(folder)?;
    let sources = beside
        .iter()
        .filter(|path| reading::is_source(path, languages));
    let stems: Vec<_> = sources.map(|path| stem_of(path).to_lowercase()).collect();
    let own = stem_of(source).to_lowercase();
    // Of `a.cpp` and `a1.cpp`, the longer name owns `a1.in`.
    let owner = |case: &Case| {
        let id = case.id.to_lowercase();
        let owners = stems.iter().filter(|stem| is_named_after(&id, stem));
        owners.max_by_key(|stem| stem.len())
    };
    let owned_by = |cases: &[Case], wanted: Option<&String>| -> Vec<Case> {
        cases
            .iter()
            .filter(|case| owner(case) == wanted)
            .cloned()
            .collect()
    };

    let loose = pairs(folder, beside.clone());
    let mut choices = vec![(owned_by(&loose, Some(&own)), folder.to_owned())];
    for name in ["test", "tests"] {
        let tests = folder.join(name);
        if choices.iter().all(|(cases, _)| cases.is_empty()) && tests.is_dir() {
            let cases = pairs_below(&tests)?;
            choices
                .extend([Some(&own), None].map(|wanted| (owned_by(&cases, wanted), tests.clone())));
        }
    }
    choices.push((owned_by(&loose, None), folder.to_owned()));
    let found = choices.into_iter().find(|(cases, _)| !cases.is_empty());
    found.ok_or_else(|| nothing_found(source, &stem_of(source), &loose).into())
}

/// Replaces a problem's cases with those in a folder. One that is the problem's own keeps its rules.
pub fn use_folder(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let mut cases = pairs_below(folder)?;
    if cases.is_empty() {
        return Err(Error::at(folder, "no cases here")
            .remedy("add NAME.in with NAME.ans or NAME.out")
            .into());
    }
    // One input may be linked into several groups, so the name counts as well as the file.
    let place = |input: &Path| {
        Some(
            input
                .parent()?
                .canonicalize()
                .ok()?
                .join(input.file_name()?),
        )
    };
    let own = problem.cases.iter();
    let own: HashMap<_, _> = own
        .filter_map(|case| Some((place(case.stored_input()?)?, &case.rules)))
        .collect();
    let usual = problem.rules_for_any_input();
    for case in &mut cases {
        let rules = place(&case.input).and_then(|place| own.get(&place).copied());
        case.rules = rules.unwrap_or(&usual).clone();
    }
    problem.cases = cases.into_iter().map(CaseSpec::from).collect();
    for solution in &mut problem.solutions {
        solution.expectation = solution.expectation.on_other_cases();
    }
    problem.test_set = TestSet::Loose(format!("{}/", display_path(folder)));
    problem.origin.tests = Some(folder.to_owned());
    problem.origin.test_data.push(folder.to_owned());
    Ok(())
}

/// `a`, `a1`, `a-big` and `a/1` are named after `a`; `ab` is not, nor is `a12` after `a1`.
fn is_named_after(id: &str, stem: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    id.strip_prefix(stem).is_some_and(|rest| {
        !(rest.starts_with(char::is_alphabetic)
            || rest.starts_with(is_digit) && stem.ends_with(is_digit))
    })
}

fn first_names(cases: &[Case]) -> String {
    let names: Vec<_> = cases
        .iter()
        .take(3)
        .map(|case| name_of(&case.input))
        .collect();
    names.join(", ")
        + if cases.len() > names.len() {
            ", …"
        } else {
            ""
        }
}

/// `others` are the cases beside it, which all belong to other sources.
fn nothing_found(source: &Path, stem: &str, others: &[Case]) -> Error {
    let message = format!(
        "no cases found: looked for a problem around it or named `{stem}`, a file in .cph/, \
         {stem}.in or {stem}-1.in, a test/ or tests/ folder, and pairs such as in1 and out1"
    );
    if !others.is_empty() {
        let folder = as_argument(source.parent().unwrap_or(source));
        return Error::at(source, message).remedy(format!(
            "what lies beside it ({}) is named after other sources; `--tests {folder}` uses \
             it anyway, or save a case as {stem}.in and {stem}.ans",
            first_names(others)
        ));
    }
    Error::at(source, message).remedy(format!(
        "save an input as {stem}.in and its answer as {stem}.ans, or use --tests DIR or -p PROBLEM"
    ))
}
