//! A program that is ready to run, and how to start it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use judge_base::cache::{CacheEntry, Key};
use judge_base::model::Language;
use judge_base::model::paths::name_of;
use judge_base::sys::{SYSTEM, System, env};
use judge_exec::Access;

use crate::command::{Placeholders, ProgramLayout, environment};
use crate::compilation::{BuildStyle, CachedBuild, Compilation};
use crate::error::BuildError;
use crate::snapshot::{Snapshot, WithheldFiles};
use crate::toolchain::{Executable, Toolchains, installation};

/// These variables are never passed on. With them, a Python solution that does not flush, or whose
/// assertion fails, would pass here and nowhere else.
const HIDES_MISTAKES: [&str; 2] = ["PYTHONUNBUFFERED", "PYTHONOPTIMIZE"];
/// Leaks are ignored, since contest code rarely frees memory. Handling aborts gives their stack
/// traces.
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1";
/// The `PATH` of a program in the sandbox.
const CONFINED_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const PYTHON_WITH_LARGE_STACK: &str = include_str!("deep_stack.py");

pub struct Built {
    /// A hash of the program's sources, its build and its interpreter.
    pub key: Key,
    /// Whether the program has run-time checks, which cost time and memory.
    pub debug: bool,
    /// Whether the source is only a class, and was given an entry point that calls it.
    pub has_driver: bool,
    /// What the sandbox must let the program read, and what it must hide.
    pub access: Access,
    /// Whether the sources show that the program takes testlib's `--testset` and `--group`.
    pub takes_group: bool,
    pub uses_testlib: bool,
    pub withheld: WithheldFiles,
    pub working_folder_name: Option<String>,
    entry: CacheEntry,
    layout: ProgramLayout,
    language: Language,
    has_scripts: bool,
    /// What `--env` gave.
    variables: BTreeMap<String, String>,
    compiler: Option<Executable>,
    pub(crate) interpreter: Option<Executable>,
}

/// The installed program that is needed to run a snapshot, if any.
pub fn interpreter(
    toolchains: &Toolchains,
    snapshot: &Snapshot,
) -> Result<Option<Executable>, BuildError> {
    if !snapshot.has_scripts {
        return toolchains.tool_of(&snapshot.language.run);
    }
    if SYSTEM == System::Windows {
        let cause = "its own `build` and `run` scripts need Linux or macOS";
        return Err(BuildError::Unavailable(cause.to_owned()));
    }
    // A package's own scripts are mostly Python, or call it.
    Ok(toolchains.find("python3").ok())
}

impl Built {
    /// `key` is the compilation's, from before it ran.
    pub(crate) fn new(
        compilation: Compilation,
        key: Key,
        build: CachedBuild<ProgramLayout>,
        interpreter: Option<Executable>,
    ) -> Self {
        let (snapshot, compiler) = (compilation.snapshot, compilation.compiler);
        let language = &snapshot.language;
        let mut toolchain = vec![build.entry.path.clone()];
        // A program may need its compiler's run-time libraries.
        let tools = compiler.iter().chain(&interpreter);
        toolchain.extend(tools.flat_map(Executable::installation));
        toolchain.extend(installation::readable_paths(language));
        // Toolchains loaded as modules, as on clusters, find their libraries this way.
        toolchain.extend(installation::folders_in("LD_LIBRARY_PATH"));
        let (libraries, file_access) = (language.include.clone(), &snapshot.program.file_access);
        let boundaries = &compilation.context.boundaries;
        let mut key = build.inputs.key(key).with_value(&language.out_of_memory);
        let variables = snapshot.program.user_flags.variables.clone();
        key = key.with_value(&variables);
        if let Some(tool) = &interpreter {
            key = key.with(tool.identity);
        }
        // An older testlib takes these flags only in validators, and fails a checker on them.
        let uses_testlib = snapshot.files.mention("registerTestlibCmd");
        let takes_group = snapshot.files.mention(if uses_testlib {
            "checker.setGroup"
        } else {
            "--group"
        });
        Self {
            key,
            debug: compilation.style == BuildStyle::Debug,
            has_driver: snapshot.has_driver,
            access: boundaries.access(file_access, toolchain, libraries),
            takes_group,
            uses_testlib,
            withheld: snapshot.files.withheld,
            working_folder_name: snapshot.program.working_folder_name,
            entry: build.entry,
            layout: build.detail,
            has_scripts: snapshot.has_scripts,
            variables,
            language: snapshot.language,
            compiler,
            interpreter,
        }
    }

    /// Whether the program is a native binary, with no interpreter to start.
    pub fn starts_quickly(&self) -> bool {
        self.interpreter.is_none()
    }

