//! A program and the user's libraries as one file.

mod c;
mod comments;
mod python;
mod rust;

use std::path::Path;

use super::language::HEADER_EXTENSIONS;
use super::sources::Sources;
use super::{BuildError, Builder};
use judge_base::compare::clean_bytes;
use judge_base::model::paths::extension_of;
use judge_base::model::{Context, Languages, Program, Result};
use judge_exec::Cancelled;
use judge_source::tokens::Syntax;

impl Builder {
    /// A source in another language than C, C++, Python or Rust comes back as it is.
    pub fn bundle(
        &self,
        languages: &Languages,
        program: &Program,
        drops_comments: bool,
        cancelled: Cancelled,
    ) -> Result<String, BuildError> {
        // The site builds it with the grader; here only the grader's headers are needed.
        let grader = program
            .grader
            .iter()
            .flat_map(|grader| grader.by_language.values().flatten());
        let headers =
            grader.filter(|file| HEADER_EXTENSIONS.contains(&extension_of(file).as_str()));
        let program = &Program {
            signature: None,
            grader: None,
            resources: program.resources.iter().chain(headers).cloned().collect(),
            ..program.clone()
        };
        let sources = Sources::read(program, languages, self.workshop.secrets())?;
        let Some(syntax) = Syntax::of(&program.path) else {
            return Ok(text_of(&program.path)?);
        };
        let trimmed = |text: String| {
            if drops_comments {
                comments::without(&text, syntax)
            } else {
                text
            }
        };
        Ok(match syntax {
            Syntax::Cpp => trimmed(c::bundle(
                self,
                languages,
                program,
                &sources.language.name,
                cancelled,
            )?),
            Syntax::Python => python::bundle(&program.path, &sources.module_roots(), &trimmed)?,
            Syntax::Rust => trimmed(rust::bundle(&program.path)?),
            Syntax::Java => trimmed(text_of(&program.path)?),
        })
    }
}

fn text_of(file: &Path) -> Result<String> {
    // Compilers end a line at a lone CR too.
    Ok(String::from_utf8_lossy(&clean_bytes(&std::fs::read(file).at(file)?)).replace('\r', "\n"))
}
