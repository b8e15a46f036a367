//! The judge's ends of a program's pipes. A pipe is held in an `Option`, which becomes `None` when
//! the pipe is closed.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;

use crate::capture::HeadAndTail;

/// How often a waiting judge checks whether the run has been cancelled.
pub const TICK: Duration = Duration::from_millis(10);

/// Waits until any of the descriptors is ready. A signal only makes the wait end early.
pub fn wait(fds: &mut [PollFd], timeout: Duration) {
    let _ = poll(fds, Timespec::try_from(timeout).ok().as_ref());
}

/// The reading end, and the writing end.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
}

/// A pipe for a program's output: the judge's end, which never blocks, and the program's end.
pub fn from_program() -> io::Result<(Option<OwnedFd>, OwnedFd)> {
    let (ours, theirs) = pipe()?;
    fcntl_setfl(&ours, OFlags::NONBLOCK)?;
    Ok((Some(ours), theirs))
}

/// Reads what the pipe holds now, which may be nothing. Closes the pipe at the end of its data.
pub fn read<'a>(pipe: &mut Option<OwnedFd>, buffer: &'a mut [u8]) -> &'a [u8] {
    match pipe.as_ref().map(|fd| rustix::io::read(fd, &mut *buffer)) {
        Some(Ok(length @ 1..)) => &buffer[..length],
        Some(Err(Errno::AGAIN | Errno::INTR)) => &[],
        _ => {
            *pipe = None;
            &[]
        }
    }
}

/// Reads all that is left in a pipe whose writers are gone.
pub fn drain(pipe: &mut Option<OwnedFd>, buffer: &mut [u8], into: &mut HeadAndTail) {
    while let bytes @ [_, ..] = read(pipe, buffer) {
        into.push(bytes);
    }
}
