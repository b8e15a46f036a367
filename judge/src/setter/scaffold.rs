//! `judge new`: a small problem that already passes, to be edited into a real one.

use std::path::{Path, PathBuf};

use super::starters::Starter;
use judge_base::model::paths::display_path;
use judge_base::model::{Error, Result};
use judge_base::sys::listing;
use judge_base::sys::write::{self, Existing};
use judge_base::testdata::check_name;
use judge_layouts::{enclosing_problem, repository_of};

/// Writes the files, and gives their paths: that of `problem.toml` first.
pub fn scaffold(here: &Path, id: &str, starter: &Starter) -> Result<Vec<PathBuf>> {
    check_name(id).map_err(|_| {
        Error::new(format!("`{id}` cannot be a problem's id"))
            .remedy("use a plain name such as two-sum")
    })?;
    let is_empty =
        listing::entries(here)?.is_empty() && !here.iter().any(|part| part == "problems");
    let root = match repository_of(here) {
        Some(repository) if !is_empty => repository,
        _ => here.to_owned(),
    };
    let [problem, mut solutions, mut testdata] =
        ["problems", "solutions", "testdata"].map(|part| root.join(part).join(id));
    if let Some(taken) = [&problem, &solutions, &testdata]
        .into_iter()
        .find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::at(taken, "this already exists").remedy("choose another id"));
    }
    if let Some(outer) = enclosing_problem(&problem) {
        return Err(Error::at(
            &problem,
            format!("this would lie inside the problem {}", display_path(&outer)),
        ));
    }
    let is_self_contained = |other: &PathBuf| other.join("testdata").is_dir();
    if !root.join("testdata").exists()
        && listing::entries(&root.join("problems"))?
            .iter()
            .any(is_self_contained)
    {
        solutions = problem.join("solutions");
        testdata = problem.join("testdata");
    }
    let parts = [
        (&problem, &starter.problem),
        (&solutions, &starter.solutions),
        (&testdata, &starter.testdata),
    ];
    let contents: Vec<_> = parts
        .into_iter()
        .flat_map(|(folder, files)| files.iter().map(|(name, text)| (folder.join(name), text)))
        .collect();
    write::write(
        contents
            .iter()
            .map(|(path, text)| (path, text.as_bytes(), Existing::Refuse)),
    )?;
    Ok(contents.into_iter().map(|(path, _)| path).collect())
}
