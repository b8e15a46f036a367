//! Reading text as people save it: with a BOM, in UTF-16, with CRLF, without a final newline.

use std::fs::File;
use std::io::{self, BufRead, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::sys::files;

const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";
const FIRST_CHUNK: usize = 4096;
const LARGEST_CHUNK: usize = 128 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cleaning {
    None,
    /// A leading BOM is dropped and CRLF becomes LF.
    Output,
    /// Also UTF-16 with a BOM becomes UTF-8, and a missing final newline is added.
    Stored,
}

impl Cleaning {
    pub fn of_stored(raw: bool) -> Self {
        if raw { Self::None } else { Self::Stored }
    }
}

pub struct Cleaned<'a> {
    source: Box<dyn Read + 'a>,
    cleaning: Cleaning,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// A CR that ended the last chunk, and may yet turn out to precede an LF.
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

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        if self.end > self.buffer.len() / 2 {
            self.buffer.resize(LARGEST_CHUNK, 0);
        }
        self.start = 0;
        self.end = 0;
        while self.end == 0 {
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

/// Stored text, cleaned in memory.
pub fn clean_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut cleaned = Vec::with_capacity(bytes.len() + 1);
    // Reading from memory cannot fail.
    let _ =
        Cleaned::new(bytes, Cleaning::Stored).and_then(|mut text| text.read_to_end(&mut cleaned));
    cleaned
}

/// Whether a stored file can go to a program as it is. Its position is left alone.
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
