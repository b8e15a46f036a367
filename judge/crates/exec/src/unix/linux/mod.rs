//! Linux: the supervisor is the run's subreaper, and confines it with Landlock and seccomp.

mod footprint;
mod huddle;
mod landlock;
mod procfs;
mod sandbox;
mod seccomp;
mod spawn;

use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::time::Instant;

use rustix::net::RecvFlags;
use rustix::process::{self, Pid};

pub use huddle::Huddle;
pub use landlock::SYSTEM_FOLDERS;
pub use procfs::{Process, descendants, own_starvation, reading_end, starved};
pub use sandbox::sandbox_features;

use crate::request::{Profile, Request};
use footprint::Footprint;
use landlock::FileRules;
use spawn::Spawner;

pub const HAS_SANDBOX: bool = true;
/// Whether a process whose parent has ended becomes the supervisor's child.
pub const ADOPTS_ORPHANS: bool = true;
/// Whether the writing end of a pipe tells how much is in it.
pub const WRITER_SEES_BACKLOG: bool = true;
/// Whether a process that is blocked in reading can be told from one that sleeps.
pub const SEES_READING: bool = true;
pub const RECEIVE_FLAGS: RecvFlags = RecvFlags::CMSG_CLOEXEC;

pub struct Host {
    /// Readable when a child has ended.
    pub child_exits: OwnedFd,
    spawner: Spawner,
    footprint: Footprint,
    rules: Option<FileRules>,
}

impl Host {
    pub fn new(profile: Profile) -> io::Result<Self> {
        // Under `sched_autogroup`, a session gets its share of the CPU whatever its processes' priority.
        if let Ok(niceness @ 1..) = process::getpriority_process(None) {
            let _ = std::fs::write("/proc/self/autogroup", niceness.to_string());
        }
        process::set_child_subreaper(Some(process::getpid()))?;
        Ok(Self {
            child_exits: take_over_signals()?,
            spawner: Spawner::new(),
            footprint: Footprint::new(),
            rules: profile.enter()?,
        })
    }

    pub fn start(
        &mut self,
        request: &Request,
        streams: [OwnedFd; 3],
    ) -> io::Result<(Pid, Instant)> {
        let ruleset = match &mut self.rules {
            Some(rules) => rules.for_run(request, streams[0].as_fd())?,
            None => None,
        };
        self.footprint.keep_small();
        let started = Instant::now();
        Ok((
            self.spawner.spawn(request, &streams, ruleset.as_ref())?,
            started,
        ))
    }
}

/// Fewer switches between writer and reader; the kernel may refuse.
pub fn widen(pipe: &OwnedFd) {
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
