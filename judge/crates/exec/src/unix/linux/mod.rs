//! The host for Linux, which has a sandbox.
//!
//! The supervisor is a subreaper: it becomes the parent of any orphan below it, so no process can
//! leave the run. It installs a seccomp filter once (`sandbox.rs`, `seccomp.rs`). For each run it
//! builds a Landlock ruleset (`landlock.rs`), which the child applies to itself just before exec
//! (`spawn.rs`). Processes are measured through /proc (`procfs.rs`).
//!
//! `posix/mod.rs` provides the same names for other systems.

mod core_pinning;
mod landlock;
mod memory_trimmer;
mod procfs;
mod sandbox;
mod seccomp;
mod sigchld_guard;
mod spawn;

use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::time::Instant;

use rustix::net::RecvFlags;
use rustix::process::{self, Pid};

pub use core_pinning::CorePinning;
pub use landlock::SYSTEM_FOLDERS;
pub use procfs::{Process, core_wait, descendants, is_reading, own_core_wait, reading_end};
pub use sandbox::{confines_reading, sandbox_features};
pub use sigchld_guard::SigchldGuard;

use crate::request::{Profile, Request};
use landlock::FileRules;
use memory_trimmer::MemoryTrimmer;
use spawn::Spawner;

pub const HAS_SANDBOX: bool = true;
/// Whether a process whose parent has ended becomes the supervisor's child.
pub const ADOPTS_ORPHANS: bool = true;
/// Whether the writing end of a pipe tells how much is in it.
pub const WRITER_SEES_BACKLOG: bool = true;
/// The flags with which the supervisor receives descriptors, so that they close on exec.
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;

/// What a supervisor keeps from one run to the next.
pub struct Host {
    /// Readable when a child has ended.
    pub child_exits: OwnedFd,
    /// `None` unless the profile is [`Profile::Run`].
    pub sigchld_guard: Option<SigchldGuard>,
    spawner: Spawner,
    /// `None` for builds, since nobody is told how much memory a compiler used.
    memory_trimmer: Option<MemoryTrimmer>,
    /// `None` if the profile is open or the kernel lacks Landlock.
    rules: Option<FileRules>,
}

impl Host {
    /// Sets this process up as a supervisor.
    pub fn new(profile: Profile) -> io::Result<Self> {
        // Under `sched_autogroup` each session gets an equal share of the CPU, whatever the
        // niceness of its processes. A lowered priority must therefore be set on the session too.
        if let Ok(niceness @ 1..) = process::getpriority_process(None) {
            let _ = std::fs::write("/proc/self/autogroup", niceness.to_string());
        }
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Self {
            child_exits: take_over_signals()?,
            spawner: Spawner::new(),
            memory_trimmer: match profile {
                Profile::Build => None,
                Profile::Open | Profile::Run => Some(MemoryTrimmer::new()),
            },
            rules: sandbox::confine(profile)?,
            // The guard comes last: it would pause this process's own `sigaction` for ever.
            sigchld_guard: match profile {
                Profile::Run => SigchldGuard::install(),
                Profile::Open | Profile::Build => None,
            },
        })
    }

    /// Starts the program, and returns its id and the moment from which its wall time counts.
    pub fn start(
        &mut self,
        request: &Request,
        streams: [OwnedFd; 3],
    ) -> io::Result<(Pid, Instant)> {
        let ruleset = match &mut self.rules {
            Some(rules) => rules.for_run(request, streams[0].as_fd())?,
            None => None,
        };
        if let Some(trimmer) = &mut self.memory_trimmer {
            trimmer.keep_small();
        }
        let started = Instant::now();
        let pid = self.spawner.spawn(request, &streams, ruleset.as_ref())?;
        Ok((pid, started))
    }
}

/// A larger pipe means fewer switches between writer and reader. The kernel may refuse.
pub fn enlarge_pipe(pipe: &OwnedFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Blocks every signal, gives each its default action for programs to inherit, and returns a
/// descriptor that is readable when a child has ended.
fn take_over_signals() -> io::Result<OwnedFd> {
    // SAFETY: the set is initialised before use, no handler is installed, and the new descriptor
    // has no other owner.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigfillset(&mut set);
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, libc::SIGCHLD);
        match libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(OwnedFd::from_raw_fd(descriptor)),
        }
    }
}
