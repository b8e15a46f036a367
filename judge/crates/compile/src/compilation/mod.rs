//! Running the compiler on a snapshot, and caching what it makes.
//!
//! Start at [`Compilation::run_or_reuse`]. `invocation.rs` is one run of the compiler. A run that
//! fails may be repeated, with the files that it missed or with `workarounds.rs`. `inputs.rs`
//! records what a build read, which decides how long it stays valid in the cache.

mod context;
mod dependency_report;
mod failure;
mod inputs;
mod invocation;
mod jar;
mod messages;
mod platform;
mod precompile;
mod workarounds;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use judge_base::cache::Key;
use judge_base::model::units::show_time;
use judge_base::model::{Context, FileAccess};
use judge_base::sys::files;
use judge_exec::Cancelled;
use judge_source::FileSystem;

use crate::command::{BINARY, ConfiguredPaths, ProgramLayout, WorkingFile};
use crate::disk::Disk;
use crate::error::{BuildError, BuildFailure, RejectionCause};
use crate::snapshot::Snapshot;
use crate::toolchain::{Executable, compiler};
use inputs::{BuildInputs, CachedBuild};
use invocation::{CompilerOptions, CompilerResult, Invocation};
use precompile::HeaderJob;
use workarounds::Workarounds;

pub use context::{BuildContext, BuildStyle};
pub use inputs::survey;
pub use precompile::{PRECOMPILE_MODE, PrecompiledHeaders, precompile};

/// The build of one snapshot, before it has run.
pub struct Compilation<'a> {
    context: &'a BuildContext,
    pub snapshot: Snapshot,
    /// There is none if the language has no `build`, or if the program has its own script.
    compiler: Option<Executable>,
    style: BuildStyle,
    paths: ConfiguredPaths,
}

/// A build that has succeeded.
pub struct Compiled {
    /// A hash of the snapshot and the toolchain. Static linking does not change it.
    pub key: Key,
    pub build: CachedBuild<ProgramLayout>,
    pub snapshot: Snapshot,
    pub compiler: Option<Executable>,
    pub style: BuildStyle,
}

impl<'a> Compilation<'a> {
    pub fn new(
        context: &'a BuildContext,
        snapshot: Snapshot,
        style: BuildStyle,
    ) -> Result<Self, BuildError> {
        let compiler = match snapshot.language.build.first() {
            Some(name) if !name.starts_with('{') => Some(context.toolchains.find(name)?),
            _ => None,
        };
        Ok(Self {
            context,
            paths: ConfiguredPaths::of(&snapshot.language),
            compiler,
            snapshot,
            style,
        })
    }

    pub fn run_or_reuse(mut self, cancelled: Cancelled) -> Result<Compiled, BuildFailure> {
        let is_submission = matches!(self.snapshot.program.file_access, FileAccess::Submission(_));
        let key = self
            .toolchain_key()
            .with_value((is_submission, &self.snapshot.language.read))
            .with(self.snapshot.key());
        let cache_key = key.with_value(self.style);
        let path = self.snapshot.program.path.display().to_string();
        let build = match CachedBuild::get(&self.context.cache, cache_key, &self.context.boundaries)
        {
            Ok(build) => {
                log::debug!("{path}: the build {cache_key} is in the cache");
                build
            }
            Err(cause) => {
                log::debug!("{path}: building it, since {cause}");
                let started = Instant::now();
                let build = self.run(cache_key, cancelled)?;
                log::debug!(
                    "{path}: built {cache_key} in {}",
                    show_time(started.elapsed())
                );
                build
            }
        };
        Ok(Compiled {
            key,
            build,
            snapshot: self.snapshot,
            compiler: self.compiler,
            style: self.style,
        })
    }

    /// A hash of all that is known to affect the build, apart from the sources.
    fn toolchain_key(&self) -> Key {
        let language = &self.snapshot.language;
        let compiler = self.compiler.as_ref().map(|compiler| compiler.identity);
        let flags = if self.style == BuildStyle::Debug {
            &language.debug_flags
        } else {
            &language.static_flags
        };
        Key::of("recorded build")
            .with_value((
                compiler,
                &language.build,
                flags,
                &language.warning_flags,
                &language.env,
                compiler::settings(),
                // A build outside the sandbox may have read what one inside it may not.
                self.context.profile,
            ))
            .with_value((&self.paths.folders, &self.paths.files))
    }

