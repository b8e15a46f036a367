//! The host for macOS, which uses plain POSIX and has no sandbox. The feature `posix` selects it on
//! Linux too, for testing.
//!
//! The supervisor cannot adopt orphans here, so a run is taken to be every process in the
//! supervisor's session, and their descendants (`tree.rs`). The module `table` reads the system's
//! list of processes.
//!
//! This module provides the same names as `linux/mod.rs`, where they are documented.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod table;
mod tree;

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::RecvFlags;
use rustix::process::{self, Pid};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

pub use tree::descendants;

use super::launch;
use crate::request::{Profile, Request, SandboxFeature};

pub const HAS_SANDBOX: bool = false;
pub const SYSTEM_FOLDERS: &[&str] = &[];
pub const ADOPTS_ORPHANS: bool = false;
pub const WRITER_SEES_BACKLOG: bool = false;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();
const LARGEST_STACK: u64 = 1 << 30;

pub fn confines_reading() -> bool {
    false
}

pub fn sandbox_features() -> Vec<SandboxFeature> {
    Vec::new()
}

pub struct Host {
    /// Readable when a child has ended.
    pub child_exits: OwnedFd,
    pub sigchld_guard: Option<SigchldGuard>,
}

impl Host {
    pub fn new(_: Profile) -> io::Result<Self> {
        // The supervisor must survive these signals. It handles rather than ignores them, since
        // programs would inherit an ignored signal.
        for signal in [SIGHUP, SIGINT, SIGTERM, SIGXFSZ] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, writer)?;
        Ok(Self {
            child_exits: reader.into(),
            sigchld_guard: None,
        })
    }

    pub fn start(
        &mut self,
        request: &Request,
        streams: [OwnedFd; 3],
    ) -> io::Result<(Pid, Instant)> {
        for stream in &streams {
            fcntl_setfd(stream, FdFlags::CLOEXEC)?;
        }
        let [stdin, stdout, stderr] = streams;
        let mut command = request.command();
        command
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .process_group(0);
        let limits = launch::resource_limits(request.limits, LARGEST_STACK);
        // SAFETY: between fork and exec this makes system calls and nothing else.
        unsafe {
            command.pre_exec(move || {
                for &(resource, limit) in &limits {
                    // macOS refuses some sizes of stack, and the program then keeps the usual one.
                    let _ = process::setrlimit(resource, limit);
                }
                Ok(())
            });
        }
        let started = Instant::now();
        let child = launch::retry_while_busy(request, || command.spawn())?;
        Ok((Pid::from_child(&child), started))
    }
}

#[derive(Clone, Copy)]
pub struct Process {
    pub pid: i32,
    pub threads: u64,
    /// Whether any thread is on a core, or waiting for one.
    is_running: bool,
    pub own_cpu: Duration,
    /// Always zero: the time of children is only sampled while they live.
    pub reaped_cpu: Duration,
    pub resident: u64,
}

/// POSIX reports less than Linux does, so most of these are approximations.
impl Process {
    pub fn is_runnable(&self) -> bool {
        self.is_running
    }

    pub fn is_asleep(&self) -> bool {
        !self.is_running
    }

    pub fn proportional_memory(&self) -> u64 {
        table::proportional_memory(self.pid).unwrap_or(self.resident)
    }

    /// Deleted files cannot be found here, but the kernel's limit on file size still applies.
    pub fn deleted_bytes(&self) -> u64 {
        0
    }
}

/// Only a blocked `read` shows, so a process that waits in `poll` is taken to sleep.
pub fn is_reading(tree: &[Process], stdin: Option<&OwnedFd>) -> bool {
    stdin.is_some_and(|pipe| table::has_blocked_reader(pipe, tree))
}

/// The system keeps no count, so only the samples show waiting for a core.
pub fn core_wait(_: &[Process]) -> Duration {
    Duration::ZERO
}

pub fn own_core_wait() -> Duration {
    Duration::ZERO
}

/// POSIX can neither open a pipe again nor enlarge it.
pub fn reading_end(_: &OwnedFd) -> Option<OwnedFd> {
    None
}

pub fn enlarge_pipe(_: &OwnedFd) {}

/// POSIX cannot pin a dialogue to a core, so this type has no values.
pub enum CorePinning {}

impl CorePinning {
    pub fn pin(_: [i32; 2]) -> Option<Self> {
        None
    }
}

/// POSIX cannot refuse a system call, so this type has no values.
pub enum SigchldGuard {}

impl SigchldGuard {
    pub fn calls(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn answer_call(&self) {
        match *self {}
    }
}
