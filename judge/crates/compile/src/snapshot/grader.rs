//! Adding a function problem's grader to a solution. The language's rules decide how the grader is
//! led to the solution, and this file applies their answer.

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
    /// The grader's files and any stub. What they import is never looked for on disk, where another
    /// solution may have the name that they use.
    pub files: Vec<PathBuf>,
    /// The file name under which the grader looks for the solution.
    pub solution_name: Option<String>,
}

impl AddedGrader {
    /// Puts the grader's files beside the solution's `own` files. One of those that has the same
    /// name as a grader's file is renamed.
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

    /// Makes the grader the main file, and leads it to the solution.
    pub fn link(
        &mut self,
        grader: &GraderFiles,
        solution: &Path,
        files: &mut SourceFiles,
        language: &mut Language,
        compiled: &mut Vec<PathBuf>,
    ) -> Result<()> {
        let mut sources = self.files.clone();
        sources.retain(|file| is_source(file, language));
        compiled.sort_by_key(|file| {
            sources
                .iter()
                .position(|source| source == file)
                .unwrap_or(usize::MAX)
        });
        let text_of = |file| String::from_utf8_lossy(&files.copied[file]).into_owned();
        let request = GraderSources {
            files: &self.files,
            texts: sources.iter().map(text_of).collect(),
            module: grader.module.as_deref(),
        };
        let link = (rules_of(solution).link_grader)(&request, solution).map_err(|_| {
            Error::at(
                &grader.of(&language.name).unwrap_or_default()[0],
                "nothing tells under which name this grader imports the solution; \
                 say module = \"NAME\" under [grader]",
            )
        })?;
        let Some(link) = link else { return Ok(()) };

        let stub = match link.solution_use {
            SolutionUse::Included { stub } => {
                compiled.retain(|file| file != solution);
                Some(stub)
            }
            SolutionUse::Imported { stub } => {
                for word in &mut language.build {
                    if word == "{source}" {
                        *word = "{sources}".to_owned();
                    }
                }
                Some(stub)
            }
            SolutionUse::Declared { texts } => {
                let texts = texts.into_iter().map(String::into_bytes);
                files.copied.extend(sources.into_iter().zip(texts));
                None
            }
        };
        let place = files.folder.join(&link.solution_name);
        // A solution that has the expected name already needs no stub.
        if let Some(stub) = stub
            && place != solution
        {
            files.copied.insert(place.clone(), stub.into());
            self.files.push(place);
        }
        self.solution_name = Some(link.solution_name);
        Ok(())
    }
}
