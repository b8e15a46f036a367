//! A task's input validators, and how they are called for each case.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::programs::{files_named, find_source};
use super::recipes::{CmsSubtask, GenSyntax, Recipes, VALIDATOR_INPUT};
use super::task_files::TaskFiles;
use crate::{parts, source_files};
use judge_base::model::paths::name_of;
use judge_base::model::{
    CaseSpec, Description, Languages, Protocol, Result, Tool, Validator, ValidatorCall,
    ValidatorCalls,
};

/// The cases must have been read by now.
pub fn read(
    problem: &mut Description,
    folder: &Path,
    recipes: Option<&Recipes>,
    task_files: &mut TaskFiles,
) -> Result<()> {
    let languages = &problem.languages;
    let mut validator = |name: String, path: &Path| {
        let mut tool = Tool::new(path, Protocol::Testlib);
        tool.program = task_files.program(languages, path);
        parts::validator(name, tool)
    };
    // `cases.gen` declares its validators, and each subtask chooses one of them. So they are
    // *selective*: each runs only on the cases that name it.
    let cases_gen = recipes.filter(|recipes| recipes.syntax == GenSyntax::CasesGen);
    let mut only_validator = None;
    if let Some(recipes) = cases_gen {
        for (name, path) in &recipes.validators {
            problem.authoring.validators.push(Validator {
                is_selective: true,
                ..validator(name.clone(), path)
            });
        }
    } else if let Some(path) = find_validator(languages, folder)? {
        only_validator = Some(name_of(&path));
        let validator = validator(name_of(&path), &path);
        problem.authoring.validators.push(validator);
    }
    set_calls(&mut problem.cases, recipes, only_validator.as_deref());
    Ok(())
}

/// Says how each case is validated. `only_validator` is the name of the task's one validator, unless
/// `cases.gen` chooses one for each subtask.
fn set_calls(cases: &mut [CaseSpec], recipes: Option<&Recipes>, only_validator: Option<&str>) {
    let call_for = |index: usize, subtask: &CmsSubtask| {
        let (name, args) = match only_validator {
            // The usual arguments are the input file and the subtask's number, counted from 1.
            Some(name) => (
                name.to_owned(),
                vec![VALIDATOR_INPUT.to_owned(), (index + 1).to_string()],
            ),
            None => subtask.validator.clone().map(|it| (it.name, it.args))?,
        };
        let mut env = vec![("TM_SUBTASK".to_owned(), index.to_string())];
        if let Some(name) = &subtask.name {
            env.push(("TM_SUBTASK_NAME".to_owned(), name.clone()));
        }
        Some(Arc::new(ValidatorCall { name, args, env }))
    };

    let subtasks = recipes.map_or(&[][..], |recipes| &recipes.subtasks);
    let calls = Vec::from_iter((0..).zip(subtasks).map(|(index, it)| call_for(index, it)));
    // A case is also validated for each subtask that holds it by a dependency.
    let mut calls_by_case = vec![Vec::new(); cases.len()];
    for (subtask, call) in subtasks.iter().zip(&calls) {
        for &case in &subtask.cases {
            calls_by_case[case].extend(call.clone());
        }
    }
    // task-maker puts the cases of a task without subtasks into one, and names it if they are stored.
    let implicit_subtask = CmsSubtask {
        name: recipes.is_none().then(|| "static-testcases".to_owned()),
        ..CmsSubtask::default()
    };
    let implicit_call = call_for(0, &implicit_subtask);
    for (index, (case, mut all)) in cases.iter_mut().zip(calls_by_case).enumerate() {
        let own = match recipes.and_then(|recipes| recipes.cases[index].subtask) {
            Some(subtask) => &calls[subtask],
            None => {
                all.extend(implicit_call.clone());
                &implicit_call
            }
        };
        // An export has one list of arguments for each case.
        if let Some(call) = own {
            case.rules.validator_args = vec![(Some(call.name.clone()), call.args.clone())];
        }
        let env = vec![("TM_TESTCASE".to_owned(), index.to_string())];
        case.rules.validator_calls = Some(Box::new(ValidatorCalls { calls: all, env }));
    }
}

/// A source in a language that the judge lacks counts too, so that it is reported as skipped.
fn find_validator(languages: &Languages, folder: &Path) -> Result<Option<PathBuf>> {
    let stems = ["gen/validator", "gen/valida"];
    if let Some(source) = find_source(languages, folder, stems)? {
        return Ok(Some(source));
    }
    let mut files = files_named(folder, &stems)?.into_iter();
    Ok(files.find(|file| source_files::is_source(file, languages)))
}
