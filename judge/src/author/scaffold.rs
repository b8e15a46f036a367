//! `judge new`: a small problem that already passes, to be edited into a real one.

use std::path::{Path, PathBuf};

use crate::formats::{check_name, enclosing_problem, repository_of};
use crate::model::paths::display_path;
use crate::model::{Error, Result};
use crate::sys::listing;
use crate::sys::write::{self, Existing};

/// Each language's name, and its reference solution's file name and text.
pub const STARTER_LANGUAGES: [(&str, &str, &str); 3] = [
    (
        "cpp",
        "reference.cpp",
        include_str!("starter/reference.cpp"),
    ),
    (
        "python",
        "reference.py",
        include_str!("starter/reference.py"),
    ),
    ("rust", "reference.rs", include_str!("starter/reference.rs")),
];

const CASES: [(&str, &str); 4] = [
    ("sample/1.in", "5\n1 -1000 20 1000 300\n"),
    ("sample/1.ans", "321\n"),
    ("secret/single.in", "1\n-7\n"),
    ("secret/single.ans", "-7\n"),
];

/// Writes the files, and gives their paths.
pub fn scaffold(
    here: &Path,
    id: &str,
    (reference_name, reference): (&str, &str),
) -> Result<Vec<PathBuf>> {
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
    let mut contents = vec![
        (
            problem.join("problem.toml"),
            include_str!("starter/problem.toml.in"),
        ),
        (
            problem.join("statement.md"),
            include_str!("starter/statement.md"),
        ),
        (solutions.join(reference_name), reference),
    ];
    contents.extend(CASES.map(|(name, text)| (testdata.join(name), text)));
    write::write(
        contents
            .iter()
            .map(|(path, text)| (path, text.as_bytes(), Existing::Refuse)),
    )?;
    Ok(contents.into_iter().map(|(path, _)| path).collect())
}
