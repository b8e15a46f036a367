//! A program that is ready to run, and how to start it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::sources::Sources;
use super::template::Values;
use super::toolchain::{Executable, Toolchains};
use super::{BuildError, Entry, Key};
use crate::model::Language;
use crate::sys::env::{PATH_SEPARATOR, SYSTEM_PATH, search_path};

pub const BINARY: &str = "judge-program";

pub struct Built {
    /// Stands for the program's behaviour: its sources, its build and its interpreter.
    pub key: Key,
    /// It was built with run-time checks, which cost time and memory.
    pub debug: bool,
    entry: Entry,
    sources: Sources,
    interpreters: Vec<Executable>,
    /// What it must be allowed to read.
    pub reads: Vec<OsString>,
}

/// The tools that running it takes.
pub fn interpreters(
    toolchains: &Toolchains,
    sources: &Sources,
) -> Result<Vec<Executable>, BuildError> {
    match sources.language.run.first() {
        // A package's own scripts are mostly Python, or call it.
        _ if sources.has_scripts => Ok(toolchains.find("python3").into_iter().collect()),
        Some(name) if !name.starts_with('{') => Ok(vec![toolchains.find(name)?]),
        _ => Ok(Vec::new()),
    }
}

pub fn values(sources: &Sources, root: &Path, memory: u64, tmp: &Path) -> Values {
    let place = |name: &PathBuf| match name.as_os_str().as_encoded_bytes().first() {
        // Such a name would be taken for an option.
        Some(b'-' | b'@') => root.join(".").join(name),
        _ => root.join(name),
    };
    Values {
        sources: sources
            .compiled
            .iter()
            .map(|name| place(name).into())
            .collect(),
        binary: root.join(BINARY).into(),
        dir: root.into(),
        class: sources.class.clone(),
        memory,
        include: std::env::join_paths(&sources.language.include).unwrap_or_default(),
        tmp: tmp.into(),
    }
}

/// `base` and the language's own variables, as `NAME=value`.
pub fn environment_list(
    mut base: BTreeMap<OsString, OsString>,
    own: &BTreeMap<String, String>,
    values: &Values,
) -> Vec<OsString> {
    base.insert("LC_ALL".into(), "C.UTF-8".into());
    base.insert("ONLINE_JUDGE".into(), "1".into());
    for (name, template) in own {
        let mut value = values.word(template);
        if value.is_empty() {
            continue;
        }
        if template == "{include}"
            && let Some(existing) = base.get(&OsString::from(name))
        {
            value.extend([PATH_SEPARATOR.as_ref(), existing.as_os_str()]);
        }
        base.insert(name.into(), value);
    }
    base.into_iter()
        .map(|(name, value)| [name, value].join("=".as_ref()))
        .collect()
}

/// The paths that a pattern names. Only a `*` at its end is special.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().as_encoded_bytes();
    let (Some(prefix), Some(folder)) = (name.strip_suffix(b"*"), pattern.parent()) else {
        return vec![pattern.to_owned()];
    };
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix));
    entries.map(|entry| entry.path()).collect()
}

impl Built {
    pub(super) fn new(
        key: Key,
        entry: Entry,
        mut sources: Sources,
        interpreters: Vec<Executable>,
        debug: bool,
    ) -> Self {
        let language = &sources.language;
        let mut reads = vec![entry.path.clone()];
        reads.extend(interpreters.iter().flat_map(Executable::installation));
        reads.extend(
            language
                .read
                .iter()
                .chain(&language.include)
                .flat_map(|path| matching(path)),
        );
        // Toolchains loaded as modules, as on clusters, find their libraries this way.
        let libraries = search_path("LD_LIBRARY_PATH").into_iter();
        reads.extend(libraries.filter(|path| path.is_absolute()));
        let key = key.with_value((&language.read, &language.out_of_memory));
        sources.files.clear();
        sources.outside.clear();
        Self {
            key: interpreters
                .iter()
                .fold(key, |key, tool| key.with(tool.identity)),
            debug,
            entry,
            sources,
            interpreters,
            reads: reads.into_iter().map(OsString::from).collect(),
        }
    }

    pub fn language(&self) -> &Language {
        &self.sources.language
    }

    pub fn has_driver(&self) -> bool {
        self.sources.has_driver
    }

    /// The names of its source files, as its own error messages give them.
    pub fn source_names(&self) -> &[PathBuf] {
        &self.sources.compiled
    }

    /// Where its sources lie now; error messages are clearer without this prefix.
    pub fn folder(&self) -> &Path {
        &self.entry.path
    }

    /// The arguments and the environment for a run in `folder`. Unless `confined`, the user's own
    /// variables are passed on.
    pub fn command(
        &self,
        memory: u64,
        folder: &Path,
        confined: bool,
    ) -> (Vec<OsString>, Vec<OsString>) {
        let values = values(&self.sources, &self.entry.path, memory, folder);
        let mut argv = values.words(&self.language().run);
        let mut path = OsString::new();
        for tool in &self.interpreters {
            if !self.sources.has_scripts {
                argv[0] = tool.path.clone().into();
            }
            path.extend([
                tool.path.parent().unwrap_or(folder).as_os_str(),
                PATH_SEPARATOR.as_ref(),
            ]);
        }
        path.push(SYSTEM_PATH);

        let mut env = BTreeMap::new();
        if confined {
            env.extend([("PATH".into(), path), ("HOME".into(), folder.into())]);
            env.extend(
                std::env::var_os("LD_LIBRARY_PATH").map(|value| ("LD_LIBRARY_PATH".into(), value)),
            );
        } else {
            env.extend(std::env::vars_os());
        }
        env.insert("TMPDIR".into(), folder.into());
        // Contest code rarely frees memory. An abort is reported to get its stack trace.
        env.insert(
            "ASAN_OPTIONS".into(),
            "detect_leaks=0:handle_abort=1:handle_sigill=1".into(),
        );
        if self.debug {
            env.insert("RUST_BACKTRACE".into(), "1".into());
        }
        (argv, environment_list(env, &self.language().env, &values))
    }
}
