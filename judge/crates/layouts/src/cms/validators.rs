//! A task's input validators, and the arguments that they get for each case.

use std::path::Path;

use super::programs::{find_source, with_constraint_files};
use super::recipes::{GenSyntax, Recipes, VALIDATOR_INPUT};
use crate::parts;
use judge_base::model::paths::name_of;
use judge_base::model::{Description, Protocol, Result, Tool, Validator};

/// The cases must have been read by now.
pub fn read(problem: &mut Description, folder: &Path, recipes: Option<&Recipes>) -> Result<()> {
    let languages = &problem.languages;
    let validator = |name: String, path: &Path| {
        let mut tool = Tool::new(path, Protocol::Testlib);
        tool.program = with_constraint_files(languages, folder, path);
        parts::validator(name, tool)
    };
    // `cases.gen` declares its validators, and each subtask chooses one of them. So they are
    // *selective*: each runs only on the cases that have arguments under its name.
    let cases_gen = recipes.filter(|recipes| recipes.syntax == GenSyntax::CasesGen);
    if let Some(recipes) = cases_gen {
        for (name, path) in &recipes.validators {
            problem.authoring.validators.push(Validator {
                is_selective: true,
                ..validator(name.clone(), path)
            });
        }
    } else if let Some(path) = find_source(languages, folder, ["gen/validator", "gen/valida"])? {
        let validator = validator(name_of(&path), &path);
        problem.authoring.validators.push(validator);
    }
    for (index, case) in problem.cases.iter_mut().enumerate() {
        let subtask = recipes.and_then(|recipes| recipes.cases[index].subtask);
        let args = &mut case.rules.validator_args;
        if let (Some(recipes), Some(subtask)) = (cases_gen, subtask) {
            let chosen = recipes.subtasks[subtask].validator.clone();
            args.extend(chosen.map(|call| (Some(call.name), call.args)));
        } else {
            // The usual arguments are the input file and the subtask's number, counted from 1.
            let number = subtask.unwrap_or(0) + 1;
            args.push((None, vec![VALIDATOR_INPUT.to_owned(), number.to_string()]));
        }
    }
    Ok(())
}
