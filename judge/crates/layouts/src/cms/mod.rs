//! Reads and writes a CMS task in the `italy_yaml` layout, as CMS and task-maker use it.
//!
//! A task has `task.yaml`, solutions in `sol/`, and either stored cases in `input/` and `output/`
//! or recipes for them in `gen/`. Many keys and files have an Italian name too. Start at [`read`].

mod cases;
mod checks;
mod programs;
mod recipes;
mod scoring;
mod solutions;
#[cfg(test)]
mod tests;
mod validators;
mod write;

use std::path::Path;
use std::time::Duration;

pub use write::{write, write_contest};

use crate::yaml::Yaml;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::units::MIB;
use judge_base::model::{About, Description, Error, Faults, Id, Result, StatementFile, TimeLimit};
use judge_base::sys::listing;

/// These keys make a task output-only, and such a task has no program to judge.
const UNSUPPORTED_KEYS: &str = "output_only output_only_testcases output_optional_testcases";

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    // Where `task.yaml.orig` exists, task-maker writes `task.yaml` from it, with other defaults.
    let original = folder.join("task.yaml.orig");
    let (file, [default_input, default_output]) = if original.exists() {
        (original, ["", ""])
    } else {
        (folder.join("task.yaml"), ["input.txt", "output.txt"])
    };
    let config = &Yaml::read(&file)?;
    refuse_unsupported(folder, config)?;
    read_limits(problem, config)?;
    problem.raw = true;
    problem.about = about(folder, config)?;

    programs::read_checker(problem, folder, config)?;
    solutions::read(problem, folder, config)?;
    let recipes = recipes::read(folder)?;
    cases::read(problem, folder, config, recipes.as_ref())?;
    validators::read(problem, folder, recipes.as_ref())?;
    solutions::pass_pipe_names(problem, config)?;
    scoring::read(problem, config, recipes.as_ref())?;
    checks::read(problem)?;
    if problem.interactor.is_none() {
        problem.input_file = io_file(config, "infile", default_input)?;
        problem.output_file = io_file(config, "outfile", default_output)?;
    }
    Ok(())
}

fn refuse_unsupported(folder: &Path, config: &Yaml) -> Result<()> {
    let toml = folder.join("gen/gen.toml");
    if toml.exists() {
        let error = Error::at(&toml, "this kind of recipe is not supported");
        return Err(error.remedy("use gen/GEN or gen/cases.gen"));
    }
    for key in UNSUPPORTED_KEYS.split(' ') {
        if config.get(key).is_some_and(|set| set != false && set != "") {
            return Err(config.error(format!("`{key}` is not supported")));
        }
    }
    Ok(())
}

fn read_limits(problem: &mut Description, config: &Yaml) -> Result<()> {
    let limit = |key, old_key| config.limit(if config.has(key) { key } else { old_key });
    let Some(seconds) = limit("time_limit", "timeout")? else {
        return Err(config.error("`time_limit` is missing"));
    };
    let mebibytes = limit("memory_limit", "memlimit")?.unwrap_or(2048.0);
    problem.time_limit = TimeLimit::Fixed(Duration::from_secs_f64(seconds));
    problem.memory_limit = (mebibytes * MIB as f64) as u64;
    problem.output_limit = 256 * MIB;
    problem.tool_limits.cpu = Duration::from_secs(60);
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
                about.statements.push(StatementFile {
                    language: String::new(),
                    path: Id::of(&file, folder).to_string(),
                });
            }
        }
    }
    Ok(about)
}

/// The file that a solution reads or writes. An empty or null name means the standard stream.
fn io_file(config: &Yaml, key: &str, default: &str) -> Result<Option<String>> {
    let name = if config.map.contains_key(key) {
        config.text(key)?.unwrap_or_default()
    } else {
        default.to_owned()
    };
    if name_of(Path::new(&name)) != name {
        return Err(config.error(format!("`{key}` is not a plain file name")));
    }
    Ok(Some(name).filter(|name| !name.is_empty()))
}
