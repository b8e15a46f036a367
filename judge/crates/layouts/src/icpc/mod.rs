//! An ICPC/Kattis package: legacy, the 2023-07 drafts, or 2025-09.
//!
//! The version label does not predict a real package's layout, so what is present decides wherever
//! its meaning is clear.

mod about;
mod arguments;
mod data;
mod dialect;
mod domjudge;
mod expected;
mod generators;
mod package;

mod rules;
mod scoring;
mod submissions;
mod write;

use super::extraction::Extraction;
pub use arguments::comparison_flags;
pub use write::{write, write_contest};

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::yaml::Yaml;
use judge_base::model::{Description, Faults, Reach, Result};
use package::Package;

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url \
    license rights_owner embargo_until limits keywords languages allow_file_writing constants \
    validation validator_flags grading scoring";

pub fn read(
    problem: &mut Description,
    folder: &Path,
    extraction: &mut Extraction,
) -> Result<(), Faults> {
    let config = Yaml::read(&folder.join("problem.yaml"), &BTreeMap::new())?;
    let package = Package::new(folder, &config, dialect::of(folder, &mut problem.warnings))?;
    config.warn_of_unknown_keys(KEYS, &mut problem.warnings);
    problem.raw = true;
    problem.about = about::read(folder, &config);
    problem.origin.test_data.push(folder.join("data"));
    problem.authoring.package_data = Some(folder.join("data"));
    problem.solution_template.overlay = Some(folder.join("include")).filter(|path| path.is_dir());
    problem.solution_template.constants = package.constants.clone();
    problem.solution_template.reach = Reach::Paths;
    problem.solution_template.dialect = package.dialect;
    package.limits(problem, &config.table("limits")?)?;
    package.validators(problem)?;
    if problem.interactor.is_none() && problem.checker.programs().is_empty() {
        domjudge::refuse_server_scripts(folder)?;
    }
    let data = generators::data_of(&package, problem, extraction)?;
    let tree = data::read(&package, problem, &data.root)?;
    data.give_recipes(problem);
    let best = scoring::read(&package, problem, &tree)?;
    submissions::read(&package, problem, best)?;
    let mut said = HashSet::new();
    problem
        .warnings
        .retain(|warning| said.insert(warning.clone()));
    Ok(())
}
