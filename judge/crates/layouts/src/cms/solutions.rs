//! The `sol/` folder: the solutions, and the graders that are built with them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::programs::language_of;
use crate::yaml::Yaml;
use crate::{parts, source_files};
use judge_base::model::paths::{extension_of, name_of, stem_of};
use judge_base::model::{
    Description, Error, Expectation, FileAccess, GraderFiles, Id, Languages, Result, Solution,
    Verdicts,
};
use judge_base::sys::{SYSTEM, System, listing};

const REFERENCE_STEMS: [&str; 2] = ["solution", "soluzione"];

/// The task's manager (CMS's word for an interactor), if it has one, must have been read by now.
pub fn read(problem: &mut Description, folder: &Path, config: &Yaml) -> Result<()> {
    let files = listing::entries(&folder.join("sol"))?;
    // CMS calls the grader of an interactive task a stub.
    let grader_stem = match problem.interactor {
        Some(_) => "stub",
        None => "grader",
    };
    let task_name = config.text("name")?.or(config.text("nome_breve")?);
    problem.solution_template.grader = graders(&problem.languages, &files, grader_stem, task_name);
    // The solutions share a folder, and must not be taken for each other's modules.
    problem.solution_template.file_access = FileAccess::Paths;
    for path in files {
        let stem = stem_of(&path);
        let is_solution = stem != grader_stem && !stem.starts_with("template");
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

/// Each language's grader, with all headers. A grader imports the solution by the task's name.
fn graders(
    languages: &Languages,
    files: &[PathBuf],
    grader_stem: &str,
    task_name: Option<String>,
) -> Option<Arc<GraderFiles>> {
    let is_header = |file: &&PathBuf| ["h", "hpp"].contains(&extension_of(file).as_str());
    let mut by_language = BTreeMap::new();
    for grader in files.iter().filter(|file| stem_of(file) == grader_stem) {
        if let Some(language) = languages.of(grader, "") {
            let sources = [grader].into_iter().chain(files.iter().filter(is_header));
            by_language.insert(language.name.clone(), sources.cloned().collect());
        }
    }
    if by_language.is_empty() {
        return None;
    }
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    Some(Arc::new(GraderFiles {
        by_language,
        module: task_name.filter(|name| name.chars().all(is_allowed)),
        constants: Arc::default(),
    }))
}

/// Under `user_io: fifo_io`, a solution's arguments name the pipes to and from the manager. The
/// cases must have been read by now.
pub fn pass_pipe_names(problem: &mut Description, config: &Yaml) -> Result<()> {
    if problem.interactor.is_none() {
        return Ok(());
    }
    let uses_fifos = match config.text("user_io")? {
        Some(stated) => stated == "fifo_io",
        None => problem.solution_template.grader.is_some(),
    };
    if !uses_fifos {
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
