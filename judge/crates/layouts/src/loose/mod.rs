//! Cases that lie around a source file, as contestants and their tools leave them.

mod cph;
mod pairs;
mod places;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::loader::{Loader, name_archive};
use super::{archive, native, reading, rules_file, strays};
use judge_base::model::paths::{as_argument, display_path, extension_of, name_of, stem_of};
use judge_base::model::{
    Case, CaseSpec, Description, Error, Faults, Id, Origin, TestSet, WarningKind,
};
use judge_base::sys::files::RealPath;
use judge_base::sys::{files, listing};
pub use pairs::answers_beside;
use pairs::{pairs, pairs_below};

/// Sources with one of these words in their names are no solutions, though cases may lie beside them.
const HELPERS: [&str; 10] = [
    "gen",
    "generator",
    "checker",
    "check",
    "interactor",
    "validator",
    "template",
    "tool",
    "stress",
    "submit",
];
const NO_INPUT: &str = "what looks like an answer, and has no input";

pub fn read(loader: &mut Loader, source: &Path) -> Result<Description, Faults> {
    let problem = read_any(loader, source)?;
    if problem.cases.is_empty() {
        let places = places::around(source, &problem.languages, false)?;
        return Err(nothing_found(source, &stem_of(source), &places[0].foreign).into());
    }
    Ok(problem)
}

/// The same, where there need be no cases.
pub fn read_any(loader: &mut Loader, source: &Path) -> Result<Description, Faults> {
    let mut problem = loader.blank(source, source)?;
    if !reading::is_source(source, &problem.languages) {
        let remedy = "name a source file, a problem or a package; judge.toml can add a language";
        return Err(Error::at(source, "not a source file of any known language")
            .remedy(remedy)
            .into());
    }
    let mut origins = Vec::new();
    if let Some(file) = cph::file_for(source) {
        cph::read(loader, &mut problem, source, &file)?;
        origins.extend((!problem.cases.is_empty()).then(|| display_path(&file)));
    }
    let places = places::around(source, &problem.languages, !problem.cases.is_empty())?;

    for place in places {
        origins.extend(take_in(
            &mut problem,
            place,
            source.parent().unwrap_or(source),
        ));
    }
    problem.test_set = TestSet::Loose(origins.join(" and "));
    let rules = rules_file::file_for(source);
    if files::is_taken(&rules) {
        native::read_rules(&mut problem, &rules)?;
    }
    Ok(problem)
}

pub fn has_rules(source: &Path) -> bool {
    source.is_file()
        && (files::is_taken(&rules_file::file_for(source)) || cph::file_for(source).is_some())
}

pub fn sources_in(loader: &mut Loader, folder: &Path) -> Option<Vec<PathBuf>> {
    let languages = loader.languages(folder).ok()?;
    let mut sources = listing::entries(folder).ok()?;
    sources.retain(|path| reading::is_source(path, &languages) && path.is_file());
    Some(sources).filter(|sources| !sources.is_empty())
}

/// A source whose cases are faulty has some, so that the fault is reported.
pub fn has_cases(loader: &mut Loader, source: &Path) -> bool {
    let stem = stem_of(source).to_lowercase();
    let is_helper = stem
        .split(|c: char| !c.is_alphabetic())
        .any(|word| HELPERS.contains(&word));
    let is_own = |case: &CaseSpec| case.id.to_lowercase().starts_with(&stem);
    read_any(loader, source).map_or(!is_helper, |problem| {
        problem.cases.iter().any(|case| !is_helper || is_own(case))
    })
}

/// `--tests`: a folder or a zip.
pub fn use_tests(
    loader: &mut Loader,
    problem: &mut Description,
    tests: &Path,
) -> Result<(), Faults> {
    if !archive::is_archive(tests) {
        return use_folder(problem, tests);
    }
    let folder = loader.extraction.unpacked(tests)?;
    let origin = Origin {
        path: tests.to_owned(),
        unpacked: Some(folder.clone()),
        ..Origin::default()
    };
    use_folder(problem, &folder).map_err(|faults| name_archive(&origin, faults))?;
    problem.test_set = TestSet::Loose(display_path(tests));
    problem.origin.tests = Some(tests.to_owned());
    problem.origin.test_data.push(tests.to_owned());
    Ok(())
}

/// Adds a place's cases, and says in words where they are from. `home` is the source's folder.
fn take_in(problem: &mut Description, place: places::Site, home: &Path) -> Option<String> {
    let places::Site {
        folder,
        cases,
        doubtful,
        mut left_over,
        ..
    } = place;
    problem.absent.count += doubtful.len();
    let doubtful = doubtful.into_iter().map(|case| case.input).collect();
    problem.warnings.extend(strays::warning(
        WarningKind::IgnoredCases,
        "what is named after none of the sources here (--tests DIR judges it)",
        doubtful,
        home,
    ));
    // Beside a source, most such files are what it once printed.
    if folder == home && cases.iter().all(|case| case.answer.is_some()) {
        left_over.retain(|path| extension_of(path) == "ans");
    }
    problem.warnings.extend(strays::warning(
        WarningKind::IgnoredCases,
        NO_INPUT,
        left_over,
        home,
    ));
    if cases.is_empty() {
        return None;
    }
    let origin = if folder == home {
        format!("{} beside it", first_names(&cases))
    } else {
        format!("{}/", display_path(&folder))
    };
    let taken: HashSet<_> = problem.cases.iter().map(|case| case.id.clone()).collect();
    for mut case in cases {
        if taken.contains(&case.id) {
            case.id = Id::of(&case.input, home);
        }
        problem.cases.push(case.into());
    }
    problem.origin.test_data.push(folder);
    Some(origin)
}

/// Replaces a problem's cases with those in a folder. One that is, or is named as, the problem's own
/// keeps its rules.
pub fn use_folder(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let pairs::Pairs {
        mut cases,
        left_over,
    } = pairs_below(folder)?;
    problem.warnings.extend(strays::warning(
        WarningKind::IgnoredCases,
        NO_INPUT,
        left_over,
        folder,
    ));
    problem.absent = Default::default();
    if cases.is_empty() {
        return Err(Error::at(folder, "no cases here")
            .remedy("add NAME.in with NAME.ans or NAME.out")
            .into());
    }
    // One input may be linked into several groups, so the name counts as well as the file.
    let place = |input: &Path| Some(input.parent()?.real().ok()?.join(input.file_name()?));
    let own = problem.cases.iter();
    let own: HashMap<_, _> = own
        .filter_map(|case| Some((place(case.stored_input()?)?, &case.rules)))
        .collect();
    let by_id: HashMap<_, _> = problem
        .cases
        .iter()
        .map(|case| (&case.id, &case.rules))
        .collect();
    let usual = problem.rules_for_any_input();
    for case in &mut cases {
        let rules = place(&case.input).and_then(|place| own.get(&place).copied());
        case.rules = rules
            .or(by_id.get(&case.id).copied())
            .unwrap_or(&usual)
            .clone();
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
