//! The judge's ends of a program's pipes.

use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, Timespec, poll};
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};

/// How often a waiting judge looks whether its run is still wanted.
pub const TICK: Duration = Duration::from_millis(10);

/// Waits for any of the descriptors. A signal only makes it return early.
pub fn wait(fds: &mut [PollFd], timeout: Duration) {
    let _ = poll(fds, Timespec::try_from(timeout).ok().as_ref());
}

/// A pipe that the judge reads without blocking, and its other end.
pub fn from_program() -> io::Result<(Option<OwnedFd>, OwnedFd)> {
    let (ours, theirs) = pipe_with(PipeFlags::CLOEXEC)?;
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

/// The start and the end of a stream.
#[derive(Default)]
pub struct Ends {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
}

impl Ends {
    const KEPT: usize = 4096;

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail
            .extend_from_slice(&rest[rest.len().saturating_sub(Self::KEPT)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(Self::KEPT));
    }

    /// Takes in all that is left in a pipe whose writers are gone.
    pub fn drain(&mut self, pipe: &mut Option<OwnedFd>, buffer: &mut [u8]) {
        while let bytes @ [_, ..] = read(pipe, buffer) {
            self.push(bytes);
        }
    }

    pub fn into_text(mut self) -> String {
        let left_out = self.total - (self.head.len() + self.tail.len()) as u64;
        if left_out > 0 {
            self.head
                .extend(format!("\n[{left_out} bytes left out]\n").bytes());
        }
        self.head.append(&mut self.tail);
        String::from_utf8_lossy(&self.head).into_owned()
    }
}

impl io::Write for Ends {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
