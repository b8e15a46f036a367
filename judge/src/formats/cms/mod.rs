//! A CMS task in the `italy_yaml` layout, with its cases stored.

mod programs;
mod scoring;
mod write;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub use write::{write, write_contest};

use super::yaml::Yaml;
use crate::model::paths::{extension_of, name_of};
use crate::model::units::MIB;
use crate::model::{Case, Description, Error, Faults, Id, MAX_CASES, Result, Statement, TimeLimit};
use crate::sys::listing;

/// These make a task of a kind that is not judged here.
const UNSUPPORTED: [&str; 3] = [
    "output_only",
    "output_only_testcases",
    "output_optional_testcases",
];

pub fn read(problem: &mut Description, folder: &Path) -> Result<(), Faults> {
    let config = &Yaml::read(&folder.join("task.yaml"), &BTreeMap::new())?;
    if let Some(key) = UNSUPPORTED.into_iter().find(|key| {
        config
            .get(key)
            .is_some_and(|value| value != false && value != "")
    }) {
        return Err(config.error(format!("`{key}` is not supported")).into());
    }
    let limit = |key: &str, old_key: &str| match [key, old_key]
        .into_iter()
        .find(|key| config.get(key).is_some())
    {
        Some(key) => config.limit(key, 0.0),
        None => Err(config.error(format!("`{key}` is missing"))),
    };
    problem.time_limit = TimeLimit::Fixed(Duration::from_secs_f64(limit("time_limit", "timeout")?));
    problem.memory_limit = (limit("memory_limit", "memlimit")? * MIB as f64) as u64;
    problem.output_limit = 256 * MIB;
    problem.raw = true;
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
    read_cases(problem, folder, config)?;
    scoring::read(problem, folder, config)?;
    programs::read(problem, folder, config)?;
    if problem.interactor.is_none() {
        problem.input_file = stream_file(config, "infile", "input.txt")?;
        problem.output_file = stream_file(config, "outfile", "output.txt")?;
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

fn read_cases(problem: &mut Description, folder: &Path, config: &Yaml) -> Result<()> {
    let file = |kind: &str, index: usize| folder.join(kind).join(format!("{kind}{index}.txt"));
    problem
        .origin
        .test_data
        .extend(["input", "output"].map(|kind| folder.join(kind)));
    let stored = listing::entries(&folder.join("input"))?
        .iter()
        .filter(|file| name_of(file).starts_with("input"))
        .count();
    let count = config.number("n_input")?.unwrap_or(stored as f64);
    if count.fract() != 0.0 || !(0.0..=MAX_CASES as f64).contains(&count) {
        return Err(config.error(format!("`n_input` cannot be {count}")));
    }
    let count = count as usize;
    if stored > count {
        problem.warnings.push(format!(
            "input/ holds {stored} inputs, and `n_input` takes {count}"
        ));
    }
    for index in 0..count.max(1) {
        let (input, answer) = (file("input", index), file("output", index));
        if let Some(missing) = [&input, &answer].into_iter().find(|file| !file.is_file()) {
            return Err(Error::at(missing, "this file of a case is missing")
                .remedy("a task's gen/ is not run: make its cases first"));
        }
        problem.cases.push(
            Case {
                id: Id::new(write::code_name(index)),
                input,
                answer: Some(answer),
                ..Case::default()
            }
            .into(),
        );
    }
    Ok(())
}
