//! One run of the compiler, in a folder that holds a copy of the snapshot.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use judge_base::cache::{CacheEntry, Key};
use judge_base::model::paths::stem_of;
use judge_base::model::{Context, Error, Language, Result};
use judge_base::sys::{env, files, folders, programs};
use judge_exec::{Cancelled, DebugOptions, Profile, Request};
use judge_source::contains_any;

use super::cached_build::CachedBuild;
use super::context::{BuildContext, BuildStyle};
use super::dependency_report::{self, TMP};
use super::inputs::PathsRead;
use super::platform::{self, CompilerFamily, SourceAliases};
use super::workarounds::Workarounds;
use super::{Compilation, failure, messages};
use crate::command::{BINARY, Placeholders, environment};
use crate::error::{BuildError, Rejection, RejectionCause};
use crate::toolchain::{COMPILER_BOUNDS, Executable, compiler, installation};

/// What may change from one try at a build to the next. A precompiled header and static linking
/// only save time, so they are dropped if they may have caused an error.
#[derive(Default)]
pub struct CompilerOptions {
    pub header: Option<CachedBuild<()>>,
    pub links_statically: bool,
    pub workarounds: Workarounds,
}

impl CompilerOptions {
    /// Changes the options as a failure suggests. Returns whether another try is worthwhile.
    pub fn revise(&mut self, rejection: &Rejection, language: &Language) -> bool {
        let message = &rejection.message;
        let mentions = |signs: &[&str]| contains_any(message, signs);
        // Some MinGW versions crash silently on a precompiled header.
        let blames_header = mentions(&["PCH", ".gch", "internal compiler error"])
            || rejection.cause == RejectionCause::SilentExit;
        let blames_linker = mentions(&["collect2", "linking with", "linker", "-static"]);
        if self.workarounds.learn(message, language) {
            log::debug!("building again without what this toolchain lacks");
        } else if self.header.is_some() && blames_header {
            log::debug!("building again without the precompiled header");
            self.header = None;
        } else if self.links_statically && blames_linker {
            log::debug!("building again without static linking");
            self.links_statically = false;
        } else {
            return false;
        }
        true
    }
}

pub enum CompilerResult {
    Built {
        read: PathsRead,
        warnings: Vec<String>,
    },
    Rejected(Rejection),
}

