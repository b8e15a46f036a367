//! The judge's ends of a program's pipes.

use std::fs::File;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::ptr::{null, null_mut};
use std::thread::Builder;
use std::time::Duration;

use windows_sys::Win32::System::Pipes::{CreatePipe, PeekNamedPipe};

/// Beyond this much unread text, a writer has to wait.
const PIPE_BYTES: u32 = 1 << 20;
const BUFFER_BYTES: usize = 64 * 1024;
/// How many messages may wait in a run's channel.
pub const CHANNEL_CAPACITY: usize = 64;
/// How often a waiting judge checks whether the run has been cancelled.
pub const TICK: Duration = Duration::from_millis(10);
/// How long to wait for more output after a job has ended. A pipe that stays open for longer is
/// held by some process outside the job.
pub const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// The reading end, and the writing end.
pub fn pipe() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: on success both handles are new, and have no other owner.
    unsafe {
        if CreatePipe(&mut reader, &mut writer, null(), PIPE_BYTES) == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

/// Reads a pipe on a new thread. Calls `each` with every piece of text, and with `None` at the end.
///
/// Most languages write LF as CRLF here. Undoing that at once gives comparisons, checkers and
/// generated cases the bytes that they get on other systems.
pub fn read_in_background(
    mut pipe: File,
    mut each: impl FnMut(Option<Vec<u8>>) + Send + 'static,
) -> io::Result<()> {
    let reader = Builder::new().spawn(move || {
        let (mut buffer, mut line_ends) = (vec![0; BUFFER_BYTES], LineEnds::default());
        loop {
            match pipe.read(&mut buffer) {
                Ok(length @ 1..) => each(Some(line_ends.convert(&buffer[..length]))),
                // An empty write makes `read` return zero, just as the end of the pipe does.
                Ok(0) if is_open(&pipe) => {}
                _ => break,
            }
        }
        if line_ends.holds_return {
            each(Some(vec![b'\r']));
        }
        each(None);
    });
    reader.map(drop)
}

fn is_open(pipe: &File) -> bool {
    let (handle, unwanted) = (pipe.as_raw_handle(), null_mut());
    // SAFETY: the handle is open, and nothing is asked for.
    unsafe { PeekNamedPipe(handle, null_mut(), 0, unwanted, unwanted, unwanted) != 0 }
}

/// Turns CRLF into LF in text that arrives in pieces.
#[derive(Default)]
struct LineEnds {
    /// The last piece ended with a CR, which may yet be followed by an LF.
    holds_return: bool,
}

impl LineEnds {
    fn convert(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut text = Vec::with_capacity(piece.len() + 1);
        if std::mem::take(&mut self.holds_return) && !piece.starts_with(b"\n") {
            text.push(b'\r');
        }
        let mut start = 0;
        for at in memchr::memchr_iter(b'\r', piece) {
            self.holds_return = at + 1 == piece.len();
            if self.holds_return || piece[at + 1] == b'\n' {
                text.extend(&piece[start..at]);
                start = at + 1;
            }
        }
        text.extend(&piece[start..]);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_return_before_a_line_feed_is_dropped_wherever_the_text_is_cut() {
        let text = b"a\r\nb\r\r\n\rc\n\r\n";
        for size in 1..=text.len() {
            let mut line_ends = LineEnds::default();
            let converted: Vec<_> = text
                .chunks(size)
                .flat_map(|piece| line_ends.convert(piece))
                .collect();
            assert_eq!(converted, b"a\nb\r\n\rc\n\n", "{size}");
        }
    }
}
