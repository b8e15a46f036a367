//! Turns source code into something to run, through a cache.
//!
//! A build works on a snapshot: the sources and the local files that they refer to are read once,
//! hashed, and copied. What is cached is therefore what was hashed, even if a file is saved while
//! the compiler runs. What the compiler reads besides is in the build's record.

mod allowances;
mod boundaries;
mod built;
mod bundle;
mod compilation;
mod compiler;
mod dialect;
mod driver;
mod error;
mod flags;
mod installation;
mod language;
mod layout;
mod platform;
mod precompile;
mod reads;
mod record;
mod refusal;
mod report;
mod sources;
mod template;
mod toolchain;
mod warnings;
mod withheld;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

pub use boundaries::Boundaries;
pub use built::Built;
pub use error::BuildError;
pub use language::quoted;
pub use precompile::{PRECOMPILE_MODE, precompile};
pub use sources::{Portable, files_of, language_of, named_files_of};
pub use toolchain::Toolchains;

use compilation::{Compilation, Workshop};
use judge_base::cache::{Cache, Key};
use judge_base::model::paths::name_of;
use judge_base::model::units::show_time;
use judge_base::model::{Languages, Program, Result};
use judge_exec::{Cancelled, Profile};
use precompile::Headers;
use record::Recorded;
use sources::Sources;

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
    workshop: Workshop,
    /// The user's files that compilers have read, and the folders that programs may read.
    libraries_used: Mutex<BTreeSet<PathBuf>>,
    library_states: Mutex<HashMap<PathBuf, Result<Key>>>,
}

impl Builder {
    pub fn new(cache: Arc<Cache>, sandbox: bool, boundaries: Boundaries) -> Self {
        let workshop = Workshop {
            toolchains: Toolchains::new(cache.clone()),
            cache,
            headers: Headers::default(),
            profile: if sandbox {
                Profile::Build
            } else {
                Profile::Open
            },
            boundaries,
        };
        Self {
            workshop,
            libraries_used: Mutex::default(),
            library_states: Mutex::default(),
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.workshop.cache
    }

    /// Whether a package's Python program has to make do with CPython.
    pub fn lacks_pypy_for(&self, program: &Program, languages: &Languages) -> bool {
        let tool = languages.named("pypy").and_then(|pypy| pypy.run.first());
        program.dialect.pypy
            && tool.is_some_and(|tool| self.workshop.toolchains.find(tool).is_err())
            && language_of(program, languages) == "pypy"
    }

    pub fn libraries_used(&self) -> BTreeSet<PathBuf> {
        self.libraries_used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub fn build(
        &self,
        languages: &Languages,
        program: &Program,
        style: Style,
        cancelled: Cancelled,
    ) -> Result<Built, BuildError> {
        let sources = Sources::read(program, languages, self.workshop.secrets())?;
        let language = sources.language.clone();
        let failure = match self.build_snapshot(&program.path, sources, style, cancelled) {
            Ok(built) => return Ok(built),
            Err(failure) => failure,
        };
        let Some(dialect) = dialect::fallback(program.dialect, &language, &failure) else {
            return Err(failure);
        };
        log::debug!("{}: trying again with {dialect:?}", program.path.display());
        let says_more = matches!(failure, BuildError::Rejected(_));
        match self.build(
            languages,
            &Program {
                dialect,
                ..program.clone()
            },
            style,
            cancelled,
        ) {
            Err(BuildError::Rejected(_) | BuildError::Unavailable(_)) if says_more => Err(failure),
            result => result,
        }
    }

    pub fn portable(
        &self,
        languages: &Languages,
        program: &Program,
    ) -> Result<Portable, BuildError> {
        Sources::read(program, languages, self.workshop.secrets()).map(Portable::from)
    }

    fn build_snapshot(
        &self,
        path: &Path,
        sources: Sources,
        style: Style,
        cancelled: Cancelled,
    ) -> Result<Built, BuildError> {
        let Workshop {
            cache,
            toolchains,
            boundaries,
            ..
        } = &self.workshop;
        let mut compilation = Compilation::new(&self.workshop, sources, style)?;
        let interpreters = built::interpreters(toolchains, &compilation.sources)?;
        let behaviour = compilation.key();
        let key = behaviour.with_value(style);
        let path = path.display();
        let build = match Recorded::get(cache, key, boundaries) {
            Ok(build) => {
                log::debug!("{path}: the build {key} is in the cache");
                build
            }
            Err(cause) => {
                log::debug!("{path}: building it, since {cause}");
                let started = Instant::now();
                let build = compilation.run(key, cancelled)?;
                log::debug!("{path}: built {key} in {}", show_time(started.elapsed()));
                build
            }
        };

        let used = build
            .record
            .files()
            .filter(|file| !reads::is_installed(file))
            .map(Path::to_owned);
        self.libraries_used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(used);
        let Compilation {
            sources, compiler, ..
        } = compilation;
        Ok(Built::new(
            behaviour,
            build,
            sources,
            (compiler, interpreters),
            style,
            boundaries,
        ))
    }

    /// A hash of all that decides what the program does: its build, and what it can read as it runs.
    pub fn behaviour_key(&self, built: &Built) -> Result<Key> {
        let boundaries = &self.workshop.boundaries;
        let language = built.language();
        let mut own = language.include.clone();
        let mut libraries: Vec<_> = language
            .read
            .iter()
            .flat_map(|pattern| reads::matching(pattern))
            .collect();
        for interpreter in built.interpreters() {
            own.extend(interpreter.companions());
            libraries.extend(interpreter.package_folders());
        }
        if self.workshop.profile == Profile::Open {
            libraries.extend(
                ["PYTHONPATH", "NODE_PATH", "CLASSPATH"]
                    .into_iter()
                    .flat_map(judge_base::sys::env::search_path),
            );
        }
        let key = built.key.with(record::survey(&own, None, boundaries)?);
        libraries.into_iter().try_fold(key, |key, folder| {
            Ok(key.with(self.state_of_library(folder)?))
        })
    }

    /// Once for each command, since it may be large.
    fn state_of_library(&self, folder: PathBuf) -> Result<Key> {
        let mut known = self
            .library_states
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let survey = |folder: &PathBuf| record::survey(&[folder], None, &self.workshop.boundaries);
        known.entry(folder).or_insert_with_key(survey).clone()
    }
}

/// A hash of all that a program is made from, whatever toolchains this machine has.
pub fn source_key(program: &Program, languages: &Languages) -> Key {
    match Sources::read(program, languages, &Boundaries::default()) {
        Ok(sources) => sources.key_of_any_checkout(),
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
