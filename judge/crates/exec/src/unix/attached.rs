//! Runs a program on the judge's own stdin, stdout and stderr, so that a person can talk to it.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::FileType;

use super::host::Process;
use super::runner::Runner;
use super::streams::{self, TICK};
use crate::outcome::{Outcome, Stop};
use crate::request::{Cancelled, Request};

/// Polls one stream without waiting.
fn events(stream: BorrowedFd, wanted: PollFlags) -> PollFlags {
    let mut fds = [PollFd::from_borrowed_fd(stream, wanted)];
    streams::wait(&mut fds, Duration::ZERO);
    fds[0].revents()
}

/// Whether no more input can arrive: stdin is a file, or its writer has closed it.
fn has_all_input(stdin: BorrowedFd) -> bool {
    let kind = rustix::fs::fstat(stdin).map(|file| FileType::from_raw_mode(file.st_mode));
    let is_live =
        rustix::termios::isatty(stdin) || matches!(kind, Ok(FileType::Fifo | FileType::Socket));
    !is_live || events(stdin, PollFlags::IN).contains(PollFlags::HUP)
}

impl Runner {
    /// Runs a program on `input`, or else on the judge's stdin. Time that the program may be
    /// spending in wait for a person or a pager does not count towards its deadline.
    pub fn run_attached(
        &mut self,
        request: &Request,
        input: Option<&File>,
        cancelled: Cancelled,
    ) -> io::Result<Outcome> {
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        let stdin = input.map_or(stdin.as_fd(), File::as_fd);

        let stdio = [stdin, stdout.as_fd(), stderr.as_fd()];
        let supervisor = self.start(&request.without_deadline(), stdio)?;
        let (mut last_held_up, mut is_idle) = (Instant::now(), false);
        loop {
            let mut ended = [PollFd::from_borrowed_fd(supervisor.socket(), PollFlags::IN)];
            streams::wait(&mut ended, TICK);
            if !ended[0].revents().is_empty() {
                break;
            }
            let is_output_blocked = || events(stdout.as_fd(), PollFlags::OUT).is_empty();
            if !has_all_input(stdin) || is_output_blocked() {
                last_held_up = Instant::now();
            }
            is_idle |= last_held_up.elapsed() > request.limits.wall
                && supervisor.tree().iter().all(Process::is_asleep);
            if is_idle || cancelled() {
                supervisor.stop();
            }
        }
        let mut outcome = supervisor.outcome()?;
        if is_idle && outcome.stopped == Some(Stop::Request) {
            outcome.stopped = Some(Stop::Deadline { idle: true });
        }
        Ok(outcome)
    }
}
