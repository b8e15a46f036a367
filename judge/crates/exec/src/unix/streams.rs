//! The judge's ends of a program's pipes.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;

use crate::ends::Ends;

/// How often a waiting judge looks whether its run is still wanted.
pub const TICK: Duration = Duration::from_millis(10);

/// Waits for any of the descriptors. A signal only makes it return early.
pub fn wait(fds: &mut [PollFd], timeout: Duration) {
    let _ = poll(fds, Timespec::try_from(timeout).ok().as_ref());
}

/// The reading end, and the writing end.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
}

/// A pipe that the judge reads without blocking, and its other end.
pub fn from_program() -> io::Result<(Option<OwnedFd>, OwnedFd)> {
    let (ours, theirs) = pipe()?;
    fcntl_setfl(&ours, OFlags::NONBLOCK)?;
    Ok((Some(ours), theirs))
}

/// What the pipe holds now. At its end it is closed.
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

/// Takes in all that is left in a pipe whose writers are gone.
pub fn drain(pipe: &mut Option<OwnedFd>, buffer: &mut [u8], into: &mut Ends) {
    while let bytes @ [_, ..] = read(pipe, buffer) {
        into.push(bytes);
    }
}
