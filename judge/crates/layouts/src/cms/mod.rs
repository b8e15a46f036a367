//! A CMS task in the `italy_yaml` layout, as CMS and task-maker have it.

mod cases;
mod checks;
mod programs;
mod recipes;
mod scoring;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub use write::{write, write_contest};

use super::yaml::Yaml;
use judge_base::model::paths::{extension_of, name_of};
use judge_base::model::units::MIB;
use judge_base::model::{Description, Error, Faults, Id, Result, Statement, TimeLimit};
use judge_base::sys::listing;

/// These make a task of a kind that is not judged here.
const UNSUPPORTED: [&str; 3] = [
    "output_only",
    "output_only_testcases",
    "output_optional_testcases",
];

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    // Where there is one, task-maker writes `task.yaml` from it.
    let original = Some(folder.join("task.yaml.orig")).filter(|file| file.exists());
    let config = &Yaml::read(
        original.as_ref().unwrap_or(&folder.join("task.yaml")),
        &BTreeMap::new(),
    )?;
    if folder.join("gen/gen.toml").exists() {
        return Err(Error::at(
            &folder.join("gen/gen.toml"),
            "this kind of recipe is not supported",
        )
        .remedy("use gen/GEN or gen/cases.gen")
        .into());
    }
    if let Some(key) = UNSUPPORTED.into_iter().find(|key| {
        config
            .get(key)
            .is_some_and(|value| value != false && value != "")
    }) {
        return Err(config.error(format!("`{key}` is not supported")).into());
    }
    let limit = |keys: [&str; 2]| {
        keys.into_iter()
            .find(|key| config.get(key).is_some())
            .map(|key| config.limit(key, 0.0))
            .transpose()
    };
    problem.time_limit = TimeLimit::Fixed(Duration::from_secs_f64(
        limit(["time_limit", "timeout"])?.ok_or_else(|| config.error("`time_limit` is missing"))?,
    ));
    problem.memory_limit =
        (limit(["memory_limit", "memlimit"])?.unwrap_or(2048.0) * MIB as f64) as u64;
    problem.output_limit = 256 * MIB;
    problem.raw = true;
    problem.tool_limits.cpu = Duration::from_secs(60);
    problem.about.titles.extend(
        config
            .text("title")?
            .or(config.text("nome")?)
            .map(|title| (String::new(), title)),
    );
    for name in ["statement", "testo"] {
        let pdfs = listing::entries(&folder.join(name))?
            .into_iter()
            .filter(|file| extension_of(file) == "pdf");
        problem.about.statements.extend(pdfs.map(|file| Statement {
            language: String::new(),
            path: Id::of(&file, folder).to_string(),
        }));
    }
    programs::read(problem, folder, config)?;
    let recipes = recipes::read(folder)?;
    cases::read(problem, folder, config, recipes.as_ref())?;
    programs::give_pipes(problem, config)?;
    scoring::read(problem, config, recipes.as_ref())?;
    checks::read(problem)?;
    if problem.interactor.is_none() {
        problem.input_file = stream_file(
            config,
            "infile",
            if original.is_some() { "" } else { "input.txt" },
        )?;
        problem.output_file = stream_file(
            config,
            "outfile",
            if original.is_some() { "" } else { "output.txt" },
        )?;
    }
    Ok(())
}

/// An empty name stands for the standard stream.
fn stream_file(config: &Yaml, key: &str, default: &str) -> Result<Option<String>> {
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
