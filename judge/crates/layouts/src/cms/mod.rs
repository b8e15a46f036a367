//! Reads and writes a CMS task in the `italy_yaml` layout, as CMS and task-maker use it.
//!
//! A task has `task.yaml`, solutions in `sol/`, and either stored cases in `input/` and `output/`
//! or recipes for them in `gen/`. Many keys and files have an Italian name too. Start at [`read`].

mod cases;
mod checks;
mod config;
mod manager;
mod programs;
mod recipes;
mod scoring;
mod solutions;
mod task_files;
#[cfg(test)]
mod tests;
mod validators;
mod write;

use std::path::Path;

pub(crate) use programs::number_of_processes;
pub use write::{write, write_contest};

use crate::yaml::Yaml;
use config::TaskConfig;
use judge_base::model::paths::{extension_of, stem_of};
use judge_base::model::{About, Description, Error, Faults, Id, Result, StatementFile};
use judge_base::sys::listing;
use judge_base::wording::language_code;
use task_files::TaskFiles;

pub(crate) fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let config = &TaskConfig::read(folder, &mut problem.warnings)?;
    let toml = folder.join("gen/gen.toml");
    if toml.exists() {
        let error = Error::at(&toml, "this kind of recipe is not supported");
        return Err(error.remedy("use gen/GEN or gen/cases.gen").into());
    }
    config.set_limits(problem)?;
    problem.raw = true;
    problem.about = about(folder, &config.yaml)?;

    programs::read_checker(problem, folder, config)?;
    solutions::read(problem, folder, config)?;
    let recipes = recipes::read(folder, config.is_original, &mut problem.warnings)?;
    let recipes = recipes.as_ref();
    let task_files = &mut TaskFiles::read(&problem.languages, folder, recipes)?;
    cases::read(problem, folder, &config.yaml, recipes, task_files)?;
    validators::read(problem, folder, recipes, task_files)?;
    solutions::pass_pipe_names(problem, config)?;
    scoring::read(problem, config, recipes)?;
    checks::read(problem, recipes)?;
    if problem.interactor.is_none() {
        problem.input_file = config.input_file()?;
        problem.output_file = config.output_file()?;
    }
    Ok(())
}

fn about(folder: &Path, config: &Yaml) -> Result<About> {
    let mut about = About::default();
    if let Some(title) = config.text("title")?.or(config.text("nome")?) {
        about.titles.insert(String::new(), title);
    }
    for name in ["statement", "testo"] {
        for file in listing::entries(&folder.join(name))? {
            if extension_of(&file) == "pdf" {
                // CMS takes the one PDF for Italian, unless the task says otherwise.
                let language = match stem_of(&file) {
                    stem if stem == name => config.text("primary_language")?.or(Some("it".into())),
                    stem => language_code(&stem),
                };
                about.statements.push(StatementFile {
                    language: language.unwrap_or_default(),
                    path: Id::of(&file, folder).to_string(),
                });
            }
        }
    }
    Ok(about)
}
