//! Cleans text while it streams. People save text with a byte order mark (BOM), in UTF-16, with
//! CRLF or without a final newline, and none of that should change a verdict.

use std::fs::File;
use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::sys::files;

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
/// Most texts are tiny, so a buffer starts at this size and grows only when it fills up.
const FIRST_CHUNK: usize = 4096;
const LARGEST_CHUNK: usize = 128 * 1024;

/// How much is done to a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cleaning {
    None,
    /// For a program's output: a leading BOM is dropped and CRLF becomes LF.
    Output,
    /// For stored files: as for output, but also UTF-16 with a BOM becomes UTF-8, and a missing
    /// final newline is added.
    Stored,
}

impl Cleaning {
    /// The cleaning of a problem's stored files. Raw data is left exactly as it is.
    pub fn of_stored(raw: bool) -> Self {
        if raw { Self::None } else { Self::Stored }
    }
}

/// A buffered reader that gives the cleaned text of its source.
pub struct Cleaned<'a> {
    source: Box<dyn Read + 'a>,
    cleaning: Cleaning,
    /// `buffer[start..end]` is cleaned text that has not been consumed.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Whether the last chunk ended with a CR, which is held back in case an LF follows.
    holds_cr: bool,
    last_byte: u8,
}

fn is_utf16(start: &[u8]) -> bool {
    start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff")
}

impl<'a> Cleaned<'a> {
    pub fn new(mut source: impl Read + 'a, cleaning: Cleaning) -> io::Result<Self> {
        let mut start = Vec::new();
        if cleaning != Cleaning::None {
            (&mut source).take(3).read_to_end(&mut start)?;
        }
        if start == UTF8_BOM {
            start.clear();
        }
        let decodes = cleaning == Cleaning::Stored && is_utf16(&start);
        let source = io::Cursor::new(start).chain(source);
        Ok(Self {
            source: if decodes {
                Box::new(DecodeReaderBytesBuilder::new().build(source))
            } else {
                Box::new(source)
            },
            cleaning,
            buffer: vec![0; FIRST_CHUNK],
            start: 0,
            end: 0,
            holds_cr: false,
            last_byte: b'\n',
        })
    }

    /// Reads until there is some cleaned text, or the source has ended.
    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if self.end > self.buffer.len() / 2 {
            self.buffer.resize(LARGEST_CHUNK, 0);
        }
        self.start = 0;
        self.end = 0;
        while self.end == 0 {
            // A CR that was held back goes first. Otherwise the read overwrites it.
            let held = usize::from(self.holds_cr);
            self.buffer[0] = b'\r';
            let read = match self.source.read(&mut self.buffer[held..]) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
                read => read?,
            };
            self.end = held + read;
            self.holds_cr = false;
            if read == 0 {
                // A last line that ends in a bare CR has lost the LF of its CRLF.
                if self.cleaning == Cleaning::Stored && (held == 1 || self.last_byte != b'\n') {
                    self.buffer[0] = b'\n';
                    self.end = 1;
                }
                break;
            }
            if self.cleaning != Cleaning::None {
                self.drop_carriage_returns();
            }
        }
        if let Some(last) = self.buffer[..self.end].last() {
            self.last_byte = *last;
        }
        Ok(())
    }

    /// Removes each CR before an LF from the buffer, and holds back a CR at its very end.
    fn drop_carriage_returns(&mut self) {
        let chunk = &mut self.buffer[..self.end];
        let Some(first) = memchr::memchr(b'\r', chunk) else {
            return;
        };
        self.holds_cr = chunk.ends_with(b"\r");
        let mut kept = first;
        for index in first..chunk.len() {
            if chunk[index] != b'\r' || chunk.get(index + 1).is_some_and(|next| *next != b'\n') {
                chunk[kept] = chunk[index];
                kept += 1;
            }
        }
        self.end = kept;
    }
}

impl BufRead for Cleaned<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.start += amount;
    }
}

impl Read for Cleaned<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(into)?;
        self.consume(length);
        Ok(length)
    }
}

/// Cleans text in memory, as [`Cleaning::Stored`] does.
pub fn clean_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    // Reading from memory cannot fail.
    let _ =
        Cleaned::new(bytes, Cleaning::Stored).and_then(|mut text| text.read_to_end(&mut cleaned));
    cleaned
}

/// Whether a stored file needs no cleaning, and so can go to a program as it is. The file's
/// position is not changed.
pub fn is_clean(file: &File) -> io::Result<bool> {
    let (mut buffer, mut offset, mut last) = (vec![0; FIRST_CHUNK], 0, b'\n');
    loop {
        let length = files::read_at(file, &mut buffer, offset)?;
        let chunk = &buffer[..length];
        let Some(end) = chunk.last() else {
            return Ok(last == b'\n');
        };
        let has_bom = offset == 0 && (chunk.starts_with(UTF8_BOM) || is_utf16(chunk));
        if has_bom || memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }
        last = *end;
        offset += length as u64;
        if length == buffer.len() {
            buffer.resize(LARGEST_CHUNK, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_text_is_cleaned() {
        let utf16: Vec<u8> = "\u{feff}é\r\nb"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(clean_bytes(&utf16), "é\nb\n".as_bytes());
        assert_eq!(clean_bytes(b"\xef\xbb\xbfa\rb\r\n\xff"), b"a\rb\n\xff\n");
        assert_eq!(clean_bytes(b""), b"");
    }
}
