//! The `sol/` folder: the solutions, and the graders that are built with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::TaskConfig;
use super::programs::{DIALECT, language_of};
use crate::{parts, source_files};
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::{
    Description, Error, Expectation, FileAccess, GraderFiles, Id, Languages, Result, Solution,
    Verdicts,
};
use judge_base::sys::{SYSTEM, System, listing};

const REFERENCE_STEMS: [&str; 2] = ["solution", "soluzione"];

/// The task's manager (CMS's word for an interactor), if it has one, must have been read by now.
pub fn read(problem: &mut Description, folder: &Path, config: &TaskConfig) -> Result<()> {
    let files = listing::entries(&folder.join("sol"))?;
    // CMS calls the grader of an interactive task a stub. task-maker takes either name for both.
    let grader_stems = match problem.interactor {
        Some(_) => ["stub", "grader"],
        None => ["grader", "stub"],
    };
    let task_name = config.task_name(folder)?;
    let graders_named = |stem| graders(&problem.languages, &files, stem, &task_name);
    problem.solution_template.grader = grader_stems.into_iter().find_map(graders_named);
    problem.solution_template.package_flags = DIALECT;
    // The solutions share a folder, and must not be taken for each other's modules.
    problem.solution_template.file_access = FileAccess::Paths;
    for path in files {
        let stem = stem_of(&path);
        let is_solution = !grader_stems.contains(&stem.as_str())
            && !stem.starts_with("template")
            && !is_pascal_library(&path);
        if !is_solution || !source_files::is_source(&path, &problem.languages) {
            continue;
        }
        let id = Id::new(name_of(&path));
        let mut program = problem.solution_at(path);
        program.language = language_of(&problem.languages, &program.path);
        let is_reference = REFERENCE_STEMS.contains(&stem.as_str());
        if is_reference && problem.authoring.reference.is_none() {
            problem.authoring.reference = Some(program.clone());
        }
        let expectation = if is_reference || stem.starts_with("accepted-") {
            Expectation::accepted()
        } else {
            parts::permitting(Verdicts::ANY).into()
        };
        let solution = Solution::new(id, program, expectation);
        problem.solutions.push(solution);
    }
    Ok(())
}

/// CMS gives such a unit to Pascal's compiler, as it gives headers to that of C.
fn is_pascal_library(file: &Path) -> bool {
    name_of(file).ends_with("lib.pas")
}

/// Each language's grader, with all headers. A grader imports the solution by the task's name.
fn graders(
    languages: &Languages,
    files: &[PathBuf],
    grader_stem: &str,
    task_name: &str,
) -> Option<Arc<GraderFiles>> {
    let is_header = |file: &&PathBuf| ["h", "hpp"].contains(&extension_of(file).as_str());
    let mut by_language = BTreeMap::new();
    for grader in files.iter().filter(|file| stem_of(file) == grader_stem) {
        if let Some(language) = languages.of(grader, "") {
            let is_library = |file: &&PathBuf| match language.name.as_str() {
                "pascal" => is_pascal_library(file),
                _ => is_header(file),
            };
            let sources = [grader].into_iter().chain(files.iter().filter(is_library));
            by_language.insert(language.name.clone(), sources.cloned().collect());
        }
    }
    if by_language.is_empty() {
        return None;
    }
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let is_module_name = task_name.chars().all(is_allowed);
    Some(Arc::new(GraderFiles {
        by_language,
        module: is_module_name.then(|| task_name.to_owned()),
        constants: Arc::default(),
    }))
}

/// Under `user_io: fifo_io`, a solution's arguments name the pipes to and from the manager. The
/// cases must have been read by now.
pub fn pass_pipe_names(problem: &mut Description, config: &TaskConfig) -> Result<()> {
    if problem.interactor.is_none() {
        return Ok(());
    }
    if !config.uses_fifos(problem.solution_template.grader.is_some())? {
        return Ok(());
    }
    if SYSTEM == System::Windows {
        let message = "its solutions get their pipes by name, which needs Linux or macOS";
        return Err(Error::at(&problem.origin.path, message));
    }
    for case in &mut problem.cases {
        case.rules.args = vec!["/dev/stdin".to_owned(), "/dev/stdout".to_owned()];
    }
    Ok(())
}
