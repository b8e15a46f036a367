//! The supervisor's life: set itself up, then serve one request at a time.

use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::time::Instant;

use rustix::process::{self, Resource, Rlimit};

use super::footprint::Footprint;
use super::landlock::FileRules;
use super::spawn::Spawner;
use super::{monitor, wire};
use crate::exec::outcome::Outcome;
use crate::exec::request::{Profile, Request};

/// The first argument that makes this binary a supervisor. The second is a [`Profile`].
pub const SUPERVISOR_MODE: &str = "__supervise";

/// A failure to start travels apart from the program's own exit status.
pub type RunReport = Result<Outcome, String>;

struct Supervisor {
    child_exits: OwnedFd,
    spawner: Spawner,
    footprint: Footprint,
    rules: Option<FileRules>,
}

/// Serves the socket that is this process's stdin, until it closes.
pub fn supervise(profile: &str) {
    let stdin = io::stdin();
    let socket = stdin.as_fd();
    let mut supervisor = Profile::named(profile).and_then(Supervisor::new);
    while let Ok((request, streams)) = wire::receive::<Request>(socket) {
        let reply: RunReport = match &mut supervisor {
            Ok(supervisor) => supervisor.run(&request, streams).map_err(|e| e.to_string()),
            Err(cause) => Err(format!("cannot set up the sandbox: {cause}")),
        };
        if wire::send(socket, &reply, &[]).is_err() {
            break;
        }
    }
}

impl Supervisor {
    fn new(profile: Profile) -> io::Result<Self> {
        // Its own session keeps it alive when the judge's process group is killed.
        let _ = process::setsid();
        // Under `sched_autogroup`, a session gets its share of the CPU whatever its processes' priority.
        if let Ok(niceness @ 1..) = process::getpriority_process(None) {
            let _ = std::fs::write("/proc/self/autogroup", niceness.to_string());
        }
        process::set_child_subreaper(Some(process::getpid()))?;
        // A limit of one byte also stops dumps that are piped to a crash reporter.
        let one_byte = process::getrlimit(Resource::Core)
            .maximum
            .unwrap_or(1)
            .min(1);
        let (current, maximum) = (Some(one_byte), Some(one_byte));
        process::setrlimit(Resource::Core, Rlimit { current, maximum })?;
        close_inherited_descriptors();
        Ok(Self {
            child_exits: take_over_signals()?,
            spawner: Spawner::new(),
            footprint: Footprint::new(),
            rules: profile.enter()?,
        })
    }

    fn run(&mut self, request: &Request, streams: Vec<OwnedFd>) -> io::Result<Outcome> {
        let streams: [OwnedFd; 3] = streams
            .try_into()
            .map_err(|_| io::Error::other("too many open files"))?;
        let ruleset = match &mut self.rules {
            Some(rules) => rules.for_run(request, streams[0].as_fd())?,
            None => None,
        };
        self.footprint.keep_small();
        let started = Instant::now();
        let child = self.spawner.spawn(request, &streams, ruleset.as_ref())?;
        drop((streams, ruleset));
        let socket = io::stdin();
        let wakers = [self.child_exits.as_fd(), socket.as_fd()];
        Ok(monitor::watch(child, started, request, wakers))
    }
}

/// Whatever the judge's own parent left open must not reach a solution.
fn close_inherited_descriptors() {
    // SAFETY: nothing in this process has opened a descriptor above 2 yet.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) } != 0 {
        for descriptor in 3..1024 {
            // SAFETY: as above. Kernels before 5.9 lack `close_range`.
            unsafe { libc::close(descriptor) };
        }
    }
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
