//! Captures a stream of any length, such as a program's stderr, in bounded memory.

use std::io;

use crate::request::Request;

/// Even a text that is kept "in full" is cut off at this size, and then ends with the notice.
pub(super) const MAX_TRANSCRIPT_BYTES: usize = 16 << 20;
pub(super) const CUT_OFF_NOTICE: &[u8] = b"\n[the rest is left out]\n";

/// The first and the last few kilobytes of a stream.
#[derive(Default)]
pub struct HeadAndTail {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
    /// A copy of the stream up to [`MAX_TRANSCRIPT_BYTES`], if the run is transcribed.
    whole: Option<Vec<u8>>,
}

impl HeadAndTail {
    /// The most bytes in the head, and in the tail.
    const KEPT: usize = 4096;

    pub(super) fn for_stderr_of(request: &Request) -> Self {
        Self {
            whole: request.debug.transcribes.then(Vec::new),
            ..Self::default()
        }
    }

    /// The whole text, which is empty unless the run is transcribed.
    pub(super) fn take_whole(&mut self) -> Vec<u8> {
        let mut whole = self.whole.take().unwrap_or_default();
        if whole.len() == MAX_TRANSCRIPT_BYTES {
            whole.extend(CUT_OFF_NOTICE);
        }
        whole
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        if let Some(whole) = &mut self.whole {
            whole.extend(&bytes[..bytes.len().min(MAX_TRANSCRIPT_BYTES - whole.len())]);
        }
        self.total += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail
            .extend(&rest[rest.len().saturating_sub(Self::KEPT)..]);
        let excess = self.tail.len().saturating_sub(Self::KEPT);
        self.tail.drain(..excess);
    }

    /// The head and the tail, with a line between them that counts any bytes left out.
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

impl io::Write for HeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_middle_of_a_long_stream_is_left_out() {
        let [head, tail] = ["a", "z"].map(|letter| letter.repeat(HeadAndTail::KEPT));
        for (middle, shown) in [("", ""), ("mmm", "\n[3 bytes left out]\n")] {
            for chunk_size in [1, 1000, 100_000] {
                let mut capture = HeadAndTail::default();
                for chunk in format!("{head}{middle}{tail}")
                    .as_bytes()
                    .chunks(chunk_size)
                {
                    capture.push(chunk);
                }
                assert_eq!(capture.into_text(), format!("{head}{shown}{tail}"));
            }
        }
    }
}
