//! Running the compiler on a snapshot, and caching what it makes.
//!
//! Start at [`Compilation::run_or_reuse`]. `invocation.rs` is one run of the compiler. A run that
//! fails may be repeated, with the files that it missed or with `workarounds.rs`. `inputs.rs`
//! records what a build read, which decides how long `cached_build.rs` may reuse it.

mod cached_build;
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
use inputs::BuildInputs;
use invocation::{CompilerOptions, CompilerResult};
use precompile::HeaderJob;
use workarounds::Workarounds;

pub use cached_build::CachedBuild;
pub use context::{BuildContext, BuildStyle};
pub use inputs::survey;
pub use precompile::{PRECOMPILE_MODE, PrecompiledHeaders, precompile};

/// The build of one snapshot. `invocation.rs` has the methods for a single run of the compiler.
pub struct Compilation<'a> {
    pub context: &'a BuildContext,
    pub snapshot: Snapshot,
    /// There is none if the language has no `build`, or if the program has its own script.
    pub compiler: Option<Executable>,
    pub style: BuildStyle,
    paths: ConfiguredPaths,
}

impl<'a> Compilation<'a> {
    pub fn new(
        context: &'a BuildContext,
        snapshot: Snapshot,
        style: BuildStyle,
    ) -> Result<Self, BuildError> {
        Ok(Self {
            context,
            paths: ConfiguredPaths::of(&snapshot.language),
            compiler: context.toolchains.tool_of(&snapshot.language.build)?,
            snapshot,
            style,
        })
    }

    /// A hash of the snapshot and the toolchain. Static linking does not change it.
    pub fn key(&self) -> Key {
        let is_submission = matches!(self.snapshot.program.file_access, FileAccess::Submission(_));
        self.toolchain_key()
            .with_value((is_submission, &self.snapshot.language.read))
            .with(self.snapshot.key())
    }

    /// Returns the build from the cache, or else makes it. `key` is what [`Self::key`] returns
    /// beforehand: a build may add files to the snapshot, and so change that.
    pub fn run_or_reuse(
        &mut self,
        key: Key,
        cancelled: Cancelled,
    ) -> Result<CachedBuild<ProgramLayout>, BuildFailure> {
        let key = key.with_value(self.style);
        let path = self.snapshot.program.path.display().to_string();
        match CachedBuild::get(&self.context.cache, key, &self.context.boundaries) {
            Ok(build) => {
                log::debug!("{path}: the build {key} is in the cache");
                return Ok(build);
            }
            Err(cause) => log::debug!("{path}: building it, since {cause}"),
        }
        let started = Instant::now();
        let build = self.run(key, cancelled)?;
        log::debug!("{path}: built {key} in {}", show_time(started.elapsed()));
        Ok(build)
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
        let (cache, boundaries) = (&self.context.cache, &self.context.boundaries);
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
            let rejection = match self.compile(&draft.path, &options, cancelled)? {
                CompilerResult::Built { mut read, warnings } => {
                    // The key does not cover the files that were added after a failed try.
                    let added = &self.snapshot.files.origins[files_in_key..];
                    read.files.extend_from_slice(added);
                    let header = options.header.as_ref().map(|header| &header.inputs);
                    let inputs = BuildInputs::new(read, header, start, boundaries);
                    let mut layout = self.layout_after_build(&draft.path);
                    layout.warnings = warnings;
                    return Ok(CachedBuild::publish(cache, key, inputs, layout, draft)?);
                }
                CompilerResult::Rejected(rejection) => rejection,
            };
            let message = &rejection.message;
            let missed = messages::missed_files(message);
            let enforced = self.context.enforced_boundaries();
            if self.snapshot.add_missed(&missed, enforced) {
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

    fn first_options(&self, cancelled: Cancelled) -> CompilerOptions {
        let compiler = self.compiler.as_ref();
        let wants_static = match self.style {
            BuildStyle::Debug => false,
            BuildStyle::QuickToStart => true,
            // Another compiler's libraries may be newer than the system's, which a program finds.
            BuildStyle::QuickToBuild => !compiler.is_some_and(Executable::is_system_tool),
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
            let folder = Path::new(".");
            let mut placeholders = self.placeholders(folder);
            placeholders.sources = vec![precompile::SOURCE.into()];
            HeaderJob {
                key,
                header: header.to_owned(),
                request: self.request(folder, &placeholders, &CompilerOptions::default()),
                profile: self.context.profile,
                searched: self.paths.folders.iter().map(OsString::from).collect(),
            }
        };
        let BuildContext { headers, cache, .. } = self.context;
        headers.get_or_start(cache, key, job, cancelled)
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
            let files = layout.working_files.iter();
            let first_parts = files.filter_map(|file| Path::new(&file.name).iter().next());
            let known: HashSet<_> = first_parts.map(OsString::from).collect();
            for path in Disk.entries(folder) {
                let name = path.file_name().unwrap_or_default().to_owned();
                if !known.contains(&name) && path.is_file() {
                    let place = name.clone();
                    layout.working_files.push(WorkingFile { name, place });
                }
            }
        }
        layout
    }
}
