//! Follows BAPCtools' `generators.yaml`, if it describes cases that `data/` does not store.
//!
//! `entries` parses the file, and `numbering` names its cases as BAPCtools does. `completion` then
//! plans a completed copy of `data/`, in which an empty placeholder stands for each file that has
//! to be generated. That copy is read like any other `data/`. Last, each placeholder is replaced by
//! a recipe that `commands` has built. Start at [`test_data`].

mod commands;
mod completion;
mod entries;
mod numbering;
mod stored;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use completion::DataFiles;

use super::package::IcpcPackage;
use crate::yaml::Yaml;
use commands::CommandResolver;
use completion::{CaseRecipes, Completion};
use judge_base::model::WarningKind::{IgnoredSetting, MissingCases};
use judge_base::model::text::listed;
use judge_base::model::{Answer, Description, Id, Input, Result, Warning};

/// The folder to read cases from, and the recipes for the placeholders in it.
pub struct TestData {
    /// `data/`, or its completed copy.
    pub root: PathBuf,
    recipes: HashMap<Id, CaseRecipes>,
}

/// `store` writes the completed copy, if that is needed, and returns its path.
pub fn test_data(
    package: &IcpcPackage,
    problem: &mut Description,
    store: impl FnOnce(&DataFiles) -> Result<PathBuf>,
) -> Result<TestData> {
    let as_stored = TestData {
        root: package.folder.join("data"),
        recipes: HashMap::new(),
    };
    let path = package.folder.join("generators/generators.yaml");
    if !path.exists() {
        return Ok(as_stored);
    }
    let stored = DataFiles::stored_in(&as_stored.root);
    let has_secret_cases = stored.has_secret_input();
    let mut fault = match complete(package, problem, &path, stored, store) {
        Ok(completed) => return Ok(completed.unwrap_or(as_stored)),
        Err(fault) => fault,
    };
    // A file that cannot be followed is no reason to refuse the cases that are stored.
    if !as_stored.root.is_dir() {
        return Err(fault);
    } else if has_secret_cases {
        let message = format!("only the stored cases are judged: {fault}");
        problem.warnings.push(Warning::new(MissingCases, message));
    } else {
        fault.message += ", so only the samples were judged";
        problem.absent.fault = Some(fault.remedy("`--case sample` asks for just those"));
    }
    Ok(as_stored)
}

/// Follows the file at `path`. Returns `None` if every case that it describes is stored.
fn complete(
    package: &IcpcPackage,
    problem: &mut Description,
    path: &Path,
    stored: DataFiles,
    store: impl FnOnce(&DataFiles) -> Result<PathBuf>,
) -> Result<Option<TestData>> {
    let file = Yaml::read(path)?;
    let mut described = entries::parse(&file)?;
    problem.warnings.append(&mut described.warnings);
    if let Some(fault) = file.repeated_key() {
        let message = format!("only the last value of a key counts: {fault}");
        problem.warnings.push(Warning::new(IgnoredSetting, message));
    }
    let commands = CommandResolver::new(package, &file)?;
    stored::add_recipes(&mut problem.authoring, &stored, &described, &commands)?;
    // This count stands if the completion fails.
    problem.absent.count = stored.count_missing(&described, problem);
    if problem.absent.count == 0 {
        return Ok(None);
    }

    let completion = Completion::plan(stored, &described, &commands, problem)?;
    problem.absent.count = completion.without_recipe.len();
    if problem.absent.count > 0 {
        let ids = listed(&completion.without_recipe);
        let cause = format!("has no recipe for cases that are not stored: {ids}");
        if !completion.recipes.keys().any(|id| id.is_within("secret")) {
            problem.absent.fault = Some(file.error(format!("it {cause}")));
        }
        let message = format!("generators.yaml {cause}");
        problem.warnings.push(Warning::new(MissingCases, message));
    }
    Ok(Some(TestData {
        root: store(&completion.files)?,
        recipes: completion.recipes,
    }))
}

impl TestData {
    /// Replaces the placeholders among the problem's cases, which must have been read by now.
    pub fn attach_recipes(mut self, problem: &mut Description) {
        for case in &mut problem.cases {
            let recipes = self.recipes.remove(&case.id).unwrap_or_default();
            if let Some(recipe) = recipes.input {
                case.input = Input::Generated(Box::new(recipe));
            }
            if let Some(answering) = recipes.answer {
                case.answer = Answer::Generated;
                case.answer_recipe = Some(Box::new(answering));
            }
        }
    }
}