    /// Whether the command starts a Python 3 interpreter, and ends with the source.
    pub fn is_python_script(&self) -> bool {
        let run = &self.language.run;
        let is_python = |tool: &String| {
            let name = name_of(Path::new(tool));
            name.starts_with("python3") || name.starts_with("pypy3")
        };
        !self.has_scripts
            && run.first().is_some_and(is_python)
            && run.last().is_some_and(|word| word == "{source}")
    }

    /// The compiler's warnings about likely bugs.
    pub fn warnings(&self) -> &[String] {
        &self.layout.warnings
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The names of the source files, as the program's error messages give them.
    pub fn source_names(&self) -> Vec<&Path> {
        self.layout.compiled.iter().map(Path::new).collect()
    }

    /// The files for the program's working folder: each one's name there, and its path in the
    /// cache.
    pub fn working_files(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        let files = self.layout.working_files.iter();
        files.map(|file| (Path::new(&file.name), self.entry.path.join(&file.place)))
    }

    /// The folder in the cache that holds the sources. Error messages are clearer without this
    /// prefix.
    pub fn folder(&self) -> &Path {
        &self.entry.path
    }

    /// The arguments and the search-path variables that start the program outside the judge.
    pub fn standalone_command(&self, memory: u64) -> (Vec<OsString>, Vec<(OsString, OsString)>) {
        let placeholders = self.placeholders(memory, Path::new("."));
        let mut paths = self.language.env.clone();
        // Only an interpreter needs the search paths at run time.
        paths.retain(|_, template| template == "{include}" && self.interpreter.is_some());
        let mut variables = environment(BTreeMap::new(), &paths, &placeholders);
        variables.retain(|(name, _)| paths.contains_key(&*name.to_string_lossy()));
        (
            self.arguments(&placeholders),
            self.with_users_variables(variables),
        )
    }

    fn with_users_variables(
        &self,
        variables: Vec<(OsString, OsString)>,
    ) -> Vec<(OsString, OsString)> {
        let own = self.variables.iter();
        let own = own.map(|(name, value)| (name.into(), value.into()));
        Vec::from_iter(BTreeMap::from_iter(variables.into_iter().chain(own)))
    }

    fn placeholders(&self, memory: u64, folder: &Path) -> Placeholders {
        let root = &self.entry.path;
        Placeholders::new(&self.language, &self.layout, root, memory, folder)
    }

    fn arguments(&self, placeholders: &Placeholders) -> Vec<OsString> {
        let mut argv = placeholders.fill_command(&self.language.run);
        if let Some(tool) = &self.interpreter
            && !self.has_scripts
        {
            argv[0] = tool.path.clone().into();
        }
        argv
    }

    /// The arguments and the environment for a run in `folder`. Unless `confined`, the user's own
    /// variables are passed on.
    pub fn command(
        &self,
        memory: u64,
        folder: &Path,
        confined: bool,
    ) -> (Vec<OsString>, Vec<(OsString, OsString)>) {
        let placeholders = self.placeholders(memory, folder);
        let mut argv = self.arguments(&placeholders);
        if SYSTEM == System::Windows && self.is_python_script() {
            let script = argv.len() - 1;
            let wrapper = ["-c", PYTHON_WITH_LARGE_STACK].map(OsString::from);
            argv.splice(script..script, wrapper);
        }
        let mut variables = self.base_environment(folder, confined);
        variables.extend(env::temporary_in(folder.as_os_str()));
        variables.insert("ASAN_OPTIONS".into(), ASAN_OPTIONS.into());
        if self.debug {
            variables.insert("RUST_BACKTRACE".into(), "1".into());
            variables.insert("PYTHONFAULTHANDLER".into(), "1".into());
        }
        let variables = environment(variables, &self.language.env, &placeholders);
        (argv, self.with_users_variables(variables))
    }

    fn base_environment(&self, folder: &Path, confined: bool) -> BTreeMap<OsString, OsString> {
        if !confined {
            let mut variables = env::all();
            variables.retain(|name, _| !HIDES_MISTAKES.iter().any(|variable| name == variable));
            if let Some(compiler) = &self.compiler {
                compiler.put_dlls_on_path(&mut variables);
            }
            return variables;
        }
        let mut variables = BTreeMap::from([
            ("PATH".into(), CONFINED_PATH.into()),
            ("HOME".into(), folder.into()),
        ]);
        if let Some(folders) = std::env::var_os("LD_LIBRARY_PATH") {
            variables.insert("LD_LIBRARY_PATH".into(), folders);
        }
        if let Some(tool) = &self.interpreter {
            env::put_first_on_path(&mut variables, tool.path.parent().unwrap_or(folder));
        }
        variables
    }
}