impl Compilation<'_> {
    /// Runs the compiler in `folder`. An error means that the machine has failed, not the program.
    pub(super) fn compile(
        &self,
        folder: &Path,
        options: &CompilerOptions,
        cancelled: Cancelled,
    ) -> Result<CompilerResult, BuildError> {
        let BuildContext { cache, profile, .. } = self.context;
        if self.snapshot.language.build.is_empty() {
            return Ok(CompilerResult::Built {
                read: PathsRead::default(),
                warnings: Vec::new(),
            });
        }
        let mut placeholders = self.placeholders(folder);
        let aliases = SourceAliases::create(self.family(), folder, &mut placeholders.sources)
            .at(&cache.root)?;
        let lasting = self.lasting_folder()?;
        let lasting_path = lasting.as_ref().map(|entry| OsString::from(&entry.path));
        placeholders.cache = lasting_path.clone().unwrap_or_default();
        let mut request = self.request(folder, &placeholders, options);
        request.access.write.extend(lasting_path);
        fs::create_dir(folder.join(TMP)).at(&cache.root)?;
        let applied = options.workarounds.apply(&mut request.argv, folder);
        applied.at(&cache.root)?;

        let run = || compiler::run(*profile, &request, cancelled).map_err(Error::new);
        let (mut outcome, mut message) = run()?;
        if self.snapshot.program.cargo_project.is_some() && failure::lacks_crates(&message) {
            self.fetch_crates(request.clone(), cancelled)?;
            (outcome, message) = run()?;
        }
        let message = aliases.restore_names(message);
        if !outcome.exited_with(0) {
            self.refuse_stub(&message, request, cancelled)?;
            let rejection = failure::explain(&outcome, &message, folder, &cache.root, *profile)?;
            return Ok(CompilerResult::Rejected(rejection));
        }
        let read = self.paths_read(folder);
        let _ = folders::remove_tree(&folder.join(TMP));
        platform::finish_program(self.family(), folder).at(&cache.root)?;
        if let Some(product) = self.product(folder)
            && !product.is_file()
            && programs::at(&product).is_none()
        {
            return Ok(CompilerResult::Rejected(Rejection {
                message: "the build made no program to run".to_owned(),
                cause: RejectionCause::Program,
            }));
        }
        let mut warnings = messages::likely_bugs(&message);
        warnings.extend(options.workarounds.warning());
        Ok(CompilerResult::Built { read, warnings })
    }

    /// Downloads the crates that a request to cargo has lacked. That needs the network, and so runs
    /// outside the sandbox, but it runs none of the project's code.
    fn fetch_crates(&self, mut request: Request, cancelled: Cancelled) -> Result<(), BuildError> {
        request.argv.truncate(1);
        request
            .argv
            .extend(["fetch", "--quiet"].map(OsString::from));
        request.env.extend(env::all());
        let ran = compiler::run(Profile::Open, &request, cancelled);
        let (outcome, message) = ran.map_err(Error::new)?;
        if outcome.exited_with(0) {
            return Ok(());
        }
        let message = format!("cargo cannot download its crates\n{}", message.trim());
        Err(Error::at(&self.snapshot.program.path, message).into())
    }

    fn family(&self) -> CompilerFamily {
        match &self.compiler {
            Some(compiler) => CompilerFamily::of(&compiler.path),
            None => CompilerFamily::Other,
        }
    }

    pub(super) fn placeholders(&self, folder: &Path) -> Placeholders {
        let (language, layout) = (&self.snapshot.language, self.snapshot.layout());
        let tmp = folder.join(TMP);
        let mut placeholders =
            Placeholders::for_build(language, &layout, COMPILER_BOUNDS.memory, &tmp);
        placeholders.dir = folder.into();
        placeholders
    }

    /// The folder for `{cache}`, if the language uses it. It lasts from one build to the next.
    fn lasting_folder(&self) -> Result<Option<CacheEntry>> {
        let language = &self.snapshot.language;
        let mut words = language.build.iter().chain(language.env.values());
        if !words.any(|word| word.contains("{cache}")) {
            return Ok(None);
        }
        let compiler = self.compiler.as_ref().map(|compiler| compiler.identity);
        // The binary's name and the flags after `--` do not reach cargo's dependencies, so those
        // builds can be shared.
        let is_of_binary = |word: &String| word == "--" || word == "--bin";
        let command = language.build.split(is_of_binary).next();
        let key = Key::of("lasting").with_value((compiler, command, self.context.profile));
        self.context.cache.lasting_folder(key).map(Some)
    }

    fn command_line(
        &self,
        placeholders: &Placeholders,
        options: &CompilerOptions,
    ) -> Vec<OsString> {
        let language = &self.snapshot.language;
        let style_flags: &[String] = if self.style == BuildStyle::Debug {
            &language.debug_flags
        } else if options.links_statically {
            &language.static_flags
        } else {
            &[]
        };
        // The warning flags precede the user's own, which may turn them off.
        let (name, arguments) = language.build.split_at(1);
        let mut argv = placeholders
            .fill_command(&[name, &language.warning_flags, arguments, style_flags].concat());
        argv.extend(self.family().stack_flag());
        // `__FILE__` is a path from the top of the copy, which may be above the source's folder.
        let sources = &self.snapshot.files;
        if self.family() == CompilerFamily::Gnu
            && sources.root != sources.folder
            && sources.mention("__FILE__")
        {
            argv.extend(["-idirafter", "."].map(OsString::from));
        }
        argv
    }

    /// The compiler's command line, environment and sandbox.
    pub(super) fn request(
        &self,
        folder: &Path,
        placeholders: &Placeholders,
        options: &CompilerOptions,
    ) -> Request {
        let language = &self.snapshot.language;
        let mut argv = self.command_line(placeholders, options);
        let mut env = compiler::environment(self.context.profile, &placeholders.tmp);
        let mut toolchain = installation::all_toolchains().to_vec();
        if let Some(compiler) = &self.compiler {
            argv[0] = compiler.path.clone().into();
            toolchain.extend(compiler.installation());
            compiler.put_dlls_on_path(&mut env);
            // Through rustup's proxy, a dependency's `rust-toolchain` file would pick the compiler.
            if stem_of(&compiler.path) == "cargo"
                && let Some(rustc) = programs::at(&compiler.path.with_file_name("rustc"))
            {
                env.insert("RUSTC".into(), rustc.into());
            }
        }
        toolchain.extend(installation::readable_paths(language));
        toolchain.extend(self.snapshot.files.external.keys().cloned());
        let boundaries = &self.context.boundaries;
        let file_access = &self.snapshot.program.file_access;
        let mut request = Request {
            argv,
            env: environment(env, &language.env, placeholders),
            folder: folder.into(),
            preloaded: 0,
            limits: COMPILER_BOUNDS,
            access: boundaries.access(file_access, toolchain, self.paths.readable()),
            files: Vec::new(),
            debug: DebugOptions::default(),
        };
        // A project's first build is also that of all its crates.
        if self.snapshot.program.cargo_project.is_some() {
            request.limits.cpu *= 10;
            request.limits.wall *= 10;
        }
        // A build script may change its working folder, so it needs the report's full path.
        let report_folder = self.snapshot.has_scripts.then_some(folder);
        dependency_report::request(&mut request, report_folder);
        if let Some(header) = &options.header {
            let folder = &header.entry.path;
            request.argv.extend(["-I".into(), folder.into()]);
            request.access.read.push(folder.into());
        }
        request
    }

    /// What the build has read, or may have read, besides the snapshot.
    fn paths_read(&self, folder: &Path) -> PathsRead {
        let language = &self.snapshot.language;
        let mut read = PathsRead::default();
        read.files.clone_from(&self.paths.files);
        match dependency_report::read(folder) {
            Some(mut reported) => {
                reported.retain(|file| !file.starts_with(&self.context.cache.root));
                read.files.extend(reported);
                read.searched.clone_from(&self.paths.folders);
                if !self.reports_all_it_reads() {
                    read.surveyed = self.paths.users_folders();
                }
            }
            // An interpreter reads libraries at run time, so they count for the results instead.
            None if language.is_interpreted() => {}
            None => read.surveyed.clone_from(&self.paths.folders),
        }
        // A compiler that is a script does not report what the script itself reads.
        let beside = self.compiler.as_ref().map(Executable::files_beside_script);
        let mut beside = beside.unwrap_or_default();
        if !beside.is_empty() {
            beside.retain(|file| !self.context.boundaries.is_test_data(file));
            read.files.extend(beside);
            let readable = installation::readable_paths(language).into_iter();
            read.surveyed
                .extend(readable.filter(|path| !installation::is_system_path(path)));
        }
        read
    }

    /// A report leaves out the sources and libraries that the compiler was given. Those are known
    /// only if the command names them itself, and not if a shell or a script adds them.
    fn reports_all_it_reads(&self) -> bool {
        let is_script = |compiler: &Executable| files::is_script(&compiler.path);
        let build = &self.snapshot.language.build;
        if self.compiler.as_ref().is_some_and(is_script) {
            return false;
        }
        match self.family() {
            CompilerFamily::Gnu => true,
            // With `-L`, rustc finds a crate by its name.
            CompilerFamily::Rust => !build.iter().any(|word| word.starts_with("-L")),
            CompilerFamily::Pascal | CompilerFamily::Other => false,
        }
    }

    /// Fails if the compiler is only a stub for one that is not installed. A source can make a real
    /// compiler say the same, so the tool is asked again without the source.
    fn refuse_stub(
        &self,
        message: &str,
        mut request: Request,
        cancelled: Cancelled,
    ) -> Result<(), BuildError> {
        if failure::stub_message(message).is_none() {
            return Ok(());
        }
        request.argv.truncate(1);
        request.argv.push("--version".into());
        let run = compiler::run(self.context.profile, &request, cancelled);
        match failure::stub_message(&run.map_err(Error::new)?.1) {
            Some(line) => Err(BuildError::Unavailable(format!(
                "`{}` is not installed: {line}",
                self.snapshot.language.build[0]
            ))),
            None => Ok(()),
        }
    }

    /// The file that the build must make, if the `run` command starts one.
    fn product(&self, folder: &Path) -> Option<PathBuf> {
        match self.snapshot.language.run.first()?.as_str() {
            "{binary}" => Some(folder.join(BINARY)),
            "{dir}/run" => Some(folder.join("run")),
            _ => None,
        }
    }
}
