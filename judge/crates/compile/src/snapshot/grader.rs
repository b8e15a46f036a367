//! Adding a grader to a snapshot. A grader is the problem's code that calls a solution which is
//! only a function.
//!
//! A grader may refer to the solution by a fixed name, as in `import solution`, while the user's
//! file is `fast.py`. The language's rules say how to redirect that name to the file, and they are
//! applied here. The usual way is a *stub*: a generated `solution.py` that only loads `fast.py`.

use std::path::{Path, PathBuf};

use judge_base::model::paths::name_of;
use judge_base::model::{Error, GraderFiles, Language, Result};
use judge_source::{GraderSources, SolutionUse, rules_of};

use super::files::{SourceFiles, substitute_constants};
use super::language::is_source;
use crate::error::BuildError;

/// The grader's part of a snapshot. It is empty if the problem has no grader.
#[derive(Default)]
pub struct AddedGrader {
    /// The grader's files and any stub. Their imports are not looked up on disk: `import solution`
    /// could find a `solution.py` beside this solution, which is a different solution.
    pub files: Vec<PathBuf>,
    /// The file name under which the grader looks for the solution.
    pub solution_name: Option<String>,
}

impl AddedGrader {
    /// Puts the grader's files beside the solution's `own` files. If the solution has a file of the
    /// same name, such as `grader.py`, that file becomes `my_grader.py`.
    pub fn add(
        grader: &GraderFiles,
        language: &Language,
        files: &mut SourceFiles,
        own: &mut [PathBuf],
    ) -> Result<Self, BuildError> {
        let Some(paths) = grader.of(&language.name) else {
            let known: Vec<_> = grader.by_language.keys().map(String::as_str).collect();
            return Err(BuildError::Unavailable(format!(
                "the problem has no grader for {}, only for {}",
                language.name,
                known.join(", ")
            )));
        };
        let mut added = Self::default();
        for path in paths {
            let place = files.folder.join(name_of(path));
            if let Some(clashing) = own.iter_mut().find(|file| **file == place)
                && let Some(text) = files.copied.remove(&place)
            {
                clashing.set_file_name(format!("my_{}", name_of(path)));
                files.copied.insert(clashing.clone(), text);
            }
            let mut text = files.read(path)?;
            substitute_constants(&mut text, &grader.constants);
            files.copied.insert(place.clone(), text);
            added.files.push(place);
        }
        Ok(added)
    }

    /// Makes the grader the main file, and redirects its name for the solution to `solution`.
    pub fn connect(
        &mut self,
        grader: &GraderFiles,
        solution: &Path,
        files: &mut SourceFiles,
        language: &mut Language,
        compiled: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let mut sources = self.files.clone();
        sources.retain(|file| is_source(file, language));
        // The main file is the first in `compiled`, and the grader's first source has the entry
        // point. So the grader's sources move to the front, and the other files keep their order.
        let rank = |file: &PathBuf| sources.iter().position(|source| source == file);
        compiled.sort_by_key(|file| rank(file).unwrap_or(sources.len()));

        let text_of = |file| String::from_utf8_lossy(&files.copied[file]).into_owned();
        let request = GraderSources {
            files: &self.files,
            texts: sources.iter().map(text_of).collect(),
            module: grader.module.as_deref(),
        };
        let Ok(redirect) = (rules_of(solution).redirect_grader)(&request, solution) else {
            let first_file = &grader.of(&language.name).unwrap_or_default()[0];
            let cause = "nothing tells under which name this grader imports the solution; \
                         say module = \"NAME\" under [grader]";
            return Err(Error::at(first_file, cause));
        };
        // Some graders name no file, and are simply compiled together with the solution.
        let Some(redirect) = redirect else {
            return Ok(());
        };

        let stub = match redirect.solution_use {
            // C, C++ and Rust: compiling the included solution again would define everything twice.
            SolutionUse::Included { stub } => {
                compiled.retain(|file| file != solution);
                Some(stub)
            }
            // Python: the build checks the syntax of `{source}`, which is now the grader. With
            // `{sources}` it checks the solution too.
            SolutionUse::Imported { stub } => {
                for word in &mut language.build {
                    if word == "{source}" {
                        *word = "{sources}".to_owned();
                    }
                }
                Some(stub)
            }
            // Rust: the grader's `mod solution;` has been given the solution's path.
            SolutionUse::Declared { texts } => {
                let texts = texts.into_iter().map(String::into_bytes);
                files.copied.extend(sources.into_iter().zip(texts));
                None
            }
        };
        let place = files.folder.join(&redirect.solution_name);
        // A solution that has the expected name already needs no stub.
        if let Some(stub) = stub
            && place != solution
        {
            files.copied.insert(place.clone(), stub.into());
            self.files.push(place);
        }
        self.solution_name = Some(redirect.solution_name);
        Ok(())
    }
}
