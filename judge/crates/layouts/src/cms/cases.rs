//! A task's cases: those that it stores if it stores all, and else those of its recipes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::programs::{source_named, tool_program};
use super::recipes::{INPUT_FILE, Recipes, Source};
use super::write::code_name;
use crate::yaml::Yaml;
use judge_base::model::paths::{display_path, extension_of, name_of};
use judge_base::model::{
    Answer, Case, CaseSpec, Delivery, Description, Error, Generator, Id, Input, MAX_CASES, Program,
    Protocol, Result, Tool, Validator, Warning, WarningKind,
};
use judge_base::read::{MAX_CONFIG_BYTES, read_text};
use judge_base::sys::files::RealPath;
use judge_base::sys::listing;

fn stored_file(folder: &Path, kind: &str, index: usize) -> PathBuf {
    folder.join(kind).join(format!("{kind}{index}.txt"))
}

pub fn read(
    problem: &mut Description,
    folder: &Path,
    config: &Yaml,
    recipes: Option<&Recipes>,
) -> Result<()> {
    problem
        .origin
        .test_data
        .extend(["input", "output"].map(|kind| folder.join(kind)));
    let stored = listing::entries(&folder.join("input"))?
        .iter()
        .filter(|file| name_of(file).starts_with("input"))
        .count();
    let count = case_count(folder, config, recipes, stored)?;
    let recipes_in_force = recipes.filter(|_| stored != count);
    if stored > count && recipes.is_none() {
        problem.warnings.push(Warning::new(
            WarningKind::IgnoredCases,
            format!("input/ holds {stored} inputs, and `n_input` takes {count}"),
        ));
    }
    let generating = recipes_in_force
        .map(|recipes| Generating::new(problem, folder, recipes))
        .transpose()?;
    for index in 0..count {
        let (input, answer) = (
            stored_file(folder, "input", index),
            stored_file(folder, "output", index),
        );
        let missing = |file: &Path| Error::at(file, "this file of a case is missing");
        let input = match &generating {
            Some(generating) => generating.input(problem, index)?,
            None if input.is_file() => Input::Stored(input),
            None => return Err(missing(&input)),
        };
        let answer = match answer.is_file() {
            _ if problem.interactor.is_some() => Answer::None,
            true if generating.is_none() || problem.authoring.reference.is_none() => {
                Answer::Stored(answer)
            }
            _ if problem.authoring.reference.is_some() => Answer::Made,
            _ => return Err(missing(&answer).remedy("add it, or a sol/solution.* that gives it")),
        };
        problem.cases.push(CaseSpec {
            input,
            answer,
            ..Case {
                id: Id::new(code_name(index)),
                ..Case::default()
            }
            .into()
        });
    }
    if let Some(recipes) = recipes.filter(|_| generating.is_none()) {
        let generating = Generating::new(problem, folder, recipes)?;
        for index in 0..count {
            if let Ok(Input::Made(recipe)) = generating.input(problem, index) {
                problem
                    .authoring
                    .recipes_of_stored
                    .push((Id::new(code_name(index)), *recipe));
            }
        }
    }
    problem.needs_answer = problem.interactor.is_none();
    add_validators(problem, folder, recipes)
}

/// What the recipes and `n_input` agree on, or else the number of stored inputs.
fn case_count(
    folder: &Path,
    config: &Yaml,
    recipes: Option<&Recipes>,
    stored: usize,
) -> Result<usize> {
    let stated = config.number("n_input")?;
    let count = match (recipes.map(|recipes| recipes.cases.len()), stated) {
        (_, Some(count)) if count.fract() != 0.0 || !(1.0..=MAX_CASES as f64).contains(&count) => {
            return Err(config.error(format!("`n_input` cannot be {count}")));
        }
        (Some(described), Some(count)) if described != count as usize => {
            return Err(config.error(format!(
                "`n_input` is {count}, and gen/ describes {described} cases"
            )));
        }
        (described, stated) => described
            .or(stated.map(|count| count as usize))
            .unwrap_or(stored),
    };
    if count == 0 {
        return Err(match recipes {
            Some(_) => Error::at(&folder.join("gen"), "its recipes describe no cases"),
            None => Error::at(
                &folder.join("input"),
                "no cases here, and no recipes in gen/",
            ),
        });
    }
    Ok(count)
}

