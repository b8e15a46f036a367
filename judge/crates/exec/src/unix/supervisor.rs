//! The supervisor's life: set itself up, then serve one request at a time.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use rustix::process::{self, Resource, Rlimit};

use super::host::Host;
use super::{monitor, wire};
use crate::outcome::Outcome;
use crate::request::{Profile, Request};

/// The first argument that makes this binary a supervisor. The second is a [`Profile`].
pub const SUPERVISOR_MODE: &str = "__supervise";

/// A failure to start travels apart from the program's own exit status.
pub type RunReport = Result<Outcome, String>;

impl Profile {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Run => "run",
            Self::Build => "build",
        }
    }

    fn named(name: &str) -> io::Result<Self> {
        let mut all = [Self::Open, Self::Run, Self::Build].into_iter();
        all.find(|profile| profile.name() == name)
            .ok_or_else(|| io::Error::other("unknown profile"))
    }
}

/// Serves the socket that is this process's stdin, until it closes.
pub fn supervise(profile: &str) {
    let stdin = io::stdin();
    let socket = stdin.as_fd();
    let mut host = Profile::named(profile).and_then(set_up);
    while let Ok((request, streams)) = wire::receive::<Request>(socket) {
        let reply: RunReport = match &mut host {
            Ok(host) => run(host, &request, streams).map_err(|e| e.to_string()),
            Err(cause) => Err(format!("cannot set up the sandbox: {cause}")),
        };
        if wire::send(socket, &reply, &[]).is_err() {
            break;
        }
    }
}

fn set_up(profile: Profile) -> io::Result<Host> {
    judge_base::sys::process::let_go_of_inherited_files();
    // Its own session keeps it alive when the judge's process group is killed.
    let _ = process::setsid();
    // A limit of one byte also stops dumps that are piped to a crash reporter.
    let one_byte = process::getrlimit(Resource::Core)
        .maximum
        .unwrap_or(1)
        .min(1);
    let (current, maximum) = (Some(one_byte), Some(one_byte));
    process::setrlimit(Resource::Core, Rlimit { current, maximum })?;
    Host::new(profile)
}

fn run(host: &mut Host, request: &Request, streams: Vec<OwnedFd>) -> io::Result<Outcome> {
    let streams = streams
        .try_into()
        .map_err(|_| io::Error::other("too many open files"))?;
    let (child, started) = host.start(request, streams)?;
    let socket = io::stdin();
    Ok(monitor::watch(
        child,
        started,
        request,
        [host.child_exits.as_fd(), socket.as_fd()],
    ))
}
