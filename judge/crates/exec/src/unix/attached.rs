//! A run on the judge's own streams, for a person to talk to.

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

fn events(stream: BorrowedFd, wanted: PollFlags) -> PollFlags {
    let mut fds = [PollFd::from_borrowed_fd(stream, wanted)];
    streams::wait(&mut fds, Duration::ZERO);
    fds[0].revents()
}

/// Whether nobody can send more.
fn has_all_input(stdin: BorrowedFd) -> bool {
    let kind = rustix::fs::fstat(stdin).map(|file| FileType::from_raw_mode(file.st_mode));
    let is_live =
        rustix::termios::isatty(stdin) || matches!(kind, Ok(FileType::Fifo | FileType::Socket));
    !is_live || events(stdin, PollFlags::IN).contains(PollFlags::HUP)
}

impl Runner {
    /// Without `input` it reads our stdin. Time spent waiting for a person, or for a pager, is not limited.
    pub fn run_attached(
        &mut self,
        request: &Request,
        input: Option<&File>,
        cancelled: Cancelled,
    ) -> io::Result<Outcome> {
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        let stdin = input.map_or(stdin.as_fd(), File::as_fd);

        let link = self.start(
            &request.unhurried(),
            [stdin, stdout.as_fd(), stderr.as_fd()],
        )?;
        let (mut excused_at, mut is_idle) = (Instant::now(), false);
        loop {
            let mut ended = [PollFd::from_borrowed_fd(link.socket(), PollFlags::IN)];
            streams::wait(&mut ended, TICK);
            if !ended[0].revents().is_empty() {
                break;
            }
            if !has_all_input(stdin) || events(stdout.as_fd(), PollFlags::OUT).is_empty() {
                excused_at = Instant::now();
            }
            is_idle |= excused_at.elapsed() > request.bounds.wall
                && link.tree().iter().all(Process::is_asleep);
            if is_idle || cancelled() {
                link.stop();
            }
        }
        let mut outcome = link.outcome()?;
        if is_idle && outcome.stopped == Some(Stop::Request) {
            outcome.stopped = Some(Stop::Deadline { idle: true });
        }
        Ok(outcome)
    }
}