/// Each gets the input's name and the number of its subtask, from 1; or what `cases.gen` says.
fn add_validators(
    problem: &mut Description,
    folder: &Path,
    recipes: Option<&Recipes>,
) -> Result<()> {
    let is_rich = recipes.is_some_and(|recipes| recipes.file.ends_with("cases.gen"));
    let declared = match recipes.filter(|_| is_rich) {
        Some(recipes) => recipes.validators.clone(),
        None => Vec::from_iter(
            source_named(problem, folder, &["gen/validator", "gen/valida"])?
                .map(|path| (name_of(&path), path)),
        ),
    };
    for (name, path) in declared {
        let tool = Tool {
            program: helper(problem, folder, &path),
            ..Tool::new(path, Protocol::Testlib)
        };
        problem.authoring.validators.push(Validator {
            name,
            tool,
            args: Vec::new(),
            is_selective: is_rich,
        });
    }
    for (index, case) in problem.cases.iter_mut().enumerate() {
        let subtask = recipes.and_then(|recipes| {
            recipes.cases[index]
                .1
                .map(|position| (position, &recipes.subtasks[position]))
        });
        case.rules.validator_args = match subtask {
            Some((_, subtask)) if is_rich => Vec::from_iter(
                subtask
                    .validator
                    .clone()
                    .map(|(name, args)| (Some(name), args)),
            ),
            _ => vec![(
                None,
                vec![
                    INPUT_FILE.to_owned(),
                    subtask.map_or(1, |(position, _)| position + 1).to_string(),
                ],
            )],
        };
    }
    Ok(())
}

/// A generator or a validator, which finds the task's files of constraints beside it.
fn helper(problem: &Description, folder: &Path, path: &Path) -> Program {
    let constraints = ["limiti.yaml", "constraints.yaml"].map(|name| folder.join("gen").join(name));
    Program {
        resources: constraints
            .into_iter()
            .filter(|file| file.is_file())
            .collect(),
        ..tool_program(problem, path)
    }
}

struct Generating<'a> {
    folder: &'a Path,
    recipes: &'a Recipes,
    usual: Option<PathBuf>,
    /// Older generators take the samples from the statement, which they look for in their working folder.
    statements: Arc<[(PathBuf, Vec<u8>)]>,
}

impl<'a> Generating<'a> {
    fn new(problem: &Description, folder: &'a Path, recipes: &'a Recipes) -> Result<Self> {
        let mut statements = Vec::new();
        let beside = folder.join("gen").real().unwrap_or_default();
        for name in ["testo", "statement"] {
            for file in listing::entries(&folder.join(name))?
                .iter()
                .filter(|file| extension_of(file) == "tex" && file.is_file())
            {
                statements.push((
                    beside.join(name).join(name_of(file)),
                    read_text(file, MAX_CONFIG_BYTES)?.into_bytes(),
                ));
            }
        }
        Ok(Self {
            folder,
            recipes,
            usual: source_named(problem, folder, &["gen/generator", "gen/generatore"])?,
            statements: statements.into(),
        })
    }

    fn input(&self, problem: &Description, index: usize) -> Result<Input> {
        let file = &self.recipes.file;
        match &self.recipes.cases[index].0 {
            Source::Copy(path) if path.is_file() => Ok(Input::Stored(path.clone())),
            Source::Copy(path) => Err(Error::at(
                file,
                format!("there is no {} to copy", display_path(path)),
            )),
            Source::Run {
                program,
                args,
                line,
            } => {
                let path = program.as_ref().or(self.usual.as_ref()).ok_or_else(|| {
                    Error::at(
                        file,
                        "input/ lacks its cases, and there is no gen/generator.* to make them",
                    )
                })?;
                let generator = Generator {
                    program: Program {
                        given_files: self.statements.clone(),
                        ..helper(problem, self.folder, path)
                    },
                    args: args.clone(),
                    asked_by: Some((file.clone(), line.clone())),
                    ..Generator::default()
                };
                Ok(Input::made_by(generator, Delivery::Stdout))
            }
        }
    }
}
