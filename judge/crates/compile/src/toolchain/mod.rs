//! The compilers and interpreters on this machine.
//!
//! [`Toolchains`] turns a name into an [`Executable`] without starting it. `installation.rs` tells
//! what the sandbox must let a tool read, and `compiler.rs` runs one.

pub mod compiler;
mod executable;
pub mod installation;
mod locate;

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use judge_base::cache::Cache;
use judge_base::model::Language;
use judge_base::sys::interrupt;
use judge_exec::{Access, DebugOptions, Profile, Request, RunLimits};

use crate::error::BuildError;

pub use compiler::COMPILER_BOUNDS;
pub use executable::Executable;

/// Takes a lock, even if a thread has panicked while holding it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Finds tools by name, and remembers the answers.
pub struct Toolchains {
    cache: Arc<Cache>,
    found: Mutex<HashMap<String, Option<Executable>>>,
}

impl Toolchains {
    pub fn new(cache: Arc<Cache>) -> Self {
        Self {
            cache,
            found: Mutex::default(),
        }
    }

    pub fn find(&self, name: &str) -> Result<Executable, BuildError> {
        let mut found = locked(&self.found);
        let known = found.entry(name.to_owned()).or_insert_with(|| {
            let tool = Executable::at(locate::locate(name, &self.cache)?);
            log::debug!("`{name}` is {}", tool.real.display());
            Some(tool)
        });
        known.clone().ok_or_else(|| {
            BuildError::Unavailable(format!("`{name}` is not installed, or not on the PATH"))
        })
    }

    /// The tool that a command starts. There is none if the command is empty, or if it starts with
    /// a placeholder such as `{binary}`.
    pub(crate) fn tool_of(&self, command: &[String]) -> Result<Option<Executable>, BuildError> {
        let name = command.first().filter(|name| !name.starts_with('{'));
        name.map(|name| self.find(name)).transpose()
    }

    /// Starts the language's tool, and returns the line of its output that gives the version.
    pub fn version(&self, language: &Language) -> Option<String> {
        let fallback = [language.tools().next()?.clone(), "--version".to_owned()];
        let (name, args) = language.version.split_first().or(fallback.split_first())?;
        let draft = self.cache.draft().ok()?;
        let tool = self.find(name).ok()?;
        let mut read = tool.installation();
        read.extend_from_slice(installation::all_toolchains());
        read.extend_from_slice(&language.read);
        let mut argv = vec![tool.path.into()];
        argv.extend(args.iter().map(OsString::from));
        let variables = compiler::environment(Profile::Build, draft.path.as_os_str());

        let request = Request {
            argv,
            env: variables.into_iter().collect(),
            folder: draft.path.clone().into(),
            preloaded: 0,
            limits: RunLimits {
                wall: Duration::from_secs(20),
                ..COMPILER_BOUNDS
            },
            access: Access {
                read: read.into_iter().map(OsString::from).collect(),
                ..Access::default()
            },
            files: Vec::new(),
            debug: DebugOptions::default(),
        };
        let (_, output) = compiler::run(Profile::Build, &request, &interrupt::interrupted).ok()?;
        let line = output.lines().find(|line| {
            line.contains(|c: char| c.is_ascii_digit())
                && !["warning", "error"].iter().any(|word| line.contains(word))
        })?;
        Some(line.trim_start_matches("info:").trim().to_owned())
    }
}
