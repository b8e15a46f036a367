//! A folder with a `problem.toml`: our own layout, and the only one that cases are stored in.

mod blocks;
mod data_files;
mod expect;
mod inputs;
mod keys;
mod manifest;
mod script;
mod testdata;

use std::path::Path;

pub use manifest::{Manifest, schema};

use super::toml_text::TomlText;
use super::{companion, reading};
use judge_base::model::paths::{display_path, stem_of};
use judge_base::model::{
    Description, Error, Faults, Program, Scoring, Solution, Statement, Subtasks, Warning,
    WarningKind, unless,
};
use keys::Reader;

const STATEMENT: &str = "statement.md";

/// Faults that leave the rest readable go to `faults`.
pub fn read(problem: &mut Description, folder: &Path, faults: &mut Faults) -> Result<(), Faults> {
    let file = &TomlText::read(&folder.join("problem.toml"))?;
    let mut manifest: Manifest = file.parse()?;
    let (cases, solutions) = testdata::data_folders(folder)?;
    problem.origin.test_data.push(cases.clone());
    problem.origin.folders.push(solutions.clone());
    problem.authoring.testdata = Some(cases.clone());
    if folder.join(STATEMENT).is_file() {
        problem.about.statements.push(Statement {
            language: String::new(),
            path: STATEMENT.to_owned(),
        });
    }
    let expected = std::mem::take(&mut manifest.expect);
    let reference = manifest.reference.take();
    Reader {
        problem,
        folder,
        file,
        faults,
    }
    .read(manifest);

    testdata::read(problem, &cases, faults);
    testdata::add_ungenerated(problem, faults);
    if let Scoring::Subtasks(declared) = &problem.scoring {
        let subtasks = Subtasks::new(declared);
        for case in &mut problem.cases {
            case.rules = subtasks.rules_of(&case.id);
        }
    }
    let table = expect::Table::new(expected, &problem.subtasks(), file, faults);
    read_solutions(problem, &solutions, table, faults);
    let is_practice = companion::is_import(&file.text);
    problem.authoring.reference = match reference {
        None => usual_reference(&problem.solutions, is_practice),
        Some(name) => {
            let path = solutions.join(name.get_ref());
            let found = only(&problem.solutions, |solution| solution.program.path == path);
            if found.is_none() {
                let error = file.error(name.span(), format!("there is no solution `{name}`"));
                faults
                    .push(error.remedy(format!("it is relative to {}", display_path(&solutions))));
            }
            found
        }
    };
    problem.answers_are_optional = is_practice && problem.authoring.reference.is_none();
    Ok(())
}

fn read_solutions(
    problem: &mut Description,
    folder: &Path,
    mut table: expect::Table,
    faults: &mut Faults,
) {
    for (id, path) in
        reading::sources_below(folder, &problem.languages, faults, &mut problem.warnings)
    {
        // A leading `_` marks a module that solutions share.
        if !id.split('/').any(|part| part.starts_with('_')) {
            let mut program = problem.solution_at(path);
            let language = problem
                .languages
                .of(&program.path, "")
                .map_or("", |language| &language.name);
            if program
                .grader
                .take_if(|grader| grader.of(language).is_none())
                .is_some()
            {
                problem.warnings.push(Warning::new(WarningKind::Suspicious, format!(
                    "{id} is judged as a whole program, since [grader] has nothing for its language"
                )));
            }
            problem.solutions.push(table.solution(id, program));
        }
    }
    for pattern in table.unused() {
        problem.warnings.push(Warning::new(
            WarningKind::IgnoredSetting,
            format!("[expect] \"{pattern}\" matches no solution"),
        ));
    }
}

/// A contestant's attempt at a problem is not taken for right just because it is the only one.
fn usual_reference(solutions: &[Solution], is_practice: bool) -> Option<Program> {
    only(solutions, |solution| {
        stem_of(&solution.program.path) == "reference"
    })
    .or_else(|| {
        only(solutions, |solution| {
            !is_practice && solution.expectation.is_right()
        })
    })
}

fn only(solutions: &[Solution], matches: impl Fn(&Solution) -> bool) -> Option<Program> {
    let mut found = solutions.iter().filter(|solution| matches(solution));
    match (found.next(), found.next()) {
        (Some(solution), None) => Some(solution.program.clone()),
        _ => None,
    }
}

/// Takes the limits and rules in a manifest, for cases that lie loose beside it.
pub fn read_rules(problem: &mut Description, path: &Path) -> Result<(), Faults> {
    let file = TomlText::read(path)?;
    let manifest: Manifest = file.parse()?;
    if !manifest.group.is_empty()
        || !manifest.generate.is_empty()
        || !manifest.expect.is_empty()
        || manifest.reference.is_some()
    {
        let error = Error::at(
            path,
            "groups, generators, expectations and a reference need a problem of their own",
        );
        return Err(error.remedy("`judge new ID` starts one").into());
    }
    let mut faults = Faults::new();
    keys::Reader {
        problem,
        folder: &path.with_file_name(""),
        file: &file,
        faults: &mut faults,
    }
    .read(manifest);
    unless(faults, ())
}
