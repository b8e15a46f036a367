//! The judge's handle on a supervisor.

use std::fs::File;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::streams::{self, TICK};
use super::supervisor::{RunReport, SUPERVISOR_MODE};
use super::{host, wire};
use crate::ends::Ends;
use crate::outcome::{Outcome, Run};
use crate::request::{Cancelled, Profile, Request};
use judge_base::sys::process;

/// Most runs end this soon with all their output in the pipe, and then need only one wake-up.
const QUICK_RUN: Duration = Duration::from_millis(2);
const BUFFER_BYTES: usize = 256 * 1024;

pub struct Runner {
    profile: Profile,
    link: Option<Link>,
    buffer: Vec<u8>,
}

/// A live supervisor.
pub(super) struct Link {
    socket: UnixStream,
    process: Child,
    /// It was told to stop, and so will not serve again.
    stopped: bool,
}

impl Link {
    fn open(profile: Profile) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let process = process::this_program()
            .args([SUPERVISOR_MODE, profile.name()])
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            socket,
            process,
            stopped: false,
        })
    }

    /// Readable once the run has ended.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub fn stop(&mut self) {
        self.stopped = true;
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    pub fn id(&self) -> i32 {
        self.process.id() as i32
    }

    pub fn tree(&self) -> Vec<host::Process> {
        host::descendants(self.id())
    }

    pub fn outcome(&mut self) -> io::Result<Outcome> {
        let reply = wire::receive::<RunReport>(self.socket());
        self.stopped |= reply.is_err();
        let outcome = reply?.0.map_err(io::Error::other)?;
        log::debug!("ended: {outcome:?}");
        Ok(outcome)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.stop();
        let _ = self.process.wait();
    }
}

impl Runner {
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            link: None,
            buffer: vec![0; BUFFER_BYTES],
        }
    }

    fn link(&mut self) -> io::Result<&mut Link> {
        let link = match self.link.take().filter(|link| !link.stopped) {
            Some(link) => link,
            None => Link::open(self.profile)?,
        };
        Ok(self.link.insert(link))
    }

    /// Starts the supervisor ahead of its first run. That run reports any failure.
    pub fn warm_up(&mut self) {
        let _ = self.link();
    }

    pub(super) fn start(
        &mut self,
        request: &Request,
        streams: [BorrowedFd; 3],
    ) -> io::Result<&mut Link> {
        log::debug!("starting {request}");
        let link = self.link()?;
        let sent = wire::send(link.socket(), request, &streams);
        link.stopped |= sent.is_err();
        sent.map(|()| link)
    }

    /// Runs a program to its end. `sink` gets its stdout, up to the output limit.
    pub fn run(
        &mut self,
        request: &Request,
        stdin: Option<&File>,
        sink: &mut dyn Write,
        cancelled: Cancelled,
    ) -> io::Result<Run> {
        let nothing;
        let stdin = match stdin {
            Some(file) => file.as_fd(),
            None => {
                nothing = File::open("/dev/null")?;
                nothing.as_fd()
            }
        };
        let mut buffer = std::mem::take(&mut self.buffer);
        let run = self.pump(request, stdin, sink, cancelled, &mut buffer);
        self.buffer = buffer;
        if run.is_err() {
            self.link = None;
        }
        run
    }

    fn pump(
        &mut self,
        request: &Request,
        stdin: BorrowedFd,
        sink: &mut dyn Write,
        cancelled: Cancelled,
        buffer: &mut [u8],
    ) -> io::Result<Run> {
        let (mut stdout, their_stdout) = streams::from_program()?;
        let (mut stderr, their_stderr) = streams::from_program()?;
        let link = self.start(request, [stdin, their_stdout.as_fd(), their_stderr.as_fd()])?;
        drop((their_stdout, their_stderr));

        let limit = request.bounds.output;
        let (mut printed, mut errors, mut is_first_wait) =
            (0, Ends::new(request.probes.transcribes), true);
        let mut is_widened = false;
        loop {
            let mut fds = vec![PollFd::from_borrowed_fd(link.socket(), PollFlags::IN)];
            if std::mem::take(&mut is_first_wait) {
                streams::wait(&mut fds, QUICK_RUN);
            } else {
                let pipes = stdout.iter().chain(&stderr);
                fds.extend(pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
                streams::wait(&mut fds, TICK);
            }
            let has_ended = !fds[0].revents().is_empty();
            while let bytes @ [_, ..] = streams::read(&mut stdout, buffer) {
                if printed <= limit {
                    sink.write_all(bytes)?;
                }
                printed += bytes.len() as u64;
                if !has_ended {
                    break;
                }
            }
            if has_ended {
                streams::drain(&mut stderr, buffer, &mut errors);
                break;
            }
            errors.push(streams::read(&mut stderr, buffer));
            if !is_widened
                && printed >= 1 << 16
                && let Some(pipe) = &stdout
            {
                host::widen(pipe);
                is_widened = true;
            }
            if !link.stopped && (printed > limit || cancelled()) {
                link.stop();
            }
        }
        Ok(Run::new(
            link.outcome()?.with_printed(printed, limit),
            errors,
        ))
    }
}
