//! Bundling a program and the user's libraries into one file.
//!
//! Most languages are bundled from their text alone, by the crate `source`. C and C++ need the
//! preprocessor: `c.rs` runs it, and `inclusions.rs` reads its output.

mod c;
mod inclusions;

use judge_base::model::{Languages, Program};
use judge_exec::Cancelled;
use judge_source::{BundleRequest, Bundling, Comments, FileSystem, is_header, rules_of};

use crate::builder::Builder;
use crate::disk::Disk;
use crate::error::BuildError;

impl Builder {
    /// Returns the bundle's text. A source whose language cannot be bundled gets no libraries.
    pub fn bundle(
        &self,
        languages: &Languages,
        program: &Program,
        drops_comments: bool,
        cancelled: Cancelled,
    ) -> Result<String, BuildError> {
        let program = &as_submitted(program);
        let snapshot = self.snapshot(languages, program)?;
        let comments = if drops_comments {
            Comments::Strip
        } else {
            Comments::Keep
        };
        let rules = rules_of(&program.path);
        let text = match rules.bundling {
            Bundling::Unsupported => Disk.read_source(&program.path)?,
            Bundling::Preprocessor => {
                c::bundle(self, languages, program, &snapshot.language.name, cancelled)?
            }
            Bundling::Function(bundle) => {
                return Ok(bundle(&BundleRequest {
                    main: &program.path,
                    module_roots: &snapshot.module_roots(),
                    comments,
                    disk: &Disk,
                })?);
            }
        };
        Ok(match rules.syntax {
            Some(syntax) => comments.apply(text, syntax),
            None => text,
        })
    }
}

/// The program without the driver or grader that the contest's site will add. It keeps the grader's
/// headers, which it may include.
fn as_submitted(program: &Program) -> Program {
    let mut program = program.clone();
    program.signature = None;
    if let Some(grader) = program.grader.take() {
        let files = grader.by_language.values().flatten();
        let headers = files.filter(|file| is_header(file));
        program.resources.extend(headers.cloned());
    }
    program
}
