//! Follows BAPCtools' `generators.yaml`, if it describes cases that `data/` does not store.
//!
//! `entries` parses the file, and `numbering` names its cases as BAPCtools does. `completion` then
//! plans a completed copy of `data/`, in which an empty placeholder stands for each file that has
//! to be generated. That copy is read like any other `data/`. Last, each placeholder is replaced by
//! a recipe that `commands` has built. `self_tests` does the same for the tests of the validators
//! and the checker. Start at [`test_data`].

mod case;
mod commands;
mod completion;
mod entries;
mod numbering;
mod self_tests;
mod settings;
mod stored;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use case::{SHOWN_EXTENSIONS, STATEMENT_EXTENSIONS};
pub use completion::DataFiles;

use super::package::IcpcPackage;
use crate::yaml::Yaml;
use commands::CommandResolver;
use completion::{CaseRecipes, Completion};
use judge_base::model::WarningKind::{IgnoredRule, MissingCases};
use judge_base::model::text::listed;
use judge_base::model::{Answer, Constants, Description, Id, Input, Result, Warning};
use judge_base::read::MAX_CONFIG_BYTES;
use self_tests::CompletedTests;

/// The folder to read cases from, and the recipes for the placeholders in it.
pub struct TestData {
    /// `data/`, or its completed copy.
    pub root: PathBuf,
    /// The folder to read the tests of the validators and the checker from, if that is another.
    pub tests_root: Option<PathBuf>,
    recipes: HashMap<Id, CaseRecipes>,
}

/// `store` writes a completed copy, if that is needed, and returns its path.
pub fn test_data(
    package: &IcpcPackage,
    problem: &mut Description,
    store: impl FnMut(&DataFiles) -> Result<PathBuf>,
) -> Result<TestData> {
    let as_stored = TestData {
        root: package.folder.join("data"),
        tests_root: None,
        recipes: HashMap::new(),
    };
    let path = package.folder.join("generators/generators.yaml");
    if !path.exists() {
        return Ok(as_stored);
    }
    let stored = DataFiles::stored_in(&as_stored.root);
    let fault = match complete(package, problem, &path, stored, store) {
        Ok(completed) => return Ok(completed),
        Err(fault) => fault,
    };
    // The run fails, but the verdicts on the stored cases are still worth knowing.
    if !as_stored.root.is_dir() {
        return Err(fault);
    }
    let message = format!("only the stored cases are judged: {fault}");
    problem.warnings.push(Warning::new(MissingCases, message));
    Ok(as_stored)
}

/// Plans and stores what the `generators.yaml` at `path` describes and `data/` lacks.
fn complete(
    package: &IcpcPackage,
    problem: &mut Description,
    path: &Path,
    stored: DataFiles,
    mut store: impl FnMut(&DataFiles) -> Result<PathBuf>,
) -> Result<TestData> {
    // Constants count only in commands and settings, and not in the cases that are spelled out.
    let file = Yaml::read_data(path, &Constants::new(), MAX_CONFIG_BYTES)?;
    problem.warnings.extend(file.repeated_key(IgnoredRule));
    let mut described = entries::parse(&file, &package.constants)?;
    problem.warnings.append(&mut described.warnings);
    let commands = CommandResolver::new(package, &file)?;
    // This count stands if the completion fails.
    problem.absent.count = stored.count_missing(&described, problem);
    stored::add_recipes(&mut problem.authoring, &stored, &described, &commands)?;
    let is_whole = problem.absent.count == 0;
    let stale_settings = settings::stale(package.folder, &described, is_whole);
    problem.warnings.extend(stale_settings);
    let mut tests_root = None;
    if let Some(tests) = CompletedTests::plan(&stored, &described, &commands) {
        let root = tests_root.insert(store(&tests.files)?);
        let authoring = &mut problem.authoring;
        for (name, recipe) in tests.recipes {
            authoring.test_recipes.insert(name.path_in(root), recipe);
        }
        authoring.unmade_tests = tests.unmade;
    }
    if is_whole && !stored.lacks_shown_file(&described, &commands) {
        return Ok(TestData {
            root: package.folder.join("data"),
            tests_root,
            recipes: HashMap::new(),
        });
    }

    let completion = Completion::plan(stored, &described, &commands, problem)?;
    problem.absent.count = completion.without_recipe.len();
    if problem.absent.count > 0 {
        let ids = listed(&completion.without_recipe);
        let message = format!("generators.yaml has no recipe for cases that are not stored: {ids}");
        problem.warnings.push(Warning::new(MissingCases, message));
    }
    Ok(TestData {
        root: store(&completion.files)?,
        tests_root,
        recipes: completion.recipes,
    })
}

impl TestData {
    /// Replaces the placeholders among the problem's cases, which must have been read by now.
    pub fn attach_recipes(mut self, problem: &mut Description) {
        for case in &mut problem.cases {
            let recipes = self.recipes.remove(&case.id).unwrap_or_default();
            if let Some(recipe) = recipes.input {
                case.input = Input::Generated(Box::new(recipe));
            }
            if let Some(recipe) = recipes.answer {
                case.answer = Answer::Generated;
                case.answer_recipe = Some(Box::new(recipe));
            }
        }
    }
}
