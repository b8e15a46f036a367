//! Turns source code into something to run, through a cache.
//!
//! A build works on a snapshot: the sources and the local files that they include are read once,
//! hashed, and copied. What is cached is therefore what was hashed, even if a file is saved while
//! the compiler runs.

mod built;
mod cache;
mod compile;
mod driver;
mod precompile;
mod sources;
mod template;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub use built::Built;
pub use cache::{Cache, Draft, Entry, Key};
pub use precompile::{PRECOMPILE_MODE, precompile};
pub use sources::{files_of, language_of};
pub use template::unknown_placeholder;
pub use toolchain::Toolchains;

use crate::exec::{Cancelled, Profile};
use crate::model::{Error, Languages, Program};
use compile::Compilation;
use precompile::Headers;
use sources::Sources;

/// The built-in table, which `load` reads like any `judge.toml`.
pub const BUILT_IN_LANGUAGES: &str = include_str!("languages.toml");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Linked statically, where the language and the toolchain can.
    QuickToStart,
    QuickToBuild,
    /// With the language's run-time checks.
    Debug,
}

impl Style {
    /// Static linking takes about as long as it saves in a hundred starts.
    pub fn for_runs(runs: usize) -> Self {
        if runs < 100 {
            Self::QuickToBuild
        } else {
            Self::QuickToStart
        }
    }
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// No language or no toolchain for it here.
    Unavailable(String),
    /// The compiler's message.
    Rejected(String),
    /// The machine or the set-up failed.
    Failed(Error),
}

impl BuildError {
    /// For a program that the work cannot do without. `role` says what it is.
    pub fn about(self, program: &Program, role: &str) -> Error {
        match self {
            Self::Unavailable(cause) => {
                Error::at(&program.path, format!("cannot build the {role}: {cause}"))
            }
            Self::Rejected(message) => Error::at(
                &program.path,
                format!("the {role} does not compile:\n{message}"),
            ),
            Self::Failed(error) => error,
        }
    }
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub struct Builder {
    pub cache: Arc<Cache>,
    toolchains: Toolchains,
    headers: Headers,
    profile: Profile,
    /// Every folder of test data in this run.
    test_data: Vec<PathBuf>,
}

impl Builder {
    pub fn new(cache: Arc<Cache>, sandbox: bool, test_data: Vec<PathBuf>) -> Self {
        Self {
            toolchains: Toolchains::new(cache.clone()),
            cache,
            headers: Headers::default(),
            profile: if sandbox {
                Profile::Build
            } else {
                Profile::Open
            },
            test_data,
        }
    }

    pub fn build(
        &self,
        languages: &Languages,
        program: &Program,
        style: Style,
        cancelled: Cancelled,
    ) -> Result<Built, BuildError> {
        let secret: &[PathBuf] = if self.profile == Profile::Open {
            &[]
        } else {
            &self.test_data
        };
        let sources = Sources::read(program, languages, secret)?;
        let compilation = Compilation::new(self, &sources, style)?;
        let interpreters = built::interpreters(&self.toolchains, &sources)?;
        let behaviour = compilation.key();
        let key = behaviour.with_value(style);
        let entry = match self.cache.get(key) {
            Some(entry) => entry,
            None => self.cache.publish(key, compilation.run(cancelled)?)?,
        };
        // A program may need its compiler's run-time libraries.
        let libraries = compilation
            .compiler
            .iter()
            .flat_map(|compiler| compiler.installation());
        let libraries: Vec<_> = libraries.map(Into::into).collect();
        let mut built = Built::new(
            behaviour,
            entry,
            sources,
            interpreters,
            style == Style::Debug,
        );
        built.reads.extend(libraries);
        Ok(built)
    }
}

/// A hash of all that a program is made from, whatever toolchains this machine has.
pub fn source_key(program: &Program, languages: &Languages) -> Key {
    match Sources::read(program, languages, &[]) {
        Ok(sources) => sources.key(),
        Err(_) => Key::of("unreadable").with(
            program
                .path
                .file_name()
                .unwrap_or_default()
                .as_encoded_bytes(),
        ),
    }
}
