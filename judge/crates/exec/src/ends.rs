//! Keeping a stream of any length in bounded memory.

use std::io;

pub(super) const MOST_TRANSCRIBED: usize = 16 << 20;

/// The start and the end of a stream.
#[derive(Default)]
pub struct Ends {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
    /// Its start again, but far more of it.
    whole: Option<Vec<u8>>,
}

impl Ends {
    const KEPT: usize = 4096;

    pub fn new(transcribes: bool) -> Self {
        Self {
            whole: transcribes.then(Vec::new),
            ..Self::default()
        }
    }

    pub fn take_whole(&mut self) -> Vec<u8> {
        let mut whole = self.whole.take().unwrap_or_default();
        if whole.len() == MOST_TRANSCRIBED {
            whole.extend(b"\n[the rest is left out]\n");
        }
        whole
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if let Some(whole) = &mut self.whole {
            whole.extend(&bytes[..bytes.len().min(MOST_TRANSCRIBED - whole.len())]);
        }
        self.total += bytes.len() as u64;
        let (head, rest) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(head);
        self.tail
            .extend_from_slice(&rest[rest.len().saturating_sub(Self::KEPT)..]);
        self.tail
            .drain(..self.tail.len().saturating_sub(Self::KEPT));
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
