//! What to run, and under which limits.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use judge_base::model::text::shell_word;
use judge_base::sys::folders;

/// A program to run. Paths are `OsString`s, which serialise whatever their encoding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The first is the program's full path.
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// The working folder: the only one that it may write in, and whose growth counts as output.
    pub folder: OsString,
    /// What the folder holds at the start, in bytes.
    pub preloaded: u64,
    pub bounds: Bounds,
    pub access: Access,
    /// Files that only this run may read.
    pub files: Vec<OsString>,
    pub probes: Probes,
}

/// What is learnt of a run, at some cost, beyond what its verdict needs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Probes {
    /// Its stderr and its dialogue are kept in full.
    pub transcribes: bool,
    /// Out of time, it is first aborted, so that its runtime can say where it was.
    pub aborts_at_limit: bool,
}

const NO_DEADLINE: Duration = Duration::from_secs(7 * 86_400);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent waiting for a free core is not counted.
    pub wall: Duration,
    pub memory: u64,
    /// Stdout and written files together.
    pub output: u64,
    /// Processes and threads together.
    pub tasks: u64,
}

/// What a confined program may read, besides the system's own libraries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub read: Vec<OsString>,
    /// Cut out of any readable folder around them. Without symbolic links.
    pub hidden: Vec<OsString>,
    /// Readable too, apart from what is `secret` in them. All their names can be listed.
    pub libraries: Vec<OsString>,
    pub secret: Vec<OsString>,
    /// Folders that it may write in, besides its own.
    pub write: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Profile {
    /// Limits only.
    Open,
    /// For solutions, checkers and generators.
    Run,
    /// As `Run`, but changing a file's mode or times quietly does nothing: compilers insist on it.
    Build,
}

/// Says whether a run is no longer wanted. Once true, it stays so.
pub type Cancelled<'a> = &'a dyn Fn() -> bool;

pub struct Feature {
    pub guards: &'static str,
    pub needs: &'static str,
    pub available: bool,
}

/// Waiting for a core stretches a deadline to at most this many times its length. Past that, the
/// run is given up as one that this machine is too busy to judge.
pub const MAX_STRETCH: u32 = 30;

impl Request {
    pub(super) fn cannot_start(&self, cause: &io::Error) -> io::Error {
        let program = self.argv.first().cloned().unwrap_or_default();
        io::Error::other(format!("cannot start {}: {cause}", program.display()))
    }

    /// How much its folder has grown.
    pub(super) fn written(&self) -> u64 {
        folders::size(Path::new(&self.folder)).saturating_sub(self.preloaded)
    }

    /// The same without a deadline, which is then for the caller to keep.
    pub(super) fn unhurried(&self) -> Self {
        let mut request = self.clone();
        request.bounds.wall = NO_DEADLINE;
        request
    }

    /// Gives it its arguments, its environment and its folder.
    #[cfg(any(not(target_os = "linux"), feature = "posix"))]
    pub(super) fn command(&self) -> std::process::Command {
        let mut command = std::process::Command::new(&self.argv[0]);
        command
            .args(&self.argv[1..])
            .env_clear()
            .envs(self.env.iter().cloned())
            .current_dir(&self.folder);
        command
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for word in &self.argv {
            write!(f, "{} ", shell_word(&word.to_string_lossy()))?;
        }
        write!(f, "in {}", self.folder.display())
    }
}
