//! Reads and writes the ICPC (Kattis) package format: legacy, the 2023-07 drafts and 2025-09.
//!
//! Start at [`read`], whose steps each have a module named after the part of the package that it
//! reads. A real package often differs from the version that it states, so the files that are
//! present decide wherever their meaning is clear.

mod about;
mod arguments;
mod data;
mod dialect;
mod domjudge;
mod generators;
mod keys;
mod limits;
mod links;
mod package;
mod scoring;
mod submissions;
#[cfg(test)]
mod tests;
mod validators;
mod write;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(crate) use arguments::comparison;
pub use arguments::comparison_flags;
pub use generators::{SHOWN_EXTENSIONS, STATEMENT_EXTENSIONS};
pub use write::{write, write_contest};

use crate::extraction::Extraction;
use crate::yaml::Yaml;
use generators::DataFiles;
use judge_base::model::{Description, Faults, FileAccess, Result};
use package::IcpcPackage;

pub(crate) fn read(
    problem: &mut Description,
    folder: &Path,
    extraction: &mut Extraction,
) -> Result<(), Faults> {
    read_with(problem, folder, |files| {
        extraction.folder(files.cache_key(), |target| files.write_to(target))
    })
}

/// `store` writes files to a folder and returns its path. It is called only for a package whose
/// `data/` lacks cases that `generators.yaml` describes.
fn read_with(
    problem: &mut Description,
    folder: &Path,
    store: impl FnMut(&DataFiles) -> Result<PathBuf>,
) -> Result<(), Faults> {
    let config = Yaml::read(&folder.join("problem.yaml"))?;
    let package = IcpcPackage::new(folder, &config, dialect::of(folder, &mut problem.warnings))?;
    problem.warnings.extend(keys::check_problem(&config)?);
    problem.warnings.extend(domjudge::misspelt_keys(folder)?);
    problem.raw = true;
    problem.about = about::read(folder, &config);
    problem.origin.test_data.push(folder.join("data"));
    problem.authoring.package_data = Some(folder.join("data"));
    let template = &mut problem.solution_template;
    template.overlay = Some(folder.join("include")).filter(|path| path.is_dir());
    template.constants = package.constants.clone();
    // Submissions share folders, and must not be taken for each other's modules.
    template.file_access = FileAccess::Paths;
    template.package_flags = package.dialect;

    limits::read(&package, problem, &config.mapping("limits")?)?;
    validators::read(&package, problem)?;
    if validators::uses_default(problem) {
        domjudge::refuse_server_scripts(folder)?;
    }
    let test_data = generators::test_data(&package, problem, store)?;
    let tests_root = test_data.tests_root.as_ref().unwrap_or(&test_data.root);
    let tree = data::read(&package, problem, &test_data.root, tests_root)?;
    problem.authoring.completed_data = Some(test_data.root.clone());
    test_data.attach_recipes(problem);
    let broken_links = links::broken(folder, &problem.cases);
    problem.warnings.extend(broken_links);
    let grading = scoring::read(&package, problem, &tree)?;
    submissions::read(&package, problem, grading)?;

    // A setting that many cases or submissions share would otherwise be warned of for each.
    let mut seen = HashSet::new();
    problem.warnings.retain(|it| seen.insert(it.clone()));
    Ok(())
}
