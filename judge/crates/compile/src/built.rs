//! A program that is ready to run, and how to start it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::boundaries::Boundaries;
use super::layout::Layout;
use super::record::Recorded;
use super::sources::Sources;
use super::template::{Values, environment_list};
use super::toolchain::{Executable, Toolchains};
use super::withheld::Withheld;
use super::{BuildError, Style, reads};
use judge_base::cache::{Entry, Key};
use judge_base::model::Language;
use judge_base::model::paths::name_of;
use judge_base::sys::{SYSTEM, System, env};
use judge_exec::Access;

/// With these, a Python solution that never flushes or whose assertion fails would pass here, and nowhere else.
const HIDES_MISTAKES: [&str; 2] = ["PYTHONUNBUFFERED", "PYTHONOPTIMIZE"];
const CONFINED_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const DEEP_PYTHON: &str = include_str!("deep_stack.py");

pub struct Built {
    /// Stands for the program's behaviour: its sources, its build and its interpreter.
    pub key: Key,
    /// It was built with run-time checks, which cost time and memory.
    pub debug: bool,
    /// It is only a class, and got an entry point that calls it.
    pub has_driver: bool,
    /// What it must be allowed to read, and what not.
    pub access: Access,
    /// Its sources show that it takes testlib's `--testset` and `--group`.
    pub takes_group: bool,
    pub uses_testlib: bool,
    pub withheld: Withheld,
    entry: Entry,
    layout: Layout,
    language: Language,
    has_scripts: bool,
    compiler: Option<Executable>,
    interpreters: Vec<Executable>,
}

/// The tools that running it takes.
pub fn interpreters(
    toolchains: &Toolchains,
    sources: &Sources,
) -> Result<Vec<Executable>, BuildError> {
    match sources.language.run.first() {
        _ if sources.has_scripts && SYSTEM == System::Windows => Err(BuildError::Unavailable(
            "its own `build` and `run` scripts need Linux or macOS".to_owned(),
        )),
        // A package's own scripts are mostly Python, or call it.
        _ if sources.has_scripts => Ok(toolchains.find("python3").into_iter().collect()),
        Some(name) if !name.starts_with('{') => Ok(vec![toolchains.find(name)?]),
        _ => Ok(Vec::new()),
    }
}

impl Built {
    pub(super) fn new(
        behaviour: Key,
        build: Recorded<Layout>,
        sources: Sources,
        (compiler, interpreters): (Option<Executable>, Vec<Executable>),
        style: Style,
        boundaries: &Boundaries,
    ) -> Self {
        let language = &sources.language;
        let mut toolchain = vec![build.entry.path.clone()];
        // A program may need its compiler's run-time libraries.
        toolchain.extend(
            compiler
                .iter()
                .chain(&interpreters)
                .flat_map(Executable::installation),
        );
        toolchain.extend(language.read.iter().flat_map(|path| reads::matching(path)));
        // Toolchains loaded as modules, as on clusters, find their libraries this way.
        toolchain.extend(
            env::search_path("LD_LIBRARY_PATH")
                .into_iter()
                .filter(|path| path.is_absolute()),
        );
        let key = build
            .record
            .key(behaviour)
            .with_value(&language.out_of_memory);
        // An older testlib knows these flags only in validators, and fails a checker that gets them.
        let uses_testlib = sources.mentions("registerTestlibCmd");
        let takes_group = sources.mentions(if uses_testlib {
            "checker.setGroup"
        } else {
            "--group"
        });
        Self {
            key: interpreters
                .iter()
                .fold(key, |key, tool| key.with(tool.identity)),
            debug: style == Style::Debug,
            has_driver: sources.has_driver,
            access: boundaries.access(&sources.reach, toolchain, language.include.clone()),
            takes_group,
            uses_testlib,
            withheld: sources.withheld,
            entry: build.entry,
            layout: build.detail,
            has_scripts: sources.has_scripts,
            language: sources.language,
            compiler,
            interpreters,
        }
    }

