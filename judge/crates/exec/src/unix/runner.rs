//! The judge's side of a run: sends the request to a supervisor, and reads the program's output.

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
use crate::capture::HeadAndTail;
use crate::outcome::{Outcome, Run};
use crate::request::{Cancelled, Profile, Request};
use judge_base::sys::process;

/// Most runs end this soon with all their output in the pipe, and then need only one wake-up.
const QUICK_RUN: Duration = Duration::from_millis(2);
const BUFFER_BYTES: usize = 256 * 1024;

/// A program that has printed this much gets a larger pipe.
const LARGE_OUTPUT_BYTES: u64 = 64 * 1024;

/// Runs programs one after another. It starts a supervisor when it first needs one, and replaces
/// the supervisor after a run that was stopped early.
pub struct Runner {
    profile: Profile,
    supervisor: Option<SupervisorHandle>,
    buffer: Vec<u8>,
}

/// The connection to a supervisor process. Dropping it ends the supervisor and any run.
pub(super) struct SupervisorHandle {
    socket: UnixStream,
    process: Child,
    /// The socket has been shut or has failed, so this supervisor will serve no more requests.
    stopped: bool,
}

impl SupervisorHandle {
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

    /// The socket, which becomes readable when the run has ended.
    pub fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    /// Asks for the run to be killed. The supervisor still sends the outcome, and then exits.
    pub fn stop(&mut self) {
        self.stopped = true;
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    pub fn id(&self) -> i32 {
        self.process.id() as i32
    }

    /// The processes of the current run.
    pub fn tree(&self) -> Vec<host::Process> {
        host::descendants(self.id())
    }

    /// Blocks until the run has ended.
    pub fn outcome(&mut self) -> io::Result<Outcome> {
        let reply = wire::receive::<RunReport>(self.socket());
        self.stopped |= reply.is_err();
        let outcome = reply?.0.map_err(io::Error::other)?;
        log::debug!("ended: {outcome:?}");
        Ok(outcome)
    }
}

impl Drop for SupervisorHandle {
    fn drop(&mut self) {
        self.stop();
        let _ = self.process.wait();
    }
}

impl Runner {
    pub fn new(profile: Profile) -> Self {
        Self {
            profile,
            supervisor: None,
            buffer: vec![0; BUFFER_BYTES],
        }
    }

    fn supervisor(&mut self) -> io::Result<&mut SupervisorHandle> {
        // A stopped supervisor is dropped, and so waited for, before its successor starts.
        self.supervisor.take_if(|old| old.stopped);
        let supervisor = match self.supervisor.take() {
            Some(supervisor) => supervisor,
            None => SupervisorHandle::open(self.profile)?,
        };
        Ok(self.supervisor.insert(supervisor))
    }

    /// Starts the supervisor ahead of its first run. That run reports any failure.
    pub fn warm_up(&mut self) {
        let _ = self.supervisor();
    }

    /// Starts a run with these as its stdin, stdout and stderr, and does not wait for it.
    pub(super) fn start(
        &mut self,
        request: &Request,
        streams: [BorrowedFd; 3],
    ) -> io::Result<&mut SupervisorHandle> {
        log::debug!("starting {request}");
        let supervisor = self.supervisor()?;
        let sent = wire::send(supervisor.socket(), request, &streams);
        supervisor.stopped |= sent.is_err();
        sent.map(|()| supervisor)
    }

    /// Runs a program to its end. `sink` gets its stdout, up to the output limit.
    pub fn run(
        &mut self,
        request: &Request,
        stdin: Option<&File>,
        sink: &mut dyn Write,
        cancelled: Cancelled,
    ) -> io::Result<Run> {
        let stdin = match stdin {
            Some(file) => file,
            None => &File::open("/dev/null")?,
        };
        // The buffer is moved out so that it can be borrowed alongside the supervisor.
        let mut buffer = std::mem::take(&mut self.buffer);
        let run = self.run_with_buffer(request, stdin.as_fd(), sink, cancelled, &mut buffer);
        self.buffer = buffer;
        if run.is_err() {
            self.supervisor = None;
        }
        run
    }

    fn run_with_buffer(
        &mut self,
        request: &Request,
        stdin: BorrowedFd,
        sink: &mut dyn Write,
        cancelled: Cancelled,
        buffer: &mut [u8],
    ) -> io::Result<Run> {
        let (mut stdout, their_stdout) = streams::from_program()?;
        let (mut stderr, their_stderr) = streams::from_program()?;
        let supervisor =
            self.start(request, [stdin, their_stdout.as_fd(), their_stderr.as_fd()])?;
        drop((their_stdout, their_stderr));

        let limit = request.limits.output;
        let mut printed = 0;
        let mut errors = HeadAndTail::for_stderr_of(request);
        let mut is_first_wait = true;
        let mut is_pipe_enlarged = false;
        loop {
            let mut fds = vec![PollFd::from_borrowed_fd(supervisor.socket(), PollFlags::IN)];
            if is_first_wait {
                is_first_wait = false;
                streams::wait(&mut fds, QUICK_RUN);
            } else {
                let pipes = stdout.iter().chain(&stderr);
                fds.extend(pipes.map(|pipe| PollFd::new(pipe, PollFlags::IN)));
                streams::wait(&mut fds, TICK);
            }
            let has_ended = !fds[0].revents().is_empty();
            // While the program runs, each round reads once, so that an endless writer cannot keep
            // the checks below from running. After its end, the pipe is read to the last byte.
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
            if !is_pipe_enlarged
                && printed >= LARGE_OUTPUT_BYTES
                && let Some(pipe) = &stdout
            {
                host::enlarge_pipe(pipe);
                is_pipe_enlarged = true;
            }
            if !supervisor.stopped && (printed > limit || cancelled()) {
                supervisor.stop();
            }
        }
        let outcome = supervisor.outcome()?.with_printed(printed, limit);
        Ok(Run::new(outcome, errors))
    }
}