    /// Runs the compiler until it succeeds, or until its message suggests nothing more to try.
    fn run(
        &mut self,
        key: Key,
        cancelled: Cancelled,
    ) -> Result<CachedBuild<ProgramLayout>, BuildFailure> {
        let BuildContext {
            cache, boundaries, ..
        } = self.context;
        if let Some(compiler) = &self.compiler {
            self.paths.add_paths_in_script(&compiler.path);
        }
        let files_in_key = self.snapshot.files.origins.len();
        let mut options = self.first_options(cancelled);
        let mut first_start = None;
        loop {
            let draft = cache.draft()?;
            let start = *first_start.get_or_insert(files::stamp(&draft.path).at(&cache.root)?);
            self.snapshot.files.copy_to(&draft.path).at(&cache.root)?;
            let rejection = match self.invocation(&draft.path).compile(&options, cancelled)? {
                CompilerResult::Built { mut read, warnings } => {
                    // The key does not cover the files that were added after a failed try.
                    read.files
                        .extend_from_slice(&self.snapshot.files.origins[files_in_key..]);
                    let header = options.header.as_ref().map(|header| &header.inputs);
                    let inputs = BuildInputs::new(read, header, start, boundaries);
                    let layout = ProgramLayout {
                        warnings,
                        ..self.layout_after_build(&draft.path)
                    };
                    return Ok(CachedBuild::publish(cache, key, inputs, layout, draft)?);
                }
                CompilerResult::Rejected(rejection) => rejection,
            };
            let message = &rejection.message;
            let missed = messages::missed_files(message);
            if self
                .snapshot
                .add_missed(&missed, self.context.enforced_boundaries())
            {
                log::debug!("building again with the files that the compiler missed");
            } else if !options.revise(&rejection, &self.snapshot.language) {
                let mut lines = vec![messages::without_warnings(message)];
                lines.extend(self.snapshot.files.withheld.hint(message));
                lines.extend(options.workarounds.hint());
                return Err(BuildFailure {
                    error: BuildError::Rejected(lines.join("\n")),
                    blames_program: rejection.cause == RejectionCause::Program,
                });
            }
        }
    }

    fn invocation<'i>(&'i self, folder: &'i Path) -> Invocation<'i> {
        Invocation {
            context: self.context,
            snapshot: &self.snapshot,
            compiler: self.compiler.as_ref(),
            style: self.style,
            paths: &self.paths,
            folder,
        }
    }

    fn first_options(&self, cancelled: Cancelled) -> CompilerOptions {
        let wants_static = match self.style {
            BuildStyle::Debug => false,
            BuildStyle::QuickToStart => true,
            // Another compiler's libraries may be newer than the system's, which a program finds.
            BuildStyle::QuickToBuild => !self
                .compiler
                .as_ref()
                .is_some_and(Executable::is_system_tool),
        };
        CompilerOptions {
            workarounds: Workarounds::default(),
            header: self.precompiled_header(cancelled),
            links_statically: wants_static
                && platform::CAN_LINK_STATICALLY
                && !self.snapshot.language.static_flags.is_empty(),
        }
    }

    fn precompiled_header(&self, cancelled: Cancelled) -> Option<CachedBuild<()>> {
        let header = precompile::usable_header(&self.snapshot, self.compiler.as_ref()?)?;
        let key = self.toolchain_key().with(header);
        let job = || {
            let invocation = self.invocation(Path::new("."));
            let mut placeholders = invocation.placeholders();
            placeholders.sources = vec![precompile::SOURCE.into()];
            HeaderJob {
                key,
                header: header.to_owned(),
                request: invocation.request(&placeholders, &CompilerOptions::default()),
                profile: self.context.profile,
                searched: self.paths.folders.iter().map(OsString::from).collect(),
            }
        };
        self.context
            .headers
            .get_or_start(&self.context.cache, key, job, cancelled)
    }

    /// The snapshot's layout, with what only the finished build in `folder` shows: a jar's main
    /// class, and the files that a `build` script has made.
    fn layout_after_build(&self, folder: &Path) -> ProgramLayout {
        let mut layout = self.snapshot.layout();
        let jar = folder.join(BINARY).with_extension("jar");
        if let Some(class) = jar::main_class(&jar, self.snapshot.program.entry.as_deref()) {
            layout.class = class;
        }
        if self.snapshot.has_scripts {
            let known: HashSet<_> = layout
                .working_files
                .iter()
                .filter_map(|file| Path::new(&file.name).iter().next())
                .map(OsString::from)
                .collect();
            for path in Disk.entries(folder) {
                let name = path.file_name().unwrap_or_default().to_owned();
                if !known.contains(&name) && path.is_file() {
                    layout.working_files.push(WorkingFile {
                        place: name.clone(),
                        name,
                    });
                }
            }
        }
        layout
    }
}