    pub(super) fn interpreters(&self) -> &[Executable] {
        &self.interpreters
    }

    /// It is a native binary, with no interpreter to start.
    pub fn starts_quickly(&self) -> bool {
        self.interpreters.is_empty()
    }

    /// Its command is a Python 3 interpreter's, and ends with the source.
    pub fn is_python_script(&self) -> bool {
        let run = &self.language.run;
        let is_python = |tool: &String| {
            ["python3", "pypy3"]
                .iter()
                .any(|name| name_of(Path::new(tool)).starts_with(name))
        };
        !self.has_scripts
            && run.first().is_some_and(is_python)
            && run.last().is_some_and(|word| word == "{source}")
    }

    /// About likely bugs.
    pub fn warnings(&self) -> &[String] {
        &self.layout.warnings
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The names of its source files, as its own error messages give them.
    pub fn source_names(&self) -> Vec<&Path> {
        self.layout.compiled.iter().map(Path::new).collect()
    }

    /// What it finds in its working folder: each file's name there, and where it lies now.
    pub fn working_files(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        self.layout
            .working_files
            .iter()
            .map(|(name, place)| (Path::new(name), self.entry.path.join(place)))
    }

    /// Where its sources lie now; error messages are clearer without this prefix.
    pub fn folder(&self) -> &Path {
        &self.entry.path
    }

    /// How to start it outside the judge: its arguments, and the search paths that it needs.
    pub fn free_command(&self, memory: u64) -> (Vec<OsString>, Vec<(OsString, OsString)>) {
        let values = self.values(memory, Path::new("."));
        let mut paths = self.language.env.clone();
        paths.retain(|_, template| template == "{include}" && !self.starts_quickly());
        let mut variables = environment_list(BTreeMap::new(), &paths, &values);
        variables.retain(|(name, _)| paths.contains_key(&*name.to_string_lossy()));
        (self.arguments(&values), variables)
    }

    fn values(&self, memory: u64, folder: &Path) -> Values {
        Values::new(
            &self.language,
            &self.layout,
            &self.entry.path,
            memory,
            folder,
        )
    }

    fn arguments(&self, values: &Values) -> Vec<OsString> {
        let mut argv = values.words(&self.language.run);
        if let Some(tool) = self.interpreters.first().filter(|_| !self.has_scripts) {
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
        let values = self.values(memory, folder);
        let mut argv = self.arguments(&values);
        if SYSTEM == System::Windows && self.is_python_script() {
            let script = argv.len() - 1;
            argv.splice(script..script, ["-c".into(), DEEP_PYTHON.into()]);
        }
        let mut variables = self.surroundings(folder, confined);
        variables.extend(env::temporary_in(folder.as_os_str()));
        // Contest code rarely frees memory. An abort is reported to get its stack trace.
        variables.insert(
            "ASAN_OPTIONS".into(),
            "detect_leaks=0:handle_abort=1:handle_sigill=1".into(),
        );
        if self.debug {
            variables.insert("RUST_BACKTRACE".into(), "1".into());
            variables.insert("PYTHONFAULTHANDLER".into(), "1".into());
        }
        (
            argv,
            environment_list(variables, &self.language.env, &values),
        )
    }

    fn surroundings(&self, folder: &Path, confined: bool) -> BTreeMap<OsString, OsString> {
        if !confined {
            let mut variables = env::all();
            variables.retain(|name, _| !HIDES_MISTAKES.iter().any(|hider| name == hider));
            self.compiler
                .iter()
                .for_each(|compiler| compiler.offer_libraries(&mut variables));
            return variables;
        }
        let mut variables = BTreeMap::from([
            ("PATH".into(), CONFINED_PATH.into()),
            ("HOME".into(), folder.into()),
        ]);
        variables.extend(
            std::env::var_os("LD_LIBRARY_PATH").map(|value| ("LD_LIBRARY_PATH".into(), value)),
        );
        for tool in &self.interpreters {
            env::put_first_on_path(&mut variables, tool.path.parent().unwrap_or(folder));
        }
        variables
    }
}
