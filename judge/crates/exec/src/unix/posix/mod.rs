//! Plain POSIX, for macOS: no sandbox, and a run is all that is in the supervisor's session or below it.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod table;
mod tree;

use std::io;
use std::os::fd::OwnedFd;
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
use crate::request::{Feature, Profile, Request};

pub const HAS_SANDBOX: bool = false;
pub const SYSTEM_FOLDERS: &[&str] = &[];
pub const ADOPTS_ORPHANS: bool = false;
pub const WRITER_SEES_BACKLOG: bool = false;
pub const SEES_READING: bool = false;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::empty();
const LARGEST_STACK: u64 = 1 << 30;

pub fn sandbox_features() -> Vec<Feature> {
    Vec::new()
}

pub struct Host {
    /// Readable when a child has ended.
    pub child_exits: OwnedFd,
}

impl Host {
    pub fn new(_: Profile) -> io::Result<Self> {
        // The supervisor outlives these. Unlike ignoring them, handling them is not handed on to programs.
        for signal in [SIGHUP, SIGINT, SIGTERM, SIGXFSZ] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGCHLD, writer)?;
        Ok(Self {
            child_exits: reader.into(),
        })
    }

    pub fn start(
        &mut self,
        request: &Request,
        streams: [OwnedFd; 3],
    ) -> io::Result<(Pid, Instant)> {
        streams
            .iter()
            .try_for_each(|stream| fcntl_setfd(stream, FdFlags::CLOEXEC))?;
        let [stdin, stdout, stderr] = streams;
        let mut command = request.command();
        command
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .process_group(0);
        let limits = launch::limits(request.bounds, LARGEST_STACK);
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
        let child = launch::patiently(request, || command.spawn())?;
        Ok((Pid::from_child(&child), started))
    }
}

#[derive(Clone, Copy)]
pub struct Process {
    pub pid: i32,
    pub threads: u64,
    /// A thread of it is on a core, or waiting for one.
    is_running: bool,
    pub own_cpu: Duration,
    /// Always zero: the time of its children is sampled while they live.
    pub reaped_cpu: Duration,
    pub resident: u64,
}

/// POSIX tells less than Linux does, so most of these are the nearest that it knows.
impl Process {
    pub fn is_runnable(&self) -> bool {
        self.is_running
    }

    pub fn is_asleep(&self) -> bool {
        !self.is_running
    }

    pub fn may_be_reading(&self) -> bool {
        self.is_asleep()
    }

    pub fn proportional_memory(&self) -> u64 {
        self.resident
    }

    /// The limit on a file's size still holds for them.
    pub fn deleted_bytes(&self) -> u64 {
        0
    }
}

/// The system keeps no count, so only the samples show waiting for a core.
pub fn starved(_: &[Process]) -> Duration {
    Duration::ZERO
}

pub fn own_starvation() -> Duration {
    Duration::ZERO
}

/// A pipe cannot be opened again, nor made larger.
pub fn reading_end(_: &OwnedFd) -> Option<OwnedFd> {
    None
}

pub fn widen(_: &OwnedFd) {}

/// POSIX cannot keep a dialogue on one core.
pub enum Huddle {}

impl Huddle {
    pub fn form(_: [i32; 2]) -> Option<Self> {
        None
    }
}
