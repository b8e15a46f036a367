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
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use judge_base::cache::Cache;
use judge_base::model::Language;
use judge_base::sys::interrupt;
use judge_exec::{Access, DebugOptions, Profile, Request, RunLimits};

use crate::error::BuildError;

pub use compiler::COMPILER_BOUNDS;
pub use executable::Executable;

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
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let known = found.entry(name.to_owned()).or_insert_with(|| {
            let tool = Executable::at(locate::locate(name, &self.cache)?);
            log::debug!("`{name}` is {}", tool.real.display());
            Some(tool)
        });
        known.clone().ok_or_else(|| {
            BuildError::Unavailable(format!("`{name}` is not installed, or not on the PATH"))
        })
    }

    /// Starts the language's tool, and returns the line of its output that gives the version.
    pub fn version(&self, language: &Language) -> Option<String> {
        let fallback = [language.tools().next()?.clone(), "--version".to_owned()];
        let (name, args) = language.version.split_first().or(fallback.split_first())?;
        let draft = self.cache.draft().ok()?;
        let tool = self.find(name).ok()?;
        let read = [
            tool.installation(),
            installation::all_toolchains().to_vec(),
            language.read.clone(),
        ]
        .concat();

        let request = Request {
            argv: [tool.path.into()]
                .into_iter()
                .chain(args.iter().map(Into::into))
                .collect(),
            env: compiler::environment(Profile::Build, draft.path.as_os_str())
                .into_iter()
                .collect(),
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
