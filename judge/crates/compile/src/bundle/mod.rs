//! Bundling a program and the user's libraries into one file.
//!
//! The crate `source` joins the files' texts. C and C++ also need the preprocessor: `c.rs` runs it,
//! and `preprocessed.rs` reads its output. `needs.rs` finds files that a bundle would still need.

mod c;
mod needs;
mod preprocessed;

use judge_base::model::{Error, FileAccess, Languages, Program};
use judge_exec::Cancelled;
use judge_source::{
    BundleRequest, Bundling, Comments, FileSystem, Joined, encode, is_header, rules_of, words,
};

use crate::builder::Builder;
use crate::error::BuildError;
use crate::snapshot::Snapshot;

/// This language has Python's extension, but not the import system that a bundle relies on.
const PYTHON_2: &str = "python2";

pub struct Bundle {
    pub bytes: Vec<u8>,
    /// Why it is not the same program as its source, if it is not.
    pub defect: Option<Error>,
    /// What was checked and what was left out, for the user.
    pub notes: Vec<String>,
}

/// What the steps of bundling one program share.
struct BundleJob<'a> {
    builder: &'a Builder,
    languages: &'a Languages,
    program: &'a Program,
    snapshot: &'a Snapshot,
    comments: Comments,
    cancelled: Cancelled<'a>,
}

impl Builder {
    pub fn bundle(
        &self,
        languages: &Languages,
        program: &Program,
        drops_comments: bool,
        cancelled: Cancelled,
    ) -> Result<Bundle, BuildError> {
        if program.path.is_dir() {
            let error = Error::at(&program.path, "is a folder").remedy("name its main file");
            return Err(error.into());
        }
        let program = &as_submitted(program);
        let snapshot = &self.snapshot(languages, program)?;
        let comments = if drops_comments {
            Comments::Strip
        } else {
            Comments::Keep
        };
        let job = BundleJob {
            builder: self,
            languages,
            program,
            snapshot,
            comments,
            cancelled,
        };
        let name = program.path.file_name().unwrap_or_default();
        let (main, rules) = (snapshot.files.folder.join(name), rules_of(&program.path));
        let mut notes = Vec::new();
        let mut joined = match rules.bundling {
            Bundling::Preprocessor => c::bundle(&job, &mut notes)?,
            Bundling::Function(bundle) if snapshot.language.name != PYTHON_2 => {
                bundle(&BundleRequest {
                    main: &main,
                    libraries: &snapshot.language.include,
                    module_folders: &snapshot.files.module_folders,
                    comments,
                    disk: snapshot,
                })?
            }
            _ => {
                let text = snapshot.read_source(&main)?;
                let mut joined = needs::check_lone_source(&job, &text)?;
                joined.text = match rules.syntax {
                    Some(syntax) => comments.apply(text, syntax),
                    None => text,
                };
                joined
            }
        };
        needs::check_data_files(&job, &mut joined)?;
        check_variables(program, &mut joined);
        if !matches!(rules.bundling, Bundling::Preprocessor) {
            check_defines(program, &mut joined);
        }
        if !joined.left_out.is_empty() {
            let names = Vec::from_iter(joined.left_out).join(", ");
            notes.push(format!(
                "left out, as only code that is switched off here needs it: {names}"
            ));
        }
        Ok(Bundle {
            bytes: encode(&joined.text),
            defect: joined.defect,
            notes,
        })
    }
}

/// Only C and C++ can carry a `-D` in their text.
fn check_defines(program: &Program, joined: &mut Joined) {
    for (name, _) in &program.user_flags.defines {
        if words(&joined.text, "_").any(|word| word == name) {
            joined.refuse(&program.path, format!("a site will not have `-D {name}`"));
        }
    }
}

fn check_variables(program: &Program, joined: &mut Joined) {
    for name in program.user_flags.variables.keys() {
        let cause = format!("a site will not have `--env {name}`");
        joined.refuse(&program.path, cause);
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

/// The program with this text, and without any other file of the user's.
fn alone(program: &Program, text: Vec<u8>) -> Program {
    Program {
        text: Some(text.into()),
        file_access: FileAccess::Alone,
        ..program.clone()
    }
}
