//! Starts programs under limits, confines them and measures them. All that is specific to Linux,
//! and all `unsafe` code, is here.
//!
//! The judge never starts a program itself. Each [`Runner`] talks to a *supervisor*: this same
//! binary in a hidden mode, long-lived and single-threaded. There are four reasons.
//!
//! - Linux counts a parent's peak memory into its child's, and a supervisor stays small.
//! - It is the subreaper of the run, so it finds, measures and kills every descendant.
//! - It carries the seccomp filter, which programs then inherit for free.
//! - It sees its socket close if the judge is killed, and ends the run.
//!
//! The judge's side reads the program's output and can end a run by shutting the socket.

mod folder;
mod footprint;
mod interaction;
mod landlock;
pub mod machine;
mod monitor;
mod procfs;
mod runner;
mod sandbox;
mod seccomp;
pub mod signals;
mod spawn;
mod streams;
mod supervisor;
mod wire;

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use folder::{Lease, empty_folder, is_nearly_full, remove_tree};
pub use interaction::interact;
pub use runner::{Cancelled, Run, Runner};
pub use sandbox::{Profile, sandbox_features};
pub use streams::Ends;
pub use supervisor::{SUPERVISOR_MODE, supervise};

/// A program to run. Paths are `OsString`s, which serialise whatever their encoding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    /// The first is the program's full path.
    pub argv: Vec<OsString>,
    /// `NAME=value`.
    pub env: Vec<OsString>,
    /// The working folder: the only one that it may write in, and whose growth counts as output.
    pub folder: OsString,
    /// What the folder holds at the start, in bytes.
    pub preloaded: u64,
    pub bounds: Bounds,
    pub access: Access,
    /// Files that only this run may read.
    pub files: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent waiting for a free core is not counted, up to a point.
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
}

/// The facts of a finished run, for its whole process tree.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub exit: Exit,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak_memory: u64,
    /// Bytes of stdout and of written files.
    pub output: u64,
    /// Why it was killed, if it was.
    pub stopped: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    /// `idle` if it was asleep, rather than working or waiting for a core.
    Deadline {
        idle: bool,
    },
    Memory,
    Output,
    Tasks,
    /// The judge asked for it.
    Request,
}
