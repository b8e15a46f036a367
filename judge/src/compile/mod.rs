//! Turns source code into something to run, through a cache.
//!
//! A build works on a snapshot: the sources and the local files that they include are read once,
//! hashed, and copied. What is cached is therefore what was hashed, even if a file is saved while
//! the compiler runs.

mod built;
mod cache;
mod compilation;
mod compiler;
mod driver;
mod error;
mod key;
mod precompile;
mod sources;
mod template;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

pub use built::Built;
pub use cache::{Cache, Entry};
pub use error::BuildError;
pub use key::Key;
pub use precompile::{PRECOMPILE_MODE, precompile};
pub use sources::{files_of, language_of};
pub use template::unknown_placeholder;
pub use toolchain::Toolchains;

use crate::exec::{Cancelled, Profile};
use crate::model::paths::name_of;
use crate::model::units::show_time;
use crate::model::{Languages, Program};
use compilation::Compilation;
use precompile::Headers;
use sources::Sources;

/// The built-in table, which `formats` reads like any `judge.toml`.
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
        let path = program.path.display();
        let entry = match self.cache.get(key) {
            Some(entry) => {
                log::debug!("{path}: the build {key} is in the cache");
                entry
            }
            None => {
                let started = Instant::now();
                let entry = self.cache.publish(key, compilation.run(cancelled)?)?;
                log::debug!("{path}: built {key} in {}", show_time(started.elapsed()));
                entry
            }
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
        // Its build fails in the same way, and says so to the user.
        Err(cause) => {
            log::debug!(
                "{}: hashed by its name alone: {cause:?}",
                program.path.display()
            );
            Key::of("unreadable").with(name_of(&program.path))
        }
    }
}
