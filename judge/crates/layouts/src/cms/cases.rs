//! A task's cases. The stored cases are judged if all are there, and otherwise all are generated.

use std::path::{Path, PathBuf};

use super::programs::find_source;
use super::recipes::{GenSyntax, InputSource, Recipes};
use super::task_files::TaskFiles;
use crate::parts;
use crate::yaml::Yaml;
use judge_base::model::WarningKind::{IgnoredCases, UnverifiedCases};
use judge_base::model::paths::{display_path, name_of};
use judge_base::model::{
    Answer, Description, Error, Generator, GeneratorOutput, Id, Input, Languages, MAX_CASES,
    Result, Warning,
};
use judge_base::sys::listing;

/// The name that CMS gives the case with this index.
pub fn code_name(index: usize) -> String {
    format!("{index:03}")
}

/// The solutions and the manager (CMS's word for an interactor) must have been read by now.
pub fn read(
    problem: &mut Description,
    folder: &Path,
    config: &Yaml,
    recipes: Option<&Recipes>,
    task_files: &mut TaskFiles,
) -> Result<()> {
    let (inputs, outputs) = (folder.join("input"), folder.join("output"));
    let is_input = |file: &&PathBuf| name_of(file).starts_with("input");
    let stored = listing::entries(&inputs)?.iter().filter(is_input).count();
    let count = case_count(folder, config, recipes, stored)?;
    if stored > count && recipes.is_none() {
        let message = format!("input/ holds {stored} inputs, and `n_input` takes {count}");
        problem.warnings.push(Warning::new(IgnoredCases, message));
    }
    let languages = &problem.languages.clone();
    let mut resolver = recipes
        .map(|recipes| RecipeResolver::new(languages, folder, recipes, task_files))
        .transpose()?;
    let is_generated = recipes.is_some() && stored != count;
    let has_reference = problem.authoring.reference.is_some();
    let missing = |file: &Path| Error::at(file, "this file of a case is missing");

    for index in 0..count {
        let id = Id::new(code_name(index));
        let input_file = inputs.join(format!("input{index}.txt"));
        let described = resolver.as_mut().map_or(Ok(None), |it| it.input(index));
        let input = if is_generated {
            let message = "input/ lacks its cases, and there is no gen/generator.* to make them";
            described?.ok_or_else(|| Error::at(&folder.join("gen/GEN"), message))?
        } else if input_file.is_file() {
            note_recipe(problem, &id, &input_file, described);
            Input::Stored(input_file)
        } else {
            return Err(missing(&input_file));
        };
        let answer_file = outputs.join(format!("output{index}.txt"));
        let answer = if problem.interactor.is_some() {
            Answer::None
        } else if has_reference && (is_generated || !answer_file.is_file()) {
            Answer::Generated
        } else if answer_file.is_file() {
            Answer::Stored(answer_file)
        } else {
            return Err(missing(&answer_file).remedy("add it, or a sol/solution.* that gives it"));
        };
        problem.cases.push(parts::case(id, input, answer));
    }
    problem.needs_answer = problem.interactor.is_none();
    problem.origin.test_data.extend([inputs, outputs]);
    Ok(())
}

/// Notes how a stored input is meant to be made, or warns that its recipe cannot be followed.
fn note_recipe(
    problem: &mut Description,
    id: &Id,
    stored: &Path,
    described: Result<Option<Input>>,
) {
    match described {
        Ok(Some(source)) => parts::add_recipe_of_stored(&mut problem.authoring, id, stored, source),
        Ok(None) => {}
        Err(cause) => {
            let message = format!("{id} is judged as it is stored: {}", cause.message);
            problem
                .warnings
                .push(Warning::new(UnverifiedCases, message));
        }
    }
}

/// The number that the recipes and `n_input` agree on, or else the number of stored inputs.
fn case_count(
    folder: &Path,
    config: &Yaml,
    recipes: Option<&Recipes>,
    stored: usize,
) -> Result<usize> {
    let described = recipes.map(|recipes| recipes.cases.len());
    if let Some(stated) = config.number("n_input")? {
        if stated.fract() != 0.0 || !(1.0..=MAX_CASES as f64).contains(&stated) {
            return Err(config.error(format!("`n_input` cannot be {stated}")));
        }
        if let Some(count) = described.filter(|count| *count != stated as usize) {
            let message = format!("`n_input` is {stated}, and gen/ describes {count} cases");
            return Err(config.error(message));
        }
        return Ok(stated as usize);
    }
    let fail = |name, message| Err(Error::at(&folder.join(name), message));
    match (described, stored) {
        (Some(0), _) => fail("gen", "its recipes describe no cases"),
        (None, 0) => fail("input", "no cases here, and no recipes in gen/"),
        _ => Ok(described.unwrap_or(stored)),
    }
}

/// Finds the files and the programs that the recipes name.
struct RecipeResolver<'a> {
    languages: &'a Languages,
    recipes: &'a Recipes,
    task_files: &'a mut TaskFiles,
    /// The generator that the lines of `gen/GEN` run.
    default_generator: Option<PathBuf>,
}

impl<'a> RecipeResolver<'a> {
    fn new(
        languages: &'a Languages,
        folder: &Path,
        recipes: &'a Recipes,
        task_files: &'a mut TaskFiles,
    ) -> Result<Self> {
        let stems = ["gen/generator", "gen/generatore"];
        let default_generator = match recipes.syntax {
            GenSyntax::PlainGen => find_source(languages, folder, stems)?,
            GenSyntax::CasesGen => None,
        };
        Ok(Self {
            languages,
            recipes,
            task_files,
            default_generator,
        })
    }

    /// Returns `None` if the task lacks its generator. Its `GEN` may then still give the subtasks.
    fn input(&mut self, case: usize) -> Result<Option<Input>> {
        let file = &self.recipes.file;
        let run = match &self.recipes.cases[case].source {
            InputSource::Run(run) => run,
            InputSource::Copy(path) if path.is_file() => {
                return Ok(Some(Input::Stored(path.clone())));
            }
            InputSource::Copy(path) => {
                let message = format!("there is no {} to copy", display_path(path));
                return Err(Error::at(file, message));
            }
        };
        let Some(path) = run.generator.as_ref().or(self.default_generator.as_ref()) else {
            return Ok(None);
        };
        let generator = Generator {
            program: self.task_files.program(self.languages, path),
            args: run.args.clone(),
            asked_by: Some((file.clone(), run.line.clone())),
            ..Generator::default()
        };
        Ok(Some(Input::generated_by(
            generator,
            GeneratorOutput::Stdout,
        )))
    }
}
